// Static rows by key, for the joins that a pipeline does by looking up.

import type { Batch, Vector } from '../values/batch.js';
import type { Value } from '../values/value.js';
import type { KeyTable } from './key-table.js';
import { ABSENT, keyTable } from './key-table.js';

/** What generated code reads. It holds on to the arrays. */
export interface RowIndex {
  readonly vectors: readonly Vector[];
  /** For each row, the next one with its key. */
  readonly next: ArrayLike<number>;
  first(key: readonly Value[]): number;
}

export class StaticIndex implements RowIndex {
  readonly vectors: readonly Vector[];
  readonly next: Int32Array;
  readonly #keys: KeyTable;
  readonly #heads: Int32Array;

  /** No key may hold a null. */
  constructor(rows: Batch, keys: readonly number[]) {
    this.vectors = rows.vectors;
    this.#keys = keyTable(keys.length);
    const keyVectors = keys.map((key) => rows.vectors[key]);
    const ids = this.#keys.intern(keyVectors, rows.size);
    this.#heads = new Int32Array(this.#keys.limit).fill(ABSENT);
    this.next = new Int32Array(rows.size);
    for (let row = rows.size - 1; row >= 0; row--) {
      this.next[row] = this.#heads[ids[row]];
      this.#heads[ids[row]] = row;
    }
  }

  first(key: readonly Value[]): number {
    const id = this.#keys.find(key);
    return id === ABSENT ? ABSENT : this.#heads[id];
  }
}
