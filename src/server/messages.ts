// What the server says to a subscriber, over a WebSocket or as server-sent events.

import { resultsText, VERSION } from '../runtime/answers/answer-text.js';
import type { Delivery } from '../runtime/live/delivery.js';
import type { Ending, Subscriber } from '../runtime/live/subscriber.js';
import type { Diagnostic } from '../values/errors.js';

/** A client's name for one of its subscriptions or pushes. */
export type Id = string | number;

interface Remark {
  /** With the hint, if there is one. */
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
}

export function remark({ message, hint, location }: Diagnostic): Remark {
  return {
    message: hint ? `${message.replace(/\.$/, '')}. ${hint}` : message,
    file: location?.file,
    line: location?.line,
    column: location?.column,
  };
}

export function resultsMessage(delivery: Delivery, id?: Id): string {
  return resultsText(delivery.query, delivery.time, delivery.bindings(), id);
}

export function errorMessage({ code, diagnostic, after }: Ending, id?: Id): string {
  const { message, line, column } = remark(diagnostic);
  return JSON.stringify({ type: 'error', id, code, message, line, column, after });
}

export interface Channel {
  /** `time` is the instant after which a client that has this message would resume. */
  send(message: string, time?: string): void;
  /** The bytes that have been sent and are still in this process. */
  backlog(): number;
  /** The subscription is over. */
  ended(): void;
}

export function subscriberOn(channel: Channel, id?: Id): Subscriber {
  return {
    subscribed({ vars, warnings }) {
      channel.send(JSON.stringify({ type: 'subscribed', id, vars, warnings: warnings.map(remark), version: VERSION }));
    },
    results(delivery) {
      channel.send(resultsMessage(delivery, id), delivery.time);
    },
    progress(time) {
      channel.send(JSON.stringify({ type: 'progress', id, time, version: VERSION }), time);
    },
    ended(ending) {
      channel.send(errorMessage(ending, id));
      channel.ended();
    },
    backlog: () => channel.backlog(),
  };
}
