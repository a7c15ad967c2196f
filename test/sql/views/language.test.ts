// Windows, stream operators, and views over views, on the rows of support.ts:
//   s: (a 1)@0 (b 2)@0 (a 3)@1 (b 4)@3 (b 4)@3 (null 5)@4 (a null)@7      r: (a 10)@1 (b 20)@3 (a 30)@5

import { describe, expect, it } from 'vitest';
import { explain } from '../../../src/compiler/explain.js';
import { nodesOf } from '../../../src/plan/walk.js';
import { EX, PREFIXES } from '../../support/project.js';
import { answers, compiled, faultOf, run, SETTINGS } from './support.js';

describe('a window', () => {
  it.each([
    ['[NOW]', '0: 2 | 1: 1 | 3: 2 | 4: 1 | 7: 1'],
    ['[RANGE 0]', '0: 2 | 1: 1 | 2: 0 | 3: 2 | 4: 1 | 5: 0 | 7: 1'],
    ['[RANGE 2]', '0: 2 | 1: 3 | 3: 3 | 4: 3 | 6: 1 | 7: 1'],
    ['[RANGE 2 SLIDE 2]', '0: 2 | 2: 3 | 4: 3 | 6: 1 | 8: 1'],
    ['[range 2 seconds step PT2S]', '0: 2 | 2: 3 | 4: 3 | 6: 1 | 8: 1'],
    ['[RANGE 2 TUMBLING]', '2: 3 | 4: 2 | 6: 1 | 8: 1'],
    ["[RANGE 2s SLIDE '2 seconds' CLOSED LEFT]", '2: 3 | 4: 2 | 6: 1 | 8: 1'],
    ["[RANGE INTERVAL '1 minute 2 seconds' SLIDE INTERVAL '2' SECOND]", '0: 2 | 2: 3 | 4: 6 | 6: 6 | 8: 7'],
    ["[RANGE 2 SLIDE 4 ORIGIN '1970-01-01T00:00:01Z']", '1: 3 | 5: 3 | 9: 1'],
    ['[FROM NOW - 3 TO NOW - 1 SLIDE 2]', '2: 3 | 4: 3 | 6: 3 | 8: 1'],
    ['', '0: 2 | 1: 3 | 3: 5 | 4: 6 | 7: 7'],
    ['[UNBOUNDED]', '0: 2 | 1: 3 | 3: 5 | 4: 6 | 7: 7'],
    ['[ROWS UNBOUNDED]', '0: 2 | 1: 3 | 3: 5 | 4: 6 | 7: 7'],
    ['[RANGE UNBOUNDED SLIDE 3]', '0: 2 | 3: 5 | 6: 6 | 9: 7'],
    ['x [ROWS 3]', '0: 2 | 1: 3 | 3: 3 | 4: 3 | 7: 3'],
    ['[PARTITION BY k ROWS 1] AS x', '0: 2 | 1: 2 | 3: 2 | 4: 3 | 7: 3'],
    ['[PARTITION BY k, v ROWS 1]', '0: 2 | 1: 3 | 3: 4 | 4: 5 | 7: 6'],
    ['[PARTITION BY k ROWS 1 RANGE 2]', '0: 2 | 1: 2 | 3: 2 | 4: 2 | 6: 1 | 7: 1'],
  ])('%s', async (window, counts) => expect(await answers(`SELECT count(*) FROM s ${window}`)).toBe(counts));

  it('warns of a bare number where the project sets no tick', async () => {
    const settings = SETTINGS.replace('tick: 1s', '').replaceAll('time: t', 'time: { column: t, unit: s }');
    const files = { 'ontide.yaml': `${settings}queries: [views.sql]` };
    const { answers: given, warnings } = await run('SELECT ISTREAM(v) FROM s [RANGE 5] WHERE v = 3', files);
    expect([given, warnings]).toEqual(['1: 3', ['5 has no unit, so it counts ticks of PT0.000001S']]);
  });
});

