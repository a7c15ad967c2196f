// Every geometry function against PostGIS on seeded geometries, and PostGIS's tables as sources.

import { existsSync } from 'node:fs';
import fc from 'fast-check';
import type pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Ontide } from '../../src/index.js';
import { GEOMETRY_AGGREGATES, GEOMETRY_FUNCTIONS } from '../../src/sql/lower/geometry.js';
import { GEOSPARQL } from '../../src/values/functions/geosparql.js';
import { resolveFunction } from '../../src/values/functions/registry.js';
import { isInMetres } from '../../src/values/geometry/projected.js';
import { parseGeometry, readGeometry } from '../../src/values/geometry/read.js';
import { writeEwkt } from '../../src/values/geometry/write-wkt.js';
import { toTerm } from '../../src/values/lexical.js';
import { iri, literal, textOf } from '../../src/values/term.js';
import { GEO, GEOF } from '../../src/values/vocabulary.js';
import { open, PATIENTLY, rowsIn } from '../databases/support.js';
import { table } from '../sql/support.js';
import { connectPostgres, POSTGRES_PROGRAMS, startPostgres, type TestDatabase } from '../support/databases.js';
import { writeProject } from '../support/project.js';
import { findProgram, lacks } from '../support/servers.js';
import { anyGeometry, moved, plainGeometry, sample } from './arbitraries.js';
import { GEO_PREFIXES, replayed, select } from './support.js';

function lacksPostgis(): boolean {
  if (lacks(...POSTGRES_PROGRAMS)) return true;
  const version = /postgresql\/(\d+)\/bin/.exec(findProgram('postgres'))?.[1];
  return !existsSync(`/usr/share/postgresql/${version}/extension/postgis.control`) && lacks('postgis');
}

const COUNT = Number(process.env.GEOMETRY_RUNS ?? 100);
const pairs = (geometry) => sample(fc.tuple(geometry, geometry, fc.integer({ min: 0, max: 4 })), COUNT);

/** In a town, over a country, across the antimeridian and in the Arctic. The second is moved off the first's grid. */
const PLACES = [[-2.98, 53.41, 0.001], [8, -47, 0.7], [179.93, -16.8, 0.02], [20, 80, 0.9]]; // prettier-ignore
const onEarth = ([a, b, n], id) => {
  const [lon, lat, step] = PLACES[id % PLACES.length];
  const wrapped = (x) => (x > 180 ? x - 360 : x);
  const place = (wkt, dx, dy) => moved(wkt, (x, y) => [wrapped(lon + (x + dx) * step), lat + (y + dy) * step]);
  return [`SRID=4326;${place(a, 0, 0)}`, `SRID=4326;${place(b, 0.37, 0.13)}`, n * step * 50_000];
};
const withHeight = (wkt) => moved(wkt, (x, y) => [x / 3, y * 1e-3, x + y]);

const TABLES = {
  plain: pairs(plainGeometry),
  every: pairs(anyGeometry),
  earth: pairs(plainGeometry).map(onEarth),
  high: pairs(plainGeometry).map(([a, b, n]) => [`SRID=27700;${withHeight(a)}`, `SRID=27700;${withHeight(b)}`, n]),
};

/**
 * How results are compared. `same`: exactly, or numbers to 1e-9. `shape`: as sets of points, whatever the order of
 * their vertices. A number: to that fraction, of a number or of a shape's size.
 */
type Likeness = 'same' | 'shape' | number;
type Case = readonly [
  table: keyof typeof TABLES,
  likeness: Likeness,
  expression: string,
  where?: string,
  theirs?: string,
];

const cases = (from, likeness, texts, where?): Case[] =>
  texts.split(/\s*;\s+/).map((text) => [from, likeness, text, where]);
const calls = (names, args) => names.split(/\s+/).map((name) => `ST_${name}(${args})`).join('; '); // prettier-ignore
const RELATIONS = 'Disjoint Equals Touches Crosses Overlaps Within Contains ContainsProperly Covers CoveredBy';
const FULL = 'NOT ST_IsEmpty(a) AND NOT ST_IsEmpty(b)';
const POINTS = "GeometryType(a) = 'POINT' AND GeometryType(b) = 'POINT'";
const [A, B] = ['a::geography', 'b::geography'];

