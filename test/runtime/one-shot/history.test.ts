// One-shot queries over history give the same answers from memory, from the store's SQL and from a replay's files.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { explain } from '../../../src/compiler/explain.js';
import { compilerFor } from '../../../src/runtime/compilation.js';
import { replay } from '../../../src/index.js';
import type { Statement } from '../../../src/plan/database.js';
import { withTerms, type Answer } from '../../../src/runtime/answers/answer-terms.js';
import { Service } from '../../../src/runtime/live/service.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { listen } from '../../../src/server/server.js';
import { decodePushed } from '../../../src/sources/decode.js';
import type { Store } from '../../../src/store/store.js';
import { DEFAULT_TICK } from '../../../src/values/time.js';
import { post } from '../../server/client.js';
import { EX, PREFIXES, writeProject } from '../../support/project.js';
import { second } from '../live-project.js';

/** The last three are late, and two of those repeat a key. */
const ROWS = 's1,1,10 s2,1,20 s1,2,30 s3,3, s2,500,40 s3,501,5 s3,2,7 s1,1,99 s3,2,98';

const map = (stream: string): string => `
:${stream} rr:logicalTable [ rr:tableName "${stream}" ] ; rr:subjectMap [ rr:template "${EX}o/{sensor}/{t}" ] ;
  rr:predicateObjectMap [ rr:predicate :by ; rr:objectMap [ rr:template "${EX}{sensor}" ] ] ,
    [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .`;

const SHAPE = 'columns: { sensor: string, t: integer, v: double }, time: { column: t, unit: s }, lateness: PT0S';

const FILES = {
  'ontide.yaml': `
streams:
  readings: { from: rows.csv, ${SHAPE}, key: [sensor, t], iri: "${EX}stream" }
  plain: { from: rows.csv, ${SHAPE} }
  pushed: { ${SHAPE}, key: [sensor, t] }
  events: { from: events.trig }
tables: { sensors: { from: sensors.csv, key: [id] } }
mappings: [mapping.ttl]
ontologies: [o.ttl]
data: [site.ttl]
queries: ["*.rq"]`,
  'rows.csv': `sensor,t,v\n${ROWS.replaceAll(' ', '\n')}\n`,
  'sensors.csv': 'id,room\ns1,hall\ns2,hall\ns3,lab\n',
  'events.trig': `${PREFIXES}:e { :x :v 1 ; :by :s1 } :e <http://www.w3.org/ns/prov#generatedAtTime> "${second(4)}"^^xsd:dateTime .\n`,
  'site.ttl': `${PREFIXES}:s1 :limit 15 . :s2 :limit 25.5 . :s3 :limit "none" .`,
  'o.ttl': `${PREFIXES}:v rdfs:subPropertyOf :value .`,
  'q.rq': 'ASK { GRAPH <readings> { ?s ?p ?o } }',
  'mapping.ttl': `${PREFIXES}${['readings', 'plain', 'pushed'].map(map).join('')}
:sensors rr:logicalTable [ rr:tableName "sensors" ] ; rr:subjectMap [ rr:template "${EX}{id}" ] ;
  rr:predicateObjectMap [ rr:predicate :in ; rr:objectMap [ rr:column "room" ] ] .`,
};

const BY_ROOM = 'SELECT ?r (AVG(?v) AS ?a) { ?s :in ?r GRAPH <readings> { ?o :by ?s ; :value ?v } } GROUP BY ?r';
const fixed = (closed = ''): string =>
  `SELECT (SUM(?v) AS ?a) (NOW() AS ?n) FROM NAMED WINDOW :w ON <readings> [FROM "${second(1)}" TO "${second(2)}" ${closed}] { WINDOW :w { ?o :v ?v } }`;

/** A query, its rows, and how many rows may leave the store for it. */
const CASES: [query: string, rows: string, fetched?: number][] = [
  ['SELECT (COUNT(*) AS ?n) (SUM(?v) AS ?a) { GRAPH :stream { ?o :v ?v } }', '6 112', 1],
  [BY_ROOM, 'hall 25|lab 6', 2],
  ['SELECT ?s ?v { ?s :limit ?l GRAPH <readings> { ?o :by ?s ; :v ?v } FILTER (?v > ?l) }', 's1 30|s2 40', 2],
  [
    `SELECT ?t ?v { GRAPH <readings> { AT ?t { ?o :v ?v } } FILTER (?t > "${second(499)}"^^xsd:dateTime) }`,
    `${second(500)} 40|${second(501)} 5`,
    2,
  ],
  [`SELECT ?v { GRAPH <readings> { AT ?t { ?o :v ?v } } FILTER (?t > NOW() - "P1D"^^xsd:duration) }`, '', 0],
  ['SELECT ?v { GRAPH <readings> { ?o :v ?v } } ORDER BY DESC(?v) LIMIT 1', '40', 1],
  ['SELECT (COUNT(*) AS ?n) { GRAPH <readings> { ?o :by ?s ; :v ?v } FILTER REGEX(STR(?s), "[12]$") }', '4', 3],
  ['SELECT ?s { GRAPH <readings> { ?o :by ?s FILTER NOT EXISTS { ?o :v ?v } } }', 's3', 1],
  ['SELECT ?r FROM <readings> { ?o :v 7e0 ; :by ?s . ?s :in ?r }', 'lab', 1],
  ['SELECT DISTINCT ?g FROM NAMED :stream { GRAPH ?g { ?o :v ?v } }', 'stream', 1],
  ['SELECT (COUNT(*) AS ?n) { GRAPH <plain> { ?o :by ?s ; :v ?v } }', '8', 1],
  ['SELECT ?t ?r { GRAPH <events> { AT ?t { ?o :by ?s ; :v 1 } } ?s :in ?r }', `${second(4)} hall`],
  ['SELECT ?v { GRAPH <events> { ?x :by ?s } GRAPH <readings> { ?o :by ?s ; :v ?v } }', '10|30'],
];
const WINDOWS: typeof CASES = [
  [fixed(), `30 ${second(2)}`, 1],
  [fixed('CLOSED RIGHT'), `37 ${second(2)}`, 1],
];

