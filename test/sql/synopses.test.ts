// Sketches and arrays beyond one query: where sketches are used, restarts, mappings, and the examples of the manual.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { explain } from '../../src/compiler/explain.js';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { ALL_EVENTS, prefixes, rowsOf } from '../mapping/read/support.js';
import { storedService } from '../runtime/durable/support.js';
import { second } from '../runtime/live-project.js';
import { ROOT } from '../support/command.js';
import { EX, PREFIXES, writeProject } from '../support/project.js';
import { why } from '../why/site.js';
import { run, table } from './support.js';

const STREAM = '{ columns: { v: integer, t: integer }, time: { column: t, unit: s } }';

function projectOf(views: string): string {
  const settings = `streams: { a: ${STREAM}, b: ${STREAM} }\ntables: { c: { from: c.csv } }\nqueries: [views.sql]`;
  return writeProject({ 'ontide.yaml': settings, 'c.csv': 'v\n1\n', 'views.sql': views });
}

const SYNOPSIS = 'COUNT(DISTINCT v) AS n, MEDIAN(v) AS m, TOPK_AGG(v, 2) AS top';

test.each([
  [`SELECT ${SYNOPSIS} FROM a`, ['count', 'percentile', 'topk']],
  [`SELECT ${SYNOPSIS} FROM a [UNBOUNDED] JOIN c USING (v) GROUP BY t % 2`, ['count', 'percentile', 'topk']],
  [`SELECT ${SYNOPSIS} FROM (SELECT v FROM a UNION ALL SELECT v FROM b) u`, ['count', 'percentile']],
  [`SELECT ${SYNOPSIS} FROM a [RANGE 1 HOUR]`, []],
  [`SELECT ${SYNOPSIS} FROM a [ROWS 5]`, []],
  [`SELECT ${SYNOPSIS} FROM (SELECT MAX(v) AS v FROM a GROUP BY t % 2) g`, []],
  [`SELECT ${SYNOPSIS} FROM c`, []],
  ['SELECT EXACT_COUNT_DISTINCT(v), AVG(DISTINCT v), PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY v) FROM a', []],
])('%s has sketches for %j', async (text, expected) => {
  const project = await loadProject(projectOf(`CREATE VIEW q AS ${text}`));
  const [query] = compileChosen(project, compilerFor(project));
  const sketched = Array.from(explain(query).matchAll(/(\w+)\([^()]*\) by a sketch/g), ([, fn]) => fn);
  expect([...new Set(sketched)]).toEqual(expected);
});

test('sketches and arrays go on from a checkpoint, and from stored answers', { timeout: 60_000 }, async () => {
  const views = `CREATE VIEW p AS SELECT ${SYNOPSIS}, SET_AGG(v % 3) AS rests FROM a;
    CREATE VIEW q AS SELECT n, m, TOPK_FREQS(top) AS top, rests FROM output_of('p') [ROWS 3]`;
  const rowsAt = (t: number, count: number) =>
    Array.from({ length: count }, (_, i) => ({ t, v: i % 5 ? i * 7 + t : i % 3 }));
  const pushes = [[...rowsAt(1, 6000), ...rowsAt(2, 1)], rowsAt(3, 5), [...rowsAt(4, 20), ...rowsAt(5, 1)]];
  const outcome = async (restarts: boolean) => {
    const folder = projectOf(views);
    let site = await storedService(folder);
    for (const rows of pushes) {
      if (restarts) {
        await site.service.close();
        site = await storedService(folder);
      }
      await site.push(rows);
    }
    const { rowsRead } = site.disk;
    return { rowsRead, lines: (await site.subscribe({ query: 'q', after: second(0) })).lines };
  };
  const [steady, restarted] = [await outcome(false), await outcome(true)];
  expect(restarted.lines).toEqual(steady.lines);
  expect(steady.lines).toHaveLength(9);
  expect(restarted.rowsRead).toBeLessThan(100);
});

test('values with a key, rankings and distinct values', () => {
  const rows = [
    [1, 'b', 5],
    [1, 'a', 1],
    [3, 'a', 1],
    [null, 'c, d', 9],
    [4, null, 1],
  ];
  const project = [table('t', { k: 'integer', s: 'string', w: 'integer' }, rows)];
  const only = (list: string): string[] => run(`SELECT ${list} FROM t`, project);
  expect(only('KEYED_MIN(k, s), KEYED_MAX(w, k), SET_AGG(k), MEDIAN(k), ANY_VALUE(s)')).toEqual([
    'a,1,{1,3,4,NULL},2,a',
  ]);
  expect(only('TOPK_AGG(s, 2), TOPK_AGG(s, 2, w), TOPK_AGG(s, 1) FILTER (WHERE k > 9)')).toEqual([
    '{{a,2},{b,1}},{{"c, d",9},{b,5}},null',
  ]);
  expect(only('TOPK(TOPK_AGG(s, 2, w))')).toEqual(['("c, d",9)', '(b,5)']);
  expect(run('SELECT value + 1, frequency FROM (SELECT TOPK_AGG(k, 1) AS r FROM t) g, TOPK(r)', project)).toEqual([
    '2,2',
  ]);
});

