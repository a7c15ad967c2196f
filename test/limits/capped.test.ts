// Each limit, in a process whose memory is capped. The time cap is each test's own. Another query answers after each.

import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { liveProject, SUM } from '../runtime/live-project.js';
import { ask, Client, post } from '../server/client.js';
import { COMMAND, startProgram } from '../support/command.js';
import { PREFIXES } from '../support/project.js';
import { Capped, overB, PATIENCE, SMALL_HEAP } from './capped.js';
import { limited } from './project.js';
import { DEEP_DOCUMENTS, DEEP_QUERIES, times } from './shapes.js';

const PAIRS = overB('?x ?y', '?a :v ?x . ?b :v ?y');
const EVENTS = { headers: { Accept: 'text/event-stream' } };

function serving(makeArgs: () => string[]): () => Capped {
  let server: Capped;
  beforeAll(() => (server = new Capped(makeArgs())).start(), 60_000);
  afterEach(() => server.expectAnswers(), 60_000);
  afterAll(() => server.stop());
  return () => server;
}

async function problemOf(reply: Promise<Response>): Promise<[number, string]> {
  const response = await reply;
  const { code, detail } = (await response.json()) as { code: string; detail: string };
  expect(code, detail).toBe('limit');
  return [response.status, detail];
}

const saying = (words: string) => expect.stringContaining(words) as string;