function spelled(bindings: Answer['bindings']): string {
  const spell = (value: string): string =>
    Number.isNaN(Number(value)) ? value.replace(EX, '') : String(Number(value));
  return bindings
    .map((row) =>
      Object.values(row)
        .map(({ value }) => spell(value))
        .join(' '),
    )
    .sort()
    .join('|');
}

async function answer(service: Service, query: string): Promise<string> {
  const bindings: Answer['bindings'] = [];
  for await (const part of service.query(PREFIXES + query).parts)
    bindings.push(...withTerms('', part, DEFAULT_TICK).bindings);
  return spelled(bindings);
}

describe.each(['memory', 'the store'])('from %s', (place) => {
  let service: Service;
  const seen = { statements: [] as Statement[], rows: 0, open: 0 };

  async function watch(store: Store): Promise<void> {
    const { database } = await store.residenceOf('readings');
    const query = database.query.bind(database);
    vi.spyOn(database, 'query').mockImplementation(async function* (statement, signal) {
      seen.statements.push(statement);
      seen.open++;
      signal?.addEventListener('abort', () => (seen.open = 0));
      for await (const rows of query(statement, signal)) yield ((seen.rows += rows.size), rows);
    });
  }

  beforeAll(async () => {
    const dataDir = place === 'memory' ? undefined : writeProject({});
    service = await Service.open(await loadProject(writeProject(FILES)), { dataDir });
    await service.start();
    if (service.store) await watch(service.store);
  });
  afterAll(() => service.close());

  test.each([...CASES, ...WINDOWS])('%s', async (query, rows, fetched = Infinity) => {
    seen.rows = 0;
    expect(await answer(service, query)).toBe(rows);
    expect(seen.rows).toBeLessThanOrEqual(fetched);
  });

  test("a project's one-shot query is not registered", () => {
    expect(service.queries.registered).toEqual([]);
  });

  test.runIf(place !== 'memory')('under a key, the rows are read once, and constants are parameters', async () => {
    await answer(service, BY_ROOM);
    const { text, parameters } = seen.statements.at(-1) as Statement;
    expect([text.match(/UNION ALL/g)?.length, text.includes('hall')]).toEqual([1, false]);
    expect(parameters.map(({ value }) => value).join()).toContain('hall');
  });

  test('a long answer waits for its reader, who may leave', { timeout: 60_000 }, async () => {
    const rows = Array.from({ length: 1500 }, (_, t) => ({ sensor: 's1', t, v: t }));
    await service.push('pushed', (shape, clock) => decodePushed(shape, rows, clock));
    const server = await listen(service, { port: 0, host: '127.0.0.1', onFault: expect.unreachable });
    onTestFinished(() => server.close());
    const pairs = (most: number): Promise<Response> => {
      const query = `SELECT ?a ?b ?c { GRAPH <pushed> { ?x :v ?a . ?y :v ?b FILTER (?b < ${most}) } }`;
      return post(`${server.url}/sparql`, 'application/sparql-query', PREFIXES + query);
    };
    const { results } = (await (await pairs(30)).json()) as { results: { bindings: object[] } };
    expect(new Set(results.bindings.map((binding) => JSON.stringify(binding))).size).toBe(45_000);
    if (!service.store) return;

    seen.rows = 0;
    const unread = await pairs(1500);
    expect(await answer(service, 'ASK { GRAPH <pushed> { ?o :v 3e0 } }')).toBe('true');
    seen.open = 1;
    await unread.body?.cancel();
    await vi.waitFor(() => expect(seen.open).toBe(0), { timeout: 20_000 });
    expect(seen.rows).toBeLessThan(1500 * 1500 * 0.5);
  });
});

describe('from files', () => {
  const folder = writeProject(FILES);
  test('explain shows the SQL that a store would run', async () => {
    const text = explain(compilerFor(await loadProject(folder)).compile('q', { name: 'q', text: PREFIXES + BY_ROOM }));
    expect(text).toMatch(/readings \[all its history\][^]*readings, in DuckDB:[^]*FROM "readings"[^]*GROUP BY/);
  });

  test.each(CASES)('%s', async (query, rows) => {
    writeFileSync(join(folder, 'q.rq'), PREFIXES + query);
    const answers: Answer[] = [];
    for await (const each of replay(folder)) answers.push(each);
    expect(answers.map(({ time, bindings }) => [time, spelled(bindings)])).toEqual([[undefined, rows]]);
  });
});
