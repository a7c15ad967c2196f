// Gives each distinct key a small id, so that state can live in arrays. The id of a removed key is used again, so
// the arrays grow with the keys that are live, not with those ever seen.

import type { Vector } from '../values/batch.js';
import { newValues } from '../values/batch.js';
import type { Value } from '../values/value.js';
import { sameValue } from '../values/value.js';
import { FIRST_CAPACITY, grownInts, grownValues } from './arrays.js';

export const ABSENT = -1;

export abstract class KeyTable {
  /** The keys, by column and then by id. */
  readonly keys: Value[][];
  /** Every id is less than this. */
  limit = 0;
  #free: number[] = [];

  constructor(width: number) {
    this.keys = Array.from({ length: width }, () => newValues(FIRST_CAPACITY));
  }

  /** The id of each row's key, which is added if it is new. */
  abstract intern(vectors: readonly Vector[], size: number): Int32Array;

  abstract find(key: readonly Value[]): number;

  protected abstract unlink(id: number): void;

  protected add(vectors: readonly Vector[], row: number): number {
    const id = this.#free.length > 0 ? (this.#free.pop() as number) : this.limit++;
    const { keys } = this;
    for (let column = 0; column < keys.length; column++) {
      if (id >= keys[column].length) keys[column] = grownValues(keys[column], id + 1);
      keys[column][id] = vectors[column][row];
    }
    return id;
  }

  remove(id: number): void {
    this.unlink(id);
    for (const column of this.keys) column[id] = null;
    this.#free.push(id);
  }

  /** Only for a table that has had no `remove`. Ids count from 0 again. */
  clear(): void {
    for (let id = 0; id < this.limit; id++) this.unlink(id);
    this.limit = 0;
  }
}

const DIRECT_LIMIT = 1 << 18;

function isDirect(value: Value): value is number {
  return typeof value === 'number' && (value & (DIRECT_LIMIT - 1)) === value;
}

/** Keys of one column. Small whole numbers index an array; the rest go to a Map, which caches a string's hash. */
class ValueTable extends KeyTable {
  #direct: Int32Array = new Int32Array(0);
  readonly #others = new Map<Value, number>();

  intern(vectors: readonly Vector[], size: number): Int32Array {
    const ids = new Int32Array(size);
    const vector = vectors[0];
    for (let row = 0; row < size; row++) {
      const value = vector[row];
      let id = this.#idOf(value);
      if (id === ABSENT) this.#link(value, (id = this.add(vectors, row)));
      ids[row] = id;
    }
    return ids;
  }

  find(key: readonly Value[]): number {
    return this.#idOf(key[0]);
  }

  #idOf(value: Value): number {
    if (!isDirect(value)) return this.#others.get(value) ?? ABSENT;
    return value < this.#direct.length ? this.#direct[value | 0] : ABSENT;
  }

  #link(value: Value, id: number): void {
    if (isDirect(value)) {
      this.#direct = grownInts(this.#direct, value + 1, ABSENT);
      this.#direct[value | 0] = id;
    } else {
      this.#others.set(value, id);
    }
  }

  protected unlink(id: number): void {
    const value = this.keys[0][id];
    if (isDirect(value)) this.#direct[value | 0] = ABSENT;
    else this.#others.delete(value);
  }
}

const doubleBits = new Float64Array(1);
const doubleWords = new Int32Array(doubleBits.buffer);

function hashText(text: string): number {
  let hash = text.length;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

function hashValue(value: Value): number {
  if (typeof value === 'string') return hashText(value);
  if (typeof value !== 'number') return typeof value === 'bigint' ? Number(value % 2147483647n) : value ? 1 : 2;
  if ((value | 0) === value || value !== value) return value | 0;
  doubleBits[0] = value;
  return doubleWords[0] ^ Math.imul(doubleWords[1], 0x85ebca6b);
}

function mix(hash: number, value: Value): number {
  const mixed = Math.imul(hash ^ hashValue(value), 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** Keys of any width, in buckets chained through the ids. */
class TupleTable extends KeyTable {
  #buckets = new Int32Array(FIRST_CAPACITY).fill(ABSENT);
  #next: Int32Array = new Int32Array(FIRST_CAPACITY);
  #hashes: Int32Array = new Int32Array(FIRST_CAPACITY);

  intern(vectors: readonly Vector[], size: number): Int32Array {
    // Each row's hash, until its id takes its place.
    const ids = new Int32Array(size);
    for (const vector of vectors) {
      for (let row = 0; row < size; row++) ids[row] = mix(ids[row], vector[row]);
    }
    for (let row = 0; row < size; row++) {
      const hash = ids[row];
      let id = this.#buckets[hash & (this.#buckets.length - 1)];
      while (id !== ABSENT && !(this.#hashes[id] === hash && this.#holds(id, vectors, row))) id = this.#next[id];
      if (id === ABSENT) this.#link((id = this.add(vectors, row)), hash);
      ids[row] = id;
    }
    return ids;
  }

  find(key: readonly Value[]): number {
    const hash = key.reduce(mix, 0);
    for (let id = this.#buckets[hash & (this.#buckets.length - 1)]; id !== ABSENT; id = this.#next[id]) {
      let column = 0;
      while (column < key.length && sameValue(this.keys[column][id], key[column])) column++;
      if (column === key.length) return id;
    }
    return ABSENT;
  }

  #holds(id: number, vectors: readonly Vector[], row: number): boolean {
    for (let column = 0; column < vectors.length; column++) {
      if (!sameValue(this.keys[column][id], vectors[column][row])) return false;
    }
    return true;
  }

  #link(id: number, hash: number): void {
    if (id * 2 >= this.#buckets.length) this.#grow(id);
    this.#hashes[id] = hash;
    this.#chain(id);
  }

  #chain(id: number): void {
    const bucket = this.#hashes[id] & (this.#buckets.length - 1);
    this.#next[id] = this.#buckets[bucket];
    this.#buckets[bucket] = id;
  }

  /** Free ids are used first, so all ids below a new greatest one are live. */
  #grow(live: number): void {
    this.#buckets = new Int32Array(this.#buckets.length * 2).fill(ABSENT);
    this.#next = grownInts(this.#next, this.#buckets.length / 2);
    this.#hashes = grownInts(this.#hashes, this.#buckets.length / 2);
    for (let id = 0; id < live; id++) this.#chain(id);
  }

  protected unlink(id: number): void {
    const bucket = this.#hashes[id] & (this.#buckets.length - 1);
    let before = this.#buckets[bucket];
    if (before === id) {
      this.#buckets[bucket] = this.#next[id];
      return;
    }
    while (this.#next[before] !== id) before = this.#next[before];
    this.#next[before] = this.#next[id];
  }
}

export function keyTable(width: number): KeyTable {
  return width === 1 ? new ValueTable(width) : new TupleTable(width);
}
