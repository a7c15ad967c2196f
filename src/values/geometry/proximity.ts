// The functions that relate two geometries or measure between them, by their names in the registry. Most can hold only
// for geometries that are near each other, which is what lets a join use an index.

import { GEOF } from '../vocabulary.js';
import { noted } from './cache.js';
import { distanceOnSphere, ELLIPSOID } from './ellipsoid.js';
import { onGlobe, sqlSpace } from './geography.js';
import type { Geometry } from './geometry.js';
import { PLANE } from './plane.js';
import type { Reference } from './reference.js';
import { GEOGRAPHY, sharedInSparql, sharedInSql } from './reference.js';
import type { Relation } from './relate.js';
import { converse, meeting, relates, RELATIONS } from './relate.js';
import { boxesMeet } from './shape.js';
import type { Space } from './space.js';
import { METRE, metricSpace, spaceFor } from './units.js';

export interface Proximity {
  /**
   * `meets`: it is a topological relation, true only if the two intersect. `boxes`: it is true only if their boxes do.
   * `within`: only if they are at most its third argument apart. `distance`: it gives how far apart they are.
   */
  readonly role: 'meets' | 'boxes' | 'within' | 'distance';
  /** Throws for mixed reference systems, as `apply` does. */
  readonly space: (a: Reference, b: Reference) => Space;
  readonly apply: (a: Geometry, b: Geometry, distance?: number) => boolean | number | null;
}

/** `apart`: it may hold however far apart they are. */
export interface PairFunction extends Omit<Proximity, 'role'> {
  readonly role: Proximity['role'] | 'apart';
}

type Entry = readonly [string, PairFunction];

function pair(
  role: PairFunction['role'],
  space: PairFunction['space'],
  work: (space: Space, a: Geometry, b: Geometry, distance: number) => boolean | number | null,
): PairFunction {
  const apply: PairFunction['apply'] = (a, b, distance = 0) => {
    try {
      return work(space(a.reference, b.reference), a, b, distance);
    } catch (error) {
      return noted(error);
    }
  };
  return { role, space, apply };
}

const inSql = (a: Reference, b: Reference): Space => sqlSpace(sharedInSql(a, b));

function onEarth(a: Reference, b: Reference): Space {
  const shared = sharedInSql(a, b);
  return shared.isLonLat ? ELLIPSOID : inSql(GEOGRAPHY, shared);
}

function inCoordinates(a: Reference, b: Reference): Space {
  sharedInSparql(a, b);
  return PLANE;
}

const inMetres = (a: Reference, b: Reference): Space => metricSpace(sharedInSparql(a, b)) ?? PLANE;

function sqlRelation([name, relation]: [string, Relation]): Entry {
  const curved = onGlobe(relation);
  const role = name === 'disjoint' || name === 'equals' ? 'apart' : 'meets';
  return [
    `sql:st_${name.toLowerCase()}`,
    pair(role, inSql, (space, a, b) => (space === PLANE ? relation : curved)(a, b)),
  ];
}

const { intersects, disjoint, equals, touches, within, contains, crosses, overlaps } = RELATIONS;
const [tangentialPart, innerPart] = [meeting('TFFTTFTTT'), meeting('TFFTFFTTT')];

const GEOSPARQL_RELATIONS: Readonly<Record<string, Relation>> = {
  sfEquals: equals,
  sfDisjoint: disjoint,
  sfIntersects: intersects,
  sfTouches: touches,
  sfCrosses: crosses,
  sfWithin: within,
  sfContains: contains,
  sfOverlaps: overlaps,
  ehEquals: equals,
  ehDisjoint: disjoint,
  ehMeet: touches,
  ehOverlap: meeting('T*T***T**'),
  ehCovers: meeting('T*TFT*FF*'),
  ehCoveredBy: meeting('TFF*TFT**'),
  ehInside: meeting('TFF*FFT**'),
  ehContains: meeting('T*TFF*FF*'),
  rcc8eq: meeting('TFFFTFFFT'),
  rcc8dc: (a, b) => relates(a, b, 'FFTFFTTTT'),
  rcc8ec: meeting('FFTFTTTTT'),
  rcc8po: meeting('TTTTTTTTT'),
  rcc8tpp: tangentialPart,
  rcc8tppi: converse(tangentialPart),
  rcc8ntpp: innerPart,
  rcc8ntppi: converse(innerPart),
};

/** Each is also the name of a property in GeoSPARQL's ontology. */
export const TOPOLOGICAL_NAMES: readonly string[] = Object.keys(GEOSPARQL_RELATIONS);

function sparqlRelation([name, relation]: [string, Relation]): Entry {
  // Two empty geometries are equal.
  const role = relation === disjoint || relation === equals || name === 'rcc8dc' ? 'apart' : 'meets';
  return [GEOF + name, pair(role, inCoordinates, (_, a, b) => relation(a, b))];
}

function haveMeetingBoxes(space: Space, a: Geometry, b: Geometry): boolean {
  const [first, second] = [space.box(a), space.box(b)];
  return first !== undefined && second !== undefined && boxesMeet(first, second);
}

export const PAIR_FUNCTIONS: ReadonlyMap<string, PairFunction> = new Map([
  ...Object.entries(RELATIONS).map(sqlRelation),
  ...Object.entries(GEOSPARQL_RELATIONS).map(sparqlRelation),
  ['sql:boxes_meet', pair('boxes', inSql, haveMeetingBoxes)],
  ['sql:st_distance', pair('distance', inSql, (space, a, b) => space.distance(a, b))],
  ['sql:st_dwithin', pair('within', inSql, (space, a, b, distance) => space.isWithin(a, b, distance))],
  ['sql:st_distancespheroid', pair('distance', onEarth, (space, a, b) => space.distance(a, b))],
  // The boxes of `ELLIPSOID.around` are wide enough for the sphere too.
  ['sql:st_distancesphere', pair('distance', onEarth, (_, a, b) => distanceOnSphere(a, b))],
  [`${GEOF}metricDistance`, pair('distance', inMetres, (_, a, b) => spaceFor(a.reference, METRE).distance(a, b))],
]);

export function proximityOf(name: string): Proximity | undefined {
  const found = PAIR_FUNCTIONS.get(name);
  return found?.role === 'apart' ? undefined : (found as Proximity | undefined);
}
