// GeoSPARQL 1.1's functions, each named by its IRI. A result has the reference system of the first argument.

import { bufferInPlane, bufferOnEllipsoid, ROUND } from '../geometry/buffer.js';
import { GEOJSON_HEAD } from '../geometry/cache.js';
import { ELLIPSOID } from '../geometry/ellipsoid.js';
import { writeGeoJson } from '../geometry/geojson.js';
import { Geometry } from '../geometry/geometry.js';
import * as overlay from '../geometry/overlay.js';
import { CRS84, orCrs84, sharedInSparql } from '../geometry/reference.js';
import { relates } from '../geometry/relate.js';
import { collected, envelope, memberAt, memberCount } from '../geometry/reshape.js';
import type { Box, Shape } from '../geometry/shape.js';
import { dimensionOf, GeometryError, pathsOf } from '../geometry/shape.js';
import type { Space } from '../geometry/space.js';
import { areaIn, lengthIn } from '../geometry/space.js';
import { checkLonLat } from '../geometry/sphere.js';
import type { Unit } from '../geometry/units.js';
import { METRE, spaceFor, unitOf } from '../geometry/units.js';
import type { Term } from '../term.js';
import { literal, withHead } from '../term.js';
import { GEOF, XSD } from '../vocabulary.js';
import type { Overload } from './overload.js';
import { pairFunctions, spatial } from './spatial.js';
import type { FunctionTable } from './table.js';

const G = 'geometry';
const SF = 'http://www.opengis.net/ont/sf#';

function anyUri(text: string): Term {
  return literal(text, `${XSD}anyURI`);
}

function unary(make: (geometry: Geometry) => Shape): Overload[] {
  return spatial([G], G, (geometry) => new Geometry(make(geometry), geometry.reference));
}

function binary(make: (a: Geometry, b: Geometry) => Shape): Overload[] {
  return spatial([G, G], G, (a, b) => new Geometry(make(a, b), sharedInSparql(a.reference, b.reference)));
}

function spaceOf(geometry: Geometry, unit: Unit): Space {
  const space = spaceFor(geometry.reference, unit);
  if (space === ELLIPSOID) checkLonLat(geometry);
  return space;
}

/** Of its lines and its polygons' rings. */
function length(geometry: Geometry, unit: Unit): number {
  const space = spaceOf(geometry, unit);
  return (lengthIn(space, geometry, 'LineString') + lengthIn(space, geometry, 'Polygon')) / unit.size;
}

function area(geometry: Geometry, unit: Unit): number {
  return areaIn(spaceOf(geometry, unit), geometry) / unit.size;
}

function distance(a: Geometry, b: Geometry, unit: Unit): number | null {
  const apart = spaceFor(sharedInSparql(a.reference, b.reference), unit).distance(a, b);
  return apart === null ? null : apart / unit.size;
}

function buffer(geometry: Geometry, radius: number, unit: Unit): Geometry {
  const reach = radius * unit.size;
  const isCurved = spaceOf(geometry, unit) === ELLIPSOID;
  const made = isCurved ? bufferOnEllipsoid(geometry, reach, ROUND) : bufferInPlane(geometry.shape, reach, ROUND);
  return new Geometry(made, geometry.reference);
}

function edge(side: keyof Box): Overload[] {
  return spatial([G], 'double', ({ box }) => box?.[side] ?? null);
}

function height(choose: (a: number, b: number) => number): Overload[] {
  return spatial([G], 'double', ({ full, axes }) => {
    const heights = pathsOf(full).flatMap((path) => path.filter((_, at) => axes[at % axes.length] === 'Z'));
    return heights.length === 0 ? null : heights.reduce((a, b) => choose(a, b));
  });
}

function asGeoJson(geometry: Geometry): Term {
  const { system } = orCrs84(geometry.reference);
  if (system !== CRS84.system) throw new GeometryError(`GeoJSON is in CRS84, and this geometry has ${system}`);
  return withHead(GEOJSON_HEAD, writeGeoJson(geometry, String));
}

