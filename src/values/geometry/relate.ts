// Topological relations in the plane, as patterns over the DE-9IM matrix.

import { shortened } from '../phrases.js';
import { Geometry } from './geometry.js';
import type { JstsGeometry } from './jsts.js';
import { jsts, retried, toJsts } from './jsts.js';
import { EXTERIOR, isArea, locate } from './locate.js';
import { boxesMeet, dimensionOf, GeometryError } from './shape.js';

export type Relation = (a: Geometry, b: Geometry) => boolean;

/** By where the point lies. */
const POINT_AND_AREA = ['0FFFFF212', 'F0FFFF212', 'FF0FFF212'];
const AREA_AND_POINT = ['0F2FF1FF2', 'FF20F1FF2', 'FF2FF10F2'];

/** A collection's members may overlap, which jsts cannot relate. */
function dissolved(geometry: Geometry): JstsGeometry {
  return geometry.shape.type === 'GeometryCollection' && geometry.box ? toJsts(geometry).union() : toJsts(geometry);
}

export function matrixOf(a: Geometry, b: Geometry): string {
  if (a.isPoint() && b.box && isArea(b)) return POINT_AND_AREA[locate(b, a.box.minX, a.box.minY)];
  if (b.isPoint() && a.box && isArea(a)) return AREA_AND_POINT[locate(a, b.box.minX, b.box.minY)];
  if (a.isPoint() && b.isPoint()) return boxesMeet(a.box, b.box) ? '0FFFFFFF2' : 'FF0FFF0F2';
  const { RelateOp } = jsts().operation.relate;
  return retried('a relation', [a.shape, b.shape], () => RelateOp.relate(dissolved(a), dissolved(b)).toString());
}

function fits(matrix: string, pattern: string): boolean {
  for (let at = 0; at < 9; at++) {
    const wanted = pattern[at];
    if (wanted !== '*' && (wanted === 'T' ? matrix[at] === 'F' : wanted !== matrix[at])) return false;
  }
  return true;
}

export function checkPattern(pattern: string): void {
  if (/^[TF012*]{9}$/i.test(pattern)) return;
  throw new GeometryError(
    `a DE-9IM pattern is nine of T, F, 0, 1, 2 and *, not ${JSON.stringify(shortened(pattern, 20))}`,
  );
}

export function relates(a: Geometry, b: Geometry, pattern: string): boolean {
  checkPattern(pattern);
  return fits(matrixOf(a, b), pattern.toUpperCase());
}

function mayMeet(a: Geometry, b: Geometry): boolean {
  return a.box !== undefined && b.box !== undefined && boxesMeet(a.box, b.box);
}

/** For patterns that only geometries with a point in common can fit. */
export function meeting(...patterns: string[]): Relation {
  return (a, b) => {
    if (!mayMeet(a, b)) return false;
    const matrix = matrixOf(a, b);
    for (const pattern of patterns) if (fits(matrix, pattern)) return true;
    return false;
  };
}

export function converse(relation: Relation): Relation {
  return (a, b) => relation(b, a);
}

/** It settles most pairs that intersect, with no matrix. */
function startsIn(area: Geometry, { atoms }: Geometry): boolean {
  return isArea(area) && atoms.some(({ paths: [path] }) => locate(area, path[0], path[1]) !== EXTERIOR);
}

export function intersects(a: Geometry, b: Geometry): boolean {
  if (!mayMeet(a, b)) return false;
  if (a.shape.type === 'GeometryCollection') {
    return a.atoms.some((atom) => intersects(new Geometry(atom, a.reference), b));
  }
  if (b.shape.type === 'GeometryCollection') return intersects(b, a);
  if (a.isPoint() || b.isPoint()) return !fits(matrixOf(a, b), 'FF*FF****');
  // Unlike the matrix, the distance can be had for polygons that are not valid.
  return startsIn(a, b) || startsIn(b, a) || toJsts(a).distance(toJsts(b)) === 0;
}

function dimensionsOf(...geometries: Geometry[]): number[] {
  return geometries.map(({ atoms }) => atoms.reduce((most, atom) => Math.max(most, dimensionOf(atom)), 0));
}

const sameSet = meeting('T*F**FFF*');
const [leaves, linesCross] = [meeting('T*T******'), meeting('0********')];
const [overlap, linesOverlap] = [meeting('T*T***T**'), meeting('1*T***T**')];
const covers = meeting('T*****FF*', '*T****FF*', '***T**FF*', '****T*FF*');

/** The simple-features relations, and PostGIS's own. */
export const RELATIONS = {
  intersects,
  disjoint: (a, b) => !intersects(a, b),
  equals: (a, b) => (!a.box && !b.box) || sameSet(a, b),
  touches: meeting('FT*******', 'F**T*****', 'F***T****'),
  within: meeting('T*F**F***'),
  contains: meeting('T*****FF*'),
  containsProperly: meeting('T**FF*FF*'),
  covers,
  coveredBy: converse(covers),
  crosses: (a, b) => {
    const [first, second] = dimensionsOf(a, b);
    return first < second ? leaves(a, b) : first > second ? leaves(b, a) : first === 1 && linesCross(a, b);
  },
  overlaps: (a, b) => {
    const [first, second] = dimensionsOf(a, b);
    return first === second && (first === 1 ? linesOverlap : overlap)(a, b);
  },
} as const satisfies Record<string, Relation>;
