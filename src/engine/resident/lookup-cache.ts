// The rows of a table that have been looked up so far, by key. Generated code reads it as it does a static index.

import type { Batch } from '../../values/batch.js';
import { batchOf, gather, rowsOf } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import { ABSENT, keyTable } from '../state/key-table.js';
import type { RowIndex } from '../state/static-index.js';

export class LookupCache implements RowIndex {
  readonly vectors: readonly Value[][];
  readonly next: number[] = [];
  generation = 0;
  readonly #places: readonly number[];
  #keys;
  /** By a key's id: its first row, and how many rows that may yet be retracted were joined with it. */
  #heads: number[] = [];
  #pins: number[] = [];

  /** `places` are those of the key among the columns. */
  constructor(width: number, places: readonly number[]) {
    this.vectors = Array.from({ length: width }, () => []);
    this.#places = places;
    this.#keys = keyTable(places.length);
  }

  /** Keys and rows. */
  get size(): number {
    return this.#heads.length + this.next.length;
  }

  first(key: readonly Value[]): number {
    const id = this.#keys.find(key);
    return id === ABSENT ? ABSENT : this.#heads[id];
  }

  /** Each once, and none with a null, which matches nothing. */
  unknownAmong(keys: Batch): Value[][] {
    const width = this.#places.length;
    const unknown: number[] = [];
    this.#keys.findAll(keys.vectors, keys.size).forEach((id, row) => {
      if (id === ABSENT && keys.vectors.every((vector) => vector[row] !== null)) unknown.push(row);
    });
    if (unknown.length === 0) return [];
    const distinct = keyTable(width);
    distinct.intern(gather(keys, unknown).vectors, unknown.length);
    return rowsOf({ size: distinct.limit, vectors: distinct.keys });
  }

  /** Learns all that there is for some new keys, or else for every key. Rows with other keys are left out. */
  add(rows: Batch, keys?: readonly Value[][]): void {
    const known = this.#heads.length;
    const own = { size: rows.size, vectors: this.#places.map((place) => rows.vectors[place]) };
    const { vectors, size } = keys ? batchOf(keys, this.#places.length) : own;
    this.#keys.intern(vectors, size);
    while (this.#heads.length < this.#keys.limit) this.#pins[this.#heads.push(ABSENT) - 1] = 0;
    rowsOf(own).forEach((key, row) => {
      const id = this.#keys.find(key);
      if (id < known) return;
      this.vectors.forEach((vector, column) => vector.push(rows.vectors[column][row]));
      this.#heads[id] = this.next.push(this.#heads[id]) - 1;
    });
  }

  /** A retraction must meet the rows that its addition did, whatever has become of the table. */
  pin(keys: Batch, count: number): void {
    for (const key of rowsOf(keys)) {
      const id = this.#keys.find(key);
      if (id !== ABSENT) this.#pins[id] += count;
    }
  }

  /** Keeps only the pinned keys. */
  shed(): void {
    const ids = this.#pins.flatMap((pins, id) => (pins > 0 ? id : []));
    const pins = ids.map((id) => this.#pins[id]);
    const keys = rowsOf(this.#keys.keysOf(ids));
    const places: number[] = [];
    for (const id of ids) for (let row = this.#heads[id]; row !== ABSENT; row = this.next[row]) places.push(row);
    const rows = gather({ size: this.next.length, vectors: this.vectors }, places);
    for (const array of [...this.vectors, this.next]) array.length = 0;
    this.#keys = keyTable(this.#places.length);
    this.#heads = [];
    this.generation++;
    this.add(rows, keys);
    this.#pins = pins;
  }

  held(): unknown {
    return [this.vectors, this.next, this.#keys, this.#heads, this.#pins];
  }
}
