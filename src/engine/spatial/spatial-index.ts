// The geometries of one input of a join, for those of the other to search. Boxes give the candidates, and the join's own
// function then decides, on geometries that stay parsed and prepared.

import type { SpatialKey } from '../../plan/spatial-key.js';
import type { Geometry } from '../../values/geometry/geometry.js';
import { PLANE } from '../../values/geometry/plane.js';
import type { Reference } from '../../values/geometry/reference.js';
import type { Box } from '../../values/geometry/shape.js';
import type { Space } from '../../values/geometry/space.js';
import { BoxIndex } from './box-index.js';
import { PackedRings } from './packed-rings.js';

/** So few are all tested. */
const MOST_UNINDEXED = 2;

/** For the rounding of a distance to another unit. */
const SLACK = 1 + 1e-12;

export interface Entry {
  readonly row: number;
  readonly geometry: Geometry;
  readonly bound: number;
  isRemoved: boolean;
}

/** The boxes of a group's entries in one space. */
interface Boxes {
  readonly index: BoxIndex;
  /** By box. An empty geometry has none. */
  readonly entries: Entry[];
  readonly rows: number[];
  readonly rings: PackedRings;
  /** How many of the group's entries it has seen. */
  seen: number;
}

/** The space in which a pair is measured depends on the reference systems of both. */
interface Group {
  readonly reference: Reference;
  entries: Entry[];
  removed: number;
  boxes: Map<Space, Boxes> | undefined;
}

/** Two boxes lie across the antimeridian, and become one that goes all the way round. */
function boxAround(space: Space, geometry: Geometry, reach: number): Box | undefined {
  const boxes = space.around(geometry, reach);
  if (boxes.length < 2) return boxes[0];
  return { ...boxes[0], minX: Math.min(boxes[0].minX, boxes[1].minX), maxX: Math.max(boxes[0].maxX, boxes[1].maxX) };
}

export class SpatialIndex {
  readonly #key: SpatialKey;
  readonly #isRight: boolean;
  /** Nearly always one. */
  readonly #groups: Group[] = [];
  /** Whether the relation holds of a point and a polygon in the plane, by where the point lies. That alone decides. */
  readonly #verdicts: (boolean | undefined)[] = [undefined, undefined, undefined];

  /** `input` is 0 if it holds the rows of the left, and 1 for the right. */
  constructor(key: SpatialKey, input: number) {
    this.#key = key;
    this.#isRight = input === 1;
  }

  add(row: number, geometry: Geometry, bound: number): Entry {
    const { reference } = geometry;
    const entry = { row, geometry, bound, isRemoved: false };
    const group = this.#groupOf(reference);
    if (group) group.entries.push(entry);
    else this.#groups.push({ reference, entries: [entry], removed: 0, boxes: undefined });
    return entry;
  }

  /** An entry stays in the boxes until half of them are stale. */
  remove(entry: Entry): void {
    const group = this.#groupOf(entry.geometry.reference) as Group;
    entry.isRemoved = true;
    if (2 * ++group.removed <= group.entries.length) return;
    group.entries = group.entries.filter(({ isRemoved }) => !isRemoved);
    group.removed = 0;
    group.boxes = undefined;
    if (group.entries.length === 0) this.#groups.splice(this.#groups.indexOf(group), 1);
  }

  /** The rows that a row of the other input meets the condition with, in no order. It stops at the `most`. */
  matches(geometry: Geometry, bound: number, most = Infinity): number[] {
    const rows: number[] = [];
    for (const group of this.#groups) {
      const { reference } = geometry;
      const { space: spaceOf, unit, isRelation } = this.#key;
      // This throws for mixed systems, however far apart the coordinates are.
      const space = this.#isRight ? spaceOf(reference, group.reference) : spaceOf(group.reference, reference);
      if (group.entries.length <= MOST_UNINDEXED) {
        for (const entry of group.entries)
          if (!entry.isRemoved && this.#holds(entry, geometry, bound)) rows.push(entry.row);
        continue;
      }
      const box = boxAround(space, geometry, bound * unit * SLACK);
      if (!box) continue;
      const boxes = this.#boxesOf(group, space);
      const { index, entries, rings } = boxes;
      const point = isRelation && space === PLANE && geometry.isPoint() ? geometry.box : undefined;
      while (point && rings.size < entries.length) rings.add(entries[rings.size].geometry);
      for (const found of index.search(box)) {
        if (group.removed > 0 && entries[found].isRemoved) continue;
        const location = point && rings.locate(found, point.minX, point.minY);
        const holds =
          location === undefined
            ? this.#holds(entries[found], geometry, bound)
            : (this.#verdicts[location] ??= this.#holds(entries[found], geometry, bound));
        if (holds && rows.push(boxes.rows[found]) >= most) return rows;
      }
    }
    return rows;
  }

  #holds({ geometry: own, bound: ownBound }: Entry, geometry: Geometry, bound: number): boolean {
    const { holds } = this.#key;
    return this.#isRight ? holds(geometry, own, bound + ownBound) : holds(own, geometry, bound + ownBound);
  }

  #groupOf(wanted: Reference): Group | undefined {
    return this.#groups.find(({ reference }) => reference === wanted);
  }

  /** Brought up to date only now, so an input that is never searched costs no boxes. */
  #boxesOf(group: Group, space: Space): Boxes {
    let boxes = (group.boxes ??= new Map<Space, Boxes>()).get(space);
    if (!boxes)
      group.boxes.set(
        space,
        (boxes = { index: new BoxIndex(), entries: [], rows: [], rings: new PackedRings(), seen: 0 }),
      );
    while (boxes.seen < group.entries.length) {
      const entry = group.entries[boxes.seen++];
      const box = entry.isRemoved ? undefined : boxAround(space, entry.geometry, entry.bound * this.#key.unit * SLACK);
      if (!box) continue;
      boxes.index.add(box);
      boxes.entries.push(entry);
      boxes.rows.push(entry.row);
    }
    return boxes;
  }
}