describe('a stream operator', () => {
  it.each([
    ['SELECT ISTREAM(k) FROM s [RANGE 2]', '0: a, b | 1: a | 3: b | 4: - | 7: a'],
    ['ISTREAM(SELECT k FROM s [RANGE 2])', '0: a, b | 1: a | 3: b | 4: - | 7: a'],
    ['SELECT DSTREAM v FROM s[NOW]', '1: 1, 2 | 2: 3 | 4: 4, 4 | 5: 5'],
    ['SELECT DISTINCT ISTREAM(k) FROM s', '0: a, b | 4: -'],
    ['SELECT ISTREAM(DISTINCT k) FROM s', '0: a, b | 4: -'],
    ['WITH a AS (SELECT v FROM s [ROWS 1]) SELECT ISTREAM(*) FROM a', '0: 2 | 1: 3 | 3: 4 | 4: 5 | 7: -'],
    ['SELECT count(*) FROM (ISTREAM(r [ROWS 1])) [RANGE 2]', '1: 1 | 3: 2 | 4: 1 | 5: 2'],
    ['SELECT * FROM (ISTREAM((SELECT w FROM r) EXCEPT (SELECT 20))) [NOW]', '1: 10 | 5: 30'],
    ['SELECT name FROM (ISTREAM(SELECT k FROM r [ROWS 1]) x JOIN names USING (k))', '1: Ant | 3: Bee | 5: Ant'],
    ['SELECT count(*) FROM ISTREAM(SELECT DISTINCT k FROM s) AS x', '0: 2 | 4: 3'],
    ['SELECT x.v FROM DSTREAM(s [ROWS 1]) [ROWS 2] x', '1: 2 | 3: 2, 3 | 4: 3, 4 | 7: 4, 5'],
    ['SELECT max(w) FROM (SELECT DSTREAM(w) FROM r [ROWS 1]) [NOW]', '3: 10 | 5: 20'],
    [
      'SELECT ISTREAM(w) FROM r [ROWS 1] UNION ALL SELECT DSTREAM(-w) FROM r [ROWS 1]',
      '1: 10 | 3: -10, 20 | 5: -20, 30',
    ],
    ["SELECT sum(v) FROM (SELECT v FROM s WHERE k = 'b') [ROWS 2]", '0: 2 | 3: 8'],
    ["WITH b AS (SELECT v FROM s WHERE k = 'b') SELECT sum(b.v) FROM b [ROWS 2]", '0: 2 | 3: 8'],
    ['SELECT ISTREAM CASE WHEN w > 0 THEN w END AS w FROM r', '1: 10 | 3: 20 | 5: 30'],
    ['SELECT ISTREAM 0 + w AS w FROM r', '1: 10 | 3: 20 | 5: 30'],
    ["SELECT ISTREAM '' || w AS w FROM r", '1: 10 | 3: 20 | 5: 30'],
    ['SELECT ISTREAM ALL w FROM r', '1: 10 | 3: 20 | 5: 30'],
    ['SELECT istream FROM (SELECT w AS istream FROM r) x', '1: 10 | 3: 20 | 5: 30'],
  ])('%s', async (query, expected) => expect(await answers(query)).toBe(expected));
});

describe('a view that takes one row at a time is a stream, and holds only the rows of the instant', () => {
  it.each([
    ['SELECT * FROM s WHERE v > 2', '1: 1 a 3 | 3: 3 b 4, 3 b 4 | 4: 4 - 5'],
    ['SELECT ISTREAM(v) FROM s [UNBOUNDED] WHERE v > 3', '3: 4, 4 | 4: 5'],
    ['SELECT name, w FROM names NATURAL JOIN r', '1: Ant 10 | 3: Bee 20 | 5: Ant 30'],
    ["SELECT w FROM r WHERE k NOT IN (SELECT k FROM names WHERE name = 'Ant')", '3: 20'],
    ['SELECT v FROM s WHERE v < 4 UNION ALL SELECT w FROM r', '0: 1, 2 | 1: 3, 10 | 3: 20 | 5: 30'],
    ['SELECT unnest(ARRAY[w, -w]) FROM r WHERE w = 20', '3: 20, -20'],
    ['SELECT _time, w, now(), arrival_timestamp FROM r WHERE w = 20', '3: 20 @3 @3'],
  ])('%s', async (text, expected) => {
    const { query } = await compiled(text);
    expect(query.program.windows.every(({ window }) => window.momentary)).toBe(true);
    expect(await run(text)).toMatchObject({ answers: expected, warnings: [] });
  });
});

