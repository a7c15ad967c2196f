import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, it, vi } from 'vitest';
import { sumOf, TENS, totals, TWO_TENS } from '../runtime/cascade-project.js';
import { COUNT, liveProject, second, SUM, windowed } from '../runtime/live-project.js';
import { post, serverOf } from './client.js';

const CSV = 'id,v,t\n1,5,1\n2,7,4\n';

async function json(response: Promise<Response>): Promise<unknown> {
  return (await response).json();
}

describe('pushing rows', () => {
  it.each([
    ['text/csv; charset=UTF-8', CSV],
    ['application/json', '[{"id":1,"v":5,"t":1},{"id":2,"v":7,"t":4}]'],
    ['application/x-ndjson', '{"id":1,"v":5,"t":1}\n{"id":2,"v":7,"t":4}'],
  ])('takes %s, with a watermark after it', async (type, body) => {
    const url = await serverOf(liveProject(SUM));
    expect((await fetch(`${url}/queries/q/results`)).status).toBe(204);
    const receipt = await json(post(`${url}/streams/a?watermark=1970-01-01T01:00:10+01:00`, type, body));
    expect(receipt).toEqual({ accepted: 2, late: 0, duplicates: 0, rejected: [] });
    expect(await json(fetch(`${url}/queries/q/results`))).toMatchObject({
      time: second(10),
      bindings: [{ sum: { value: '12' } }],
    });
  });

  it('accounts for every row, in the receipt and in the status', async () => {
    const url = await serverOf(liveProject(SUM));
    const receipt = await json(post(`${url}/streams/a`, 'text/csv', `${CSV}2,8,4\n3,1,2\n4,many,5\n5,,6\n`));
    const rejected = [{ line: 6, message: expect.stringContaining('many') }];
    expect(receipt).toEqual({ accepted: 3, late: 1, duplicates: 1, rejected });
    expect(await json(fetch(`${url}/streams`))).toMatchObject([
      { name: 'a', read: 6, accepted: 3, late: 1, duplicates: 1, rejected: 1, unmapped: 1, watermark: second(6) },
      { name: 'b', read: 0, watermark: null },
      { name: 'q', query: 'q', read: 0, watermark: second(10) },
      { name: 'violations', query: 'violations', read: 0 },
    ]);
  });

  it('gives a retry the first receipt, and refuses the same key for other rows', async () => {
    const url = await serverOf(liveProject(SUM));
    const push = (body: string): Promise<Response> =>
      post(`${url}/streams/a`, 'text/csv', body, { 'Idempotency-Key': 'k' });
    expect(await Promise.all([json(push(CSV)), json(push(CSV))])).toMatchObject([{ accepted: 2 }, { accepted: 2 }]);
    expect((await push(`${CSV}3,1,9\n`)).status).toBe(422);
    expect(await json(fetch(`${url}/streams`))).toMatchObject([{ read: 2 }, {}, {}, {}]);
  });

  it('works for a client that offers to upgrade to HTTP/2', async () => {
    const headers = { 'Content-Type': 'text/csv', Connection: 'Upgrade', Upgrade: 'h2c' };
    const sent = request(`${await serverOf(liveProject(SUM))}/streams/a`, { method: 'POST', headers }).end(CSV);
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    expect(JSON.parse(await text(response))).toMatchObject({ accepted: 2 });
  });

  it('is refused to a page from another site', async () => {
    const url = await serverOf(liveProject(SUM));
    expect((await post(`${url}/streams/a`, 'text/csv', CSV, { Origin: 'https://example.org' })).status).toBe(403);
    expect((await post(`${url}/streams/a`, 'text/csv', CSV, { Origin: url })).status).toBe(200);
  });
});

