// SQL's functions on geometries, as PostGIS has them. Its aggregates are those on arrays.

import { bufferInPlane, bufferOnEllipsoid, parseBufferStyle, ROUND, withSegments } from '../geometry/buffer.js';
import type { BufferStyle } from '../geometry/buffer.js';
import { readQuoting } from '../geometry/cache.js';
import { clusters } from '../geometry/cluster.js';
import { geodesics } from '../geometry/ellipsoid.js';
import { centroidOnGlobe, flattened, onGlobe, sqlSpace, toGeography } from '../geometry/geography.js';
import { readGeoJson, writeGeoJson } from '../geometry/geojson.js';
import { Geometry } from '../geometry/geometry.js';
import * as overlay from '../geometry/overlay.js';
import { readWkt } from '../geometry/read-wkt.js';
import { readGeometry } from '../geometry/read.js';
import type { Reference } from '../geometry/reference.js';
import { CRS84, referenceOfSrid, sharedInSql, UNSTATED } from '../geometry/reference.js';
import { intersects, matrixOf, relates } from '../geometry/relate.js';
import * as reshape from '../geometry/reshape.js';
import type { Box, Path, Shape } from '../geometry/shape.js';
import { checkedPath, collect, collection, dimensionOf, GeometryError, isCollection } from '../geometry/shape.js';
import { atomsOf, pathsOf, point, simple } from '../geometry/shape.js';
import { areaIn, lengthIn } from '../geometry/space.js';
import { checkLonLat } from '../geometry/sphere.js';
import type { Spell } from '../geometry/write-wkt.js';
import { withPlaces, writeEwkt, writeWkt } from '../geometry/write-wkt.js';
import type { Overload } from './overload.js';
import { pairFunctions, spatial } from './spatial.js';
import type { FunctionTable } from './table.js';

const G = 'geometry';
const MANY = 'geometry[]';
const D = 'double';

function sharedBy(geometries: readonly Geometry[]): Reference {
  return geometries.reduce((shared, each) => sharedInSql(shared, each.reference), geometries[0].reference);
}

function unary(make: (geometry: Geometry) => Shape): Overload[] {
  return spatial([G], G, (geometry) => new Geometry(make(geometry), geometry.reference));
}

function binary(make: (a: Geometry, b: Geometry) => Shape): Overload[] {
  return spatial([G, G], G, (a, b) => new Geometry(make(a, b), sharedInSql(a.reference, b.reference)));
}

type Gather = (geometries: readonly Geometry[], reference: Reference) => Geometry | null;

function ofArray(gather: Gather): Overload[] {
  return spatial([MANY], G, (all) => (all.length === 0 ? null : gather(all, sharedBy(all))));
}

function ofTwoOrArray(gather: Gather): Overload[] {
  return [...spatial([G, G], G, (...both) => gather(both, sharedBy(both))), ...ofArray(gather)];
}

function reading(read: (text: string) => Geometry): Overload[] {
  return spatial(['string'], G, (text) => readQuoting(text, read));
}

function writing(write: (geometry: Geometry, spell: Spell) => string, places: number): Overload[] {
  return [
    ...spatial([G], 'string', (geometry) => write(geometry, withPlaces(places))),
    ...spatial([G, 'integer'], 'string', (geometry, given) => write(geometry, withPlaces(given))),
  ];
}

function positionOf(...ordinates: number[]): Geometry {
  const shape = simple('Point', [checkedPath('Point', ordinates, ordinates.length)]);
  return new Geometry(shape, UNSTATED, ordinates.length === 3 ? 'XYZ' : 'XYZM');
}

function withSrid(geometry: Geometry, srid: number): Geometry {
  const { reference } = geometry;
  return reference.isGeography && srid === reference.srid ? geometry : geometry.withReference(referenceOfSrid(srid));
}

/** For a cast to a type with an SRID. */
function inSrid(geometry: Geometry, srid: number): Geometry {
  if (geometry.reference === UNSTATED) return withSrid(geometry, srid);
  if (srid > 0) sharedInSql(geometry.reference, referenceOfSrid(srid));
  return geometry;
}

function ordinate(axis: string): Overload[] {
  return spatial([G], D, ({ full: { type, paths }, axes }) => {
    if (type !== 'Point') throw new GeometryError(`ST_${axis} takes a Point, not a ${type}`);
    return paths.at(0)?.[axes.indexOf(axis)] ?? null;
  });
}

function edge(side: keyof Box): Overload[] {
  return spatial([G], D, ({ box }) => box?.[side] ?? null);
}

function lineOf({ full: { type, paths } }: Geometry): Path | undefined {
  return type === 'LineString' ? paths.at(0) : undefined;
}

function planar(a: Geometry, b: Geometry): [Geometry, Geometry] {
  return sharedInSql(a.reference, b.reference).isGeography ? flattened(a, b) : [a, b];
}

