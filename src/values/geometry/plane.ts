// Measures in the plane, in the units of the coordinates.

import type { Geometry } from './geometry.js';
import { toJsts } from './jsts.js';
import { EXTERIOR, isArea, locate, locateInRings } from './locate.js';
import type { Box, Path } from './shape.js';
import { distanceToEdge, norm } from './shape.js';
import type { Space } from './space.js';

/** More than a distance's relative error. */
const SLACK = 1e-14;

function distanceFrom({ minX: x, minY: y }: Box, other: Geometry): number {
  const isLocated = isArea(other);
  if (isLocated && locate(other, x, y) !== EXTERIOR) return 0;
  let least = Infinity;
  for (const { type, paths } of other.atoms) {
    if (type === 'Polygon' && !isLocated && locateInRings(paths, x, y) !== EXTERIOR) return 0;
    for (const path of paths) {
      if (type === 'Point') least = Math.min(least, norm(x - path[0], y - path[1]));
      for (let at = 2; at < path.length; at += 2) {
        least = Math.min(least, distanceToEdge(path[at - 2], path[at - 1], path[at], path[at + 1], x, y));
      }
    }
  }
  return least;
}

function distance(a: Geometry, b: Geometry): number | null {
  if (!a.box || !b.box) return null;
  if (a.isPoint()) return distanceFrom(a.box, b);
  return b.isPoint() ? distanceFrom(b.box, a) : toJsts(a).distance(toJsts(b));
}

function around({ box }: Geometry, reach: number): Box[] {
  if (!box || !(reach >= 0)) return [];
  const { minX, minY, maxX, maxY } = box;
  const by = reach + SLACK * (reach + Math.max(-minX, -minY, maxX, maxY));
  return [{ minX: minX - by, minY: minY - by, maxX: maxX + by, maxY: maxY + by }];
}

export const PLANE: Space = {
  distance,
  isWithin(a, b, reach) {
    const [p, q] = [a.box, b.box];
    if (!p || !q || Math.max(p.minX - q.maxX, q.minX - p.maxX, p.minY - q.maxY, q.minY - p.maxY) > reach) return false;
    return (distance(a, b) as number) <= reach;
  },
  length(path: Path) {
    let sum = 0;
    for (let at = 2; at < path.length; at += 2) sum += norm(path[at] - path[at - 2], path[at + 1] - path[at - 1]);
    return sum;
  },
  area(ring: Path) {
    // From the first position, so that large coordinates cost no digits.
    let sum = 0;
    for (let at = 2; at < ring.length - 2; at += 2) sum += (ring[at] - ring[0]) * (ring[at - 1] - ring[at + 3]);
    return Math.abs(sum / 2);
  },
  box: ({ box }) => box,
  around,
};
