// Stands before a join with a table that stays in a database, and holds each change back until the rows for its keys
// are in the cache. One look-up takes the keys of many rows, among them those that have yet to enter their window.

import type { Batch } from '../../values/batch.js';
import { concat } from '../../values/batch.js';
import { Queue } from '../../values/queue.js';
import type { Value } from '../../values/value.js';
import type { Awaiting, Patience } from '../awaiting.js';
import { Errand } from '../awaiting.js';
import type { Change, Sink } from '../operator.js';
import type { LookupCache } from './lookup-cache.js';

const KEYS_A_LOOKUP = 5000;
/** It looks further ahead while few rows have new keys. */
const [LEAST_AHEAD, MOST_AHEAD] = [20_000, 640_000];
/** Keys and rows, beyond those that must stay. */
const MOST_CACHED = 400_000;

export interface Lookup extends Patience {
  readonly cache: LookupCache;
  readonly keysOf: (rows: Batch) => Batch;
  /** The keys of rows that will probably come. */
  readonly upcoming: (most: number) => readonly Batch[];
  /** At least the rows with these keys. */
  readonly fetch: (keys: readonly Value[][]) => Promise<Batch>;
  /** The database cannot pick rows by this key, so `fetch` gives all of them. */
  readonly isWhole: boolean;
  readonly retracts: boolean;
}

export class LookupGate implements Awaiting {
  readonly #lookup: Lookup;
  readonly #sink: Sink;
  readonly #held = new Queue<Change>();
  readonly #errand = new Errand();
  #room = MOST_CACHED;
  #ahead = LEAST_AHEAD;
  #hasAll = false;

  constructor(lookup: Lookup, sink: Sink) {
    this.#lookup = lookup;
    this.#sink = sink;
  }

  get isBlocked(): boolean {
    return this.#held.length > 0;
  }

  get ready(): Promise<void> | undefined {
    return this.#errand.ready;
  }

  readonly push: Sink = (change) => {
    this.#held.push(change);
    this.resume();
  };

  resume(): void {
    const { cache, keysOf, retracts } = this.#lookup;
    for (let change; (change = this.#held.first) && !this.#errand.isUnderWay(); this.#held.shift()) {
      if (!this.#hasAll) {
        const keys = keysOf(change);
        if (cache.unknownAmong(keys).length > 0) return this.#errand.start(() => this.#learn(keys));
        if (retracts) cache.pin(keys, change.sign);
      }
      this.#sink(change);
    }
  }

  held(): unknown {
    return [this.#held, this.#lookup.cache];
  }

  async #learn(needed: Batch): Promise<void> {
    const { cache, keysOf, upcoming, isWhole } = this.#lookup;
    if (isWhole) {
      cache.add(await this.#fetch([]));
      this.#hasAll = true;
      return;
    }
    if (cache.size > this.#room) {
      cache.shed();
      this.#room = 2 * cache.size + MOST_CACHED;
    }
    const wanted = [needed, ...this.#held.toArray().slice(1).map(keysOf), ...upcoming(this.#ahead)];
    const unknown = cache.unknownAmong(concat(wanted, needed.vectors.length));
    if (unknown.length < KEYS_A_LOOKUP / 2) this.#ahead = Math.min(MOST_AHEAD, 2 * this.#ahead);
    else if (unknown.length > KEYS_A_LOOKUP) this.#ahead = Math.max(LEAST_AHEAD, this.#ahead / 2);
    const count = Math.min(unknown.length, Math.max(needed.size, KEYS_A_LOOKUP));
    for (let from = 0; from < count; from += KEYS_A_LOOKUP) {
      const keys = unknown.slice(from, from + KEYS_A_LOOKUP);
      cache.add(await this.#fetch(keys), keys);
    }
  }

  async #fetch(keys: readonly Value[][]): Promise<Batch> {
    const { fetch, retry, signal } = this.#lookup;
    for (;;) {
      try {
        return await fetch(keys);
      } catch (error) {
        if (!retry || signal?.aborted) throw error;
        await retry(error);
      }
    }
  }
}
