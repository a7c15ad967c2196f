// Geometries through whole projects: their sources, both languages, and what is said of those that are at fault.

import { describe, expect, test } from 'vitest';
import { Ontide } from '../../src/index.js';
import { formatDiagnostic } from '../../src/values/errors.js';
import { parseGeometry } from '../../src/values/geometry/read.js';
import { faultOf, run } from '../sql/support.js';
import { writeProject } from '../support/project.js';
import { GEO_PREFIXES, replayed } from './support.js';

const EPSG = (code) => `<http://www.opengis.net/def/crs/EPSG/0/${code}>`;
const CRS84 = '<http://www.opengis.net/def/crs/OGC/1.3/CRS84>';
const wkt = (text) => `"${text}"^^geo:wktLiteral`;
const ORIGIN = wkt('POINT(0 0)');

function overData(data: string, query: string) {
  return replayed({
    'ontide.yaml': 'data: [d.ttl]\nqueries: [q.rq]',
    'd.ttl': GEO_PREFIXES + data,
    'q.rq': GEO_PREFIXES + query,
  });
}

const mapping = (table, object) => `${GEO_PREFIXES}:m rr:logicalTable [ ${table} ] ;
  rr:subjectMap [ rr:template "http://example.org/{id}" ] ;
  rr:predicateObjectMap [ rr:predicate geo:asWKT ; rr:objectMap [ ${object} ] ] .`;

describe('SQL', () => {
  test.each([
    [
      `§ST_GeomFromText('POINT(1)')`,
      'invalid: invalid WKT "POINT(1)": expected a number, but found ")" at character 8',
    ],
    [`ST_X(§'POINT(1 2) x')`, 'invalid: invalid WKT "POINT(1 2) x": expected the end'],
    [`§'{"type":"Dot"}'::geometry`, '"Dot" is not a type of GeoJSON geometry'],
    [`§'POINT(0 91)'::geography`, 'invalid: 91 is not a latitude'],
    [
      `§'SRID=27700;POINT(0 1)'::geography`,
      'mixed reference systems: one geometry has EPSG:4326, and another has EPSG:27700',
    ],
    [
      `§ST_Distance(ST_MakePoint(id, 0), 'SRID=4326;POINT(0 0)')`,
      'one geometry has no SRID, and another has EPSG:4326',
    ],
    [`§ST_Within(ST_Point(id, 0, 3857), ST_Buffer(ST_SetSRID(Name, 4326), 1))`, 'mixed reference systems'],
    [`§ST_Relate(Name, Name, 'T*')`, 'a DE-9IM pattern is nine of'],
    [`§ST_Buffer(Name, 1, 'side=left')`, 'but not "side=left"'],
    [`ST_X(§id)`, 'ST_X needs a geometry, but this is an integer'],
    [`§ST_SnapToGrid(Name, 1, 2, 3)`, 'ST_SNAPTOGRID takes 2 or 3 or 5 arguments, not 4'],
    [
      `§ST_Transform(Name, 4326)`,
      'unsupported: the function ST_TRANSFORM is not supported | Ontide does not transform',
    ],
    [`ST_Distance(Name, Name, §false)`, 'unsupported: ST_DISTANCE on a sphere is not supported'],
  ])('%s', (expression, fault) => expect(faultOf(`SELECT ${expression} FROM Emp`)).toContain(fault));

  test.each([
    [`ST_AsText(ST_MakeLine(ST_Point(id, 1)))`, 'LINESTRING(1 1,1 1)'],
    [`ST_Collect(ST_Point(dept, NULL))`, 'null'],
    [`ST_AsEWKT('${EPSG(4326)} POINT(53 -3)')`, 'SRID=4326;POINT(-3 53)'],
    [`ST_AsEWKT(CAST('POINT(1 2)' AS geometry(Point, 3857)))`, 'SRID=3857;POINT(1 2)'],
    [`ST_IsValid('POLYGON((0 0,1 1,1 0,0 1,0 0))')`, 'false'],
    [`ST_Contains('POLYGON((179 0,-179 0,-179 1,179 1,179 0))'::geography, ST_Point(180, 0.5))`, 'true'],
    [`ST_Intersects('POLYGON((0 80,120 80,-120 80,0 80))'::geography, ST_Point(id, 90))`, 'true'],
    [`(SELECT round(ST_Length(g)) FROM (SELECT 'LINESTRING(0 0,1 0)'::geography AS g) AS t)`, '111319'],
  ])('%s is %s', (expression, value) => expect(run(`SELECT ${expression} FROM Emp WHERE id = 1`)).toEqual([value]));
});

