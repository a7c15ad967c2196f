// For each key's id, a list of slots, to which a slot is added or from which it is taken in constant time.

import { grownInts } from './arrays.js';
import { ABSENT } from './key-table.js';

export class KeyLists {
  /** By key, its first slot. */
  heads: Int32Array = new Int32Array(0);
  /** By slot, the one after it. */
  next: Int32Array = new Int32Array(0);
  /** By slot, the one before it, or for the first the complement of its key. */
  #previous: Int32Array = new Int32Array(0);

  /** Makes room for the keys and slots below these. */
  reserve(keys: number, slots: number): void {
    this.heads = grownInts(this.heads, keys, ABSENT);
    this.next = grownInts(this.next, slots);
    this.#previous = grownInts(this.#previous, slots);
  }

  add(key: number, slot: number): void {
    const head = (this.next[slot] = this.heads[key]);
    this.#previous[slot] = ~key;
    if (head !== ABSENT) this.#previous[head] = slot;
    this.heads[key] = slot;
  }

  /** Gives the slot's key if that has no other, and otherwise ABSENT. */
  remove(slot: number): number {
    const before = this.#previous[slot];
    const after = this.next[slot];
    if (after !== ABSENT) this.#previous[after] = before;
    if (before >= 0) this.next[before] = after;
    else this.heads[~before] = after;
    return before < 0 && after === ABSENT ? ~before : ABSENT;
  }

  /** Empties the lists, whose keys are all below `limit`. */
  clear(limit: number): void {
    this.heads.fill(ABSENT, 0, limit);
  }

  held(): unknown {
    return [this.heads, this.next, this.#previous];
  }
}

/** Turns ids of keys into their first slots, in place. */
export function headsOf(ids: Int32Array, heads: Int32Array): Int32Array {
  for (let row = 0; row < ids.length; row++) if (ids[row] !== ABSENT) ids[row] = heads[ids[row]];
  return ids;
}
