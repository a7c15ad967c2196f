// A surface on which geometries are measured: the plane, or the ellipsoid.

import type { Geometry } from './geometry.js';
import type { Box, Path } from './shape.js';

export interface Space {
  /** Null if either is empty. */
  distance(a: Geometry, b: Geometry): number | null;
  isWithin(a: Geometry, b: Geometry, distance: number): boolean;
  length(path: Path): number;
  /** What a ring encloses, whichever way it runs. */
  area(ring: Path): number;
  /** A box around it, for an index. Undefined if it is at no distance from anything. */
  box(geometry: Geometry): Box | undefined;
  /** The box of whatever is within this distance meets one of these. */
  around(geometry: Geometry, distance: number): readonly Box[];
}

function total(paths: readonly Path[], measure: (path: Path) => number): number {
  return paths.reduce((sum, path) => sum + measure(path), 0);
}

/** Of its lines, or of its polygons' rings. */
export function lengthIn(space: Space, { atoms }: Geometry, of: 'LineString' | 'Polygon'): number {
  return atoms.reduce(
    (sum, { type, paths }) => sum + (type === of ? total(paths, (path) => space.length(path)) : 0),
    0,
  );
}

export function areaIn(space: Space, { atoms }: Geometry): number {
  const polygons = atoms.filter(({ type }) => type === 'Polygon').map(({ paths }) => paths);
  return polygons.reduce(
    (sum, [shell, ...holes]) => sum + space.area(shell) - total(holes, (hole) => space.area(hole)),
    0,
  );
}
