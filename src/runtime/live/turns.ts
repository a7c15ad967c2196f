// Whatever changes a live service waits its turn, so that every query sees one order of events.

import type { Journal } from '../durable/journal.js';
import { Stopped } from './subscribers/subscriber.js';

export class Turns {
  /** Resolves when the turns that have been asked for so far are over. */
  last: Promise<unknown> = Promise.resolve();
  readonly #journal: Journal;
  readonly #signal: AbortSignal;

  constructor(journal: Journal, signal: AbortSignal) {
    this.#journal = journal;
    this.#signal = signal;
  }

  /** In it, the store, the row log and the queries have the same rows. */
  readonly take = <T>(change: () => T | Promise<T>): Promise<T> =>
    this.takeAhead(() => this.#journal.drain().then(change));

  /** It does not wait for earlier changes to streams to be durable. */
  readonly takeAhead = <T>(change: () => T | Promise<T>): Promise<T> => {
    if (this.#signal.aborted) return Promise.reject(new Stopped());
    const result = this.last.then(change);
    this.last = result.catch(() => undefined);
    return result;
  };
}
