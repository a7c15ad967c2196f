// A join by a spatial index gives what testing every pair gives. The index cannot see into IF, so the same
// condition in there makes the plan to compare with.

import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { explain } from '../../src/compiler/explain.js';
import { LookupCache } from '../../src/engine/resident/lookup-cache.js';
import { BoxIndex } from '../../src/engine/spatial/box-index.js';
import { SpatialLookup } from '../../src/engine/spatial/spatial-lookup.js';
import { call, column } from '../../src/plan/expr.js';
import { spatialKey } from '../../src/plan/spatial-key.js';
import { withTerms } from '../../src/runtime/answers/answer-terms.js';
import { compileReplayed, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { Replay } from '../../src/runtime/replay/replay.js';
import { batchOf } from '../../src/values/batch.js';
import { readGeometry } from '../../src/values/geometry/read.js';
import { boxesMeet } from '../../src/values/geometry/shape.js';
import { writeProject, type Files } from '../support/project.js';
import { anyGeometry, moved, sample, SEED } from './arbitraries.js';
import { GEO_PREFIXES, replayed } from './support.js';

const INDEXED = /by a spatial index/g;
const COLUMNS = 'id: integer, k: integer, r: double, x: double, y: double, g: geometry';

/** Where the grid's positions lie, and the length of its step. */
const PLACES = {
  plane: { move: (x, y) => [x, y], step: 1 },
  antimeridian: { move: (x, y) => [((x / 8 + 358.5) % 360) - 180, y / 8 + 60], step: 7000 },
  pole: { move: (x, y) => [x * 12 - 170, Math.min(90, 87.5 + y / 8)], step: 14_000 },
};

const offset = fc.integer({ min: 0, max: 14 });
const small = fc.option(fc.integer({ min: -1, max: 2 }), { freq: 12 });
const anyRow = fc.tuple(fc.option(anyGeometry, { freq: 20 }), offset, offset, small, small);

/** Two streams and a table. Some rows come twice, and some cells are null. */
function sources({ move, step }): Files {
  const lines = sample(anyRow, 240).flatMap(([wkt, dx, dy, k, r], id) => {
    const shape = wkt && `"${moved(wkt, (x, y) => move(x + dx, y + dy))}"`;
    const line = [Math.floor((id % 80) / 8), id, k && k % 2, r && r * step, ...move(dx + 3, dy + 3), shape].join();
    return [[Math.floor(id / 80), id % 9 === 0 ? `${line}\n${line}` : line]];
  });
  const csv = (part) => ['t,id,k,r,x,y,g', ...lines.flatMap(([own, line]) => (own === part ? line : []))].join('\n');
  return { 'a.csv': csv(0), 'b.csv': csv(1), 'z.csv': csv(2) };
}

const stream = (name) =>
  `${name}: { from: ${name}.csv, time: { column: t, unit: s }, columns: { t: integer, ${COLUMNS} } }`;
const SETTINGS = `streams: { ${stream('a')}, ${stream('b')} }\ntables: { z: { from: z.csv, columns: { ${COLUMNS} } } }\n`;

const MAPPING = ['a', 'b', 'z'].map(
  (name) => `:${name} rr:logicalTable [ rr:tableName "${name}" ] ;
    rr:subjectMap [ rr:template "http://example.org/${name}/{id}" ] ;
    rr:predicateObjectMap [ rr:predicate :${name}g ; rr:objectMap [ rr:column "g" ] ],
      [ rr:predicate :${name}p ; rr:objectMap [ rr:template "POINT({x} {y})" ; rr:datatype geo:wktLiteral ] ],
      [ rr:predicate :${name}k ; rr:objectMap [ rr:column "k" ] ],
      [ rr:predicate :${name}r ; rr:objectMap [ rr:column "r" ], [ rr:template "{r}" ; rr:termType rr:Literal ] ] .`,
);

/** Each query's optimised plan, and its rows with their instants. */
async function outcomes(files: Files, extension: string, texts: string[]) {
  const queries = texts.map((text, i) => [
    `q${i}.${extension}`,
    extension === 'sql' ? `q${i}: ${text}` : GEO_PREFIXES + text,
  ]);
  const settings = `${SETTINGS}mappings: [m.ttl]\nqueries: [${queries.map(([name]) => name)}]`;
  const own = { 'ontide.yaml': settings, 'm.ttl': GEO_PREFIXES + MAPPING.join('\n'), ...Object.fromEntries(queries) };
  const project = await loadProject(writeProject({ ...files, ...own }));
  const compiler = compilerFor(project);
  const compiled = compileReplayed(project, compiler);
  const planOf = (query) => explain(query).split('Optimised, as it runs')[1];
  const found = new Map(compiled.map((query) => [query.name, { plan: planOf(query), rows: [] }]));
  for await (const spell of new Replay(project, compiler, compiled, {}).spells()) {
    for (const { query, answer } of spell) {
      const { time, bindings } = withTerms(query.name, answer, project.catalog.tick);
      found
        .get(query.name)
        .rows.push(...bindings.map((row) => `${time} ${Object.values(row).map(({ value }) => value)}`));
    }
  }
  return texts.map((_, i) => found.get(`q${i}`));
}

/** Each form meets some conditions, and each condition some forms. The seed says which. */
async function compare(place, extension: string, forms: string[], conditions: string[], rounds: number) {
  const cases = Array.from({ length: rounds * Math.max(forms.length, conditions.length) }, (_, i) => [
    forms[i % forms.length],
    conditions[(i + SEED) % conditions.length],
  ]);
  const texts = cases.flatMap(([form, it]) => [form.replace('§', it), form.replace('§', `IF(${it}, true, false)`)]);
  const all = await outcomes(sources(place), extension, texts);
  cases.forEach((_, i) => {
    const [indexed, naive, text] = [all[2 * i], all[2 * i + 1], texts[2 * i]];
    expect(indexed.plan, text).toMatch(INDEXED);
    expect(naive.plan, text).not.toMatch(INDEXED);
    expect(indexed.rows, text).toEqual(naive.rows);
  });
  expect(all.filter(({ rows }) => rows.length > 0).length).toBeGreaterThan(0.7 * all.length);
}

const [A, B] = ['a [RANGE 4 SECONDS SLIDE 1 SECOND] AS l', 'b [RANGE 5 SECONDS SLIDE 1 SECOND] AS o'];
const SQL_FORMS = [
  'SELECT l.id, o.id AS other FROM a AS l JOIN z AS o ON §',
  'SELECT l.id, o.id AS other FROM a AS l LEFT JOIN z AS o ON § AND l.id % 3 <> o.id % 3',
  `SELECT l.id, o.id AS other FROM z AS o, ${A} WHERE l.k = o.k AND §`,
  'SELECT l.id FROM a AS l WHERE NOT EXISTS (SELECT 1 FROM z AS o WHERE §)',
  `SELECT l.id FROM ${A} WHERE EXISTS (SELECT 1 FROM z AS o WHERE § AND o.id % 5 = l.id % 5 AND o.k <= l.k)`,
  `SELECT l.id, o.id AS other FROM ${A}, ${B} WHERE §`,
  `SELECT l.id, o.id AS other FROM ${A} LEFT JOIN ${B} ON § AND l.k = o.k`,
  `SELECT l.id FROM ${A} WHERE NOT EXISTS (SELECT 1 FROM ${B} WHERE §)`,
  `SELECT l.id, count(o.id) AS n FROM z AS l LEFT JOIN ${B} ON § GROUP BY l.id`,
  'SELECT RSTREAM(l.id, o.id AS other) FROM a [NOW] AS l, b [ROWS 50] AS o WHERE §',
  'SELECT ISTREAM(l.id, o.id AS other) FROM a [ROWS 40] AS l, a [ROWS 40] AS o WHERE l.id < o.id AND §',
];

const WINDOWS =
  'FROM NAMED WINDOW :v ON <a> [RANGE PT4S STEP PT1S] FROM NAMED WINDOW :w ON <b> [RANGE PT5S STEP PT1S] ' +
  'WHERE { WINDOW :v { ?l :ag ?lg ; :ap ?lp ; :ak ?k }';
const [ZONE, OTHER] = ['?o :zg ?og ; :zr ?r', '?o :bg ?og ; :br ?r'];
const SPARQL_FORMS = [
  `${ZONE} FILTER (§)`,
  `${ZONE} ; :zk ?k FILTER (§)`,
  `OPTIONAL { ${ZONE} FILTER (§) }`,
  `FILTER NOT EXISTS { ${ZONE} FILTER (§) }`,
  `WINDOW :w { ${OTHER} } FILTER (§)`,
  `OPTIONAL { WINDOW :w { ${OTHER} ; :bk ?k } FILTER (§) }`,
  `FILTER EXISTS { WINDOW :w { ${OTHER} } FILTER (§) }`,
].map((rest) => `SELECT ?l ?o ${WINDOWS} ${rest} }`);

describe('the index changes no answer', { timeout: 120_000 }, () => {
  test('in SQL, in the plane', () => {
    const relations = ['Intersects', 'Contains', 'Touches', 'Crosses'];
    const conditions = [
      ...relations.map((name, i) => `ST_${name}(${i % 2 ? 'o.g, l.g' : 'l.g, o.g'})`),
      'ST_Contains(o.g, ST_MakePoint(l.x, l.y)) = true',
      'ST_Touches(ST_MakePoint(l.x, l.y), o.g)',
      'ST_MakePoint(l.x - 4e-15, l.y) && o.g',
      'ST_DWithin(l.g, o.g, 2) IS TRUE',
      'ST_DWithin(l.g, o.g, o.r)',
      'ST_DWithin(o.g, ST_MakePoint(l.x, l.y), l.r)',
      'ST_Distance(l.g, o.g) < 1',
      'l.k >= ST_Distance(o.g, l.g)',
      'ST_Distance(l.g, o.g) / 4 BETWEEN 0.25 AND 0.5',
    ];
    return compare(PLACES.plane, 'sql', SQL_FORMS, conditions, 1);
  });

  test.each(['antimeridian', 'pole'])('in SQL, near the %s', (name) => {
    const [point, { step }] = ['ST_Point(l.x, l.y, 4326)', PLACES[name]];
    const conditions = [
      `ST_Intersects(${point}::geography, o.g::geography)`,
      `ST_DWithin(${point}::geography, ST_MakePoint(o.x, o.y), o.r)`,
      `ST_Distance(o.g, ${point}::geography) <= ${step}`,
      `ST_DistanceSphere(${point}, ST_Point(o.x, o.y, 4326)) < 2 * l.r`,
    ];
    return compare(PLACES[name], 'sql', SQL_FORMS, conditions, 1);
  });

  test('in SPARQL', () => {
    const conditions = [
      'geof:sfWithin(?lp, ?og)',
      'geof:sfIntersects(?og, ?lg)',
      'geof:distance(?lp, ?og, uom:metre) < 9000',
      '7.5 >= geof:distance(?og, ?lp, unit:KiloM)',
      'geof:metricDistance(?lp, ?og) <= ?r',
    ];
    return compare(PLACES.antimeridian, 'rq', SPARQL_FORMS, conditions, 1);
  });
});

test('inputs that spatial conditions connect are never paired without one', async () => {
  const tables = [A, B, 'z AS y', 'z'];
  const orders = sample(fc.shuffledSubarray(tables, { minLength: 4 }), 5);
  const links =
    'ST_Intersects(ST_Point(l.x, l.y), y.g) AND ST_DWithin(y.g, ST_Point(z.x, z.y), 1) AND ST_Contains(z.g, ST_Point(o.x, o.y))';
  const texts = orders.map((order) => `SELECT count(*) AS n FROM ${order} WHERE ${links}`);
  const all = await outcomes(sources(PLACES.plane), 'sql', texts);
  for (const { plan, rows } of all) expect([plan.match(INDEXED).length, rows]).toEqual([3, all[0].rows]);
});

test.each(['z', 'b [ROWS 50]'])('mixed systems in %s are an error, however far apart', async (other) => {
  const view = `q: SELECT l.id FROM a [NOW] AS l, ${other} AS o
    WHERE ST_Intersects(ST_Point(l.x + 1000, l.y, 3857), ST_SetSRID(o.g, CASE WHEN o.id % 80 = 40 THEN 4326 ELSE 3857 END))`;
  const files = { ...sources(PLACES.plane), 'ontide.yaml': `${SETTINGS}queries: [q.sql]`, 'q.sql': view };
  await expect(replayed(files)).rejects.toThrow('one geometry has EPSG:3857, and another has EPSG:4326');
});

test('a table that stays in a database is joined as when it is loaded', async () => {
  const views = SQL_FORMS.slice(0, 5).map(
    (form, i) => `q${i}: ${form.replace('§', 'ST_DWithin(ST_Point(l.x, l.y), o.g, o.r)')};`,
  );
  const files = { ...sources(PLACES.plane), 'ontide.yaml': `${SETTINGS}queries: [q.sql]`, 'q.sql': views.join('\n') };
  const loaded = await replayed(files);
  vi.stubEnv('ONTIDE_TABLE_MEGABYTES', '0');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(loaded.rows.length).toBeGreaterThan(100);
  expect((await replayed(files)).rows.sort()).toEqual(loaded.rows.sort());
}, 60_000);

test('a lookup forgets the rows that its cache sheds', () => {
  const [a, b] = ['a', 'b'].map((name) => column({ name, type: 'geometry' }));
  const key = spatialKey(call('sql:st_intersects', a, b), new Set('a'), new Set('b'));
  const cache = new LookupCache(3, [0]);
  const lookup = new SpatialLookup(cache, key, [1, 2], Infinity);
  for (const id of [1, 2]) {
    cache.add(batchOf([[id, `POINT(${id} 0)`, 0]], 3), [[id]]);
    expect(lookup.first(cache.first([id]), readGeometry(`POINT(${id} 0)`), 0)).toBe(0);
    cache.shed();
  }
});

test('boxes are found, however additions and searches take turns', () => {
  const corner = fc.integer({ min: 0, max: 60 });
  const box = fc.tuple(corner, corner, fc.nat(9), fc.nat(9)).map(([x, y, width, height]) => ({ minX: x, minY: y, maxX: x + width, maxY: y + height })); // prettier-ignore
  const [index, added] = [new BoxIndex(), []];
  for (const [more, wanted] of sample(fc.tuple(fc.array(box, { maxLength: 40, size: 'max' }), box), 60)) {
    more.forEach((each) => index.add(each));
    added.push(...more);
    const expected = [...added.keys()].filter((place) => boxesMeet(added[place], wanted));
    expect(index.search(wanted).sort((a, b) => a - b)).toEqual(expected);
  }
});
