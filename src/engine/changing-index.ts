// The rows of a plan that changes, by key, for a pipeline to look up. Generated code holds on to its arrays, so they
// change in place.

import type { Batch } from '../values/batch.js';
import { gather, placesUpTo } from '../values/batch.js';
import type { Value } from '../values/value.js';
import type { KeyTable } from './key-table.js';
import { ABSENT, keyTable } from './key-table.js';
import type { Sink } from './operator.js';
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
  readonly vectors: readonly Value[][];
  readonly next: number[] = [];
  readonly #places: readonly number[];
  readonly #keys: KeyTable;
  /** By key, its first slot. By slot, the one before it, or for the first the complement of its key. */
  readonly #heads: number[] = [];
  readonly #previous: number[] = [];
  readonly #free: number[] = [];
  /** Every slot is less than this. */
  #limit = 0;
  /** A window that turns over loses all of its rows together, and then none need be searched for. */
  #leaving: Batch[] = [];
  #directory: Directory | undefined;

  constructor(width: number, places: readonly number[]) {
    this.vectors = Array.from({ length: width }, () => []);
    this.#places = places;
    this.#keys = keyTable(places.length);
  }

  readonly push: Sink = (change) => {
    if (change.sign < 0) return void this.#leaving.push(change);
    this.settle();
    this.#add(change);
  };

  first(key: readonly Value[]): number {
    const id = this.#keys.find(key);
    return id === ABSENT ? ABSENT : this.#heads[id];
  }

  settle(): void {
    const leaving = this.#leaving;
    if (leaving.length === 0) return;
    this.#leaving = [];
    const isAll = leaving.reduce((sum, { size }) => sum + size, 0) === this.#limit;
    if (this.#directory || !isAll) return leaving.forEach((rows) => this.#remove(rows));
    this.#keys.clear();
    this.#heads.length = this.#limit = 0;
  }

  #add(rows: Batch): void {
    const [heads, previous, next] = [this.#heads, this.#previous, this.next];
    const keyVectors = this.#places.map((place) => rows.vectors[place]);
    const keys = this.#keys.intern(keyVectors, rows.size);
    while (heads.length < this.#keys.limit) heads.push(ABSENT);
    const slots = new Int32Array(rows.size);
    for (let row = 0; row < rows.size; row++) {
      const slot = (slots[row] = this.#free.pop() ?? this.#limit++);
      const head = (next[slot] = heads[keys[row]]);
      previous[slot] = ~keys[row];
      if (head !== ABSENT) previous[head] = slot;
      heads[keys[row]] = slot;
    }
    this.vectors.forEach((stored, column) => {
      const vector = rows.vectors[column];
      for (let row = 0; row < slots.length; row++) stored[slots[row]] = vector[row];
    });
    if (this.#directory) list(this.#directory, rows, slots);
  }

  #remove({ vectors, size }: Batch): void {
    const { rows, slots, copies } = (this.#directory ??= this.#newDirectory());
    for (const id of rows.intern(vectors, size)) {
      const slot = slots[id];
      if ((slots[id] = copies[slot]) === ABSENT) rows.remove(id);
      const [before, after] = [this.#previous[slot], this.next[slot]];
      if (after !== ABSENT) this.#previous[after] = before;
      if (before >= 0) this.next[before] = after;
      else if ((this.#heads[~before] = after) === ABSENT) this.#keys.remove(~before);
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
