import { once } from 'node:events';
import { request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../src/client/node.js';
import { Backpressure, type Arrival, type Bounds } from '../../src/server/backpressure.js';
import { listen } from '../../src/server/server.js';
import type { Connector } from '../../src/sources/connector.js';
import { decodeObjects } from '../../src/sources/decode.js';
import { storedService } from '../runtime/durable/support.js';
import { liveProject, SUM } from '../runtime/live-project.js';
import { startOntide } from '../support/command.js';
import { Client, post } from './client.js';

const KIB = 1024;
const PATIENT = { timeout: 60_000, interval: 10 };

async function served(bounds: Partial<Bounds>) {
  const { service, disk, faults } = await storedService(liveProject(SUM));
  const server = await listen(service, { port: 0, host: '127.0.0.1', bounds, onFault: (fault) => faults.push(fault) });
  onTestFinished(async () => {
    disk.release();
    await server.close();
  });
  const metric = async (name: string): Promise<number> =>
    Number(new RegExp(`^ontide_${name}\\S* (.*)`, 'm').exec(await (await fetch(`${server.url}/metrics`)).text())?.[1]);
  return { url: server.url, server, disk, metric, accepted: () => service.streams[0].accepted };
}

/** One row, of so many bytes. */
const rows = (id: number, bytes = 0): object[] => [{ id, v: 1, t: 1, padding: 'x'.repeat(bytes) }];
const push = (url: string, id: number, bytes = 0, stream = 'a'): Promise<Response> =>
  post(`${url}/streams/${stream}`, 'application/json', JSON.stringify(rows(id, bytes)));

describe('while the disk is behind', () => {
  it('a push gets 429, after which the client and the command send it again', async () => {
    const { url, disk, metric, accepted } = await served({ working: 1, patience: 10 });
    disk.hold();
    const first = push(url, 1);
    await expect.poll(() => metric('push_backlog_bytes'), PATIENT).toBeGreaterThan(0);
    const refused = await push(url, 2);
    expect([refused.status, refused.headers.get('Retry-After')]).toEqual([429, '1']);
    const elsewhere = push(url, 1, 0, 'b');
    const patient = connect(url).push('a', rows(3));
    await expect.poll(() => metric('push_refused_total'), PATIENT).toBeGreaterThan(1);
    const command = startOntide(['push', 'a', '--url', url], { input: 'id,v,t\n4,1,1\n' });
    await command.printed(/is behind/);
    disk.release();
    const outcomes = [(await first).status, (await elsewhere).status, (await patient).accepted];
    expect([...outcomes, (await command.ended).status, accepted()]).toEqual([200, 200, 1, 0, 3]);
  });

  it('many producers are not read, and then lose nothing', async () => {
    const { url, disk, metric, accepted } = await served({ working: 64 * KIB, arriving: 64 * KIB, patience: 60_000 });
    const sockets = await Promise.all(Array.from({ length: 8 }, () => Client.connect(url)));
    disk.hold();
    const size = 512 * KIB;
    const acks = sockets.map((socket, id) => socket.ask({ type: 'push', stream: 'a', rows: rows(id, size) }));
    const replies = sockets.map((_, id) => push(url, 10 + id, size));
    await expect.poll(() => metric('push_waiting_connections'), PATIENT).toBeGreaterThanOrEqual(13);
    expect(await metric('push_backlog_bytes')).toBeLessThan(4 * size);
    const headers = { 'Content-Type': 'application/json', 'Content-Encoding': 'gzip' };
    const body = gzipSync(JSON.stringify(rows(20, size)), { level: 0 });
    replies.push(fetch(`${url}/streams/a`, { method: 'POST', headers, body }));
    disk.release();
    await Promise.all([...acks, ...replies]);
    expect([accepted(), await metric('push_waiting_connections'), await metric('push_backlog_bytes')]).toEqual([
      17, 0, 0,
    ]);
  });

  it('a source is read only a little ahead, and is acknowledged nothing', async () => {
    const [size, all] = [10_000, 20];
    let [given, acknowledged] = [0, 0];
    const start = new AbortController();
    const connector: Connector = async function* (shape, { clock }) {
      await once(start.signal, 'abort');
      while (given < all) {
        const objects = Array.from({ length: size }, (_, id) => ({ id, v: 1, t: given }));
        given++;
        yield { kind: 'chunk', chunk: decodeObjects(shape, objects, clock), acknowledge: () => acknowledged++ };
      }
    };
    const { service, disk } = await storedService(liveProject(SUM), {
      adapt: (project) => ({ ...project, streams: [{ ...project.streams[0], connector }, project.streams[1]] }),
    });
    disk.hold();
    start.abort();
    await expect.poll(() => disk.commits.length > 0 && given > 1, PATIENT).toBe(true);
    const before = { given, acknowledged };
    disk.release();
    expect(before).toEqual({ given: 7, acknowledged: 0 });
    await expect.poll(() => acknowledged, PATIENT).toBe(all);
    expect(service.streams[0].accepted).toBe(size * all);
  });

  it('a stop waits for the pushes that have begun, and refuses others', async () => {
    const { url, server, disk, metric } = await served({});
    const socket = await Client.connect(url);
    disk.hold();
    socket.send({ type: 'push', id: 1, stream: 'a', rows: rows(1) });
    await expect.poll(() => metric('push_backlog_bytes'), PATIENT).toBeGreaterThan(0);
    expect(await server.finish(1)).toBe(false);
    const finished = server.finish(60_000);
    socket.send({ type: 'push', id: 2, stream: 'a', rows: rows(2) });
    const replies = await Promise.all([push(url, 3), fetch(`${url}/readyz`), fetch(`${url}/healthz`)]);
    expect(replies.map(({ status, headers }) => `${status} ${headers.get('Retry-After')}`)).toEqual([
      '503 1',
      '503 1',
      '200 null',
    ]);
    disk.release();
    expect([await socket.next(), await socket.next()]).toMatchObject([{ accepted: 1 }, { id: 2, code: 'stopped' }]);
    expect(await finished).toBe(true);
  });
});

it('a producer that stalls in a large body holds up no other', async () => {
  const { url, accepted } = await served({ arriving: KIB });
  const stalled = request(`${url}/streams/a`, { method: 'POST', headers: { 'Content-Length': 9e6 } });
  onTestFinished(() => void stalled.on('error', () => undefined).destroy());
  if (!stalled.write('x'.repeat(512 * KIB))) await once(stalled, 'drain');
  await Promise.all([push(url, 1), push(url, 2, 512 * KIB)]);
  expect(accepted()).toBe(2);
});

it.each([1, 2, 3, 4, 5])(
  'producers in any order stay within the bounds, and all get through: seed %i',
  async (seed) => {
    let state = seed;
    const random = (below: number): number => (state = (state * 48_271) % 0x7fffffff) % below;
    const [read, largest, bound] = [64 * KIB, 2048 * KIB, 1024 * KIB];
    const pressure = new Backpressure(() => true, { working: bound, arriving: bound });
    const flushes: (() => void)[] = [];
    let producers = Array.from({ length: 40 }, () => {
      const hold = (isPaused: boolean): void => void (producer.isPaused = isPaused);
      const arrival: Arrival = {
        bytes: 0,
        load: pressure.loadOf('a'),
        pause: () => hold(true),
        resume: () => hold(false),
      };
      const producer = { arrival, size: 1 + random(largest), isPaused: false };
      return producer;
    });
    for (const load = pressure.loadOf('a'); producers.length > 0; await Promise.resolve()) {
      const reading = producers.filter(({ isPaused }) => !isPaused);
      if (reading.length === 0 || random(100) === 0) {
        expect(reading.length + load.bytes).toBeGreaterThan(0);
        flushes.shift()?.();
        continue;
      }
      const { arrival, size } = reading[random(reading.length)];
      const isGone = random(200) === 0;
      pressure.received(arrival, Math.min(read, size - arrival.bytes));
      expect(pressure.arriving + load.bytes).toBeLessThan(2 * bound + 2 * largest + 40 * 2 * read);
      if (arrival.bytes < size && !isGone) continue;
      producers = producers.filter((each) => each.arrival !== arrival);
      pressure.ended(arrival, true);
      if (!isGone) void pressure.carry(load, size, () => new Promise<void>((resolve) => flushes.push(resolve)));
    }
    expect([pressure.arriving, pressure.waiting]).toEqual([0, 0]);
  },
);
