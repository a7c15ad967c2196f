// Clusters: the sets of geometries that chains of near ones connect.

import Flatbush from 'flatbush';
import type { Geometry } from './geometry.js';
import type { Box } from './shape.js';
import type { Space } from './space.js';

/** About what it costs to index a box, in visits to one. */
const INDEXING_COST = 8;

/** The boxes that no cluster has yet. Searches of a dense cluster would visit its boxes again and again. */
class Unclaimed {
  readonly isClaimed: Uint8Array;
  readonly #boxes: readonly (Box | undefined)[];
  #places: number[];
  #index: Flatbush | undefined;
  #wasted = 0;

  constructor(boxes: readonly (Box | undefined)[]) {
    this.#boxes = boxes;
    this.isClaimed = new Uint8Array(boxes.length);
    this.#places = [...boxes.keys()].filter((place) => boxes[place]);
    this.#reindex();
  }

  search({ minX, minY, maxX, maxY }: Box): number[] {
    if (this.#wasted > INDEXING_COST * this.#places.length) this.#reindex();
    const found = this.#index?.search(minX, minY, maxX, maxY).map((at) => this.#places[at]) ?? [];
    const open = found.filter((place) => !this.isClaimed[place]);
    this.#wasted += found.length - open.length;
    return open;
  }

  #reindex(): void {
    this.#wasted = 0;
    this.#places = this.#places.filter((place) => !this.isClaimed[place]);
    this.#index = this.#places.length === 0 ? undefined : new Flatbush(this.#places.length);
    for (const place of this.#places) {
      const { minX, minY, maxX, maxY } = this.#boxes[place] as Box;
      this.#index?.add(minX, minY, maxX, maxY);
    }
    this.#index?.finish();
  }
}

/**
 * In the order of their first members, and each in the order given. `areLinked` may hold only for geometries that are
 * within `reach` of each other.
 */
export function clusters(
  geometries: readonly Geometry[],
  space: Space,
  reach: number,
  areLinked: (a: Geometry, b: Geometry) => boolean,
): Geometry[][] {
  const unclaimed = new Unclaimed(geometries.map((each) => space.box(each)));
  const { isClaimed } = unclaimed;
  const found: Geometry[][] = [];
  for (let first = 0; first < geometries.length; first++) {
    if (isClaimed[first]) continue;
    isClaimed[first] = 1;
    const members = [first];
    for (const member of members) {
      for (const box of space.around(geometries[member], reach)) {
        for (const other of unclaimed.search(box)) {
          if (!areLinked(geometries[member], geometries[other])) continue;
          isClaimed[other] = 1;
          members.push(other);
        }
      }
    }
    found.push(members.sort((a, b) => a - b).map((member) => geometries[member]));
  }
  return found;
}
