import { createServer } from 'node:http';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ClientError, connect } from '../../src/client/node.js';
import { later } from '../../src/client/times.js';
import { liveProject, readings, second, SUM, windowed } from '../runtime/live-project.js';
import { EX, PREFIXES, writeProject } from '../support/project.js';
import { Proxy, reader, served } from './proxy.js';

const sum = (time, value) => ({ time: second(time), bindings: [{ sum: { value: String(value) } }] });

describe('a subscription', () => {
  it('shares one socket with others, which is closed with the last', async () => {
    const states = [];
    const { client, proxy, direct } = await served(liveProject(SUM), { onState: (state) => states.push(state) });
    const [named, own] = await Promise.all([client.subscribe({ query: 'q' }), client.subscribe({ text: SUM })]);
    await direct().push('a', readings('5@1 7@4'), { watermark: new Date(10_000) });
    for (const [subscription, query] of [
      [named, 'q'],
      [own, 'query'],
    ]) {
      expect([subscription.vars, client.state]).toEqual([['sum'], 'connected']);
      for await (const answer of subscription) {
        expect(answer).toMatchObject({ type: 'results', query, version: 1, ...sum(10, 12) });
        break;
      }
    }
    expect([proxy.connections, states]).toEqual([1, ['connecting', 'connected', 'idle']]);
  });

  it('tells of progress in its place among the answers', async () => {
    const { client } = await served(liveProject(windowed('?v')));
    const seen = [];
    await client.push('a', readings('5@1'), { watermark: second(30) });
    const stop = new AbortController();
    const onProgress = ({ time }) => stop.abort(seen.push(`progress ${time}`));
    const answers = await client.subscribe({ query: 'q', after: 'start', onProgress, signal: stop.signal });
    for await (const { time } of answers) seen.push(time);
    expect([seen, client.state]).toEqual([[second(10), `progress ${second(30)}`], 'idle']);
  });

  it('is refused with the place of the fault, and leaves the others alone', async () => {
    const { client } = await served(liveProject(SUM));
    const next = reader(await client.subscribe({ query: 'q' }));
    const refusal = await client.subscribe({ text: '\nSELECT ?x { ?x }' }).catch((error) => error);
    expect(refusal).toBeInstanceOf(ClientError);
    expect(refusal).toMatchObject({ code: 'syntax', line: 2, column: 16 });
    await expect(client.subscribe({ query: 'qq' })).rejects.toMatchObject({ code: 'unknown' });
    await expect(client.subscribe({})).rejects.toMatchObject({ code: 'invalid' });
    await expect(client.subscribe({ text: ' '.repeat(9 << 20) })).rejects.toMatchObject({ code: 'limit' });
    await client.push('a', readings('1@1'), { watermark: second(10) });
    await client.remove('q');
    expect(await next()).toMatchObject([sum(10, 1)]);
    await expect(next()).rejects.toMatchObject({ code: 'removed' });
  });

  it('rejects with the reason of a signal that comes before the server has answered', async () => {
    const { client } = await served(liveProject(SUM));
    const stop = new AbortController();
    const [subscribing, pushing] = [
      client.subscribe({ query: 'q', signal: stop.signal }),
      client.push('a', [], { signal: stop.signal }),
    ].map((promise) => promise.catch((reason) => reason));
    stop.abort('enough');
    expect([await subscribing, await pushing, client.state]).toEqual(['enough', 'enough', 'idle']);
    await expect(client.subscribe({ query: 'q', signal: stop.signal })).rejects.toBe('enough');
  });

  it('ends when its client is closed, which then refuses all else', async () => {
    const { client } = await served(liveProject(SUM));
    const reading = reader(await client.subscribe({ query: 'q' }))();
    client.close();
    expect(await reading).toEqual([]);
    await expect(client.query('ASK {}')).rejects.toMatchObject({ code: 'stopped' });
  });
});

