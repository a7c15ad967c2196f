// Measures of longitude and latitude, in metres on WGS 84's ellipsoid. An edge is the shortest path between its ends.

import { createRequire } from 'node:module';
import type * as GeographicLib from 'geographiclib-geodesic';
import { noted } from './cache.js';
import type { Geometry } from './geometry.js';
import type { Box, Path } from './shape.js';
import type { Space } from './space.js';
import type { Vector } from './sphere.js';
import { checkLonLat, covers, directionOf, lonLatOf, minus, nearestOnArc, nearestPair } from './sphere.js';
import { onSphere, plus, RADIANS, size } from './sphere.js';

type Geodesics = typeof GeographicLib.Geodesic;

/** Of the three semi-axes. */
const MEAN_RADIUS = 6371008.771415059;
/** No radian on the ellipsoid is shorter. */
const LEAST_RADIUS = 6_335_000;
/** More than a distance on the ellipsoid differs from that on the sphere, as a fraction. */
const FLATNESS = 0.007;
/** In degrees: more than any rounding. */
const SLACK = 1e-9;

const NORTH: Vector = [0, 0, 1];
const SOUTH: Vector = [0, 0, -1];

let loaded: Geodesics | undefined;

export function geodesics(): Geodesics {
  return (loaded ??= (createRequire(import.meta.url)('geographiclib-geodesic') as typeof GeographicLib).Geodesic);
}

function between(lon1: number, lat1: number, lon2: number, lat2: number): number {
  const { WGS84, DISTANCE } = geodesics();
  return WGS84.Inverse(lat1, lon1, lat2, lon2, DISTANCE).s12 as number;
}

/** As on a sphere of the Earth's mean radius. */
export function distanceOnSphere(a: Geometry, b: Geometry): number | null {
  if (!a.box || !b.box) return null;
  const pair = nearestPair(a, b);
  return pair ? 2 * MEAN_RADIUS * Math.atan2(size(minus(...pair)), size(plus(...pair))) : 0;
}

function distance(a: Geometry, b: Geometry): number | null {
  if (!a.box || !b.box) return null;
  if (a.isPoint() && b.isPoint()) {
    checkLonLat(a);
    checkLonLat(b);
    return between(a.box.minX, a.box.minY, b.box.minX, b.box.minY);
  }
  const pair = nearestPair(a, b);
  return pair ? between(...lonLatOf(pair[0]), ...lonLatOf(pair[1])) : 0;
}

function isWithin(a: Geometry, b: Geometry, reach: number): boolean {
  if (a.isPoint() && b.isPoint()) {
    checkLonLat(a);
    checkLonLat(b);
    const [p, q] = [directionOf(a.box.minX, a.box.minY), directionOf(b.box.minX, b.box.minY)];
    const rough = 2 * MEAN_RADIUS * Math.atan2(size(minus(p, q)), size(plus(p, q)));
    if (Math.abs(rough - reach) > FLATNESS * rough + 1e-6) return rough < reach;
  }
  return (distance(a, b) ?? NaN) <= reach;
}

function wrapped(lon: number): number {
  return lon > 180 ? lon - 360 : lon < -180 ? lon + 360 : lon;
}

/** An edge bulges towards a pole. One that crosses the antimeridian makes the box go all the way round. */
function boxOnEarth(geometry: Geometry): Box | undefined {
  if (!geometry.box) return undefined;
  checkLonLat(geometry);
  let { minY, maxY } = geometry.box;
  let [minX, maxX] = [Infinity, -Infinity];
  for (const path of geometry.atoms.flatMap(({ paths }) => paths)) {
    for (let at = 0; at < path.length; at += 2) {
      const lon = wrapped(path[at]);
      const goesRound = at > 0 && Math.abs(lon - wrapped(path[at - 2])) >= 180;
      minX = Math.min(minX, goesRound ? -180 : lon);
      maxX = Math.max(maxX, goesRound ? 180 : lon);
    }
  }
  for (const atom of geometry.shape.type === 'Point' ? [] : onSphere(geometry)) {
    if (covers(atom, NORTH)) maxY = 90;
    if (covers(atom, SOUTH)) minY = -90;
    for (const path of atom.paths) {
      for (let at = 1; at < path.length; at++) {
        // The equator is equally near to a pole all along, which gives NaN.
        maxY = Math.max(maxY, lonLatOf(nearestOnArc(path[at - 1], path[at], NORTH))[1] || maxY);
        minY = Math.min(minY, lonLatOf(nearestOnArc(path[at - 1], path[at], SOUTH))[1] || minY);
      }
    }
  }
  return { minX, minY, maxX, maxY };
}

function box(geometry: Geometry): Box | undefined {
  try {
    return boxOnEarth(geometry);
  } catch (error) {
    return noted(error) ?? undefined;
  }
}

function around(geometry: Geometry, reach: number): Box[] {
  const own = box(geometry);
  if (!own || !(reach >= 0)) return [];
  const rise = reach / LEAST_RADIUS / RADIANS + SLACK;
  const [minY, maxY] = [own.minY - rise, own.maxY + rise];
  const furthest = Math.max(-minY, maxY);
  const run = furthest < 90 ? rise / Math.cos(furthest * RADIANS) : Infinity;
  const [minX, maxX] = [own.minX - run, own.maxX + run];
  if (maxX - minX >= 360) return [{ minX: -180, minY, maxX: 180, maxY }];
  const shifts = minX < -180 ? [0, 360] : maxX > 180 ? [0, -360] : [0];
  return shifts.map((shift) => ({ minX: minX + shift, minY, maxX: maxX + shift, maxY }));
}

/** The measures of paths take coordinates that `checkLonLat` has passed. */
export const ELLIPSOID: Space = {
  distance,
  isWithin,
  length(path: Path) {
    let sum = 0;
    for (let at = 2; at < path.length; at += 2) sum += between(path[at - 2], path[at - 1], path[at], path[at + 1]);
    return sum;
  },
  area(ring: Path) {
    const polygon = geodesics().WGS84.Polygon(false);
    for (let at = 2; at < ring.length; at += 2) polygon.AddPoint(ring[at + 1], ring[at]);
    return Math.abs(polygon.Compute(false, true).area as number);
  },
  box,
  around,
};
