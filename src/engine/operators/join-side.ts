// One input of a join: its distinct rows with their counts, in a doubly linked list for each key. The inputs of a
// join share one table of keys, so a row is stored as its key's id and its other columns.

import type { Vector } from '../../values/batch.js';
import { gatherVector } from '../../values/batch.js';
import { grownFloats, grownInts } from '../arrays.js';
import type { KeyTable } from '../key-table.js';
import { ABSENT, keyTable } from '../key-table.js';
import type { Change } from '../operator.js';

export interface JoinInput {
  readonly width: number;
  /** The places of its key among its columns. */
  readonly keys: readonly number[];
}

/** How many joined rows are gathered before they are handed on. */
export const JOIN_BATCH = 8192;

export class JoinSide {
  counts: Float64Array = new Float64Array(0);
  /** By key, the first of its rows; by row, the next. */
  heads: Int32Array = new Int32Array(0);
  next: Int32Array = new Int32Array(0);
  #previous: Int32Array = new Int32Array(0);
  readonly #width: number;
  readonly #keyPlaces: readonly number[];
  readonly #otherPlaces: readonly number[];
  readonly #keys: KeyTable;
  readonly #rows: KeyTable;
  /** The sides that share the keys, this one included. */
  readonly #sides: readonly JoinSide[];

  private constructor({ width, keys: keyPlaces }: JoinInput, keys: KeyTable, sides: readonly JoinSide[]) {
    this.#width = width;
    this.#keyPlaces = keyPlaces;
    this.#otherPlaces = Array.from({ length: width }, (_, place) => place).filter(
      (place) => !keyPlaces.includes(place),
    );
    this.#keys = keys;
    this.#rows = keyTable(1 + this.#otherPlaces.length);
    this.#sides = sides;
  }

  static ofJoin(inputs: readonly JoinInput[]): JoinSide[] {
    const keys = keyTable(inputs[0].keys.length);
    const sides: JoinSide[] = [];
    for (const input of inputs) sides.push(new JoinSide(input, keys, sides));
    return sides;
  }

  /** The id of each row's key. The change must then be applied. */
  keysOf({ vectors, size }: Change): Int32Array {
    const keyVectors = this.#keyPlaces.map((place) => vectors[place]);
    const ids = this.#keys.intern(keyVectors, size);
    for (const side of this.#sides) side.heads = grownInts(side.heads, this.#keys.limit, ABSENT);
    return ids;
  }

  /** Gives each row's id, and adds to `flipped` the rows that were new or were the last of their kind. */
  apply({ vectors, size, sign }: Change, keys: Int32Array, flipped?: number[]): Int32Array {
    const ids = this.#rows.intern([new Float64Array(keys), ...this.#otherPlaces.map((place) => vectors[place])], size);
    this.counts = grownFloats(this.counts, this.#rows.limit);
    this.next = grownInts(this.next, this.#rows.limit);
    this.#previous = grownInts(this.#previous, this.#rows.limit);
    for (let row = 0; row < size; row++) {
      const count = (this.counts[ids[row]] += sign);
      if (count !== (sign > 0 ? 1 : 0)) continue;
      if (sign > 0) this.#link(ids[row], keys[row]);
      else this.#unlink(ids[row], keys[row]);
      flipped?.push(row);
    }
    return ids;
  }

  /** These stored rows, with all of the input's columns. */
  gather(ids: readonly number[]): Vector[] {
    const [keyIds, ...others] = this.#rows.keys.map((column) => gatherVector(column, ids, ids.length));
    return Array.from({ length: this.#width }, (_, place) => {
      const part = this.#keyPlaces.indexOf(place);
      if (part < 0) return others[this.#otherPlaces.indexOf(place)];
      return gatherVector(this.#keys.keys[part], keyIds as number[], ids.length);
    });
  }

  #link(id: number, key: number): void {
    const head = this.heads[key];
    this.next[id] = head;
    this.#previous[id] = ABSENT;
    if (head !== ABSENT) this.#previous[head] = id;
    this.heads[key] = id;
  }

  #unlink(id: number, key: number): void {
    const before = this.#previous[id];
    const after = this.next[id];
    if (before === ABSENT) this.heads[key] = after;
    else this.next[before] = after;
    if (after !== ABSENT) this.#previous[after] = before;
    this.#rows.remove(id);
    if (before === after && this.#isUnused(key)) this.#keys.remove(key);
  }

  #isUnused(key: number): boolean {
    for (const side of this.#sides) if (side.heads[key] !== ABSENT) return false;
    return true;
  }
}

/** Pairs each changed row with each stored row of its key, some thousands of pairs at a time. */
export function probe(keys: Int32Array, stored: JoinSide, each: (rows: number[], matches: number[]) => void): void {
  const { heads, next, counts } = stored;
  let rows: number[] = [];
  let matches: number[] = [];
  for (let row = 0; row < keys.length; row++) {
    for (let id = heads[keys[row]]; id !== ABSENT; id = next[id]) {
      for (let copy = 0; copy < counts[id]; copy++) {
        rows.push(row);
        matches.push(id);
      }
    }
    if (rows.length >= JOIN_BATCH || (rows.length > 0 && row === keys.length - 1)) {
      each(rows, matches);
      [rows, matches] = [[], []];
    }
  }
}