const SCALARS: Case[] = [
  ...cases('every', 'same', calls('AsText AsEWKT SRID XMin YMin XMax YMax GeometryType Dimension NPoints NumPoints', 'a')),
  ...cases('every', 'same', calls('NumGeometries StartPoint EndPoint ExteriorRing IsEmpty IsClosed IsValid', 'a')),
  ...cases('every', 'same', calls('Envelope Multi Length Perimeter Area', 'a')),
  ...cases('every', 'same', `GeometryType(a); ST_GeometryN(a, 1); ST_GeometryN(a, 2); ST_PointN(a, 2); ST_PointN(a, -2)`),
  ...cases('every', 'same', `${calls('Distance Collect', 'a, b')}; ST_DWithin(a, b, d); ST_Expand(a, d)`),
  ...cases('every', 'same', 'ST_Collect(a, NULL); ST_Collect(ARRAY[a, b, NULL]); ST_Expand(a, d, 1); ST_SetSRID(a, 3857)'),
  ...cases('every', 'same', 'ST_GeomFromText(ST_AsText(a), 27700); ST_GeometryFromText(ST_AsText(a)); a::text::geometry'),
  ...cases('every', 'same', 'a && b; a <-> b; a = b; a = ST_SnapToGrid(a, 2)', FULL),
  ...cases('every', 'same', 'ST_AsGeoJSON(a); ST_GeomFromGeoJSON(ST_AsGeoJSON(a))', FULL),
  ...cases('every', 'same', 'ST_SnapToGrid(a, d); ST_SnapToGrid(a, 2, 3); ST_SnapToGrid(a, 0.5, 1, 2, 2)'),
  ...cases('every', 'same', 'ST_Simplify(a, d * 0.5 + 0.01)', FULL),
  ...cases('every', 'same', 'ST_MakePoint(d, -0.25); ST_Point(d, 2, 4326); ST_MakePoint(1, 2, d); ST_M(ST_MakePoint(1, 2, 3, d))'),
  ...cases('every', 'same', 'ST_MakeEnvelope(0, 1, d, 7); ST_MakeEnvelope(0, 1, d, 7, 4326)'),
  ...cases('every', 'same', 'ST_MakePolygon(ST_ExteriorRing(a))', FULL),
  ...cases('every', 'shape', calls('Centroid ConvexHull UnaryUnion', 'a')),
  // PostGIS fails on a collection whose polygons overlap.
  ['every', 'same', 'ST_Intersects(a, b)', 'true', 'coalesce(ST_Distance(a, b) = 0, false)'],
  ['every', 'shape', 'ST_Union(a, b)', FULL, 'ST_Union(ST_UnaryUnion(a), ST_UnaryUnion(b))'],
  ['every', 'same', 'ST_Area(ST_Intersection(a, b))', 'true', 'ST_Area(ST_Intersection(ST_Buffer(ST_UnaryUnion(a), 0), ST_Buffer(ST_UnaryUnion(b), 0)))'],
  ...cases('every', 'shape', 'ST_Union(ARRAY[a, b])', FULL),
  ...cases('plain', 'same', `${calls(`${RELATIONS} Relate`, 'a, b')}; ST_Relate(a, b, 'T*T***t**'); ST_IsSimple(a)`),
  ...cases('plain', 'same', 'ST_Equals(a, a); ST_Covers(ST_ConvexHull(a), a); ST_Contains(ST_Expand(a, d), b)', 'd > 0'),
  ...cases('plain', 'same', 'ST_MakeLine(a, b); ST_MakeLine(ARRAY[a, b, a])', "GeometryType(a) IN ('POINT', 'LINESTRING') AND GeometryType(b) IN ('POINT', 'LINESTRING')"),
  ...cases('plain', 'same', 'ST_X(a); ST_Y(a); ST_Z(a); ST_Azimuth(a, b)', POINTS),
  ...cases('plain', 'shape', `${calls('Union Intersection Difference SymDifference', 'a, b')}; ${calls('Boundary PointOnSurface LineMerge', 'a')}`),
  ...cases('plain', 'shape', 'ST_SimplifyPreserveTopology(a, 0.3)'),
  ...cases('plain', 0.01, `ST_Buffer(a, d); ST_Buffer(a, -0.4); ST_Buffer(a, 0.4, 2); ST_Buffer(a, 0.4, 'endcap=square join=bevel')`),
  ...cases('high', 'same', `${calls('AsText AsEWKT AsGeoJSON Force2D StartPoint Area', 'a')}; ST_AsText(a, 2); ST_AsGeoJSON(a, 1)`),
  ...cases('high', 'same', 'ST_Collect(a, b); ST_Z(ST_StartPoint(a)); ST_GeomFromEWKT(ST_AsEWKT(a, 3)); ST_Distance(a, b)'),
  ...cases('earth', 1e-7, `ST_Distance(${A}, ${B}); ST_Distance(${A}, b); ST_Distance(geography(a), ST_GeogFromText(ST_AsEWKT(b)), true)`),
  ...cases('earth', 1e-7, `${calls('Length Perimeter Area', A)}; ST_DistanceSphere(a, b); ST_Length(geometry(ST_GeographyFromText(ST_AsText(a))))`),
  ...cases('earth', 1e-7, `ST_Distance(${A}::geometry, b)`, 'id % 4 <> 2'),
  ['earth', 1e-7, `ST_DistanceSpheroid(a, b, 'SPHEROID["WGS 84",6378137,298.257223563]')`, 'true', `ST_Distance(${A}, ${B})`],
  ...cases('earth', 'same', `ST_DWithin(${A}, ${B}, d); ST_Intersects(${A}, ${B})`),
  ...cases('earth', 'same', `ST_Covers(${A}, ${B}); ST_CoveredBy(${B}, ${A})`, "GeometryType(a) = 'POLYGON' AND GeometryType(b) = 'POINT'"),
  ...cases('earth', 1e-7, `ST_Azimuth(${A}, ${B})`, `${POINTS} AND ST_XMin(a) < ST_XMin(b) AND ST_XMin(a) > -179`),
  // PostGIS weighs holes and further polygons only roughly.
  ...cases('earth', 1e-4, `ST_Y(ST_Centroid(${A})::geometry)`, "ST_Dimension(a) < 2 OR ST_NPoints(a) < 6"),
  // PostGIS buffers in a UTM zone or the like, whose scale is not quite true.
  ...cases('earth', 0.02, `ST_Area(ST_Buffer(${A}, d / 10))`, 'd > 0 AND id % 2 = 0'),
]; // prettier-ignore

