// The `columns` and `key` of a query's output.

import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { explain } from '../../src/compiler/explain.js';
import { RunningQuery } from '../../src/engine/running-query.js';
import { replay, type BadRow, type RowCounts } from '../../src/index.js';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { batchOf } from '../../src/values/batch.js';
import { EX, PREFIXES, type Files } from '../support/project.js';
import { linesOf } from '../support/readings.js';
import { storedService } from './durable/support.js';
import { serviceOf } from './live/support.js';
import { liveProject, readings, second } from './live-project.js';

const DECLARED = 'columns: { k: integer, n: integer }, key: [k]';

function select(what: string, stream = 'a', pattern = '?o :v ?v', rest = '', window = 'NOW'): string {
  return `${PREFIXES}SELECT ${what} FROM NAMED WINDOW :w ON <${stream}> [${window}]
    WHERE { WINDOW :w { ${pattern} } } ${rest}`;
}

/** The tens of a value are its key. 13 is no number, and 99 has no key. */
const UP = select('(IF(?v = 99, ?none, xsd:integer(?v / 10)) AS ?k) (IF(?v = 13, "many", ?v) AS ?n)');
const DOWN = select('?k ?n', 'up', '?r :k ?k ; :n ?n');
const ROWS = '11@1 12@1 21@1 13@2 14@2 99@2 11@3';
const KEPT = ['1: k=1 n=11', '1: k=2 n=21', '2: k=1 n=14', '3: k=1 n=11'];

const MAPPING = `${PREFIXES}
:up rr:logicalTable [ rr:tableName "up" ] ;
  rr:subjectMap [ rr:template "${EX}up/{k}/{_time}" ] ;
  rr:predicateObjectMap [ rr:predicate :k ; rr:objectMap [ rr:column "k" ] ] ,
    [ rr:predicate :n ; rr:objectMap [ rr:column "n" ] ] ,
    [ rr:predicate :link ; rr:objectMap [ rr:column "n" ; rr:termType rr:IRI ] ] .`;

