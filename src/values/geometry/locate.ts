// Where a position lies against polygons in the plane. The answer is exact.

import type { Geometry } from './geometry.js';
import { coordinate, jsts, toJsts } from './jsts.js';
import type { Path } from './shape.js';

/** As jsts numbers them. */
const INTERIOR = 0;
const BOUNDARY = 1;
export const EXTERIOR = 2;

/** In ordinates. Up to here, a look at every edge costs less than an index. */
export const LONGEST_SCANNED = 256;

/** More than the relative error of the determinant below. */
const UNCERTAINTY = 1e-15;

/** Positive if the position is to the left of the edge. */
function side(ax: number, ay: number, bx: number, by: number, x: number, y: number): number {
  const left = (ax - x) * (by - y);
  const right = (ay - y) * (bx - x);
  if (Math.abs(left - right) > UNCERTAINTY * (Math.abs(left) + Math.abs(right))) return left - right;
  return jsts().algorithm.Orientation.index(coordinate(ax, ay), coordinate(bx, by), coordinate(x, y));
}

/** For the ring between two places in a path. By the number of edges that a ray to the right crosses. */
export function locateInRing(path: ArrayLike<number>, start: number, end: number, x: number, y: number): number {
  let isInside = false;
  for (let at = start + 2; at < end; at += 2) {
    const ay = path[at - 1];
    const by = path[at + 1];
    if ((ay < y && by < y) || (ay > y && by > y)) continue;
    const ax = path[at - 2];
    const bx = path[at];
    if (ax < x && bx < x) continue;
    const turn = ax > x && bx > x ? by - ay : side(ax, ay, bx, by, x, y);
    if (turn === 0 && (ax <= x || bx <= x)) return BOUNDARY;
    if (ay > y !== by > y && turn > 0 === by > ay) isInside = !isInside;
  }
  return isInside ? INTERIOR : EXTERIOR;
}

export function locateInRings(rings: readonly Path[], x: number, y: number): number {
  let isInside = false;
  for (const ring of rings) {
    const location = locateInRing(ring, 0, ring.length, x, y);
    if (location === BOUNDARY) return BOUNDARY;
    if (location === INTERIOR) isInside = !isInside;
  }
  return isInside ? INTERIOR : EXTERIOR;
}

export function isArea({ shape: { type } }: Geometry): boolean {
  return type === 'Polygon' || type === 'MultiPolygon';
}

export function locate(area: Geometry, x: number, y: number): number {
  const { box, atoms } = area;
  if (!box || x < box.minX || x > box.maxX || y < box.minY || y > box.maxY) return EXTERIOR;
  if (!area.locator) {
    let size = 0;
    for (const { paths } of atoms) for (const ring of paths) size += ring.length;
    if (size <= LONGEST_SCANNED) {
      return locateInRings(atoms.length === 1 ? atoms[0].paths : atoms.flatMap(({ paths }) => paths), x, y);
    }
    area.locator = new (jsts().algorithm.locate.IndexedPointInAreaLocator)(toJsts(area));
  }
  return area.locator.locate(coordinate(x, y));
}
