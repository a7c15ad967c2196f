// Static rows by key, for the joins that a pipeline does by looking up.

import type { Batch, Vector } from '../../values/batch.js';
import { packed } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import { isPlaceBelow } from '../../values/value.js';
import { headsOf } from './key-lists.js';
import type { KeyTable } from './key-table.js';
import { ABSENT, keyTable } from './key-table.js';

/** What generated code reads. The arrays may be replaced between one batch and the next. */
export interface RowIndex {
  readonly vectors: readonly Vector[];
  /** For each row, the next one with its key. */
  readonly next: ArrayLike<number>;
  /** No key has two rows. */
  readonly isUnique?: boolean;
  /** If every key is one small whole number: the first row for each such number, up to the greatest. */
  readonly direct?: Int32Array;
  /** Changes when rows are given other numbers. */
  readonly generation?: number;
  first(key: readonly Value[]): number;
  /** The same for the key of each row, where that is quicker. */
  firsts?(keys: readonly Vector[], size: number): Int32Array;
}

const DIRECT_LIMIT = 1 << 20;
/** An array may have this many places for each key, or the first number of places whatever the keys. */
const [PLACES_A_KEY, PLACES_ANYWAY] = [16, 1 << 16];

function directHeads(keys: Vector, heads: Int32Array): Int32Array | undefined {
  let length = 0;
  for (let id = 0; id < heads.length; id++) {
    const key = keys[id];
    if (!isPlaceBelow(DIRECT_LIMIT, key)) return undefined;
    length = Math.max(length, key + 1);
  }
  if (length > Math.max(PLACES_ANYWAY, PLACES_A_KEY * heads.length)) return undefined;
  const direct = new Int32Array(length).fill(ABSENT);
  heads.forEach((row, id) => (direct[keys[id] as number] = row));
  return direct;
}

export class StaticIndex implements RowIndex {
  readonly vectors: readonly Vector[];
  readonly next: Int32Array;
  readonly isUnique: boolean;
  readonly direct: Int32Array | undefined;
  readonly #keys: KeyTable;
  readonly #heads: Int32Array;

  /** No key may hold a null. */
  constructor(rows: Batch, keys: readonly number[]) {
    this.vectors = rows.vectors.map((vector) => packed(vector, rows.size));
    this.#keys = keyTable(keys.length);
    const keyVectors = keys.map((key) => this.vectors[key]);
    const ids = this.#keys.intern(keyVectors, rows.size);
    this.#heads = new Int32Array(this.#keys.limit).fill(ABSENT);
    this.next = new Int32Array(rows.size);
    for (let row = rows.size - 1; row >= 0; row--) {
      this.next[row] = this.#heads[ids[row]];
      this.#heads[ids[row]] = row;
    }
    this.isUnique = this.#keys.limit === rows.size;
    this.direct = keys.length === 1 ? directHeads(this.#keys.keys[0], this.#heads) : undefined;
  }

  first(key: readonly Value[]): number {
    const id = this.#keys.find(key);
    return id === ABSENT ? ABSENT : this.#heads[id];
  }

  firsts(keys: readonly Vector[], size: number): Int32Array {
    return headsOf(this.#keys.findAll(keys, size), this.#heads);
  }

  held(): unknown {
    return [this.vectors, this.next, this.direct, this.#keys, this.#heads];
  }
}