function project(declaration: string, files: Files = {}, rows?: string): string {
  const csv = ['id,v,t', ...readings(rows ?? '0@0').map(({ id, v, t }) => `${id},${v},${t}`)].join('\n');
  const mapping = declaration.includes('n: ') ? MAPPING.replace(/,\s*\[ rr:predicate :link.*/, '.') : MAPPING;
  const all = { 'a.csv': csv, 'up.rq': UP, 'up.ttl': mapping, ...files };
  const folder = liveProject(DOWN, rows ? ['from: a.csv'] : [], all);
  const text = readFileSync(`${folder}/ontide.yaml`, 'utf8')
    .replace('mapping.ttl', 'mapping.ttl, up.ttl')
    .replace('"*.rq"', `"*.rq", { from: up.rq, ${declaration} }`);
  writeFileSync(`${folder}/ontide.yaml`, text);
  return folder;
}

async function replayed(folder: string): Promise<{ lines: string[]; bad: BadRow[]; counts?: RowCounts }> {
  const [lines, bad]: [string[], BadRow[]] = [[], []];
  let counts: RowCounts | undefined;
  const options = { queries: ['q'], onBadRow: (row: BadRow) => bad.push(row) };
  for await (const answer of replay(folder, { ...options, onTotals: ({ up }) => (counts = up) })) {
    lines.push(...linesOf(answer));
  }
  return { lines, bad, counts };
}

async function planOf(folder: string): Promise<string> {
  const loaded = await loadProject(folder);
  return explain(compileChosen(loaded, compilerFor(loaded), ['q'])[0]).replace(/^[^]*Optimised/, '');
}

describe('a declared output in a replay', () => {
  it('sets aside, counts and reports the rows that do not fit', async () => {
    const { lines, bad, counts } = await replayed(project(DECLARED, {}, ROWS));
    expect(lines).toEqual(KEPT);
    expect(counts).toMatchObject({ read: 7, accepted: 4, duplicates: 1, rejected: 2 });
    expect(bad.map(({ file, line, kind, message }) => `${file}:${line}: ${kind}: ${message}`)).toEqual([
      `up at ${second(1)}:2: duplicate: an earlier row has the key k = 1`,
      `up at ${second(2)}:1: rejected: "many" in column n is not an integer`,
      `up at ${second(2)}:3: rejected: the key column k is unbound`,
    ]);
  });

  it.each([
    ['double', '?v', '1: same=true', '7.0E0'],
    ['string', '?v', '1: same=true', '"7"'],
    ['integer', '"007"^^xsd:int', '1: same=true', '7'],
    ['string', ':x', '1: same=true', `"${EX}x"`],
    ['integer', '7.5', undefined, '7'],
    ['string', 'BNODE()', undefined, '""'],
  ])('reads a %s from the text of %s', async (type, value, line, wanted) => {
    const files = {
      'up.rq': select(`(1 AS ?k) (${value} AS ?n)`),
      'q.rq': select(`(?n = ${wanted} && DATATYPE(?n) = xsd:${type} AS ?same)`, 'up', '?r :n ?n'),
    };
    const { lines, bad } = await replayed(project(`columns: { n: ${type} }`, files, '7@1'));
    expect([lines, bad.length]).toEqual(line ? [[line], 0] : [[], 1]);
  });

  it('checks a key that the plan proves, if a conversion could make two values one', async () => {
    const up = select('?k (COUNT(*) AS ?n)', 'a', '?o :v ?v VALUES ?k { "1" "01" }', 'GROUP BY ?k');
    const { lines, counts } = await replayed(project(DECLARED, { 'up.rq': up }, '5@1'));
    expect([lines, counts?.duplicates]).toEqual([['1: k=1 n=1'], 1]);
  });

  it('leaves the other columns terms, in long answers too', async () => {
    const rows = Array.from({ length: 300 }, (_, v) => `${v}@1`).join(' ');
    const files = {
      'up.rq': select('(?v AS ?k) (?v * 2 AS ?n)'),
      'q.rq': select('(SUM(?n) AS ?sum)', 'up', '?r :n ?n'),
    };
    const { lines, counts } = await replayed(project('columns: { k: integer }, key: [k]', files, rows));
    expect([lines[0], counts]).toEqual([`1: sum=${299 * 300}`, undefined]);
  });

  it.each([
    ['(?v AS ?k) (COUNT(*) AS ?n)', 'GROUP BY ?v', true],
    ['DISTINCT (?v AS ?k) (1 AS ?n)', '', true],
    ['(?v AS ?k) (1 AS ?n)', '', false],
  ])('knows whether the plan of %s proves the key', async (what, rest, isProven) => {
    const loaded = await loadProject(project(DECLARED, { 'up.rq': select(what, 'a', '?o :v ?v', rest) }));
    const running = new RunningQuery(compileChosen(loaded, compilerFor(loaded), ['up'])[0].program, { now: 0 });
    running.append('a', { ...batchOf([[1, 5, 0]], 3), times: Float64Array.of(0) });
    running.advance('a', 1);
    expect(running.next()?.hasKey?.([0])).toBe(isProven);
  });
});

describe('the plan of a reader', () => {
  it('reads a keyed output once', async () => {
    expect((await planOf(project(DECLARED))).match(/read up/g)).toHaveLength(1);
    expect(await planOf(project('columns: { k: integer }'))).toContain('Stream up has no key');
  });

  it('joins on an IRI from a column of terms by equality alone', async () => {
    const files = { 'q.rq': select('*', 'up', '?r :link ?x . ?s :link ?x') };
    expect(await planOf(project('key: [k]', files))).not.toContain('not bound');
  });

  it('matches a typed column with just the terms that are the same', async () => {
    const up = select('?k ?n', 'a', '?o :v ?v VALUES (?k ?n) { (1 7) (2 "07"^^xsd:integer) (3 7.0) (4 "7") (5 :x) }');
    const q = `${PREFIXES}SELECT ?k FROM NAMED WINDOW :a ON <a> [NOW] FROM NAMED WINDOW :up ON <up> [NOW]
      WHERE { WINDOW :a { ?o :v ?n } WINDOW :up { ?r :k ?k ; :n ?n } }`;
    expect((await replayed(project('key: [k]', { 'up.rq': up, 'q.rq': q }, '7@1'))).lines).toEqual(['1: k=1']);
  });
});

describe('a declared output in a service', () => {
  it('gives the rows of a replay, and counts the others', async () => {
    const { service, push, subscribe } = await serviceOf(project(DECLARED));
    const { lines } = await subscribe();
    await push(`${ROWS} 0@9`);
    expect(lines).toEqual(KEPT);
    const counts = { read: 7, accepted: 4, duplicates: 1, rejected: 2 };
    expect(service.streams.find(({ name }) => name === 'up')).toMatchObject(counts);
  });

  it('gives the same rows from its stored answers', async () => {
    const folder = project(DECLARED);
    const before = await storedService(folder);
    await before.push(`${ROWS} 0@9`);
    await before.service.close();
    const { subscribe } = await storedService(folder);
    expect((await subscribe({ name: 'x', text: DOWN, after: second(0) })).lines).toEqual(KEPT);
  });

  it('holds for a text that takes the place of its query, also after a restart', async () => {
    const folder = project(DECLARED);
    const before = await storedService(folder);
    await before.push('11@1 0@2');
    await before.service.register('up', select('("5" AS ?k) (STR(?v) AS ?n)'));
    await before.push('1@3 2@3 0@4');
    await expect(before.service.register('up', select('(1 AS ?k)'))).rejects.toThrow('must give the column n');
    await before.service.close();
    const { subscribe } = await storedService(folder);
    const { lines } = await subscribe({ query: 'q', after: second(0) });
    expect(lines).toEqual(['1: k=1 n=11', '2: k=5 n=0', '3: k=5 n=1']);
  });

  it('holds when a change gives its query other types and repeats a key', async () => {
    const up = `${PREFIXES}SELECT (?v AS ?k) ?n FROM NAMED WINDOW :w ON <a> [NOW]
      WHERE { WINDOW :w { ?o :v ?v } OPTIONAL { :extra :is ?extra } BIND (COALESCE(?extra, ?v) AS ?n) }`;
    const { service, push, subscribe } = await serviceOf(project(DECLARED, { 'up.rq': up }));
    const { lines } = await subscribe();
    await push('1@1 2@2');
    await service.documents.put('data', 'more', { text: `${PREFIXES}:extra :is "8", "9", "x" .` });
    await push('0@3');
    expect(lines).toEqual(['1: k=1 n=1', '2: k=2 n=8']);
    expect(service.streams.find(({ name }) => name === 'up')).toMatchObject({ duplicates: 1, rejected: 1 });
  });
});

describe('a declaration', () => {
  it.each([
    ['columns: { m: integer }', 'query up has no column m'],
    ['key: ["?k"]', 'query up has no column ?k'],
    ['columns: { k: int }', 'unknown type int'],
    ['key: k }, { from: up.rq, key: n', 'the output of query up is declared twice'],
    ['key: k }, { from: graphs.rq, key: n', 'query graphs gives triples'],
    ['key: k }, { from: a.rq, key: n', 'query a has no output to declare'],
  ])('of %s is refused', async (declaration, message) => {
    const files = { 'graphs.rq': select('*').replace('SELECT *', 'CONSTRUCT { ?o :v ?v }'), 'a.rq': UP };
    await expect(loadProject(project(declaration, files))).rejects.toThrow(message);
  });
});