describe('an answer', () => {
  it.each([
    [
      'SELECT k, v FROM s [RANGE 3 SLIDE 3] ORDER BY v DESC LIMIT 2',
      '0: b 2, a 1 | 3: b 4, b 4 | 6: - 5, b 4 | 9: a -',
    ],
    ['SELECT k FROM s [RANGE 3 SLIDE 3] ORDER BY v DESC', '0: b, a | 3: b, b, a, b, a | 6: -, b, b | 9: a'],
    ['SELECT ISTREAM(v + 1) FROM s ORDER BY v + 1 DESC NULLS LAST LIMIT 2', '0: 3, 2 | 1: 4 | 3: 5, 5 | 4: 6'],
    ['SELECT now(), count(*) FROM r [RANGE 2 SLIDE 2]', '2: @2 1 | 4: @4 1 | 6: @6 1'],
    ['SELECT name FROM names ORDER BY 1 DESC', 'Bee, Ant'],
  ])('of %s', async (query, expected) => expect(await answers(query)).toBe(expected));

  it('has its columns named as in PostgreSQL, or else by their text', async () => {
    const { vars } = await run('SELECT K, MAX(v), count(*), count(v), min(v) + 1 FROM s GROUP BY k');
    expect(vars).toEqual(['k', 'max', 'count(*)', 'count(v)', 'min(v) + 1']);
    expect((await run('CREATE VIEW q (a, "B b") AS SELECT * FROM s')).vars).toEqual(['a', 'B b', 'v']);
  });
});