describe('requests', () => {
  it('reach every route behind a path', async () => {
    const { client } = await served(liveProject(SUM), { prefix: '/in/here' });
    const text = windowed('?v').replace('?o :v', '?o :w');
    expect(await client.register('kühl?#', text)).toMatchObject({ vars: ['v'] });
    const next = reader(await client.subscribe({ query: 'kühl?#' }));
    await client.push('a', readings('5@1'), { watermark: second(10) });
    const axiom = `${PREFIXES}:v rdfs:subPropertyOf :w .`;
    expect(await client.putOntology('more', axiom, { dryRun: true })).toMatchObject({
      version: 1,
      queries: [{ gained: 1, added: [{ v: { value: '5' } }] }],
    });
    expect(await client.putOntology('more', axiom)).toMatchObject({ version: 2, replanned: ['kühl?#'] });
    await client.push('a', readings('6@11'));
    await client.watermark('a', '1970-01-01T01:00:20+01:00');
    expect(await next()).toMatchObject([{ time: second(20), version: 2 }]);

    await client.putData('facts', `${PREFIXES}:x :v "y"@en .`, { graph: `${EX}g` });
    expect(await client.query(`${PREFIXES}SELECT ?v { GRAPH :g { ?x :w ?v } }`)).toEqual({
      vars: ['v'],
      bindings: [{ v: { type: 'literal', value: 'y', 'xml:lang': 'en' } }],
      version: 3,
      warnings: [],
    });
    await client.deleteData('facts');
    expect(await client.deleteOntology('more')).toMatchObject({ version: 5 });
    expect(await client.query('ASK {}')).toMatchObject({ bindings: [{ boolean: { value: 'true' } }] });
    await expect(client.putData('x', '\n  nonsense')).rejects.toMatchObject({ status: 400, line: 2, column: 3 });
    await expect(client.remove('..')).rejects.toMatchObject({ code: 'invalid' });
  });

  it('keep a bigint exact, and reject by its place a row with a value that JSON would lose', async () => {
    const { client } = await served(liveProject(SUM));
    const next = reader(await client.subscribe({ query: 'q' }));
    const rows = [2n ** 53n + 1n, Infinity, new Date(NaN)].map((v, id) => ({ id, v, t: 1 }));
    const receipt = await client.push('a', rows, { watermark: second(10) });
    expect(receipt).toMatchObject({ accepted: 1, rejected: [{ line: 2 }, { line: 3 }] });
    expect(await next()).toMatchObject([sum(10, '9007199254740993')]);
  });

  it('push JSON-LD to an RDF stream', async () => {
    const { client } = await served(writeProject({ 'ontide.yaml': 'streams:\n  a: { format: trig }\n' }));
    const event = { '@id': `${EX}g`, '@graph': [{ '@id': `${EX}o`, [`${EX}v`]: 1 }] };
    const timed = { ...event, '@id': `${EX}h`, 'http://www.w3.org/ns/prov#generatedAtTime': second(1) };
    expect(await client.push('a', [timed, event])).toMatchObject({ accepted: 1, rejected: [{ line: 2 }] });
  });

  it('to one stream take effect in their order, though the first has to be repeated', async () => {
    const { client, proxy } = await served(liveProject(SUM));
    const allowances = [0];
    proxy.allowance = () => allowances.pop() ?? Infinity;
    const receipts = await Promise.all([1, 2, 3].map((t) => client.push('a', readings(`1@${t}`))));
    expect([proxy.cuts, receipts]).toEqual([1, Array(3).fill({ accepted: 1, late: 0, duplicates: 0, rejected: [] })]);
  });
});

describe('a wrong address', () => {
  it('is refused if it is no URL', () => {
    expect(() => connect('localhost:7878')).toThrow('Write it as in http://127.0.0.1:7878');
  });

  it('fails soon if nothing has ever answered there, and gives no password away', async () => {
    const { url } = await Proxy.start();
    const client = connect(url.replace('//', '//user:secret@'));
    const error = { code: 'io', isUnreachable: true, message: expect.stringContaining(`cannot reach ${url}:`) };
    await Promise.all(
      [client.subscribe({ query: 'q' }), client.push('a', [])].map((call) => expect(call).rejects.toMatchObject(error)),
    );
    expect(client.state).toBe('idle');
  });

  it('is told from a server if something else answers', async () => {
    const other = createServer((_, response) => response.end('<html>')).listen(0, '127.0.0.1');
    onTestFinished(() => void other.close());
    await once(other, 'listening');
    const client = connect(`http://127.0.0.1:${other.address().port}`);
    await expect(client.push('a', [])).rejects.toThrow('does not answer as Ontide does');
  });
});

it('orders times that a Date cannot tell apart or read', () => {
  const times = ['start', '-0044-03-15T00:00:00Z', second(0), '1970-01-01T00:00:00.000000001Z', second(0.5)];
  times.push('12026-01-01T00:00:00Z');
  for (const [i, a] of times.entries())
    expect(times.map((b) => later(a, b))).toEqual(times.map((b, j) => (i > j ? a : b)));
});
