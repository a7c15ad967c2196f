import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Project } from '../../../src/runtime/project/project.js';
import { listen } from '../../../src/server/server.js';
import type { Connector, FollowOptions } from '../../../src/sources/connector.js';
import { decodeObjects } from '../../../src/sources/decode.js';
import { randomFrom } from '../../crash/script.js';
import { Client, post } from '../../server/client.js';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { COUNT, liveProject, readings, second, SUM, windowed } from '../live-project.js';
import { Recorder, serviceOf, START } from '../live/support.js';
import { storedService } from './support.js';

const EVERY_ROW = windowed('?v', 'RANGE PT100S STEP PT100S');
const row = (id: number, v: number, t: number): object => ({ id, v, t });

function edit(folder: string, change: (yaml: string) => string): string {
  writeFileSync(join(folder, 'ontide.yaml'), change(readFileSync(join(folder, 'ontide.yaml'), 'utf8')));
  return folder;
}

async function servedOver(folder: string) {
  const site = await storedService(folder);
  const server = await listen(site.service, {
    port: 0,
    host: '127.0.0.1',
    onFault: (error) => expect.fail(String(error)),
  });
  onTestFinished(() => server.close());
  return { ...site, url: server.url };
}

describe('a push', () => {
  test('is decided while those before it are flushed, and is neither answered nor seen until it is durable', async () => {
    const { service, disk, send, subscribe } = await storedService(liveProject(SUM));
    const recorder = await subscribe();
    const before = disk.commits.length;
    disk.hold();
    let answered = 0;
    const pushes = ['1@1', '2@12', '4@3 8@25'].map((rows) => send(rows).finally(() => answered++));
    await expect.poll(() => disk.commits.length - before).toBe(3);
    expect([answered, recorder.lines, service.streams[0]]).toMatchObject([0, [], { read: 0, watermark: null }]);

    disk.release();
    expect((await Promise.all(pushes)).map(({ late }) => late)).toEqual([0, 0, 1]);
    await service.settled();
    expect(recorder.lines).toEqual(['10: sum=1', '20: sum=2']);
  });

  test('counts once for a query that starts during its flush, even at the time of the watermark', async () => {
    const folder = liveProject(SUM);
    await (await storedService(folder).then(async (site) => (await site.push('1@5'), site))).service.close();
    const { service, disk, send, push } = await storedService(folder);
    disk.hold();
    const recorder = new Recorder();
    const pending = [send('2@5'), service.subscribe({ name: 'n', text: SUM }, recorder), send('4@5')];
    await nextTurn();
    disk.release();
    await Promise.all(pending);
    await push('0@10');
    expect(recorder.lines).toEqual(['10: sum=7']);
  });

  test.each([1, 2, 3])('that the store refuses leaves no trace: seed %i', async (seed) => {
    const random = randomFrom(seed);
    const folder = liveProject(EVERY_ROW, [`lateness: PT${seed - 1}S`]);
    const [stored, plain] = [await storedService(folder), await serviceOf(folder, undefined, JSON.parse)];
    const [actual, expected] = [await stored.subscribe(), await plain.subscribe()];
    for (let now = 5; now < 95; now += random(3)) {
      const some = (): object[] => [0, 1, 2].map(() => row(random(2), random(1000), now + random(6) - 3));
      const bodies = Array.from({ length: 1 + random(3) }, some);
      const made = random(bodies.length + 1);
      await stored.service.settled();
      stored.disk.hold();
      const pushes = Promise.allSettled(bodies.map((rows) => stored.send(rows)));
      await nextTurn();
      stored.disk.release(made);
      for (const [at, outcome] of (await pushes).entries()) {
        if (at >= made) expect(outcome.status).toBe('rejected');
        else expect(outcome).toEqual({ status: 'fulfilled', value: await plain.push(JSON.stringify(bodies[at])) });
      }
    }
    await Promise.all([stored.push([row(0, 0, 110)]), plain.push(JSON.stringify([row(0, 0, 110)]))]);
    expect(stored.service.streams[0]).toEqual(plain.service.streams[0]);
    expect(plain.service.streams[0].duplicates).toBeGreaterThan(10);
    expect(actual.lines).toEqual(expected.lines);
  });

  test('gets 507 on a full disk, which readiness shows, while reads go on; and all is well once there is room', async () => {
    const { url, disk, push } = await servedOver(liveProject(SUM));
    await push('1@1 2@11');
    disk.refuses = () => true;
    const send = (): Promise<Response> =>
      post(`${url}/streams/a`, 'text/csv', 'id,v,t\n0,4,21', { 'Idempotency-Key': 'k' });
    const statusOf = async (path: string, init?: RequestInit): Promise<number> =>
      (await fetch(url + path, init)).status;
    expect((await send()).status).toBe(507);
    expect(await statusOf('/queries/n', { method: 'PUT', body: COUNT })).toBe(507);
    expect(await statusOf('/queries/q', { method: 'DELETE' })).toBe(507);
    expect(await statusOf('/data/d', { method: 'PUT', body: '<e:s> <e:p> 1 .' })).toBe(507);
    const paths = ['/readyz', '/healthz', '/queries/q/results', '/queries/n', '/data/d'];
    expect(await Promise.all(paths.map((path) => statusOf(path)))).toEqual([503, 200, 200, 404, 404]);
    const [status] = (await (await fetch(`${url}/streams`)).json()) as object[];
    expect(status).toMatchObject({ accepted: 2, watermark: second(11), ready: false, error: 'the disk is full' });
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 's', query: 'q', after: second(0) });
    expect(await client.next()).toMatchObject({ time: second(10) });

    disk.refuses = () => false;
    await expect.poll(() => statusOf('/readyz'), { timeout: 60_000 }).toBe(200);
    expect(await (await send()).json()).toMatchObject({ accepted: 1 });
    const [last] = (await client.until(({ type }) => type === 'results')).slice(-1);
    expect(last).toMatchObject({ time: second(20), version: 1, bindings: [{ sum: { value: '2' } }] });
  });

  test('on a socket shares a flush with the next, and is answered in order', async () => {
    const { url, disk } = await servedOver(liveProject(SUM));
    const client = await Client.connect(url);
    const before = disk.commits.length;
    disk.hold();
    const pushes = [1, 2].map((id) => ({ type: 'push', id, stream: 'a', rows: [row(id, 1, id)], key: `k${id}` }));
    for (const message of [pushes[0], { type: 'nothing', id: 9 }, pushes[1], { ...pushes[0], id: 3 }])
      client.send(message);
    client.send({ ...pushes[1], id: 4, rows: [] });
    await expect.poll(() => disk.commits.length - before).toBe(2);
    disk.release();
    const ack = { type: 'ack', accepted: 1 };
    expect(await client.until(({ id }) => id === 4)).toMatchObject([
      { ...ack, id: 1 },
      { type: 'error', id: 9 },
      { ...ack, id: 2 },
      { ...ack, id: 3 },
      { type: 'error', id: 4, message: expect.stringContaining('another request') as unknown },
    ]);
  });

  test('under a key adds its rows once across restarts, for a week', async () => {
    const folder = edit(liveProject(COUNT), (yaml) => yaml.replaceAll('key: [id, t]', ''));
    const rows = [row(1, 1, 1), { id: 2 }];
    const counts: number[] = [];
    for (const days of [0, 6, 8]) {
      const { service, push } = await storedService(folder, { now: START + days * 86_400 });
      expect(await push(rows, 'k')).toMatchObject({ accepted: 1, rejected: [{ line: 2 }] });
      await expect(push([], 'k')).rejects.toThrow('another request');
      counts.push(service.streams[0].accepted);
      await service.close();
    }
    expect(counts).toEqual([1, 1, 2]);
  });
});

