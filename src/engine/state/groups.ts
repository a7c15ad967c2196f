// Counts rows by key, and knows which groups an instant has touched, so that work follows what changed.

import type { Batch, Vector } from '../../values/batch.js';
import { grownFloats, grownInts } from './arrays.js';
import type { KeyTable } from './key-table.js';
import { ABSENT, keyTable } from './key-table.js';

export class Groups {
  /** The number of rows in each group. */
  counts: Float64Array = new Float64Array(0);
  /** The groups touched since the last `settle`. */
  touched: number[] = [];
  /** The groups that had rows at the last `settle`. */
  readonly live: number[] = [];
  readonly #table: KeyTable;
  readonly #touchesAll: boolean;
  #isTouched: Int32Array = new Int32Array(0);
  /** Where each group stands in `live`. */
  #places: Int32Array = new Int32Array(0);

  /** Where no one asks what changed, `touching` may be only the groups that have been empty, which is less work. */
  constructor(width: number, touching: 'all' | 'empty' = 'all') {
    this.#touchesAll = touching === 'all';
    this.#table = keyTable(width);
  }

  /** Every group's id is less than this. */
  get limit(): number {
    return this.#table.limit;
  }

  /** Gives each row's group. */
  count(keys: readonly Vector[], size: number, sign: number): Int32Array {
    const ids = this.#table.intern(keys, size);
    const counts = (this.counts = grownFloats(this.counts, this.limit));
    const isTouched = (this.#isTouched = grownInts(this.#isTouched, this.limit));
    this.#places = grownInts(this.#places, this.limit, ABSENT);
    const touchesAll = this.#touchesAll;
    for (let row = 0; row < size; row++) {
      const id = ids[row];
      const before = counts[id];
      counts[id] = before + sign;
      if ((touchesAll || before === 0 || before === -sign) && isTouched[id] === 0) {
        isTouched[id] = 1;
        this.touched.push(id);
      }
    }
    return ids;
  }

  wasLive(id: number): boolean {
    return this.#places[id] !== ABSENT;
  }

  keysOf(ids: readonly number[]): Batch {
    return this.#table.keysOf(ids);
  }

  /** Forgets the groups that have no rows. */
  settle(): void {
    for (const id of this.touched) {
      this.#isTouched[id] = 0;
      if (this.counts[id] === 0) this.#remove(id);
      else if (!this.wasLive(id)) this.#places[id] = this.live.push(id) - 1;
    }
    this.touched = [];
  }

  /** Forgets at once the groups that have come and gone since the last `settle`. */
  shed(): void {
    this.touched = this.touched.filter((id) => {
      if (this.counts[id] !== 0 || this.wasLive(id)) return true;
      this.#isTouched[id] = 0;
      this.#table.remove(id);
      return false;
    });
  }

  held(): unknown {
    return [this.#table, this.counts, this.touched, this.live, this.#isTouched, this.#places];
  }

  #remove(id: number): void {
    this.#table.remove(id);
    if (!this.wasLive(id)) return;
    const moved = this.live.pop() as number;
    if (moved !== id) this.live[(this.#places[moved] = this.#places[id])] = moved;
    this.#places[id] = ABSENT;
  }
}
