// Subscribes to the four queries, and keeps their messages unread, each with the time at which it came.

import { setTimeout as sleep } from 'node:timers/promises';
import { now } from '../stopwatch.js';
import { headerOf, secondsOf } from '../validator/messages.js';
import { QUERIES } from '../validator/validator.js';

/** A server that sends nothing for this long will not answer any more. */
const SILENCE_SECONDS = 120;

export class Subscriber {
  /** Each `results` message's `query`, `instant`, time of `arrival`, and `piece` of the spool. */
  messages = [];
  #spool;
  /** By query, the instant up to which everything has come. */
  #reached = new Map();
  #lastArrival;
  #fault;

  constructor(spool) {
    this.#spool = spool;
  }

  /** The instant up to which every answer has come. Throws if a subscription has ended. */
  get reached() {
    if (this.#fault) throw new Error(this.#fault);
    return Math.min(...this.#reached.values());
  }

  /** `after` is the last second that was answered before. */
  async subscribe(socket, after) {
    socket.on('message', (bytes) => this.#receive(bytes, after));
    socket.on('close', (code) => (this.#fault ??= `the WebSocket closed with ${code}`));
    for (const query of QUERIES) socket.send(JSON.stringify({ type: 'subscribe', id: query, query }));
    await this.until(after);
  }

  async until(instant) {
    this.#lastArrival = now();
    while (this.reached < instant || this.#reached.size < QUERIES.length) {
      if (now() - this.#lastArrival > SILENCE_SECONDS) throw new Error(`no message came for ${SILENCE_SECONDS} s`);
      await sleep(10);
    }
  }

  #receive(bytes, after) {
    const arrival = (this.#lastArrival = now());
    const { type, id: query, time, message } = headerOf(bytes);
    if (type === 'subscribed') this.#reached.set(query, after);
    else if (time === undefined) this.#fault ??= `the subscription to ${query} got the ${type}: ${message}`;
    else this.#reached.set(query, secondsOf(time));
    if (type !== 'results') return;
    this.messages.push({ query, instant: secondsOf(time), arrival, piece: this.#spool.write(bytes) });
  }
}