describe('a server with low limits', { timeout: 60_000 }, () => {
  const server = serving(() => {
    const sizes = 'body: 256KiB, message: 64KiB, line: 4KiB, document: 128KiB, query: 16KiB, state: 4MiB';
    const others = 'nesting: 32, rewriting: 10, time: 400ms, busy: 300ms, subscriptions: 2';
    const folder = limited(liveProject(SUM), `${sizes}, ${others}`);
    return [folder, '--data-dir', join(folder, 'store')];
  });
  const send = (method: string, path: string, type: string, body: string | Buffer, headers = {}) =>
    problemOf(fetch(server().url + path, { method, body, headers: { 'Content-Type': type, ...headers } }));
  const spaces = (kib: number) => ' '.repeat(kib * 1024 + 1);
  const doubling = `WITH v0 AS (SELECT 1 AS x)${times(9, (i) => `, v${i + 1} AS (SELECT 1 AS x FROM v${i} a, v${i} b)`)}`;

  it.each([
    ['body (256KiB)', 413, 'POST', '/streams/b', 'text/csv', spaces(256)],
    ['line (4KiB)', 413, 'POST', '/streams/b', 'text/csv', `id,v,t\n${spaces(4)}\n`],
    ['line (4KiB)', 413, 'POST', '/streams/b', 'application/x-ndjson', `{}\n${spaces(4)}`],
    ['document (128KiB)', 413, 'PUT', '/ontology/o', 'text/turtle', spaces(128)],
    ['document (128KiB)', 413, 'PUT', '/data/d', 'text/turtle', spaces(128)],
    ['document (128KiB)', 413, 'PATCH', '/ontology', 'application/json', spaces(128)],
    ['query (16KiB)', 413, 'PUT', '/queries/long', 'text/plain', spaces(16)],
    ['query (16KiB)', 413, 'POST', '/sparql', 'application/sparql-query', `ASK {}${spaces(16)}`],
    ['nesting (32)', 400, 'POST', '/streams/b', 'application/json', `${'['.repeat(40)}${']'.repeat(40)}`],
    ['nesting (32)', 400, 'POST', '/sparql', 'application/sparql-query', `ASK ${'{'.repeat(40)}${'}'.repeat(40)}`],
    ['rewriting (10)', 400, 'PUT', '/queries/vast', 'text/plain', `${doubling} SELECT x FROM v9`],
  ])('names limits.%s, with %i, at %s %s in %s', async (limit, status, method, path, type, body) => {
    expect(await send(method, path, type, body)).toEqual([status, saying(`limits.${limit}`)]);
  });

  it('counts a compressed body as it is once inflated', async () => {
    const refusal = await send('POST', '/streams/b', 'text/csv', gzipSync(spaces(256)), { 'Content-Encoding': 'gzip' });
    expect(refusal).toEqual([413, saying('limits.body')]);
  });

  it('counts the entities of XML as they are once expanded', async () => {
    const xml = `<!DOCTYPE a [<!ENTITY e "${spaces(1)}">]><a>${'&e;'.repeat(200)}</a>`;
    expect(await send('PUT', '/data/d', 'application/rdf+xml', xml)).toEqual([413, saying('limits.document')]);
  });

  it.each([
    ['is announced', { 'Content-Length': 1e9 }, 'id'],
    ['has no end', {}, spaces(256)],
  ])('does not wait for a body that %s', async (_, headers, start) => {
    const sending = request(`${server().url}/streams/b`, { method: 'POST', headers });
    sending.write(start);
    const [reply] = (await once(sending, 'response')) as [IncomingMessage];
    expect([reply.statusCode, await text(reply)]).toEqual([413, saying('limits.body')]);
    sending.destroy();
  });

  it('says why it closes a socket at a message', async () => {
    const client = await Client.connect(server().url);
    const closed = once(client.socket, 'close');
    expect(await client.ask(spaces(64))).toMatchObject({ code: 'limit', message: saying('limits.message (64KiB)') });
    expect((await closed).map(String)).toEqual(['1009', saying('limits.message')]);
  });

  it('counts the subscriptions of a socket, and the event streams of an address', async () => {
    const client = await Client.connect(server().url);
    const subscribe = (id: string) => client.ask({ type: 'subscribe', id, query: 'q' });
    for (const id of 'ab') expect(await subscribe(id)).toMatchObject({ type: 'subscribed' });
    expect(await subscribe('c')).toMatchObject({ id: 'c', code: 'limit', message: saying('limits.subscriptions (2)') });
    client.send({ type: 'unsubscribe', id: 'a' });
    expect(await subscribe('c')).toMatchObject({ type: 'subscribed' });

    const follow = () => fetch(`${server().url}/queries/q/results`, EVENTS);
    const streams = [await follow(), await follow()];
    expect(await problemOf(follow())).toEqual([429, saying('limits.subscriptions (2)')]);
    for (const { body } of streams) await body?.cancel();
    await expect.poll(() => follow().then(({ body, status }) => body?.cancel().then(() => status))).toBe(200);
  });

  it('ends a one-shot query in time', async () => {
    const values = times(4, (i) => `VALUES ?v${i} { ${times(500, String)} }`);
    const query = `SELECT (COUNT(*) AS ?n) { ${values} FILTER(?v0 + ?v1 + ?v2 + ?v3 < 0) }`;
    expect(await send('POST', '/sparql', 'application/sparql-query', query)).toEqual([
      400,
      expect.stringMatching(/limits\.(time \(400ms|busy \(300ms)/),
    ]);
  });

  it('stops a query that outgrows its state, tells its subscribers, and is not brought down by it at a restart', async () => {
    const reason = /query pairs holds more than limits\.state \(4MiB\)/;
    await server().register('pairs', PAIRS);
    const client = await Client.connect(server().url);
    await client.ask({ type: 'subscribe', id: 's', query: 'pairs' });
    const events = await fetch(`${server().url}/queries/pairs/results`, EVENTS);
    await server().pushB(3000, 1);
    const last = (await client.until(({ type }) => type === 'error')).at(-1);
    expect(last).toMatchObject({ id: 's', code: 'limit', message: expect.stringMatching(reason) });
    expect(await events.text()).toMatch(reason);
    await server().expectStopped('pairs', reason);

    await server().stop();
    await server().start();
    await server().expectStopped('pairs', reason);
  });

  it.each([
    ['join', 100, '?a :v ?x . ?b :v ?y . ?c :v ?z . ?d :v ?u FILTER(?x + ?y + ?z + ?u < 0)'],
    ['regex', 200, `?a :v ?x FILTER(REPLACE(CONCAT(STR(?x), "${'ab'.repeat(5000)}"), "((a|b)?){40}b", "$1") = "")`],
  ])('stops a query whose %s takes too long', async (name, time, pattern) => {
    await server().register(name, overB('(COUNT(*) AS ?n)', pattern));
    await server().pushB(2000, time);
    await server().expectStopped(name, /limits\.(busy|time|state)/);
  });

  it('stops a query with no end of instants to give', async () => {
    await server().register('ticks', overB('(COUNT(*) AS ?n)', '?a :v ?x', 'RANGE PT1S STEP PT0.001S'));
    // With no reader it may skip the gap before its time is up.
    await server().register('reader', 'CREATE VIEW reader AS SELECT n FROM ticks [NOW] WHERE n < 0');
    await server().pushB(1, 300, 1e9);
    await server().expectStopped('ticks', /instants still to give, after working for limits\.time \(400ms\)/);
  });
});

describe('a server with the usual limits and a small heap', { timeout: 60_000 }, () => {
  const server = serving(() => [liveProject(SUM)]);
  const pushing = (type: string, body: string) => problemOf(post(`${server().url}/streams/b`, type, body));

  it('refuses a body that inflates to gigabytes', async () => {
    const body = Buffer.concat(Array<Buffer>(4000).fill(gzipSync(Buffer.alloc(2 ** 20))));
    const reply = fetch(`${server().url}/streams/b`, { method: 'POST', body, headers: { 'Content-Encoding': 'gzip' } });
    expect(await problemOf(reply)).toEqual([413, saying('limits.body (128MiB)')]);
  });

  it('refuses input that is small, but would fill the heap once it is read', async () => {
    const refusal = [400, saying('more memory than a heap of')];
    expect(await pushing('application/json', `[${'{},'.repeat(4e6)}{}]`)).toEqual(refusal);
    expect(await pushing('text/csv', `id,v,t\n${'x\n'.repeat(2e6)}`)).toEqual(refusal);
    const query = `ASK { VALUES ?x { ${'1 '.repeat(2e6)}} }`;
    expect(await problemOf(post(`${server().url}/sparql`, 'application/sparql-query', query))).toEqual(refusal);
    const body = `${PREFIXES}:a :p (\n${'1 1 1 1 1 1 1 1 1 1\n'.repeat(1e5)}) .`;
    const headers = { 'Content-Type': 'text/turtle' };
    expect(await problemOf(fetch(`${server().url}/data/d`, { method: 'PUT', body, headers }))).toEqual(refusal);
  });

  it('refuses what is far too deep, in every language', async () => {
    const attempts = [
      ...Object.values(DEEP_QUERIES).map((shape) => ['queries', shape(600)]),
      ...Object.values(DEEP_DOCUMENTS).map((shape) => ['data', shape(20_000)]),
    ];
    for (const [kind, body] of attempts) {
      const on = /^in(put)? v/.test(body) ? '?on=a' : '';
      const refusal = { code: 'limit', detail: saying('limits.nesting (500)') };
      expect(await ask(`${server().url}/${kind}/deep${on}`, 'PUT', body), body.slice(0, 60)).toMatchObject([
        400,
        refusal,
      ]);
    }
  });

  it.each([
    ['pairs', 1, PAIRS],
    [
      'text',
      100,
      overB(
        '?t9',
        `?a :v ?x BIND(STR(?x) AS ?t0) ${times(9, (i) => `BIND(REPLACE(?t${i}, ".+", "${'$0'.repeat(20)}") AS ?t${i + 1})`)}`,
      ),
    ],
  ])('stops a query whose %s would fill the heap', async (name, time, query) => {
    await server().register(name, query);
    await server().pushB(10_000, time);
    await server().expectStopped(name, /limits\.state|larger than Node can hold/);
  });

  it('stops the largest of the queries that would fill the heap together', async () => {
    const names = Array.from({ length: 8 }, (_, i) => `texts${i}`);
    for (const name of names) {
      const pattern = `?a :v ?x BIND(UCASE(CONCAT("${name.repeat(150)}", STR(?x))) AS ?t)`;
      await server().register(name, overB('(COUNT(DISTINCT ?t) AS ?n)', pattern, 'RANGE PT1H STEP PT1H'));
    }
    for (let time = 200; time < 210; time++) await server().pushB(1000, time, time + 1);
    const errors = () => Promise.all(names.map((name) => server().errorOf(name)));
    await expect.poll(errors, PATIENCE).toContainEqual(saying('beside the other queries'));
    expect(await errors()).toContain(undefined);
  });
});

describe('a replay with a small heap', { timeout: 60_000 }, () => {
  it('stops a query that outgrows its state, and gives the answers of the others', async () => {
    const rows = `id,v,t\n${times(5000, (i) => `${i},1,1`, '\n')}\n`;
    const folder = liveProject(SUM, ['from: a.csv'], { 'a.csv': rows, 'pairs.rq': PAIRS.replace('<b>', '<a>') });
    const { status, stdout, stderr } = await startProgram(process.execPath, [SMALL_HEAP, COMMAND, 'run', folder]).ended;
    expect(stderr).toMatch(/query pairs .*limits\.state/);
    expect(stdout).toContain('5000');
    expect(status).toBe(1);
  });
});
