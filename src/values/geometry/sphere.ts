// Longitude and latitude as directions from the centre of a sphere, where an edge is an arc of a great circle.
// As in PostGIS, the nearest points of two geometries are found here, and then measured on the ellipsoid.

import type { Geometry } from './geometry.js';
import { EXTERIOR, locateInRings } from './locate.js';
import type { Path, Shape, ShapeType } from './shape.js';
import { GeometryError, mapPositions } from './shape.js';

export type Vector = readonly [number, number, number];

export interface SphericalAtom {
  readonly type: ShapeType;
  readonly paths: readonly (readonly Vector[])[];
  /** Whether a polygon covers a direction. Made when first needed. */
  covers?: (direction: Vector) => boolean;
}

export const RADIANS = Math.PI / 180;

/** A chord that is only rounding: about 60 nanometres. */
const NEGLIGIBLE = 1e-14;

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const scaled = (a: Vector, by: number): Vector => [a[0] * by, a[1] * by, a[2] * by];
export const plus = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const minus = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const size = (a: Vector): number => Math.sqrt(dot(a, a));

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

function unit(a: Vector): Vector {
  return scaled(a, 1 / size(a));
}

export function checkLonLat({ box }: Geometry): void {
  if (!box || (box.minY >= -90 && box.maxY <= 90 && box.minX >= -360 && box.maxX <= 360)) return;
  const [name, least, most, limit] =
    box.minY < -90 || box.maxY > 90 ? ['latitude', box.minY, box.maxY, 90] : ['longitude', box.minX, box.maxX, 360];
  throw new GeometryError(`${most > limit ? most : least} is not a ${name}, so it has no measure in metres`);
}

export function directionOf(lon: number, lat: number): Vector {
  const radius = Math.cos(lat * RADIANS);
  return [radius * Math.cos(lon * RADIANS), radius * Math.sin(lon * RADIANS), Math.sin(lat * RADIANS)];
}

export function lonLatOf([x, y, z]: Vector): [number, number] {
  return [Math.atan2(y, x) / RADIANS, Math.atan2(z, Math.sqrt(x * x + y * y)) / RADIANS];
}

function directions(path: Path): Vector[] {
  const all = Array.from({ length: path.length / 2 }, (_, i) => directionOf(path[2 * i], path[2 * i + 1]));
  if (all.some((each, i) => i > 0 && size(plus(each, all[i - 1])) < NEGLIGIBLE)) {
    throw new GeometryError('an edge joins opposite points of the Earth, so it has no one shortest path');
  }
  return all;
}

export function onSphere(geometry: Geometry): readonly SphericalAtom[] {
  checkLonLat(geometry);
  return (geometry.onSphere ??= geometry.atoms.map(({ type, paths }) => ({ type, paths: paths.map(directions) })));
}

export function verticesOf(...geometries: Geometry[]): Vector[] {
  return geometries.flatMap(onSphere).flatMap(({ paths }) => paths.flat());
}

/** The middle of a hemisphere that holds them all. */
export function centreOf(vertices: readonly Vector[]): Vector {
  const middle = (axis: number): number =>
    vertices.reduce((least, each) => Math.min(least, each[axis]), 1) +
    vertices.reduce((most, each) => Math.max(most, each[axis]), -1);
  let sum: Vector = [middle(0), middle(1), middle(2)];
  // Each step leans towards a vertex that is still outside.
  for (let step = 0; step < 200; step++) {
    const centre = unit(sum);
    const outside = vertices.find((each) => !(dot(each, centre) > 1e-3));
    if (!outside) return centre;
    sum = plus(sum, scaled(outside, 0.1));
  }
  throw new GeometryError('a shape that does not fit in one hemisphere is not supported on the ellipsoid');
}

/** The gnomonic projection, which makes every arc in the hemisphere straight. */
function projection(centre: Vector): (direction: Vector) => [number, number] {
  const east = unit(cross(Math.abs(centre[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0], centre));
  const north = cross(centre, east);
  return (direction) => [dot(direction, east) / dot(direction, centre), dot(direction, north) / dot(direction, centre)];
}

/** Shapes in the plane that are related as these are on the sphere. */
export function straightened(...geometries: Geometry[]): Shape[] {
  const project = projection(centreOf(verticesOf(...geometries)));
  return geometries.map(({ shape }) => mapPositions(shape, 2, ([lon, lat]) => project(directionOf(lon, lat))));
}

export function covers(atom: SphericalAtom, direction: Vector): boolean {
  if (atom.type !== 'Polygon') return false;
  if (!atom.covers) {
    const centre = centreOf(atom.paths[0]);
    const project = projection(centre);
    const rings = atom.paths.map((ring) => ring.flatMap(project));
    atom.covers = (each) => dot(each, centre) > 0 && locateInRings(rings, ...project(each)) !== EXTERIOR;
  }
  return atom.covers(direction);
}

/** The point of the arc from a to b that is nearest to p. Differences come first, so that short arcs keep digits. */
export function nearestOnArc(a: Vector, b: Vector, p: Vector): Vector {
  const normal = cross(a, minus(b, a));
  const [fromA, fromB] = [minus(p, a), minus(p, b)];
  if (dot(fromA, cross(normal, a)) > 0 && dot(fromB, cross(b, normal)) > 0) {
    return unit(minus(p, scaled(normal, dot(fromA, normal) / dot(normal, normal))));
  }
  return dot(fromA, fromA) <= dot(fromB, fromB) ? a : b;
}

function arcsCross(a: Vector, b: Vector, c: Vector, d: Vector): boolean {
  const first = cross(a, minus(b, a));
  const ofD = dot(minus(d, a), first);
  if (ofD * dot(minus(c, a), first) >= 0) return false;
  const second = cross(c, minus(d, c));
  // The signs also tell a crossing from its antipode.
  return ofD * dot(minus(a, c), second) > 0 && ofD * dot(minus(b, c), second) < 0;
}

function pathsCross(first: readonly Vector[], second: readonly Vector[]): boolean {
  for (let i = 1; i < first.length; i++) {
    for (let j = 1; j < second.length; j++)
      if (arcsCross(first[i - 1], first[i], second[j - 1], second[j])) return true;
  }
  return false;
}

/** A point of each, as near as any. Undefined if they intersect. Neither may be empty. */
export function nearestPair(a: Geometry, b: Geometry): readonly [Vector, Vector] | undefined {
  let pair: [Vector, Vector] | undefined;
  let least = Infinity;
  const approach = (vertices: readonly Vector[], path: readonly Vector[]): void => {
    for (const vertex of vertices) {
      for (let at = Math.min(1, path.length - 1); at < path.length; at++) {
        const near = at === 0 ? path[0] : nearestOnArc(path[at - 1], path[at], vertex);
        const chord = size(minus(vertex, near));
        if (chord < least) [least, pair] = [chord, [vertex, near]];
      }
    }
  };
  for (const first of onSphere(a)) {
    for (const second of onSphere(b)) {
      if (covers(first, second.paths[0][0]) || covers(second, first.paths[0][0])) return undefined;
      for (const p of first.paths) {
        for (const q of second.paths) {
          if (pathsCross(p, q)) return undefined;
          if (q.length > 1 || p.length === 1) approach(p, q);
          if (p.length > 1) approach(q, p);
        }
      }
    }
  }
  return least < NEGLIGIBLE ? undefined : pair;
}
