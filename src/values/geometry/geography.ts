// What SQL does otherwise for a geography, whose edges are arcs of great circles.

import { ELLIPSOID } from './ellipsoid.js';
import { Geometry } from './geometry.js';
import { PLANE } from './plane.js';
import type { Reference } from './reference.js';
import { GEOGRAPHY, sharedInSql, UNSTATED } from './reference.js';
import type { Relation } from './relate.js';
import { RELATIONS } from './relate.js';
import type { Shape } from './shape.js';
import { dimensionOf, point, simple } from './shape.js';
import type { Space } from './space.js';
import type { Vector } from './sphere.js';
import { checkLonLat, cross, dot, lonLatOf, minus, nearestPair, onSphere, plus } from './sphere.js';
import { scaled, size, straightened, verticesOf } from './sphere.js';

export function sqlSpace({ isGeography }: Reference): Space {
  return isGeography ? ELLIPSOID : PLANE;
}

export function toGeography(geometry: Geometry): Geometry {
  checkLonLat(geometry);
  return geometry.withReference(sharedInSql(GEOGRAPHY, geometry.reference));
}

/** The two as planar geometries that are related in the same way. */
export function flattened(a: Geometry, b: Geometry): [Geometry, Geometry] {
  if (!a.box && !b.box) return [a, b];
  const [first, second] = straightened(a, b).map((shape) => new Geometry(shape, UNSTATED));
  return [first, second];
}

function meet(a: Geometry, b: Geometry): boolean {
  return a.box !== undefined && b.box !== undefined && nearestPair(a, b) === undefined;
}

/** The relation on the sphere, for one in the plane. */
export function onGlobe(relation: Relation): Relation {
  const { intersects, disjoint, covers, coveredBy, equals } = RELATIONS;
  return (a, b) => {
    if (!meet(a, b)) return relation === disjoint || (relation === equals && !a.box && !b.box);
    if (relation === intersects || relation === disjoint) return relation === intersects;
    if ((relation === covers && b.isPoint()) || (relation === coveredBy && a.isPoint())) return true;
    return relation(...flattened(a, b));
  };
}

/** The direction of the mean of its points, lines or triangles, each by its weight. */
export function centroidOnGlobe(geometry: Geometry): Shape {
  if (!geometry.box || geometry.isPoint()) return geometry.box ? geometry.shape : simple('Point');
  const dimension = Math.max(...new Set(geometry.atoms.map(dimensionOf)));
  let sum: Vector = [0, 0, 0];
  const add = (direction: Vector, weight: number): void => {
    sum = plus(sum, scaled(direction, weight / size(direction)));
  };
  for (const { type, paths } of onSphere(geometry)) {
    if (dimensionOf(simple(type)) !== dimension) continue;
    paths.forEach((path, place) => {
      const [first] = path;
      const edges = path.slice(1).map((end, i) => [path[i], end]);
      const areas = edges.map(([a, b]) => dot(first, cross(minus(a, first), minus(b, first))));
      const sign = Math.sign(areas.reduce((all, each) => all + each, 0)) * (place === 0 ? 1 : -1);
      edges.forEach(([a, b], i) => {
        if (dimension === 1) add(plus(a, b), 2 * Math.atan2(size(minus(a, b)), size(plus(a, b))));
        else add(plus(first, plus(a, b)), sign * areas[i]);
      });
    });
  }
  return point(...lonLatOf(size(sum) > 0 ? sum : verticesOf(geometry).reduce(plus)));
}