describe('a connector', () => {
  function brokerOf(messages: readonly string[]) {
    const seen = { acknowledged: [] as number[], options: undefined as FollowOptions | undefined };
    const connector: Connector = async function* (stream, options) {
      seen.options = options;
      await nextTurn();
      for (let at = Number(options.offset ?? 0); at < messages.length; at++) {
        const chunk = decodeObjects(stream, readings(messages[at]), options.clock);
        yield { kind: 'chunk', chunk, offset: String(at + 1), acknowledge: () => seen.acknowledged.push(at) };
      }
      yield { kind: 'caught-up' };
    };
    const adapt = (project: Project): Project => {
      const [a, ...others] = project.streams;
      return { ...project, streams: [{ ...a, connector }, ...others] };
    };
    return { seen, adapt };
  }

  test('is acknowledged in order after the commit, is held while the disk is full, and goes on from its offset', async () => {
    const folder = liveProject(SUM);
    const messages = ['1@1', '2@2', '4@3', '8@4', '0@10'];
    const first = brokerOf(messages.slice(0, 3));
    const { service, disk } = await storedService(folder, first);
    disk.refuses = () => true;
    await expect.poll(() => service.streams[0].error).toBe('the disk is full');
    expect(first.seen.acknowledged).toEqual([]);
    disk.refuses = () => false;
    await expect.poll(() => service.streams[0].ready, { timeout: 60_000 }).toBe(true);
    await expect.poll(() => first.seen.acknowledged).toEqual([0, 1, 2]);
    await service.close();

    const next = brokerOf(messages);
    const again = await storedService(folder, next);
    await expect.poll(() => next.seen.acknowledged, { timeout: 60_000 }).toEqual([3, 4]);
    expect(next.seen.options).toMatchObject({ offset: '3', identity: disk.store.identity });
    expect((await again.subscribe({ query: 'q', after: second(0) })).lines).toEqual(['10: sum=15']);
  });
});

describe('the clock', () => {
  const onArrival = (yaml: string): string => yaml.replace(/time: .*\n\s*key: .*/, '');

  test.each([
    ['stamps on arrival', 'RANGE PT1H STEP PT1H', onArrival],
    ['stamps on arrival', 'RANGE PT1H', onArrival],
    ['is idle', 'RANGE PT1H', (yaml: string) => yaml.replace('key:', 'idle: PT0.01S\n    key:')],
  ])('costs few flushes on a stream that %s, under [%s]', async (_, window, change) => {
    const { disk, push, wait } = await storedService(edit(liveProject(windowed('?v', window)), change));
    await push('1@1');
    const before = disk.commits.length;
    for (let look = 0; look < 100; look++) await wait(0.05);
    expect(disk.commits.length - before).toBeLessThanOrEqual(12);
  });

  test('is never behind what queries have seen, after a crash with the clock set back', async () => {
    const folder = edit(liveProject(COUNT), onArrival);
    const { service, disk, wait } = await storedService(folder);
    await wait(0.1);
    await wait(0.5);
    const seen = service.streams[0].watermark as string;
    disk.refuses = () => true;
    await service.close();
    const again = await storedService(folder, { now: START - 100 });
    expect(Date.parse(again.service.streams[0].watermark as string)).toBeGreaterThanOrEqual(Date.parse(seen));
  });
});