describe('a view over', () => {
  it('a relation reads what that holds, at its instants, even when it is empty', async () => {
    const script = 'q: SELECT count(*) FROM Recent\nrecent: SELECT w FROM r [RANGE 0 SLIDE 1]';
    expect(await answers(script)).toBe('1: 1 | 2: 0 | 3: 1 | 4: 0 | 5: 1');
  });

  it('a relation in a window, or in output_of, reads its RSTREAM', async () => {
    const last = 'CREATE VIEW last AS SELECT w FROM r [ROWS 2];';
    expect(await answers(`${last} q: SELECT sum(w) FROM last [ROWS 3]`)).toBe('1: 10 | 3: 40 | 5: 70');
    expect(await answers(`${last} q: SELECT count(*) FROM output_of('last')`)).toBe('1: 1 | 3: 3 | 5: 5');
  });

  it('a view of tables is still a stream', async () => {
    const script = "bees: SELECT k FROM names WHERE name = 'Bee'; q: SELECT w FROM r JOIN bees USING (k)";
    expect(await answers(script)).toBe('3: 20');
  });

  it('views in other files, in any order', async () => {
    const files = { 'z.sql': 'SELECT w * 2 AS twice FROM r' };
    expect(await answers('SELECT sum(twice) FROM z [RANGE 2]', files)).toBe('1: 20 | 3: 60 | 4: 40 | 5: 100');
  });

  it('a chain in which each relation reads the last twice has a plan that grows with the chain', async () => {
    const links = Array.from({ length: 40 }, (_, i) => {
      return `v${i + 1}: SELECT a.k, greatest(a.w, b.w) + 1 AS w FROM v${i} a JOIN v${i} b USING (k);`;
    });
    const script = `v0: SELECT k, w FROM r [PARTITION BY k ROWS 1]; ${links.join(' ')} q: SELECT ISTREAM(*) FROM v40`;
    const { query } = await compiled(script);
    expect(nodesOf(query.program.plan).length).toBeLessThan(40 * 12);
    expect(explain(query)).toContain('work out the first, v39, once for the second');
    expect(await answers(script)).toBe('1: a 50 | 3: b 60 | 5: a 70');
  });

  it('a SPARQL query over a mapping of a view', async () => {
    const files = {
      'ontide.yaml': `${SETTINGS}mappings: [m.ttl]\nqueries: [views.sql, big.rq]`,
      'm.ttl': `${PREFIXES} :m rr:logicalTable [ rr:tableName "totals" ] ; rr:subjectMap [ rr:template "${EX}{k}" ] ;
        rr:predicateObjectMap [ rr:predicate :total ; rr:objectMap [ rr:column "total" ] ] .`,
      'big.rq': `${PREFIXES} SELECT ?x ?n FROM NAMED WINDOW :w ON <totals> [NOW] { WINDOW :w { ?x :total ?n } FILTER (?n > 15) }`,
    };
    const script =
      'totals: SELECT k, sum(w) AS total FROM r GROUP BY k; q: SELECT count(x), max(n::int) FROM big [NOW]';
    expect(await answers(script, files)).toBe('3: 1 20 | 5: 2 40');
  });

  it('a STARQL stream', async () => {
    const files = {
      'ontide.yaml': `${SETTINGS}mappings: [m.ttl]\nqueries: [views.sql, a.starql]`,
      'm.ttl': `${PREFIXES} :m rr:logicalTable [ rr:tableName "r" ] ; rr:subjectMap [ rr:template "${EX}{k}" ] ;
        rr:predicateObjectMap [ rr:predicate :w ; rr:objectMap [ rr:column "w" ] ] .`,
      'a.starql': `${PREFIXES} CREATE STREAM seen AS SELECT ?w FROM r [NOW-1s, NOW]->2s
        SEQUENCE BY StdSeq AS seq HAVING EXISTS i IN seq: GRAPH i { :a :w ?w }`,
    };
    expect(await answers('SELECT sum(w::int) FROM seen', files)).toBe('2: 10 | 6: 40');
  });
});

it.each([
  ['SELECT k, avg(w) FROM r GROUP BY k', 'k string, avg decimal', 'k _time'],
  ['SELECT k, max(v) FROM s GROUP BY k', 'k string, max integer', undefined],
  ['SELECT count(*) FROM s', 'count integer', '_time'],
  ['SELECT w, t, k, name FROM r JOIN names USING (k)', 'w integer, t integer, k string, name string', 't k _time'],
  ['SELECT w > 1 AS big FROM r', 'big boolean', undefined],
])('the output of %s has types, and the key that is proven', async (text, columns, key) => {
  const output = (await compiled(text)).project.catalog.sources.find(({ name }) => name === 'q');
  expect(output?.columns.map(({ name, type }) => `${name} ${type}`).join(', ')).toBe(columns);
  expect(output?.key?.join(' ')).toBe(key);
});

it.each([
  ['SELECT RSTREAM(v) FROM s', ['keeps the rows of s']],
  ['SELECT ISTREAM(v, w) FROM s JOIN r USING (k)', ['keeps the rows of s', 'keeps the rows of r']],
  ['SELECT v FROM s [NOW] JOIN r USING (k)', ['keeps the rows of r']],
  ['a: SELECT v FROM s [ROWS 1]; q: SELECT count(*) FROM r, a', ['keeps the rows of r']],
  ['SELECT DSTREAM(v) FROM s', ['DSTREAM gives nothing']],
  ['SELECT ISTREAM(k) FROM s [ROWS 2] ORDER BY v', ['only as far as ORDER BY goes']],
  ['SELECT k, count(*), count(DISTINCT v) FROM s GROUP BY k', []],
  ['SELECT v FROM s ORDER BY v LIMIT 3', []],
  ['SELECT DISTINCT k FROM s', []],
])('the warnings of %s', async (text, parts) => {
  const { query } = await compiled(text);
  expect(query.warnings.map(({ message }) => message)).toEqual(parts.map((part) => expect.stringContaining(part)));
});

