// The rows of a plan that changes, by key, for a pipeline to look up.

import type { Batch, Vector } from '../../values/batch.js';
import { gather, placesUpTo } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import { scatter } from './arrays.js';
import { headsOf, KeyLists } from './key-lists.js';
import type { KeyTable } from './key-table.js';
import { ABSENT, keyTable } from './key-table.js';
import type { Sink } from '../operator.js';
import type { RowIndex } from './static-index.js';

/** Finds a stored row by all of its values. */
interface Directory {
  readonly rows: KeyTable;
  /** By a row's id in `rows`, the slot of one copy; and by slot, that of another. */
  readonly slots: number[];
  readonly copies: number[];
}

/** No key may hold a null. It is to be read only after `settle`. */
export class ChangingIndex implements RowIndex {
  readonly vectors: Vector[];
  readonly #places: readonly number[];
  readonly #keys: KeyTable;
  readonly #lists = new KeyLists();
  readonly #free: number[] = [];
  /** Every slot is less than this. */
  #limit = 0;
  /** A window that turns over loses all of its rows together, and then none need be searched for. */
  #leaving: Batch[] = [];
  #directory: Directory | undefined;

  constructor(width: number, places: readonly number[]) {
    this.vectors = Array.from({ length: width }, () => new Float64Array(0));
    this.#places = places;
    this.#keys = keyTable(places.length);
  }

  get next(): Int32Array {
    return this.#lists.next;
  }

  readonly push: Sink = (change) => {
    if (change.sign < 0) return void this.#leaving.push(change);
    this.settle();
    this.#add(change);
  };

  first(key: readonly Value[]): number {
    const id = this.#keys.find(key);
    return id === ABSENT ? ABSENT : this.#lists.heads[id];
  }

  firsts(keys: readonly Vector[], size: number): Int32Array {
    return headsOf(this.#keys.findAll(keys, size), this.#lists.heads);
  }

  settle(): void {
    const leaving = this.#leaving;
    if (leaving.length === 0) return;
    this.#leaving = [];
    const isAll = leaving.reduce((sum, { size }) => sum + size, 0) === this.#limit;
    if (this.#directory || !isAll) return leaving.forEach((rows) => this.#remove(rows));
    this.#lists.clear(this.#keys.limit);
    this.#keys.clear();
    this.#limit = 0;
  }

  held(): unknown {
    return [this.vectors, this.#keys, this.#lists, this.#free, this.#directory];
  }

  #add(rows: Batch): void {
    const { vectors } = this;
    const keyVectors = this.#places.map((place) => rows.vectors[place]);
    const keys = this.#keys.intern(keyVectors, rows.size);
    this.#lists.reserve(this.#keys.limit, this.#limit + rows.size);
    const slots = new Int32Array(rows.size);
    for (let row = 0; row < rows.size; row++)
      this.#lists.add(keys[row], (slots[row] = this.#free.pop() ?? this.#limit++));
    vectors.forEach((stored, column) => (vectors[column] = scatter(rows.vectors[column], slots, stored, this.#limit)));
    if (this.#directory) list(this.#directory, rows, slots);
  }

  #remove({ vectors, size }: Batch): void {
    const { rows, slots, copies } = (this.#directory ??= this.#newDirectory());
    for (const id of rows.intern(vectors, size)) {
      const slot = slots[id];
      if ((slots[id] = copies[slot]) === ABSENT) rows.remove(id);
      const emptied = this.#lists.remove(slot);
      if (emptied !== ABSENT) this.#keys.remove(emptied);
      this.#free.push(slot);
    }
  }

  /** Until there is one, no slot is free. */
  #newDirectory(): Directory {
    const directory = { rows: keyTable(this.vectors.length), slots: [], copies: [] };
    const slots = placesUpTo(this.#limit);
    list(directory, gather({ size: this.#limit, vectors: this.vectors }, slots), slots);
    return directory;
  }
}

function list({ rows, slots, copies }: Directory, { vectors, size }: Batch, stored: ArrayLike<number>): void {
  const ids = rows.intern(vectors, size);
  while (slots.length < rows.limit) slots.push(ABSENT);
  for (let row = 0; row < size; row++) {
    copies[stored[row]] = slots[ids[row]];
    slots[ids[row]] = stored[row];
  }
}