describe('GeoSPARQL', () => {
  test.each([
    [`geof:distance(?g, ${wkt(`${EPSG(4326)} POINT(53 -3)`)}, uom:metre)`, '0'],
    [`geof:sfEquals(?g, '{"type":"Point","coordinates":[-3,53]}'^^geo:geoJSONLiteral)`, 'true'],
    [`geof:union(${wkt(`${EPSG(4326)} POINT(54 -3)`)}, ?g)`, `${EPSG(4326)} MULTIPOINT((53 -3),(54 -3))`],
    [`ROUND(geof:distance(?g, ${wkt('LINESTRING(-4 52,-4 54)')}, unit:KiloM))`, '67'],
    [
      `ROUND(geof:distance(?g, geof:boundary(geof:buffer(?g, 1, unit:KiloM)), "http://qudt.org/vocab/unit/M"^^xsd:anyURI))`,
      '995',
    ],
    [`geof:getSRID(?g)`, CRS84.slice(1, -1)],
    [`geof:isEmpty(${wkt('')})`, 'true'],
  ])('%s is %s', async (expression, value) => {
    const said = await overData(`:a :at ${wkt('POINT(-3 53)')} .`, `SELECT (${expression} AS ?v) { ?s :at ?g }`);
    expect(said).toEqual({ rows: [value], remarks: [] });
  });

  test.each([
    [`geof:sfWithin(?g, §${wkt('POINT(1 2')})`, 'invalid WKT "POINT(1 2": expected "," or ")", but the text ends'],
    [`?g = §'{}'^^geo:geoJSONLiteral`, 'invalid GeoJSON "{}": a GeoJSON geometry needs a "type"'],
    [`geof:sfWithin(?g, §"POINT(1 2)")`, '"POINT(1 2)" is no geometry: it is not a geo:wktLiteral'],
    [`§geof:sfWithin(${ORIGIN}, ${wkt(`${EPSG(27700)} POINT(1 2)`)})`, 'mixed reference systems'],
    [`geof:distance(?g, ?g, §unit:HA)`, '<http://qudt.org/vocab/unit/HA> is not a known unit of length'],
    [`§geof:distance(?g, ?g)`, 'geof:distance takes 3 arguments: a geometry, a geometry, a unit'],
    [`§geof:metricArea(${wkt(`${EPSG(2263)} POINT(1 2)`)})`, 'the coordinates of EPSG:2263 are not known to be metres'],
    [`§geof:transform(?g, :crs)`, "GeoSPARQL's function geof:transform is not supported"],
    [`§geof:within(?g, ?g)`, 'unknown function geof:within'],
  ])('%s', async (marked, message) => {
    const query = `SELECT * { ?s :at ?g FILTER (${marked}) }`;
    const error = await overData('', query.replace('§', '')).catch(formatDiagnostic);
    expect(error).toContain(`q.rq:2:${query.indexOf('§') + 1}: ${message}`);
  });

  test.each([
    'POINT({x} {y})',
    ' point ( {y}  {x} ) ',
    `${EPSG(4326)} POINT({y} {x})`,
    'SRID=4326;POINT({x} {y})',
    'MULTIPOINT({x} {y})',
    'POINT({y} {y}5)',
  ])('the template %s is the geometry that its text is', async (template) => {
    const { rows } = await replayed({
      'ontide.yaml':
        'tables: { t: { from: t.csv, columns: { x: double, y: decimal } } }\nmappings: [m.ttl]\nqueries: [q.rq]',
      't.csv': 'id,x,y\n1,-1e-9,2.5000000000000000000001\n2,NaN,1\n3,4,-7\n',
      'm.ttl': mapping('rr:tableName "t"', `rr:template "${template}" ; rr:datatype geo:wktLiteral`),
      'q.rq': `${GEO_PREFIXES}SELECT ?g (COALESCE(geof:asWKT(?g), "undefined") AS ?read) { ?s geo:asWKT ?g }`,
    });
    const texts = rows.map((row) => row.split('|')[0]);
    expect(texts).toHaveLength(3);
    expect(rows).toEqual(texts.map((text) => `${text}|${parseGeometry(text)}`));
  });

  test('a topological property matches what is stated, with a warning', async () => {
    const { rows, remarks } = await overData(':a geo:sfWithin :b .', 'SELECT ?s { ?s geo:sfWithin ?o }');
    expect(rows).toEqual(['http://example.org/a']);
    expect(remarks).toEqual([
      expect.stringMatching(/^q.rq:2:16: geo:sfWithin matches only.*FILTER \(geof:sfWithin\(/s),
    ]);
  });

  test('a query that constructs the property with the function gets no warning', async () => {
    const query = 'CONSTRUCT { ?s geo:sfEquals ?s } { ?s :at ?g FILTER geof:sfEquals(?g, ?g) }';
    const { rows, remarks } = await overData(`:a :at ${ORIGIN} .`, query);
    expect([rows.length, remarks]).toEqual([1, []]);
  });

  test('aggregates follow a sliding window', async () => {
    const { rows } = await replayed({
      'ontide.yaml':
        'streams: { s: { from: s.csv, time: { column: id, unit: s } } }\nmappings: [m.ttl]\nqueries: [q.rq]',
      's.csv': 'id,x,y\n1,0,0\n2,4,0\n3,4,2\n4,,\n5,,\n',
      'm.ttl': mapping('rr:tableName "s"', 'rr:template "POINT({x} {y})" ; rr:datatype geo:wktLiteral'),
      'q.rq': `${GEO_PREFIXES}SELECT (geof:aggUnion(?g) AS ?u) (geof:aggCentroid(?g) AS ?c) (geof:aggBoundingBox(?g) AS ?b)
        (geof:aggConvexHull(DISTINCT ?g) AS ?h) (ROUND(geof:maxY(geof:aggBoundingCircle(?g))) AS ?top)
        FROM NAMED WINDOW :w ON <s> [RANGE PT2S STEP PT1S] { WINDOW :w { ?s geo:asWKT ?g } }`,
    });
    expect(rows.filter((row) => row !== '')).toEqual([
      'POINT(0 0)|POINT(0 0)|POINT(0 0)|POINT(0 0)|0',
      'MULTIPOINT((0 0),(4 0))|POINT(2 0)|LINESTRING(0 0,4 0)|LINESTRING(0 0,4 0)|2',
      'MULTIPOINT((4 0),(4 2))|POINT(4 1)|LINESTRING(4 0,4 2)|LINESTRING(4 0,4 2)|2',
      'POINT(4 2)|POINT(4 2)|POINT(4 2)|POINT(4 2)|2',
    ]);
  });

  test('a static literal that is no geometry is reported, and so is the query that meets it', async () => {
    const data = `:a :at ${wkt('POINT(1)')}, ${ORIGIN}, ${wkt('POINT(0 100)')} .`;
    const query = `SELECT (geof:aggUnion(?g) AS ?u) (SUM(COALESCE(geof:metricLength(?g), 1)) AS ?n) { ?s :at ?g }`;
    const { rows, remarks } = await overData(data, query);
    expect(rows).toEqual(['MULTIPOINT((0 0),(0 100))|2']);
    expect(remarks).toEqual([
      expect.stringContaining('d.ttl:2:8: invalid WKT "POINT(1)": expected a number'),
      expect.stringContaining('in query q, a function gave no value: invalid WKT "POINT(1)"'),
      'in query q, a function gave no value: 100 is not a latitude, so it has no measure in metres',
    ]);
  });

  test('mixed reference systems end the query that meets them, and no other', async () => {
    const query = (filter) => `${GEO_PREFIXES}SELECT ?s FROM NAMED WINDOW :w ON <s> [RANGE PT1S STEP PT1S]
      { WINDOW :w { ?s geo:asWKT ?g } FILTER (${filter}) }`;
    const ontide = await Ontide.open(
      writeProject({
        'ontide.yaml':
          'streams: { s: { columns: { id: integer, g: geometry }, time: { column: id, unit: s } } }\nmappings: [m.ttl]',
        'm.ttl': mapping('rr:tableName "s"', 'rr:column "g"'),
      }),
    );
    const texts = [`geof:sfIntersects(?g, ${ORIGIN})`, 'geof:minX(?g) = 0'].map(query);
    const [mixing, other] = await Promise.all(texts.map((text) => ontide.subscribe({ text })));
    await ontide.push('s', [{ id: 1, g: 'SRID=3857;POINT(0 0)' }, { id: 2, g: null }]); // prettier-ignore
    await expect(mixing[Symbol.asyncIterator]().next()).rejects.toThrow('mixed reference systems');
    expect((await other[Symbol.asyncIterator]().next()).value.bindings).toHaveLength(1);
    await ontide.close();
  });
});

describe('a source', () => {
  const from = (name, content, settings, object = 'rr:column "geometry"') =>
    replayed({
      'ontide.yaml': `tables: { t: { from: ${name}, ${settings} } }\nmappings: [m.ttl]\nqueries: [q.rq]`,
      [name]: content,
      'm.ttl': mapping('rr:tableName "t"', object),
      'q.rq': `${GEO_PREFIXES}SELECT ?g { ?s geo:asWKT ?g } ORDER BY ?s`,
    });

  test('sets aside a row whose geometry cannot be read', async () => {
    const said = await from(
      't.csv',
      'id,geometry\n1,point (1 2)\n2,POINT(1 2) x\n3,\n',
      'columns: { geometry: geometry }',
    );
    const problem = 'is not a geometry: expected the end, but found "x" at character 12';
    expect(said).toEqual({
      rows: ['POINT(1 2)'],
      remarks: [`rejected t:3: "POINT(1 2) x" in column geometry ${problem}`],
    });
  });

  test('has its mapped literals checked', async () => {
    const { remarks } = await from(
      't.csv',
      'id,x\n1,1 2\n2,oops\n',
      '',
      'rr:template "POINT({x})" ; rr:datatype geo:wktLiteral',
    );
    expect(remarks).toEqual([
      expect.stringContaining('no valid term of x = "oops": invalid WKT "POINT(oops)": expected a number'),
    ]);
  });

  test('takes GeoJSON objects in JSON rows, declared or not', async () => {
    const rows =
      '{"id":1,"geometry":{"type":"Point","coordinates":[1.0,2.00000000000000001]}}\n{"id":2,"geometry":null}\n';
    for (const settings of ['', 'columns: { geometry: geometry }']) {
      expect(await from('t.ndjson', rows, settings)).toEqual({ rows: [`${CRS84} POINT(1 2)`], remarks: [] });
    }
  });

  test.each([
    ['LineString', '[[0,0],[1,1]]', 'LINESTRING(0 0,1 1)'],
    ['MultiPoint', '[[0,0]]', 'MULTIPOINT((0 0))'],
    ['Polygon', '[[[0,0],[1,1],[0,1],[0,0]]]', 'POLYGON((0 0,1 1,0 1,0 0))'],
  ])('takes a %s among points', async (type, coordinates, text) => {
    const rows = `{"id":1,"geometry":{"type":"Point","coordinates":[1.5,2]}}
      {"id":2,"geometry":{"type":"${type}","coordinates":${coordinates}}}`;
    expect(await from('t.ndjson', rows, '')).toEqual({
      rows: [`${CRS84} POINT(1.5 2)`, `${CRS84} ${text}`],
      remarks: [],
    });
  });

  test('gives a geometry as GeoJSON where the mapping asks for that', async () => {
    const object = 'rr:column "g" ; rr:datatype geo:geoJSONLiteral';
    const said = await from('t.csv', 'id,g\n1,POINT(1 2)\n', 'columns: { g: geometry }', object);
    expect(said).toEqual({ rows: ['{"type":"Point","coordinates":[1,2]}'], remarks: [] });
  });

  test('that SQL declares has the systems of its types', async () => {
    const { rows } = await replayed({
      'ontide.yaml': 'streams: { s: { from: s.csv, time: { column: t, unit: s } } }\nqueries: [v.sql]',
      's.csv':
        't,g,p\n1,"LINESTRING(0 0,1 0)",POINT(1 2)\n2,"SRID=4326;LINESTRING(0 0,2 0)",SRID=3857;POINT(1 2)\n3,,\n',
      'v.sql': `CREATE FOREIGN TABLE s (t int, g geography, p geometry(Point, 27700)) SERVER pipelinedb;
        CREATE VIEW v AS SELECT t, round(ST_Length(g)) AS metres, ST_SRID(p) AS srid FROM s;`,
    });
    expect(rows).toEqual(['1|111319|27700', '2|222639|3857', '3']);
  });

  test('that a running project is given keeps them through a restart', async () => {
    const [project, dataDir] = [writeProject({ 'ontide.yaml': 'queries: []' }), writeProject({})];
    const first = await Ontide.open(project, { dataDir });
    await first.register('v', 'CREATE STREAM s (g geography); CREATE VIEW v AS SELECT round(ST_Length(g)) AS m FROM s');
    await first.close();
    const ontide = await Ontide.open(project, { dataDir });
    const answers = (await ontide.subscribe({ query: 'v' }))[Symbol.asyncIterator]();
    await ontide.push('s', [{ g: 'LINESTRING(0 0,1 0)' }]);
    expect((await answers.next()).value.bindings[0].m.value).toBe('111319');
    await ontide.close();
  });

  test('may be a FeatureCollection', async () => {
    const feature = (id, coordinates) =>
      JSON.stringify({
        type: 'Feature',
        properties: { id, note: '"{[,' },
        geometry: { type: 'LineString', coordinates },
      });
    const text = `{ "crs": { "type": "name", "properties": { "name": "urn:ogc:def:crs:EPSG::27700" } },
      "features": [\n${feature(1, [[0, 0], [1, 1]])},\n${feature(2, [[0, 0]])}\n], "type": "FeatureCollection" }`; // prettier-ignore
    expect(await from('t.geojson', text, 'key: [id]')).toEqual({
      rows: [`${EPSG(27700)} LINESTRING(0 0,1 1)`],
      remarks: [expect.stringMatching(/^rejected t:4: .* is not a geometry: a line needs at least 2 positions$/)],
    });
  });
});