const AGGREGATES: Case[] = [
  ...cases('every', 'same', 'ST_Collect(a ORDER BY id DESC)'),
  ...cases('plain', 'same', 'ST_MakeLine(ST_StartPoint(a) ORDER BY d DESC, id); ST_Area(ST_Extent(a)); ST_XMin(ST_Extent(b))'),
  ...cases('plain', 'shape', 'ST_Union(a); ST_ConvexHull(ST_Collect(b) FILTER (WHERE d > 0))'),
  ...cases('plain', 'same', 'cardinality(ST_ClusterWithin(ST_StartPoint(a), 2)); cardinality(ST_ClusterIntersecting(a))'),
  ...cases('plain', 'same', 'ST_NumGeometries((ST_ClusterWithin(ST_StartPoint(a), 100))[1]); cardinality(ST_ClusterWithin(a, 0.9))'),
]; // prettier-ignore

const UNIT = 'http://qudt.org/vocab/unit/';
const relate = (pattern) => `ST_Relate(a, b, '${pattern}')`;
const STANDARD_PATTERNS = {
  ehOverlap: 'T*T***T**', ehCovers: 'T*TFT*FF*', ehCoveredBy: 'TFF*TFT**', ehInside: 'TFF*FFT**', ehContains: 'T*TFF*FF*',
  rcc8eq: 'TFFFTFFFT', rcc8dc: 'FFTFFTTTT', rcc8ec: 'FFTFTTTTT', rcc8po: 'TTTTTTTTT', rcc8tppi: 'TTTFTTFFT',
  rcc8tpp: 'TFFTTFTTT', rcc8ntpp: 'TFFTFFTTT', rcc8ntppi: 'TTTFFTFFT',
}; // prettier-ignore

