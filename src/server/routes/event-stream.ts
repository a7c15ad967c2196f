// A subscription as server-sent events.

import type { Response } from 'express';
import type { Mode } from '../../client/protocol.js';
import { joinedIfShort, type MessageParts } from '../../runtime/answers/answer-text.js';
import type { Service } from '../../runtime/live/service.js';
import { tooManySubscriptions } from '../../values/limits.js';
import { HEARTBEAT } from '../heartbeat.js';
import { subscriberOn, type Channel } from '../messages.js';

export const EVENT_STREAM = 'text/event-stream';

export async function sendEvents(
  service: Service,
  request: { readonly query: string; readonly after?: string },
  kind: Mode,
  response: Response,
): Promise<void> {
  function sendParts(parts: MessageParts, time?: string): void {
    // Not before the first message, so that a subscription that is refused gets a problem document.
    if (!response.headersSent) response.setHeader('Content-Type', EVENT_STREAM).setHeader('Cache-Control', 'no-store');
    const event = [`${time === undefined ? '' : `id: ${time}\n`}data: `, ...parts, '\n\n'];
    for (const part of joinedIfShort(event)) response.write(part);
  }
  const channel: Channel = {
    send: (message, time) => sendParts([message], time),
    sendParts,
    backlog: () => response.writableLength,
    ended: () => response.end(),
  };
  const closed = new Promise((resolve) => response.once('close', resolve));
  const unsubscribe = await service.subscribe(request, subscriberOn(channel, kind));
  // A comment keeps proxies from closing a quiet stream, and shows up a client that is gone.
  const beat = (): unknown =>
    response.headersSent && !response.writableEnded && !response.writableLength && response.write(':\n\n');
  const timer = setInterval(beat, HEARTBEAT).unref();
  await closed;
  clearInterval(timer);
  unsubscribe();
}

/** An event stream has a connection to itself, so its client is known only by its address. */
export function eventCounter(service: Service): (address: string, response: Response) => void {
  const counts = new Map<string, number>();
  return (address, response) => {
    const count = counts.get(address) ?? 0;
    if (count >= service.project.limits.subscriptions) throw tooManySubscriptions(service.project, 'this address');
    counts.set(address, count + 1);
    response.once('close', () => {
      const left = (counts.get(address) ?? 1) - 1;
      if (left > 0) counts.set(address, left);
      else counts.delete(address);
    });
  };
}