describe('a fault', () => {
  it.each([
    ['q: SELECT v FROM s [RANGE 5 MINUTS]', "1:29: expected ']' but found 'MINUTS'"],
    ['q: SELECT v\nFROM s [RANGE 5', "2:16: expected ']' but found the end"],
    ['q: SELECT v FROM s [RANGE 500 MILLISECONDS]', '1:27: the range 500 MILLISECONDS is not a whole number of ticks'],
    ['q: SELECT v FROM s [ROWS 2 SLIDE 2]', '1:34: a window that steps by a count of events is not supported'],
    ['q: SELECT v FROM s [ROWS 2 WHERE v > 1]', '1:28: WHERE in a window is not supported'],
    ['q: SELECT v FROM s [PARTITION BY z ROWS 1]', '1:34: s has no column "z"'],
    ['q: SELECT v FROM s [PARTITION BY k]', '1:35: expected ROWS'],
    ['q: SELECT * FROM names [NOW]', '1:24: names is a table, so it cannot have a window'],
    ['q: SELECT * FROM ISTREAM(names) x', '1:18: this reads no stream'],
    ['q: SELECT RSTREAM(_time, k) FROM s [RANGE 1]', '1:19: _time is the time that a view gives its own rows'],
    ['q: SELECT a.v, b.v FROM s [NOW] a, s [NOW] b', '1:16: the result has two columns called v'],
    ['CREATE VIEW q (a, b) AS SELECT v FROM s', '1:19: the view has no column for this name'],
    ['q: SELECT * FROM a; a: SELECT z FROM s', '1:31: unknown column "z"'],
    ['a: SELECT * FROM q; q: SELECT * FROM a', '1:38: queries form a cycle: a reads q, which reads a'],
    ['q: SELECT count(*) FROM q [NOW]', '1:25: queries form a cycle: q reads q'],
    ['s: SELECT w FROM r; q: SELECT * FROM s', "1:38: s may mean this script's view or the project's stream"],
    ['q: SELECT v FROM s; Q: SELECT v FROM s', '1:21: this script defines Q twice'],
    ['SELECT v FROM s; SELECT w FROM r', '1:18: this script has two queries without a name'],
    ['CREAT VIEW q AS SELECT v FROM s', '1:1: expected CREATE VIEW or SELECT, but found CREAT\nDid you mean CREATE?'],
    ["q: SELECT 'v FROM s", '1:11: this string is never closed'],
    ['q: SELECT v FROM s; DROP VIEW q', '1:21: DROP is not supported'],
    ['-- nothing yet', '1:1: this script has no view'],
  ])('in %s', async (script, fault) => expect((await faultOf(script)).slice(0, fault.length)).toBe(fault));

  it('in one view spares the others of its script', async () => {
    expect(await answers('a: SELECT FROM; b: SELECT z FROM s; q: SELECT max(w) FROM r')).toBe('1: 10 | 3: 20 | 5: 30');
  });

  it('of a cycle through SPARQL is found', async () => {
    const files = { 'a.rq': `${PREFIXES} SELECT ?x FROM NAMED WINDOW :w ON <q> [NOW] { WINDOW :w { ?x :p ?y } }` };
    expect(await faultOf('q: SELECT x FROM a', files)).toContain(
      '1:18: queries form a cycle: q reads a, which reads q',
    );
  });

  it('in a view is what a mapping of it reports', async () => {
    const files = {
      'ontide.yaml': `${SETTINGS}mappings: [m.ttl]\nqueries: [views.sql]`,
      'm.ttl': `${PREFIXES} :m rr:logicalTable [ rr:tableName "q" ] ; rr:subjectMap [ rr:template "${EX}{k}" ] .`,
    };
    expect(await faultOf('q: SELECT k, z FROM s', files)).toContain('1:14: unknown column "z"');
  });
});