/** A GeoSPARQL function with the arguments after its geometries, and what it is in PostGIS. */
const FUNCTIONS: (readonly [string, unknown[], ...Case])[] = [
  ...'Equals Disjoint Intersects Touches Crosses Within Contains Overlaps'.split(' ').map((name) => [`sf${name}`, [], 'plain', 'same', `ST_${name}(a, b)`]),
  ...Object.entries(STANDARD_PATTERNS).map(([name, pattern]) => [name, [], 'plain', 'same', relate(pattern)]),
  ...Object.entries({ ehEquals: 'ST_Equals(a, b)', ehDisjoint: relate('FF*FF****'), ehMeet: 'ST_Touches(a, b)' }).map(([name, sql]) => [name, [], 'plain', 'same', sql]),
  ['relate', [literal('T*****F**')], 'plain', 'same', relate('T*****F**')],
  ...['union', 'intersection', 'difference', 'symDifference'].map((name) => [name, [], 'plain', 'shape', `ST_${name}(a, b)`]),
  ...['centroid', 'convexHull', 'envelope', 'boundary'].map((name) => [name, [], 'plain', 'shape', `ST_${name}(a)`]),
  ...['dimension', 'isEmpty', 'isSimple', 'numGeometries'].map((name) => [name, [], 'plain', 'same', `ST_${name}(a)`]),
  ...['X', 'Y', 'Z'].flatMap((axis) => ['min', 'max'].map((end) => [end + axis, [], 'high', 'same', `ST_${axis}${end}(a)`])),
  ['boundingCircle', [], 'plain', 0.001, 'ST_SnapToGrid(ST_MinimumBoundingCircle(a), 1e-9)'],
  ['geometryN', [toTerm('integer', 2)], 'high', 'same', 'ST_GeometryN(a, 2)'],
  ['asWKT', [], 'high', 'same', 'a'],
  ['asGeoJSON', [], 'plain', 'same', 'ST_AsGeoJSON(a)'],
  ['geometryType', [], 'every', 'same', "replace(ST_GeometryType(a), 'ST_', 'http://www.opengis.net/ont/sf#')"],
  ['getSRID', [], 'high', 'same', "'http://www.opengis.net/def/crs/EPSG/0/' || ST_SRID(a)"],
  ['coordinateDimension', [], 'high', 'same', 'ST_CoordDim(a)'],
  ['spatialDimension', [], 'high', 'same', 'ST_NDims(a)'],
  ['is3D', [], 'high', 'same', 'ST_Zmflag(a) > 1'],
  ['isMeasured', [], 'high', 'same', 'ST_Zmflag(a) % 2 = 1'],
  ['metricDistance', [], 'earth', 1e-7, `ST_Distance(${A}, ${B})`],
  ['metricDistance', [], 'high', 'same', 'ST_Distance(a, b)'],
  ['distance', [iri(`${UNIT}MI_N`)], 'earth', 1e-7, `ST_Distance(${A}, ${B}) / 1852`],
  ['distance', [iri(`${UNIT}DEG`)], 'plain', 'same', 'ST_Distance(a, b)'],
  ...['metricLength', 'metricPerimeter'].map((name) => [name, [], 'earth', 1e-7, `ST_Length(${A}) + ST_Perimeter(${A})`]),
  ...['length', 'perimeter'].map((name) => [name, [iri(`${UNIT}FT`)], 'high', 'same', '(ST_Length(a) + ST_Perimeter(a)) / 0.3048']),
  ['metricArea', [], 'earth', 1e-7, `ST_Area(${A})`],
  ['area', [iri(`${UNIT}HA`)], 'earth', 1e-7, `ST_Area(${A}) / 10000`],
  ['metricBuffer', [toTerm('integer', 40)], 'earth', 0.02, `ST_Buffer(${A}, 40)::geometry`, 'id % 4 = 0'],
  ['buffer', [toTerm('decimal', 0.002), iri(`${UNIT}KiloM`)], 'high', 0.01, 'ST_Buffer(a, 2)'],
]; // prettier-ignore

test('every function is compared', () => {
  const compared = [...SCALARS, ...AGGREGATES].map(([, , text]) => text.toUpperCase()).join(' ');
  const names = Object.keys({ ...GEOMETRY_FUNCTIONS, ...GEOMETRY_AGGREGATES }).flatMap((key) => key.split(', '));
  expect(names.filter((name) => !new RegExp(`\\b${name}\\(| ${name} `).test(compared))).toEqual([]);
  expect(Object.keys(GEOSPARQL).filter((name) => !FUNCTIONS.some(([local]) => GEOF + local === name))).toEqual([]);
});

