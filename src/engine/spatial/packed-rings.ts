// The rings of plain polygons, side by side. A parsed geometry is a dozen small objects, and among many thousands it costs
// more to fetch those from memory than to test a point.

import type { Geometry } from '../../values/geometry/geometry.js';
import { locateInRing, LONGEST_SCANNED } from '../../values/geometry/locate.js';
import { grownFloats, grownInts } from '../state/arrays.js';

/** Geometries are numbered from 0 as they are added. */
export class PackedRings {
  size = 0;
  #ordinates: Float64Array = new Float64Array(0);
  /** Each ring ends where the next starts. */
  #starts: Int32Array = new Int32Array(1);

  add({ shape: { type, paths } }: Geometry): void {
    const ring = type === 'Polygon' && paths.length === 1 && paths[0].length <= LONGEST_SCANNED ? paths[0] : [];
    const start = this.#starts[this.size++];
    this.#starts = grownInts(this.#starts, this.size + 1);
    this.#starts[this.size] = start + ring.length;
    this.#ordinates = grownFloats(this.#ordinates, start + ring.length);
    this.#ordinates.set(ring, start);
  }

  /** Undefined unless that geometry is a polygon with one short ring. */
  locate(number: number, x: number, y: number): number | undefined {
    const start = this.#starts[number];
    const end = this.#starts[number + 1];
    return start === end ? undefined : locateInRing(this.#ordinates, start, end, x, y);
  }
}
