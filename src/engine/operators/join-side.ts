// One input of a join: its distinct rows with their counts, in a doubly linked list for each key. The inputs of a
// join share one table of keys, so a row is stored as its key's id and its other columns.

import type { Vector } from '../../values/batch.js';
import { gatherVector } from '../../values/batch.js';
import { spend } from '../../values/effort.js';
import type { Change } from '../operator.js';
import type { Located, SpatialInput } from '../spatial/spatial-rows.js';
import { SpatialRows } from '../spatial/spatial-rows.js';
import { grownFloats } from '../state/arrays.js';
import { KeyLists } from '../state/key-lists.js';
import type { KeyTable } from '../state/key-table.js';
import { ABSENT, keyTable } from '../state/key-table.js';

export interface JoinInput {
  readonly width: number;
  /** The places of its key among its columns. */
  readonly keys: readonly number[];
  readonly spatial?: SpatialInput;
}

/** What the rows of a change are matched by. */
export interface RowKeys {
  /** The id of each row's key. */
  readonly ids: Int32Array;
  readonly located?: Located;
}

/** How many joined rows are gathered before they are handed on. */
export const JOIN_BATCH = 8192;

export class JoinSide {
  counts: Float64Array = new Float64Array(0);
  /** By key, the ids of its rows. */
  readonly lists = new KeyLists();
  readonly #width: number;
  readonly #keyPlaces: readonly number[];
  readonly #otherPlaces: readonly number[];
  readonly #keys: KeyTable;
  readonly #rows: KeyTable;
  readonly #spatial: SpatialRows | undefined;
  /** The sides that share the keys, this one included. */
  readonly #sides: readonly JoinSide[];

  private constructor({ width, keys: keyPlaces, spatial }: JoinInput, keys: KeyTable, sides: readonly JoinSide[]) {
    this.#width = width;
    this.#keyPlaces = keyPlaces;
    this.#otherPlaces = Array.from({ length: width }, (_, place) => place).filter(
      (place) => !keyPlaces.includes(place),
    );
    this.#keys = keys;
    this.#rows = keyTable(1 + this.#otherPlaces.length);
    this.#spatial = spatial && new SpatialRows(spatial, sides.length);
    this.#sides = sides;
  }

  static ofJoin(inputs: readonly JoinInput[]): JoinSide[] {
    const keys = keyTable(inputs[0].keys.length);
    const sides: JoinSide[] = [];
    for (const input of inputs) sides.push(new JoinSide(input, keys, sides));
    return sides;
  }

  /** The change must then be applied. */
  keysOf(change: Change): RowKeys {
    const { vectors, size } = change;
    const keyVectors = this.#keyPlaces.map((place) => vectors[place]);
    const ids = this.#keys.intern(keyVectors, size);
    for (const side of this.#sides) side.lists.reserve(this.#keys.limit, 0);
    return { ids, located: this.#spatial?.locate(change) };
  }

  /** Gives each row's id, and adds to `flipped` the rows that were new or were the last of their kind. */
  apply({ vectors, size, sign }: Change, { ids: keys, located }: RowKeys, flipped?: number[]): Int32Array {
    const ids = this.#rows.intern([new Float64Array(keys), ...this.#otherPlaces.map((place) => vectors[place])], size);
    this.counts = grownFloats(this.counts, this.#rows.limit);
    this.lists.reserve(0, this.#rows.limit);
    for (let row = 0; row < size; row++) {
      const count = (this.counts[ids[row]] += sign);
      if (count !== (sign > 0 ? 1 : 0)) continue;
      if (sign > 0) this.lists.add(keys[row], ids[row]);
      else this.#remove(ids[row]);
      if (located && sign > 0) this.#spatial?.add(ids[row], keys[row], located, row);
      else this.#spatial?.remove(ids[row], keys[row]);
      flipped?.push(row);
    }
    return ids;
  }

  /** Pairs each changed row of another side with each stored row that it matches, some thousands of pairs at a time. */
  probe({ ids: keys, located }: RowKeys, each: (rows: number[], matches: number[]) => void): void {
    const { counts } = this;
    const { heads, next } = this.lists;
    let rows: number[] = [];
    let matches: number[] = [];
    const handOn = (): void => {
      spend(rows.length);
      each(rows, matches);
      [rows, matches] = [[], []];
    };
    const pair = (row: number, id: number): void => {
      for (let copy = 0; copy < counts[id]; copy++) {
        rows.push(row);
        if (matches.push(id) === JOIN_BATCH) handOn();
      }
    };
    for (let row = 0; row < keys.length; row++) {
      if (located && this.#spatial) for (const id of this.#spatial.matches(keys[row], located, row)) pair(row, id);
      else for (let id = heads[keys[row]]; id !== ABSENT; id = next[id]) pair(row, id);
    }
    if (rows.length > 0) handOn();
  }

  /** These stored rows, with all of the input's columns. */
  gather(ids: readonly number[]): Vector[] {
    const stored = this.#rows.keys;
    const keyIds = gatherVector(stored[0], ids, ids.length) as number[];
    const vectors: Vector[] = [];
    for (let place = 0, other = 1; place < this.#width; place++) {
      const part = this.#keyPlaces.indexOf(place);
      const [column, rows] = part < 0 ? [stored[other++], ids] : [this.#keys.keys[part], keyIds];
      vectors.push(gatherVector(column, rows, ids.length));
    }
    return vectors;
  }

  held(): unknown {
    const keys = this === this.#sides[0] ? this.#keys : undefined;
    return [keys, this.#rows, this.counts, this.lists, this.#spatial];
  }

  #remove(id: number): void {
    const emptied = this.lists.remove(id);
    this.#rows.remove(id);
    if (emptied !== ABSENT && this.#isUnused(emptied)) this.#keys.remove(emptied);
  }

  #isUnused(key: number): boolean {
    for (const side of this.#sides) if (side.lists.heads[key] !== ABSENT) return false;
    return true;
  }
}
