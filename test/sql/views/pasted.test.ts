// Queries as other systems have them, on the rows of support.ts. Each means what it does there, or is refused by name.

import { describe, expect, it } from 'vitest';
import { replay } from '../../../src/index.js';
import { nodesOf } from '../../../src/plan/walk.js';
import { EX, PREFIXES } from '../../support/project.js';
import { answers, compiled, faultOf, projectOf, run, SETTINGS } from './support.js';

it.each([
  ['SELECT v FROM s NEXT { $2.k = $1.k } s', '$1, $2 and $ are not supported'],
  ['SELECT v FROM s FOLD { $.k = k, TRUE } s', '$1, $2 and $ are not supported'],
  ['SELECT v FROM FILTER { v > 1 } (s)', 'FILTER { … } is not supported'],
  ['SELECT v FROM s PUBLISH big', 'PUBLISH is not supported'],
  ['SELECT v FROM s WHERE v > 1 PUBLISH big', 'PUBLISH is not supported'],
  ['SELECT v FROM s NEXT r', 'NEXT needs a condition in braces'],
  ['SELECT v FROM s a FOLD r b', 'FOLD needs a condition in braces'],
  ['SELECT v FROM s SAMPLE(10) [NOW]', 'SAMPLE is not supported'],
  ['SELECT v FROM s [NOW] 10% SAMPLE', 'SAMPLE is not supported'],
  ['SELECT v FROM s [PARTITION BY k RANGE 2]', 'GROUP BY is enough'],
  ['SELECT v FROM s [PARTITION BY v % 2 ROWS 1]', 'PARTITION BY takes columns'],
  ['SELECT ISTREAM(k), v FROM s', 'must enclose the whole select list'],
  ['SELECT RSTREAM(count(*)) AS n FROM s', 'must enclose the whole select list'],
  ['BEGIN; q: SELECT v FROM s; COMMIT', '1:1: BEGIN is not supported'],
  ['CREATE UNIQUE INDEX i ON q (v)', 'CREATE UNIQUE INDEX is not supported'],
  ['CREATE OR REPLACE FUNCTION f() RETURNS trigger AS $$ RETURN NEW; $$', 'FUNCTION is not supported'],
  ['SELECT $a$ v FROM s', 'this string is never closed'],
])('%s is refused by name', async (script, fault) => expect(await faultOf(script)).toContain(fault));

it('takes those words as names, and dollars as quotes', async () => {
  const text =
    "SELECT $$it's$$ || $x$ $$ $x$ AS publish, a FROM r sample (t, k, a) JOIN names filter USING (k) WHERE t = 1";
  expect(await answers(text)).toBe("1: it's $$  10");
});

it('gives the fault that hides a view when that view is asked for', async () => {
  await expect(compiled('CREATE TEMP VIEW q AS SELECT v FROM s')).rejects.toThrow('CREATE TEMP is not supported');
  await expect(compiled("a: SELECT 'v FROM s; q: SELECT v FROM s")).rejects.toThrow('never closed');
});

describe('a window over a relation that only grows', () => {
  const UNION = 'SELECT k, v FROM s WHERE v < 4 UNION SELECT k, 0 FROM r';

  it.each([`SELECT v FROM (${UNION}) [ROWS 1] u`, `WITH u AS (${UNION}) SELECT v FROM u [ROWS 1]`])(
    'takes each row once in %s',
    async (text) => expect(await answers(text)).toBe('0: 2 | 1: 3 | 3: 0'),
  );

  it('is warned of if that is a view, and the remedy works', async () => {
    const [repeated, once] = [
      await run(`u: ${UNION}; q: SELECT count(*) FROM u [RANGE 9]`),
      await run(`u: ${UNION}; q: SELECT count(*) FROM ISTREAM(u) [RANGE 9]`),
    ];
    expect(repeated.warnings).toEqual([expect.stringContaining('given all of its rows again')]);
    expect([once.answers, once.warnings]).toEqual(['0: 2 | 1: 4 | 3: 5 | 10: 3', []]);
  });
});

