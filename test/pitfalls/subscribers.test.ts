import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Ontide } from '../../src/index.js';
import { FULL_BACKLOG } from '../../src/runtime/live/subscribers/audience.js';
import { MemoryLog } from '../../src/store/memory-log.js';
import { served } from '../runtime/ledger/served.js';
import { dataFolder } from '../runtime/ledger/support.js';
import { liveProject, readings, second, windowed } from '../runtime/live-project.js';
import { Client, type Message } from '../server/client.js';

const range = (from: number, to: number): number[] => Array.from({ length: to - from + 1 }, (_, at) => from + at);
const rows = (from: number, to: number): string =>
  range(from, to)
    .map((time) => `${time}@${time}`)
    .join(' ');
const isLast = (time: number) => (message: Message) => message.type === 'error' || message.time === second(time);
const padded = (length: number, window: string): string => windowed(`?v ("${'x'.repeat(length)}" AS ?padding)`, window);

describe('pitfall 35: a slow client', () => {
  it.each(['with', 'without'])(
    'costs bounded memory, delays nobody and misses nothing, %s a store',
    async (how) => {
      // A hundred rows an instant.
      const text = padded(300, 'RANGE PT100S STEP PT100S');
      const { url, service, push } = await served(liveProject(text), {
        dataDir: how === 'with' ? dataFolder() : undefined,
      });
      const [reader, sleeper] = [await Client.connect(url), await Client.connect(url)];
      await reader.ask({ type: 'subscribe', id: 'a', query: 'q' });
      await sleeper.ask({ type: 'subscribe', id: 'a', query: 'q' });
      await sleeper.ask({ type: 'subscribe', id: 'b', text });
      await sleeper.ask({ type: 'subscribe', id: 'c', query: 'q', mode: 'changes' });
      sleeper.socket.pause();
      const entry = service.queries.get('q');
      const [, { subscriber }] = entry.shared.audience.members;
      const expected = range(1, 900).map((at) => second(100 * at));
      const read = [];
      for (let from = 0; from < 90_000; from += 3000) {
        await push(rows(from + 1, from + 3000));
        read.push(...(await reader.until(isLast(from + 3000))));
        expect(subscriber.backlog()).toBeLessThan(FULL_BACKLOG + (1 << 20));
      }
      expect(read.map(({ time }) => time)).toEqual(expected);
      expect(entry.away.members.size).toBe(2);

      sleeper.socket.resume();
      let left = 3;
      const missed = await sleeper.until((message) => isLast(90_000)(message) && --left === 0);
      for (const id of ['a', 'b', 'c'])
        expect(missed.filter((message) => message.id === id).map(({ time }) => time)).toEqual(expected);
      expect(missed.filter(({ id }) => id === 'a')).toEqual(read);
      await vi.waitUntil(() => entry.shared.audience.members.size === 3, { timeout: 10_000 });
    },
    120_000,
  );

  it('is told where to resume, once history no longer reaches', async () => {
    const { url, push } = await served(liveProject(padded(20_000, 'RANGE PT1S STEP PT1S')), { log: new MemoryLog(10) });
    const [reader, sleeper] = [await Client.connect(url), await Client.connect(url)];
    for (const client of [reader, sleeper]) await client.ask({ type: 'subscribe', id: 'a', query: 'q' });
    sleeper.socket.pause();
    for (let from = 0; from < 3000; from += 300) {
      await push(rows(from + 1, from + 300));
      await reader.until(isLast(from + 300));
    }
    sleeper.socket.resume();
    const messages = await sleeper.until(isLast(3000));
    const error = messages.pop();
    expect(messages.map(({ time }) => time)).toEqual(range(2, messages.length + 1).map(second));
    expect(error).toMatchObject({ code: 'limit', message: expect.stringContaining('fell behind') });
    expect(await sleeper.ask({ type: 'subscribe', id: 'a', query: 'q', after: error?.after })).toMatchObject({
      type: 'subscribed',
    });
    expect((await sleeper.until(isLast(3000))).at(-1)?.type).toBe('results');
  }, 120_000);

  it('of the library catches up as it iterates', async () => {
    const ontide = await Ontide.open(liveProject(windowed('?o ?v', 'RANGE PT1000S STEP PT1S')), {
      dataDir: dataFolder(),
    });
    onTestFinished(() => ontide.close());
    const subscription = await ontide.subscribe({ query: 'q' });
    await ontide.push(
      'a',
      readings(
        `${range(1, 1000)
          .map((v) => `${v}@0`)
          .join(' ')} 0@700`,
      ),
    );
    await ontide.settled();
    let count = 0;
    for await (const { time } of subscription) {
      expect(new Date(time ?? NaN).getTime()).toBe(1000 * ++count);
      if (count === 700) break;
    }
    expect(count).toBe(700);
  }, 120_000);
});

describe('pitfall 36: a client that drops after instant 4 and returns at 9', () => {
  const RANDOM = windowed('?v (RAND() AS ?luck)', 'RANGE PT1S STEP PT1S');

  it('gets 5 to 9 once each, as they were given, across a restart', async () => {
    const [project, dataDir] = [liveProject(RANDOM), dataFolder()];
    const first = await served(project, { dataDir });
    const stayer = await Client.connect(first.url);
    await stayer.ask({ type: 'subscribe', id: 'a', query: 'q' });
    await first.push(rows(0, 7));
    const given = await stayer.until(isLast(7));
    await first.close();

    const { url, push } = await served(project, { dataDir });
    await push(rows(8, 9));
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 'a', query: 'q', after: second(4) });
    const missed = await client.until(isLast(9));
    await push(rows(10, 10));
    missed.push(await client.next());
    expect(missed.map(({ time }) => time)).toEqual(range(5, 10).map(second));
    expect(missed.slice(0, 3)).toEqual(given.slice(4));

    const headers = { Accept: 'text/event-stream', 'Last-Event-ID': second(4) };
    const { body } = await fetch(`${url}/queries/q/results?after=${second(1)}`, { headers });
    let events = '';
    for await (const chunk of body ?? [])
      if ((events += Buffer.from(chunk as Uint8Array).toString()).split('\n\n').length > 7) break;
    expect(events.split('\n\n').slice(1, 7)).toEqual(
      missed.map((message) => `id: ${String(message.time)}\ndata: ${JSON.stringify({ ...message, id: undefined })}`),
    );
  });

  it('is told where it can resume, if those answers are no longer kept', async () => {
    const { url, service, push } = await served(liveProject(RANDOM, ['retain: PT2S']), { dataDir: dataFolder() });
    for (const time of range(0, 9)) {
      await push(rows(time, time));
      await service.settled();
    }
    await service.sweep();
    const client = await Client.connect(url);
    const error = await client.ask({ type: 'subscribe', id: 'a', query: 'q', after: second(4) });
    expect(error).toMatchObject({ code: 'limit', message: expect.stringContaining('reach back only to') });
    await client.ask({ type: 'subscribe', id: 'a', query: 'q', after: error.after });
    const from = Date.parse(String(error.after)) / 1000;
    expect((await client.until(isLast(9))).map(({ time }) => time)).toEqual(range(from + 1, 9).map(second));
  });
});
