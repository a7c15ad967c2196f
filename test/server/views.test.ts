// Views on a server: registered from files, by PUT and by a subscription, replaced, removed, and across a restart.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { isSql } from '../../src/sql/views.js';
import { served } from '../runtime/ledger/served.js';
import { storedService } from '../runtime/durable/support.js';
import { writeProject } from '../support/project.js';
import { Client, post, type Message } from './client.js';

const SETTINGS = `streams: { s: { columns: { t: integer, k: string, v: integer }, time: { column: t, unit: s } } }
queries: ['*.sql']`;

function lineOf({ time, bindings = [] }: Message): string {
  const rows = bindings.map((binding) =>
    Object.values(binding)
      .map(({ value }) => value)
      .join(' '),
  );
  return `${Date.parse(time as string) / 1000}: ${rows.join(', ')}`;
}

/** From such as `a1@0 b2@3`. */
function rowsOf(text: string): { t: number; k: string; v: number }[] {
  return Array.from(text.matchAll(/(\w)(\d+)@(\d+)/g), ([, k, v, t]) => ({ t: Number(t), k, v: Number(v) }));
}

async function start(folder: string, isStored = false) {
  const server = await served(folder, isStored ? { dataDir: join(folder, 'data') } : {});
  const { url, service } = server;
  const send = async (method: string, name: string, body?: string) => {
    const reply = await fetch(`${url}/queries/${name}`, { method, body });
    return { status: reply.status, ...(reply.status === 204 ? {} : ((await reply.json()) as object)) };
  };
  return {
    ...server,
    put: (name: string, text: string) => send('PUT', name, text),
    remove: (name: string) => send('DELETE', name),
    names: () => service.queries.registered.map(({ query }) => query.name.replace(/#.*/, '#')).sort(),
    async push(text: string): Promise<void> {
      const rows = rowsOf(text);
      const watermark = new Date((rows[rows.length - 1].t + 1) * 1000).toISOString();
      await post(`${url}/streams/s?watermark=${watermark}`, 'application/json', JSON.stringify(rows));
      await service.settled();
    },
    latest: async (name: string) => lineOf((await send('GET', `${name}/results`)) as unknown as Message),
    /** Subscribes, and gives the way to wait for the answers up to a time. */
    async listen(request: object) {
      const client = await Client.connect(url);
      expect(await client.ask({ type: 'subscribe', id: 'a', ...request })).toMatchObject({ type: 'subscribed' });
      return async (until: number): Promise<string[]> => {
        const messages = await client.until(
          ({ type, time }) => type === 'error' || Date.parse(time ?? '') >= until * 1000,
        );
        return messages.filter(({ type }) => type === 'results').map(lineOf);
      };
    },
  };
}

const SCRIPT = `-- A transform, a synopsis of it, two views that read that, and one that has a stream of its own.
CREATE VIEW doubled WITH (action = transform) AS SELECT k, 2 * v AS v FROM s;
CREATE VIEW totals AS SELECT k, sum(v) AS total, count(DISTINCT v) AS kinds FROM output_of('doubled') GROUP BY k;
CREATE VIEW best AS SELECT ISTREAM(k, total) FROM totals WHERE total >= ALL (SELECT total FROM totals);
CREATE VIEW steps AS SELECT (new).k, (new).total - (old).total AS step FROM output_of('totals');
CREATE VIEW gone AS SELECT sum(v) FROM DSTREAM(s [PARTITION BY k ROWS 1]) [RANGE 10 SECONDS] AS x;`;

it.each(['a file', 'PUT'])('goes on after a restart with the views of %s', async (way) => {
  const folder = writeProject({ 'ontide.yaml': SETTINGS, ...(way === 'PUT' ? {} : { 'views.sql': SCRIPT }) });
  const first = await start(folder, true);
  if (way === 'PUT') expect(await first.put('gone', SCRIPT)).toMatchObject({ status: 201, vars: ['sum'] });
  await first.push('a1@1 b2@2 a3@3');
  const names = first.names();
  await first.close();

  const second = await start(folder, true);
  expect(second.names()).toEqual(names);
  const after = '1970-01-01T00:00:01Z';
  const readers = await Promise.all(
    ['totals', 'best', 'steps', 'gone'].map((query) => second.listen({ query, after })),
  );
  await second.push('b2@4 b1@5');
  expect(await Promise.all(readers.map((read) => read(5)))).toEqual([
    ['2: a 2 1, b 4 1', '3: a 8 2, b 4 1', '4: a 8 2, b 8 1', '5: a 8 2, b 10 2'],
    ['2: b 4', '3: a 8', '4: b 8', '5: b 10'],
    ['2: b', '3: a 6', '4: b 4', '5: b 2'],
    ['3: 1', '4: 3', '5: 5'],
  ]);
});

it('resumes a synopsis from its checkpoint, even when another view of its file is edited', async () => {
  const synopsis = 'CREATE VIEW q AS SELECT k, sum(v), count(DISTINCT v) FROM s GROUP BY k;';
  const folder = writeProject({ 'ontide.yaml': SETTINGS, 'views.sql': synopsis });
  const first = await storedService(folder, { rowsOf });
  // The first answer of a run is always checkpointed.
  await first.push(`${Array.from({ length: 99 }, (_, i) => `a${i % 7}@0`).join(' ')} a1@99`, undefined, 's');
  await first.service.close();

  writeFileSync(join(folder, 'views.sql'), `-- New.\nother: SELECT v FROM s;\n${synopsis}`);
  const second = await storedService(folder, { rowsOf });
  const { lines } = await second.subscribe();
  await second.push('a9@100 a0@101', undefined, 's');
  expect(lines.at(-1)).toBe('100: count=8 k=a sum=304');
  expect(second.disk.rowsRead).toBeLessThan(10);
});

it('takes a bare query by PUT and as the text of a subscription, and a script whose views run for that alone', async () => {
  const server = await start(writeProject({ 'ontide.yaml': SETTINGS }));
  expect(await server.put('last', 'select k, v from s [partition by k rows 1]')).toMatchObject({ status: 201 });
  const bare = await server.listen({ text: 'SELECT sum(v) FROM last' });
  const script = await server.listen({ text: SCRIPT.replace(/CREATE VIEW steps[^]*/, '') });
  const nested = await server.listen({ text: 'SELECT count(*) FROM ISTREAM(SELECT DISTINCT k FROM last) x' });
  await server.push('a1@1 b2@2 a3@3');
  expect(await bare(3)).toEqual(['1: 1', '2: 3', '3: 5']);
  expect(await script(3)).toEqual(['1: a 2', '2: b 4', '3: a 8']);
  expect(await nested(2)).toEqual(['1: 1', '2: 2']);
  expect(server.names()).toEqual(['last']);
});

it.each([
  ['SELECT sum(v) FROM (SELECT v FROM s) [RANGE 2 SECONDS] x', ['5: 12', '5: 9', '6: 15']],
  [
    'x: SELECT v FROM s; y: SELECT v FROM x; q: SELECT sum(v) FROM y [RANGE 2 SECONDS SLIDE 1 SECOND]',
    ['5: 12', '6: 15'],
  ],
  // The subscription's id chooses a view, which another reads.
  ['x: SELECT v FROM s; a: SELECT 2 * v FROM x; q: SELECT count(*) FROM a', ['5: 10', '6: 12']],
  ['SELECT v FROM DSTREAM(s [RANGE 1 SECOND SLIDE 1 SECOND]) [NOW] x', ['5: 3', '6: 4']],
])('starts the views of a subscription early enough for its after: %s', async (text, expected) => {
  const server = await start(writeProject({ 'ontide.yaml': SETTINGS.replace('time:', 'retain: 1h, time:') }));
  await server.push('a1@1 a2@2 a3@3 a4@4 a5@5 a6@6');
  const read = await server.listen({ text, after: '1970-01-01T00:00:04.5Z' });
  expect((await read(6)).slice(0, expected.length)).toEqual(expected);
});

it('gives the readers of a relation its new text, and keeps it while they read it', async () => {
  const server = await start(writeProject({ 'ontide.yaml': SETTINGS }));
  await server.put('recent', 'SELECT v FROM s [RANGE 10 SECONDS]');
  await server.put('total', 'SELECT sum(v) FROM recent');
  const read = await server.listen({ query: 'total' });
  await server.push('a1@1 b2@2');
  expect(await server.put('recent', "SELECT k, v FROM s [RANGE 10 SECONDS] WHERE k = 'a'")).toMatchObject({
    status: 200,
  });
  await server.push('a4@3');
  expect(await read(3)).toEqual(['1: 1', '2: 3', '3: 5']);

  const refusal = await server.put('recent', 'SELECT k FROM s [NOW]');
  expect(refusal).toMatchObject({ status: 400, detail: expect.stringMatching(/read by total: unknown column "v"/) });
  expect(await server.remove('recent')).toMatchObject({ detail: expect.stringContaining('read by total') });
  await server.push('a1@4');
  expect(await server.latest('total')).toBe('4: 6');
});

it('replaces a stream that is read only by one of the same types, or together with its readers', async () => {
  const server = await start(writeProject({ 'ontide.yaml': SETTINGS }));
  await server.put('q', 'a: SELECT v FROM s; q: SELECT max(v) FROM a [NOW]');
  const refusal = await server.put('a', 'SELECT k AS v FROM s');
  expect(refusal).toMatchObject({ detail: expect.stringContaining('it must give the columns v integer') });
  expect(await server.put('q', 'a: SELECT k, v FROM s; q: SELECT max(k) FROM a [NOW]')).toMatchObject({ status: 200 });
  await server.push('b1@1');
  expect(await server.latest('q')).toBe('1: b');
});

it('leaves running the views that a script repeats, and removes the streams that a view made for itself', async () => {
  const server = await start(writeProject({ 'ontide.yaml': SETTINGS }));
  const script = (rows: number): string => `n: SELECT count(*) FROM s; q: SELECT v FROM ISTREAM(s [ROWS ${rows}]) x`;
  await server.put('q', script(1));
  const running = server.service.queries.get('n').shared;
  await server.put('q', script(2));
  expect(server.service.queries.get('n').shared).toBe(running);
  expect(server.names()).toEqual(['n', 'q', 'q#']);
  await server.remove('q');
  expect(server.names()).toEqual(['n']);
});

it('registers nothing of a script with a fault, and says where that is', async () => {
  const server = await start(writeProject({ 'ontide.yaml': SETTINGS }));
  const reply = await server.put('q', 'CREATE STREAM p (x int);\na: SELECT x FROM p;\nq: SELECT z FROM a');
  expect(reply).toMatchObject({ status: 400, line: 3, column: 11 });
  expect([server.names(), server.service.streams.some(({ name }) => name === 'p')]).toEqual([[], false]);
  await server.put('q', 'SELECT v FROM s');
  const why = await fetch(`${server.url}/queries/q/why`);
  expect(await why.text()).toContain('why is not supported for q, a view in SQL');
});

it('keeps a stream that a script declares, which is stamped on arrival', async () => {
  const folder = writeProject({ 'ontide.yaml': 'queries: []' });
  const script = 'CREATE FOREIGN TABLE hits (ms integer) SERVER pipelinedb; CREATE VIEW q AS SELECT sum(ms) FROM hits';
  const sums: unknown[] = [];
  for (const ms of [5, 7]) {
    const server = await start(folder, true);
    if (ms === 5) await server.put('q', script);
    const client = await Client.connect(server.url);
    await client.ask({ type: 'subscribe', id: 'a', query: 'q' });
    await post(`${server.url}/streams/hits`, 'text/csv', `ms\n${ms}\n`);
    sums.push((await client.until(({ type }) => type === 'results')).at(-1)?.bindings?.[0].sum.value);
    expect(await server.put('q', script)).toMatchObject({ status: 200 });
    expect(await server.put('q', script.replace('integer', 'real'))).toMatchObject({ code: 'unsupported', column: 28 });
    await server.close();
  }
  expect(sums).toEqual(['5', '12']);
});

it.each([
  [true, '/* why? */ CREATE VIEW a AS SELECT 1'],
  [true, 'create stream s (x int)'],
  [true, 'q1: Select * From s [Now]'],
  [true, "SELECT '?x {' FROM s"],
  [true, 'SELECT * FROM s a NEXT { a.k = b.k } WITHIN 1 HOUR s b'],
  [true, 'WITH a AS (SELECT 1) SELECT * FROM a'],
  [true, 'SELECT 1 + 1 AS two'],
  [true, 'select k form s'],
  [true, 'SELECT * FROM FILTER { v > 1 } (s) NEXT { $1.k = $2.k } s'],
  [true, 'INSERT INTO s (k) VALUES (1)'],
  [true, 'BEGIN; CREATE VIEW a AS SELECT 1; COMMIT'],
  [true, 'a: VALUES (1)'],
  [false, 'SELECT $1 FROM :g { $1 :p [] FILTER (true) }'],
  [false, 'SELECT x WHERE { x :p 1 }'],
  [false, 'SELECT * FROM NAMED WINDOW :w ON <s> [NOW] { WINDOW :w { ?s ?p ?o } }'],
  [false, 'SELECT * FROM :g { :a :b [] }'],
  [false, 'SELECT nonsense'],
  [false, 'CREATE STREAM a AS SELECT ?x FROM s [NOW-1s, NOW]->1s'],
  [false, '# CREATE VIEW\nASK {}'],
  [false, 'CREATE GRAPH <g>'],
  [false, 'INSERT DATA { :a :b :c }'],
])('a text is SQL, %s: %s', (expected, text) => expect(isSql({ name: 'q', text })).toBe(expected));
