// What the server says to a subscriber, over a WebSocket or as server-sent events.

import type { Id, Mode, Remark, ServerMessage } from '../client/protocol.js';
import { changesParts, resultsParts, resultsText, type MessageParts } from '../runtime/answers/answer-text.js';
import type { Delivery } from '../runtime/live/subscribers/delivery.js';
import type { Ending, Subscriber } from '../runtime/live/subscribers/subscriber.js';
import type { Diagnostic } from '../values/errors.js';

export function messageText(message: ServerMessage): string {
  return JSON.stringify(message);
}

export function remark({ message, hint, location }: Diagnostic): Remark {
  return {
    message: hint ? `${message.replace(/\.$/, '')}. ${hint}` : message,
    file: location?.file,
    line: location?.line,
    column: location?.column,
  };
}

export function resultsMessage(delivery: Delivery): string {
  return resultsText(delivery, delivery.bindings());
}

export function errorMessage({ code, diagnostic, after }: Ending, id?: Id): string {
  const { message, line, column } = remark(diagnostic);
  return messageText({ type: 'error', id, code, message, line, column, after });
}

export interface Channel {
  /** `time` is the instant after which a client that has this message would resume. */
  send(message: string, time?: string): void;
  /** For a channel that can send an answer's bytes without copying them. */
  readonly sendParts?: (parts: MessageParts, time?: string) => void;
  /** The bytes that have been sent and are still in this process. */
  backlog(): number;
  /** The subscription is over. */
  ended(): void;
}

export function subscriberOn(channel: Channel, mode: Mode, id?: Id): Subscriber {
  const sendParts = channel.sendParts ?? ((parts, time) => channel.send(parts.join(''), time));
  function changes(delivery: Delivery): void {
    const { added, removed } = delivery.changeBytes();
    sendParts(changesParts(delivery, added, removed, id), delivery.time);
  }
  return {
    ...(mode === 'changes' && { changes }),
    subscribed({ warnings, ...heading }) {
      channel.send(messageText({ type: 'subscribed', id, ...heading, warnings: warnings.map(remark) }));
    },
    results(delivery) {
      sendParts(resultsParts(delivery, delivery.bindingBytes(), id), delivery.time);
    },
    progress(time, version) {
      channel.send(messageText({ type: 'progress', id, time, version }), time);
    },
    warned(warning, version) {
      channel.send(messageText({ type: 'warning', id, ...remark(warning), version }));
    },
    ended(ending) {
      channel.send(errorMessage(ending, id));
      channel.ended();
    },
    backlog: () => channel.backlog(),
  };
}
