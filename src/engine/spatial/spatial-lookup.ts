// Narrows the rows that a pipeline finds under a key to those that meet a spatial condition. With no equalities, there is
// one key for all rows.

import type { SpatialKey } from '../../plan/spatial-key.js';
import { geometryOf } from '../../values/geometry/cache.js';
import type { Geometry } from '../../values/geometry/geometry.js';
import { ABSENT } from '../state/key-table.js';
import type { RowIndex } from '../state/static-index.js';
import { SpatialIndex } from './spatial-index.js';

/** For static or resident rows: a key's rows change only with the `generation`. */
export class SpatialLookup {
  /** For each match of the latest search, the next. */
  readonly next: number[] = [];
  readonly key: SpatialKey;
  readonly #rows: RowIndex;
  readonly #places: readonly number[];
  readonly #most: number;
  /** By the first row of a key. Each is made when it is first searched. */
  readonly #indexes = new Map<number, SpatialIndex>();
  #generation: number | undefined;

  /** `places` are those of the geometry and the bound, which are never null. A search gives up at the `most` matches. */
  constructor(rows: RowIndex, key: SpatialKey, places: readonly number[], most: number) {
    this.key = key;
    this.#rows = rows;
    this.#places = places;
    this.#most = most;
  }

  /** The first match among the rows from `head` on. They come in the order of the rows, whatever the tree's is. */
  first(head: number, geometry: Geometry | null, bound: number | null): number {
    if (head === ABSENT || geometry === null || bound === null) return ABSENT;
    if (this.#generation !== this.#rows.generation) this.#indexes.clear();
    const matches = (this.#indexes.get(head) ?? this.#index(head)).matches(geometry, bound, this.#most);
    if (matches.length > 1) matches.sort((a, b) => a - b);
    let first = ABSENT;
    for (let at = matches.length - 1; at >= 0; at--) {
      this.next[matches[at]] = first;
      first = matches[at];
    }
    return first;
  }

  #index(head: number): SpatialIndex {
    const { next, generation, vectors } = this.#rows;
    const [geometries, bounds] = this.#places.map((place) => vectors[place]);
    const index = new SpatialIndex(this.key, 1);
    for (let row = head; row !== ABSENT; row = next[row]) {
      const geometry = geometryOf(this.key.sides[1].geometry.type, geometries[row] as string);
      if (geometry) index.add(row, geometry, bounds[row] as number);
    }
    while (this.next.length < next.length) this.next.push(ABSENT);
    this.#generation = generation;
    this.#indexes.set(head, index);
    return index;
  }
}