const LENGTH = spatial([G, 'term'], 'double', (given, unit) => length(given, unitOf(unit, 'length')));
const METRIC_LENGTH = spatial([G], 'double', (given) => length(given, METRE));

const FUNCTIONS: FunctionTable = {
  relate: spatial([G, G, 'string'], 'boolean', (a, b, pattern) => {
    sharedInSparql(a.reference, b.reference);
    return relates(a, b, pattern);
  }),
  distance: spatial([G, G, 'term'], 'double', (a, b, unit) => distance(a, b, unitOf(unit, 'length'))),
  length: LENGTH,
  metricLength: METRIC_LENGTH,
  perimeter: LENGTH,
  metricPerimeter: METRIC_LENGTH,
  area: spatial([G, 'term'], 'double', (given, unit) => area(given, unitOf(unit, 'area'))),
  metricArea: spatial([G], 'double', (given) => area(given, METRE)),
  buffer: spatial([G, 'double', 'term'], G, (given, radius, unit) => buffer(given, radius, unitOf(unit, 'length'))),
  metricBuffer: spatial([G, 'double'], G, (given, radius) => buffer(given, radius, METRE)),
  centroid: unary(overlay.centroid),
  convexHull: unary(overlay.convexHull),
  envelope: unary(envelope),
  boundary: unary(overlay.boundary),
  boundingCircle: unary(overlay.boundingCircle),
  union: binary(overlay.union),
  intersection: binary(overlay.intersection),
  difference: binary(overlay.difference),
  symDifference: binary(overlay.symDifference),
  asWKT: spatial([G], G, (given) => given),
  asGeoJSON: spatial([G], 'term', asGeoJson),
  getSRID: spatial([G], 'term', ({ reference }) => anyUri((reference.isGeography ? CRS84 : orCrs84(reference)).iri)),
  geometryType: spatial([G], 'term', ({ shape }) => anyUri(SF + shape.type)),
  dimension: spatial([G], 'integer', ({ shape }) => dimensionOf(shape)),
  coordinateDimension: spatial([G], 'integer', ({ axes }) => axes.length),
  spatialDimension: spatial([G], 'integer', ({ axes }) => (axes.includes('Z') ? 3 : 2)),
  is3D: spatial([G], 'boolean', ({ axes }) => axes.includes('Z')),
  isMeasured: spatial([G], 'boolean', ({ axes }) => axes.includes('M')),
  isEmpty: spatial([G], 'boolean', ({ box }) => !box),
  isSimple: spatial([G], 'boolean', overlay.isSimple),
  numGeometries: spatial([G], 'integer', memberCount),
  geometryN: spatial([G, 'integer'], G, (given, place) => (Number.isInteger(place) ? memberAt(given, place) : null)),
  minX: edge('minX'),
  minY: edge('minY'),
  maxX: edge('maxX'),
  maxY: edge('maxY'),
  minZ: height(Math.min),
  maxZ: height(Math.max),
};

export const GEOSPARQL: FunctionTable = {
  ...pairFunctions(GEOF),
  ...Object.fromEntries(Object.entries(FUNCTIONS).map(([name, overloads]) => [GEOF + name, overloads])),
};

function aggregate(make: (whole: Geometry) => Shape): Overload[] {
  return spatial(['geometry[]'], G, (all) => {
    if (all.length === 0) return null;
    const reference = all.reduce((shared, each) => sharedInSparql(shared, each.reference), all[0].reference);
    return new Geometry(make(collected(all, reference)), reference);
  });
}

/** What each aggregate makes of the array of its group's geometries. A query cannot call these as functions. */
export const GEOSPARQL_AGGREGATES: FunctionTable = {
  [`${GEOF}aggUnion`]: aggregate(({ shape }) => overlay.unionOf([shape])),
  [`${GEOF}aggCentroid`]: aggregate(overlay.centroid),
  [`${GEOF}aggBoundingBox`]: aggregate(envelope),
  [`${GEOF}aggConvexHull`]: aggregate(overlay.convexHull),
  [`${GEOF}aggBoundingCircle`]: aggregate(overlay.boundingCircle),
};