it('gives a warning once, however many views read the relation that it is about', async () => {
  const warnings: string[] = [];
  const folder = projectOf('a: SELECT array_agg(v) AS vs FROM s; b: SELECT * FROM a; c: SELECT * FROM a');
  for await (const answer of replay(folder, { onWarning: ({ message }) => warnings.push(message) })) void answer;
  expect(warnings.filter((message) => message.includes('keeps the rows of s'))).toHaveLength(1);
});

it('needs no clock for BETWEEN a time ago AND now()', async () => {
  const { query } = await compiled("SELECT count(*) FROM s WHERE _time BETWEEN now() - interval '2 seconds' AND now()");
  expect(nodesOf(query.program.plan).map(({ kind }) => kind)).not.toContain('clock');
});

describe('an aggregate of geometries', () => {
  it.each(['r [RANGE 9 SLIDE 9]', 'r [RANGE 9 SLIDE 9] JOIN names USING (k)'])(
    'draws a line in order of time over %s',
    async (from) => {
      const { answers: given, warnings } = await run(`SELECT ST_AsText(ST_MakeLine(ST_Point(40 - w, 0))) FROM ${from}`);
      expect([given, warnings]).toEqual(['9: LINESTRING(30 0,20 0,10 0)', []]);
    },
  );

  it('warns where a line has no order', async () => {
    const { warnings } = await run('SELECT ST_MakeLine(ST_Point(w, 0)) FROM (SELECT w FROM r [ROWS 2]) x');
    expect(warnings).toEqual([expect.stringContaining('sorted by their text')]);
  });

  it.each(['', '[RANGE 2]', '[RANGE 3 SLIDE 1]'])('gives the extent of all in s %s, and keeps few', async (window) => {
    const shape = "CASE WHEN v = 1 THEN 'POINT EMPTY' ELSE ST_Expand(ST_Point(v % 3, -v, 3857), t) END";
    const text = (extent: string): string =>
      `SELECT k, ST_AsEWKT(${extent}) AS box FROM (SELECT k, ST_SetSRID(${shape}, 3857) AS g FROM s ${window}) x GROUP BY k`;
    const { answers: given, warnings } = await run(text('ST_Extent(g)'));
    expect([given, warnings]).toEqual([
      await answers(text('ST_Envelope(ST_Collect(g) FILTER (WHERE NOT ST_IsEmpty(g)))')),
      [],
    ]);
  });

  it('finds mixed systems inside an extent', async () => {
    const text = 'SELECT ST_Extent(ST_SetSRID(ST_Point(w, w), IF(w = 20, 3857, 4326))) FROM r [RANGE 9 SLIDE 9]';
    await expect(answers(text)).rejects.toThrow('mixed reference systems');
  });
});

describe("a column of a SPARQL query's output", () => {
  const files = {
    'ontide.yaml': `${SETTINGS}mappings: [m.ttl]\nqueries: [views.sql, seen.rq]`,
    'm.ttl': `${PREFIXES} :m rr:logicalTable [ rr:tableName "r" ] ; rr:subjectMap [ rr:template "${EX}{k}" ] ;
      rr:predicateObjectMap [ rr:predicate :w ; rr:objectMap [ rr:column "w" ] ] .`,
    'seen.rq': `${PREFIXES} SELECT ?x ?w (STRLANG(STRAFTER(STR(?x), "org/"), "en") AS ?label)
      FROM NAMED WINDOW :w ON <r> [NOW] { WINDOW :w { ?x :w ?w } }`,
  };

  it.each([
    [`x = '${EX}a'`, '1: 10 | 5: 30'],
    [`x <> '${EX}a'`, '3: 20'],
    [`x IN ('${EX}b', 'c')`, '3: 20'],
    [`'${EX}b' IS NOT DISTINCT FROM x`, '3: 20'],
    [`NULLIF(x, '${EX}a') = x`, '3: 20'],
    ["label = 'b'", '3: 20'],
    ["label > 'a'", '3: 20'],
    ['w > 10.5', '3: 20 | 5: 30'],
    ['w IN (10, 2e1)', '1: 10 | 3: 20'],
    ['w + 1 > 0', undefined],
    ["w > '9'", undefined],
  ])('in %s', async (test, expected) => {
    const text = `q: SELECT w FROM seen WHERE ${test}`;
    if (expected) expect(await answers(text, files)).toBe(expected);
    else expect(await faultOf(text, files)).toContain('CAST');
  });
});