describe('queries over HTTP', () => {
  it('are registered, replaced, shown and removed', async () => {
    const url = `${await serverOf(liveProject(SUM))}/queries/__proto__`;
    expect((await fetch(url, { method: 'PUT', body: SUM })).status).toBe(201);
    expect((await fetch(url, { method: 'PUT', body: COUNT })).status).toBe(200);
    expect(await json(fetch(url, { method: 'PUT', body: '\nSELECT ?x WHERE {' }))).toMatchObject({
      status: 400,
      line: 2,
    });
    expect(await json(fetch(url))).toMatchObject({ name: '__proto__', text: COUNT, vars: ['n'], waitingFor: ['a'] });
    expect((await fetch(url, { method: 'DELETE' })).status).toBe(204);
    expect((await fetch(url)).status).toBe(404);
  });

  it('have no latest answer before their first instant', async () => {
    const url = await serverOf(liveProject(COUNT));
    await post(`${url}/streams/a`, 'text/csv', CSV);
    expect((await fetch(`${url}/queries/q/results`)).status).toBe(204);
  });

  it('have an empty latest answer once their rows have left the window', async () => {
    const url = await serverOf(liveProject(windowed('?v')));
    await post(`${url}/streams/a`, 'text/csv', CSV);
    await post(`${url}/streams/a/watermark`, 'application/json', JSON.stringify({ time: second(45) }));
    expect(await json(fetch(`${url}/queries/q/results`))).toMatchObject({ time: second(40), bindings: [] });
  });

  it('send server-sent events, and resume them', async () => {
    const url = await serverOf(liveProject(SUM));
    await post(`${url}/streams/a`, 'text/csv', `${CSV}3,2,15\n4,0,20\n`);
    const headers = { Accept: 'text/event-stream', 'Last-Event-ID': second(10) };
    const { body } = await fetch(`${url}/queries/q/results`, { headers });
    let events = '';
    for await (const part of body?.pipeThrough(new TextDecoderStream()) ?? [])
      if (/"results".*\n\n/.test((events += part))) break;
    expect(events).toMatch(
      /^data: {"type":"subscribed".*\n\nid: 1970-01-01T00:00:20Z\ndata: {"type":"results".*"value":"2"/,
    );
  });
});

describe('the server', () => {
  it('is healthy at once, but not ready until its files are read', async () => {
    const folder = liveProject(SUM, ['from: a.csv'], { 'a.csv': CSV });
    const [reading, ready] = [await serverOf(folder, { start: false }), await serverOf(folder)];
    const paths = [`${reading}/healthz`, `${reading}/readyz`, `${ready}/readyz`, `${ready}/`, `${ready}/ontology`];
    expect(await Promise.all(paths.map(async (path) => (await fetch(path)).status))).toEqual([200, 503, 200, 200, 200]);
  });

  it.each([
    ['POST', '/streams/aa', 'text/csv', CSV, 404, /Did you mean a\?/],
    ['POST', '/streams/a', 'application/trig', 'x', 415, /application\/trig/],
    ['POST', '/streams/a', 'application/json', '[{', 400, /./],
    ['POST', '/streams/a?watermrak=1', 'text/csv', CSV, 400, /Did you mean watermark\?/],
    ['POST', '/streams/a?watermark=soon', 'text/csv', CSV, 400, /"soon" is not a time/],
    ['POST', '/streams/a/watermark', 'application/json', '{}', 400, /needs a "time"/],
    ['POST', '/streams/%E0', 'text/csv', CSV, 400, /decode/],
    ['PUT', '/queries/big', 'text/plain', ' '.repeat(4 * 2 ** 20 + 1), 413, /limits\.query/],
    ['PUT', '/streams/a', 'text/csv', CSV, 405, /takes GET, POST/],
    ['POST', '/stream/a', 'text/csv', CSV, 404, /Did you mean \/streams\?/],
    ['POST', '/metrics', 'text/plain', '', 405, /does not take POST/],
  ])('answers %s %s (%s) with a problem document', async (method, path, type, body, status, detail) => {
    const response = await fetch((await serverOf(liveProject(SUM))) + path, {
      method,
      body,
      headers: { 'Content-Type': type },
    });
    expect(response.headers.get('Content-Type')).toMatch(/^application\/problem\+json/);
    expect([response.status, await response.json()]).toMatchObject([
      status,
      { status, detail: expect.stringMatching(detail) },
    ]);
  });
});

describe('a cascade', () => {
  it('shows in the lists, and guards its output stream', async () => {
    const url = await serverOf(liveProject(sumOf('up', TWO_TENS), [], { 'up.rq': totals('a', TENS) }));
    await post(`${url}/streams/a?watermark=${second(10)}`, 'text/csv', CSV);
    await vi.waitFor(async () =>
      expect(await json(fetch(`${url}/queries`))).toMatchObject([
        { name: 'up', streams: ['a'], readBy: ['q'] },
        { name: 'q', streams: ['up'], readBy: [], progress: second(10) },
      ]),
    );
    expect(await json(fetch(`${url}/streams`))).toContainEqual(expect.objectContaining({ query: 'up', accepted: 1 }));
    expect((await post(`${url}/streams/up`, 'text/csv', CSV)).status).toBe(400);
    expect((await fetch(`${url}/queries/up`, { method: 'DELETE' })).status).toBe(400);
  });
});

describe('the forms of an answer', () => {
  it.each([
    [
      'ORDER BY keeps its order',
      windowed('?v', TENS, 'ORDER BY DESC(?v)'),
      [{ v: { value: '7' } }, { v: { value: '5' } }],
    ],
    ['ASK has one column', windowed('*').replace('SELECT *', 'ASK'), [{ boolean: { value: 'true' } }]],
  ])('%s', async (_, query, bindings) => {
    const url = await serverOf(liveProject(query));
    await post(`${url}/streams/a?watermark=${second(10)}`, 'text/csv', CSV);
    expect(await json(fetch(`${url}/queries/q/results`))).toMatchObject({ bindings });
  });
});