test('NaN compares with nothing, under ANY and ALL too', () => {
  const project = [table('t', { x: 'double' }, [[NaN], [5]])];
  for (const values of ['SELECT x FROM t', '(SELECT ARRAY_AGG(x) FROM t)::float[]']) {
    const tests = ['1 < ANY', '9 > ANY', '5 <> ANY', '1 < ALL', '9 > ALL', '5 = ALL'].map(
      (test) => `${test} (${values})`,
    );
    expect(run(`SELECT ${tests.join()}`, project)).toEqual(['true,true,true,false,false,false']);
  }
});

describe('a mapping', () => {
  const mapping = (sql: string): string => `<#M> rr:logicalTable [ rr:sqlQuery "${sql}" ] ;
    rr:subjectMap [ rr:template "${EX}{id}" ] ; rr:predicateObjectMap [ rr:predicate :tag ; rr:objectMap [ rr:column "tag" ] ] .`;
  const files = (sql: string) => ({
    'ontide.yaml': 'mappings: [m.ttl]\nstreams: { r: { from: r.csv, time: ts, key: [id, ts] } }',
    'r.csv': 'ts,id,tags\n2026-06-01T00:00:00Z,1,10 9 10\n2026-06-01T00:00:01Z,2,9\n',
    'm.ttl': prefixes() + mapping(sql).replace(EX, 'http://e/'),
  });

  test('makes a set of triples of the elements of a stream row', async () => {
    const project = files("SELECT id, ts, tag FROM r, UNNEST(STRING_TO_ARRAY(tags, ' ')::int[]) tag");
    expect(await rowsOf(project, ALL_EVENTS)).toEqual([':1 :tag 10', ':1 :tag 9', ':2 :tag 9']);
    const pairs =
      'SELECT ?a ?b FROM NAMED WINDOW :w ON <r> [NOW] { WINDOW :w { AT ?t { ?s :tag ?a, ?b } } FILTER (?a < ?b) }';
    expect(await rowsOf(project, pairs)).toEqual(['9 10']);
  });

  test('makes a literal of an array', async () => {
    const project = files("SELECT id, STRING_TO_ARRAY(tags, ' ')::int[] AS tag FROM r");
    const query = `SELECT (STR(?o) AS ?text) (STR(DATATYPE(?o)) AS ?type) FROM NAMED WINDOW :w ON <r> [NOW]
      { WINDOW :w { ?s :tag ?o, "{9}"^^<urn:ontide:integerArray> } }`;
    expect(await rowsOf(project, query)).toEqual(['"{9}" "urn:ontide:integerArray"']);
  });

  test('is traced through UNNEST to its row', async () => {
    const files = { 'mapping.ttl': PREFIXES + mapping('SELECT id, UNNEST(ARRAY[kind, room]) AS tag FROM sensors') };
    const { text } = await why('SELECT ?s { ?s :tag "lab" }', { files, answer: { s: `${EX}s2` } });
    expect(text).toMatch(/sensors\.csv.*3/);
  });
});

describe('the manual', () => {
  const page = readFileSync(join(ROOT, 'docs/sql.md'), 'utf8');
  const examples = page.split('\n\n').filter((part) => part.startsWith('| Expression | Value |'));

  test.each(examples.flatMap((rows) => rows.split('\n').slice(2)))('%s', (row) => {
    const [, expression, , value] = row.split('`');
    expect(run(`SELECT ${expression}`)).toEqual([value]);
  });

  test('UNNEST in FROM', () => {
    const [, text] = /```sql\n([^`]*ORDINALITY[^`]*)```/.exec(page) ?? [];
    expect(run(text, [table('sensors', { id: 'integer', tags: 'string' }, [[7, 'x y']])])).toEqual(['7,x,1', '7,y,2']);
  });
});

test('HOUR and its like cut a time down in a view, and give a part in a mapping', async () => {
  const list = ['YEAR', 'MONTH', 'DAY', 'HOUR', 'MINUTE', 'SECOND'].map((unit) => `${unit}('2026-06-02 03:04:05.6')`);
  expect(run(`SELECT ${list.join()}`)).toEqual(['2026,6,2,3,4,5']);
  const site = await storedService(projectOf(`CREATE VIEW q AS SELECT ARRAY[${list.join()}]::text[] AS cut FROM a`));
  const { lines } = await site.subscribe();
  await site.push([
    { v: 1, t: 1 },
    { v: 1, t: 2 },
  ]);
  expect(lines[0].match(/\d+-[^"]*/g)).toEqual([
    '2026-01-01 00:00:00',
    '2026-06-01 00:00:00',
    '2026-06-02 00:00:00',
    '2026-06-02 03:00:00',
    '2026-06-02 03:04:00',
    '2026-06-02 03:04:05',
  ]);
});
