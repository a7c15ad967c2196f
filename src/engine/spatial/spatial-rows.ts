// The stored rows of one input of a join that changes, with a spatial index for each key.

import type { SpatialKey } from '../../plan/spatial-key.js';
import type { Batch } from '../../values/batch.js';
import { geometryOf } from '../../values/geometry/cache.js';
import type { Geometry } from '../../values/geometry/geometry.js';
import { Items } from '../../values/weight.js';
import type { Entry } from './spatial-index.js';
import { SpatialIndex } from './spatial-index.js';

export interface SpatialInput {
  readonly key: SpatialKey;
  /** Those of its geometry and its bound among its columns. */
  readonly places: readonly number[];
}

/** What the rows of a change bring to the condition. A row that can match nothing has no geometry. */
export interface Located {
  readonly geometries: readonly (Geometry | undefined)[];
  readonly bounds: ArrayLike<number>;
}

/** A parsed point, with its box in a tree. */
const ENTRY_BYTES = 300;

export class SpatialRows {
  readonly #spatial: SpatialInput;
  readonly #input: number;
  /** By key and by row. */
  readonly #indexes: (SpatialIndex | undefined)[] = [];
  readonly #entries: (Entry | undefined)[] = [];

  constructor(spatial: SpatialInput, input: number) {
    this.#spatial = spatial;
    this.#input = input;
  }

  locate({ vectors, size }: Batch): Located {
    const { key, places } = this.#spatial;
    const { type } = key.sides[this.#input].geometry;
    const [values, bounds] = places.map((place) => vectors[place]);
    const geometries = Array.from({ length: size }, (_, row) =>
      values[row] === null || bounds[row] === null ? undefined : geometryOf(type, values[row] as string),
    );
    return { geometries, bounds: bounds as ArrayLike<number> };
  }

  /** Stores a row of a change under its id. */
  add(id: number, key: number, { geometries, bounds }: Located, row: number): void {
    const geometry = geometries[row];
    if (!geometry) return;
    const index = (this.#indexes[key] ??= new SpatialIndex(this.#spatial.key, this.#input));
    this.#entries[id] = index.add(id, geometry, bounds[row]);
  }

  remove(id: number, key: number): void {
    const entry = this.#entries[id];
    if (!entry) return;
    this.#indexes[key]?.remove(entry);
    this.#entries[id] = undefined;
  }

  /** The ids of those that match a row of the other input. */
  matches(key: number, { geometries, bounds }: Located, row: number): readonly number[] {
    const geometry = geometries[row];
    return (geometry && this.#indexes[key]?.matches(geometry, bounds[row])) ?? [];
  }

  held(): unknown {
    return new Items(this.#entries.length, ENTRY_BYTES);
  }
}