function buffer(geometry: Geometry, radius: number, style: BufferStyle): Geometry {
  const { reference, shape } = geometry;
  const made = reference.isGeography ? bufferOnEllipsoid(geometry, radius, style) : bufferInPlane(shape, radius, style);
  return new Geometry(made, reference);
}

function expand(geometry: Geometry, dx: number, dy: number): Geometry {
  if (!geometry.box) return geometry;
  const { minX, minY, maxX, maxY } = geometry.box;
  const shape = reshape.rectangle({ minX: minX - dx, minY: minY - dy, maxX: maxX + dx, maxY: maxY + dy });
  return new Geometry(shape, geometry.reference);
}

/** Clockwise from north, in radians. */
function azimuth(a: Geometry, b: Geometry): number | null {
  const { isGeography } = sharedInSql(a.reference, b.reference);
  if (!a.isPoint() || !b.isPoint()) throw new GeometryError('ST_Azimuth takes two points');
  const [{ minX: x1, minY: y1 }, { minX: x2, minY: y2 }] = [a.box, b.box];
  if (x1 === x2 && y1 === y2) return null;
  if (isGeography) [a, b].forEach(checkLonLat);
  const degrees = isGeography ? geodesics().WGS84.Inverse(y1, x1, y2, x2).azi1 : undefined;
  const angle = degrees === undefined ? Math.atan2(x2 - x1, y2 - y1) : (degrees * Math.PI) / 180;
  return angle < 0 ? angle + 2 * Math.PI : angle;
}

/** With no distance, those that intersect. */
function clustered(all: readonly Geometry[], distance?: number): Geometry[] | null {
  if (all.length === 0) return null;
  if (distance !== undefined && !(distance >= 0)) throw new GeometryError("a cluster's distance cannot be negative");
  const reference = sharedBy(all);
  const space = sqlSpace(reference);
  const meet = reference.isGeography ? onGlobe(intersects) : intersects;
  const linked = distance === undefined ? meet : (a: Geometry, b: Geometry) => space.isWithin(a, b, distance);
  const gather = (parts: readonly Shape[]): Shape => collection('GeometryCollection', parts);
  return clusters(all, space, distance ?? 0, linked).map((members) => reshape.collected(members, reference, gather));
}

const CONSTRUCTORS: FunctionTable = {
  to_geometry: reading(readGeometry),
  from_geography: spatial([G], G, (given) => (given.reference.isGeography ? given.withReference(CRS84) : given)),
  in_srid: spatial([G, 'integer'], G, inSrid),
  to_geography: spatial([G], G, toGeography),
  st_geomfromtext: [
    ...reading(readWkt),
    ...spatial(['string', 'integer'], G, (text, srid) => withSrid(readQuoting(text, readWkt), srid)),
  ],
  st_geomfromgeojson: reading(readGeoJson),
  st_makepoint: [
    ...spatial([D, D], G, (x, y) => new Geometry(point(x, y), UNSTATED)),
    ...spatial([D, D, D], G, positionOf),
    ...spatial([D, D, D, D], G, positionOf),
  ],
  st_makeenvelope: spatial([D, D, D, D], G, (minX, minY, maxX, maxY) => {
    return new Geometry(reshape.rectangle({ minX, minY, maxX, maxY }), UNSTATED);
  }),
  st_makepolygon: spatial([G], G, reshape.polygonIn),
  st_setsrid: spatial([G, 'integer'], G, withSrid),
  st_astext: writing(writeWkt, 15),
  st_asewkt: writing(writeEwkt, 15),
  st_asgeojson: writing(writeGeoJson, 9),
};

const ACCESSORS: FunctionTable = {
  st_srid: spatial([G], 'integer', ({ reference }) => reference.srid),
  st_x: ordinate('X'),
  st_y: ordinate('Y'),
  st_z: ordinate('Z'),
  st_m: ordinate('M'),
  st_xmin: edge('minX'),
  st_ymin: edge('minY'),
  st_xmax: edge('maxX'),
  st_ymax: edge('maxY'),
  st_geometrytype: spatial([G], 'string', ({ shape }) => `ST_${shape.type}`),
  geometrytype: spatial([G], 'string', ({ shape, axes }) => shape.type.toUpperCase() + (axes === 'XYM' ? 'M' : '')),
  st_dimension: spatial([G], 'integer', ({ shape }) => dimensionOf(shape)),
  st_npoints: spatial([G], 'integer', ({ shape }) => pathsOf(shape).reduce((sum, { length }) => sum + length / 2, 0)),
  st_numpoints: spatial([G], 'integer', ({ shape: { type, paths } }) => {
    return type === 'LineString' ? (paths.at(0)?.length ?? 0) / 2 : null;
  }),
  st_numgeometries: spatial([G], 'integer', reshape.memberCount),
  st_geometryn: spatial([G, 'integer'], G, reshape.memberAt),
  st_pointn: spatial([G, 'integer'], G, (line, place) => reshape.positionAt(line, lineOf(line), place)),
  st_startpoint: spatial([G], G, (given) => reshape.positionAt(given, pathsOf(given.full).at(0), 1)),
  st_endpoint: spatial([G], G, (line) => reshape.positionAt(line, lineOf(line), -1)),
  st_exteriorring: spatial([G], G, (given) => {
    return given.full.type === 'Polygon' ? given.withShape(simple('LineString', given.full.paths.slice(0, 1))) : null;
  }),
  st_isempty: spatial([G], 'boolean', ({ box }) => !box),
  st_isclosed: spatial([G], 'boolean', reshape.areAllClosed),
  st_isvalid: spatial([G], 'boolean', overlay.isValid),
  st_issimple: spatial([G], 'boolean', overlay.isSimple),
};