describe.skipIf(lacksPostgis())('PostGIS', () => {
  let db: TestDatabase;
  let client: pg.Client;
  const ask = async (text, ...values) => (await client.query({ text, values, rowMode: 'array' })).rows;

  beforeAll(async () => {
    db = await startPostgres(() => ({ jit: 'off' }));
    client = await connectPostgres(db.port);
    await ask('CREATE EXTENSION postgis');
    for (const [name, rows] of Object.entries(TABLES)) {
      await ask(`CREATE TABLE ${name} (id int PRIMARY KEY, a geometry, b geometry, d float8)`);
      const columns = [rows.map((_, id) => id), ...[0, 1, 2].map((place) => rows.map((row) => row[place]))];
      await ask(
        `INSERT INTO ${name} SELECT * FROM unnest($1::int[], $2::text[], $3::text[], $4::float8[])`,
        ...columns,
      );
    }
  });
  afterAll(async () => {
    await client.end();
    await db.remove();
  });

  const ours = (name) => {
    const rows = TABLES[name].map(([a, b, d], id) => [id, parseGeometry(a), parseGeometry(b), d]);
    return table(name, { id: 'integer', a: 'geometry', b: 'geometry', d: 'double' }, rows);
  };

  /** `query` gives an id and a value for each row, as `rows` has them. */
  async function expectAlike(query: string, rows, likeness: Likeness): Promise<void> {
    const [[type]] = await ask(`SELECT pg_typeof(v)::text FROM (${query}) AS q(id, v) LIMIT 1`);
    const theirs = await ask(`${query} ORDER BY 1`);
    expect(rows.map(([id]) => id)).toEqual(theirs.map(([id]) => id));
    const tolerance = typeof likeness === 'number' ? likeness : 1e-9;
    const spelt = (value) => (type === 'geometry' && value !== null ? writeEwkt(readGeometry(value), String) : value);
    let doubts = rows
      .map(([id, value], i) => ({ id, ours: spelt(value), theirs: spelt(theirs[i][1]) }))
      .filter(({ ours, theirs }) => ours !== theirs)
      .filter(
        ({ ours, theirs }) =>
          !(
            typeof ours === 'number' &&
            theirs !== null &&
            Math.abs(ours - theirs) <= tolerance * Math.abs(theirs) + 1e-7
          ),
      );
    if (type === 'geometry' && likeness !== 'same') {
      const alike = await ask(
        `SELECT GeometryType(a) = GeometryType(b) AND ST_SRID(a) = ST_SRID(b) AND ST_IsEmpty(a) = ST_IsEmpty(b)
          AND coalesce(ST_HausdorffDistance(a, b) <= $3 * size AND abs(ST_Area(a) - ST_Area(b)) <= $3 * size * size, true)
        FROM unnest($1::text[], $2::text[]) AS t(x, y), geometry(x) AS a, geometry(y) AS b, ST_MaxDistance(b, b) AS widest,
          float8larger(widest, 1e-4) AS size`,
        doubts.map(({ ours }) => ours),
        doubts.map(({ theirs }) => theirs),
        tolerance,
      );
      doubts = doubts.filter((_, i) => !alike[i][0]);
    }
    const from = /FROM (\w+)(?!.*FROM)/.exec(query)[1];
    expect(doubts.slice(0, 2).map((doubt) => ({ ...doubt, given: TABLES[from][doubt.id].join(' | ') }))).toEqual([]);
  }

  test.each(SCALARS)('%s, %s: %s', async (from, likeness, expression, where = 'true', theirs = expression) => {
    const query = (value) => `SELECT id, ${value} FROM ${from} WHERE ${where}`;
    await expectAlike(query(theirs), select(query(expression), ours(from)), likeness);
  });

  test.each(AGGREGATES)('%s, %s: %s', async (from, likeness, expression) => {
    const query = `SELECT id / 5, ${expression} FROM ${from} GROUP BY id / 5`;
    await expectAlike(query, select(query, ours(from)), likeness);
  });

  test.each(FUNCTIONS)('geof:%s', async (name, others, from, likeness, expression, where = 'true') => {
    const count = GEOSPARQL[GEOF + name][0].params.length;
    const { apply, returns } = resolveFunction(GEOF + name, Array(count).fill('term'));
    const rows = select(`SELECT id, a, b FROM ${from} WHERE ${where}`, ours(from)).map(([id, ...both]) => {
      const literals = both.slice(0, count - others.length).map((text) => literal(text, `${GEO}wktLiteral`));
      const value = apply(...literals, ...others);
      return [id, returns === 'term' ? textOf(value) : value];
    });
    await expectAlike(`SELECT id, ${expression} FROM ${from} WHERE ${where}`, rows, likeness);
  });

  test.each(['(ST_Dump(a)).geom) FROM high', 'parts.geom) FROM high, ST_Dump(b) AS parts'])('%s', async (rest) => {
    const query = `SELECT id, ST_AsEWKT(${rest}`;
    expect(select(query, ours('high')).map(String).sort()).toEqual((await ask(query)).map(String).sort());
  });

  test('the projected systems that are in metres', async () => {
    const all = await ask(
      "SELECT srid, srtext LIKE 'PROJCS%' AND proj4text LIKE '%+units=m %' FROM spatial_ref_sys WHERE auth_name = 'EPSG'",
    );
    expect(all.filter(([srid, isMetric]) => isInMetres(srid) && !isMetric)).toEqual([]);
    expect([27700, 3857, 32633, 2263, 4326].map(isInMetres)).toEqual([true, true, true, false, false]);
  });

  test.each(['always', 'never'])('a table keeps every digit, axis and SRID (load: %s)', async (load) => {
    for (const [name, rows] of Object.entries(TABLES)) {
      const project = await open(`tables: { t: { from: "${db.url}", table: ${name}, load: ${load} } }`);
      expect((await rowsIn(project)).map(([, a]) => a)).toEqual(rows.map(([a]) => parseGeometry(a)));
    }
  });

  const mapping = (sql) => `${GEO_PREFIXES}:m rr:logicalTable [ rr:sqlQuery """${sql}""" ] ;
    rr:subjectMap [ rr:template "http://example.org/{id}" ] ;
    rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .`;

  test.each(['always', 'never'])('a geography column is measured in metres (load: %s)', async (load) => {
    await db.sql(`CREATE TABLE towns_${load} (id int PRIMARY KEY, g geography(Point), p geometry(Point, 4326));
      INSERT INTO towns_${load} VALUES (1, 'POINT(1 0)', 'POINT(1 0)'), (2, NULL, NULL)`);
    const { rows } = await replayed({
      'ontide.yaml': `tables: { t: { from: "${db.url}", table: towns_${load}, load: ${load} } }\nmappings: [m.ttl]\nqueries: [q.rq]`,
      'm.ttl': mapping(
        `SELECT id, round(ST_Distance(g, 'POINT(0 0)')) + ST_Distance(p, ST_Point(0.5, 0, 4326)) AS v FROM t`,
      ),
      'q.rq': `${GEO_PREFIXES}SELECT ?v { ?s :v ?v }`,
    });
    expect(rows).toEqual(['111319.5']);
  });

  test('a table is a live stream, of which a curve is set aside', async () => {
    await db.sql(`CREATE TABLE fixes (id int PRIMARY KEY, ts timestamptz, g geography, p geometry)`);
    const badRows = [];
    const ontide = await Ontide.open(
      writeProject({
        'ontide.yaml': `streams: { s: { from: "${db.url}?table=fixes", time: ts, retain: PT1H } }\nmappings: [m.ttl]`,
        'm.ttl': mapping('SELECT id, round(ST_Length(g)) + ST_X(p) AS v FROM s'),
      }),
      { onBadRow: ({ message }) => badRows.push(message) },
    );
    try {
      await expect.poll(() => db.sql('SELECT active FROM pg_replication_slots'), PATIENTLY).toEqual(['true']);
      await db.sql(`INSERT INTO fixes VALUES (1, to_timestamp(1), 'LINESTRING(0 0,1 0)', 'POINT(1 2)'),
        (2, to_timestamp(2), 'LINESTRING(0 0,2 0)', 'POINT(3 4)'),
        (3, to_timestamp(3), NULL, 'CIRCULARSTRING(0 0,1 1,2 0)'), (4, to_timestamp(4), NULL, NULL)`);
      const values = async () => {
        const { bindings } = await ontide.query(`${GEO_PREFIXES}SELECT ?v { GRAPH <s> { ?s :v ?v } } ORDER BY ?v`);
        return bindings.map(({ v }) => v.value);
      };
      await expect.poll(values, PATIENTLY).toEqual(['111320', '222642']);
      expect(badRows).toEqual([
        expect.stringContaining('in column p is not a geometry: the binary type 8, such as a curve'),
      ]);
    } finally {
      await ontide.close();
    }
  });
});