const MEASURES: FunctionTable = {
  st_length: spatial([G], D, (given) => lengthIn(sqlSpace(given.reference), given, 'LineString')),
  st_perimeter: spatial([G], D, (given) => lengthIn(sqlSpace(given.reference), given, 'Polygon')),
  st_area: spatial([G], D, (given) => areaIn(sqlSpace(given.reference), given)),
  st_azimuth: spatial([G, G], D, azimuth),
  st_relate: [
    ...spatial([G, G], 'string', (a, b) => matrixOf(...planar(a, b))),
    ...spatial([G, G, 'string'], 'boolean', (a, b, pattern) => relates(...planar(a, b), pattern)),
  ],
};

const DERIVED: FunctionTable = {
  st_envelope: unary(reshape.envelope),
  st_expand: [...spatial([G, D], G, (given, by) => expand(given, by, by)), ...spatial([G, D, D], G, expand)],
  st_boundary: unary(overlay.boundary),
  st_centroid: unary((given) => (given.reference.isGeography ? centroidOnGlobe : overlay.centroid)(given)),
  st_pointonsurface: unary(overlay.pointOnSurface),
  st_convexhull: unary(overlay.convexHull),
  st_linemerge: unary(overlay.lineMerge),
  st_force2d: unary(({ shape }) => shape),
  st_multi: spatial([G], G, (given) => {
    const { full, box } = given;
    return isCollection(full.type) ? given : given.withShape(box ? collect([full]) : simple(collect([full]).type));
  }),
  st_buffer: [
    ...spatial([G, D], G, (given, radius) => buffer(given, radius, ROUND)),
    ...spatial([G, D, 'string'], G, (given, radius, style) => buffer(given, radius, parseBufferStyle(style))),
  ],
  st_buffer_segments: spatial([G, D, 'integer'], G, (given, radius, count) =>
    buffer(given, radius, withSegments(count)),
  ),
  st_snaptogrid: [
    ...spatial([G, D], G, (given, size) => reshape.snapToGrid(given, [0, 0], [size, size])),
    ...spatial([G, D, D], G, (given, ...cell) => reshape.snapToGrid(given, [0, 0], cell)),
    ...spatial([G, D, D, D, D], G, (given, x, y, ...cell) => reshape.snapToGrid(given, [x, y], cell)),
  ],
  st_simplify: spatial([G, D], G, reshape.simplify),
  st_simplifypreservetopology: spatial([G, D], G, (given, tolerance) => {
    return new Geometry(overlay.simplifyPreservingTopology(given, tolerance), given.reference);
  }),
  st_intersection: binary(overlay.intersection),
  st_difference: binary(overlay.difference),
  st_symdifference: binary(overlay.symDifference),
  st_unaryunion: unary(({ shape }) => overlay.unionOf([shape])),
  st_union: [
    ...binary(overlay.union),
    ...ofArray((all, reference) => {
      if (all.length === 1) return all[0];
      return new Geometry(overlay.unionOf(all.map(({ shape }) => shape)), reference);
    }),
  ],
  st_makeline: ofTwoOrArray(reshape.lineThrough),
  st_collect: ofTwoOrArray(reshape.collected),
  st_extent: ofArray((all, reference) => {
    const whole = reshape.collected(all, reference);
    return whole.box ? new Geometry(reshape.envelope(whole), reference) : null;
  }),
  st_dump: spatial([G], MANY, (given) => atomsOf(given.full).map((atom) => given.withShape(atom))),
  st_clusterwithin: spatial([MANY, D], MANY, clustered),
  st_clusterintersecting: spatial([MANY], MANY, clustered),
};

const OWN = Object.entries({ ...CONSTRUCTORS, ...ACCESSORS, ...MEASURES, ...DERIVED });

export const POSTGIS: FunctionTable = {
  ...pairFunctions('sql:'),
  ...Object.fromEntries(OWN.map(([name, overloads]) => [`sql:${name}`, overloads])),
};
