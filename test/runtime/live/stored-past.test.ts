// How much of the past a query reads from the store, and what it keeps of it.

import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CROWDED_ROWS } from '../../../src/runtime/live/evaluation/inbox.js';
import { Service } from '../../../src/runtime/live/service.js';
import { FULL_BACKLOG } from '../../../src/runtime/live/subscribers/audience.js';
import type { SubscriptionRequest } from '../../../src/runtime/live/subscribers/subscriber.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { MemoryLog } from '../../../src/store/memory-log.js';
import { openStore } from '../../../src/store/open.js';
import { startProgram } from '../../support/command.js';
import { PREFIXES } from '../../support/project.js';
import { liveProject, second, SUM, windowed } from '../live-project.js';
import { Recorder } from './support.js';

const WEEK = 7 * 86_400;
const THIS_HOUR_AND_LAST_WEEK = `${PREFIXES}SELECT ?now ?then
  FROM NAMED WINDOW :now ON <a> [RANGE PT1H STEP PT1M]
  FROM NAMED WINDOW :then ON <a> [FROM NOW-P7DT1H TO NOW-P7D STEP PT1M] {
    { SELECT (SUM(?v) AS ?now) { WINDOW :now { ?o :v ?v } } }
    { SELECT (SUM(?v) AS ?then) { WINDOW :then { ?o :v ?v } } } }`;

/** A service whose cache holds next to nothing. A row's value is its second. */
async function stored(query = windowed('(COUNT(*) AS ?n)', 'RANGE P1D STEP P1D')) {
  const folder = liveProject(query);
  const store = await openStore(join(folder, 'data'));
  const rows = store.rows.bind(store);
  let read = 0;
  vi.spyOn(store, 'rows').mockImplementation(async function* (...range) {
    for await (const batch of rows(...range)) {
      read += batch.size;
      yield batch;
    }
  });
  const service = await Service.open(await loadProject(folder), { store, log: new MemoryLog(0) });
  onTestFinished(() => service.close());
  await service.start();
  const send = async (from: number, to: number, every = 1, stream = 'a'): Promise<void> => {
    for (let first = from; first < to; first += 20_000 * every) {
      const size = Math.ceil(Math.min(20_000, (to - first) / every));
      const seconds = Float64Array.from({ length: size }, (_, row) => first + row * every);
      const batch = { size, vectors: [seconds, seconds, seconds], times: seconds.map((time) => time * 1e6) };
      await service.push(stream, () => ({ rows: batch, lines: seconds, rejected: [] }));
    }
  };
  return {
    service,
    send,
    /** How many rows have been read from the store since the last call. */
    takeRead: (): number => [read, (read = 0)][0],
    async subscribe(request: Omit<SubscriptionRequest, 'name'> & { text: string }, recorder = new Recorder()) {
      await service.subscribe({ name: 'x', ...request }, recorder);
      if (recorder.unread === 0) await service.settled();
      return recorder;
    },
  };
}

const sumOf = (from: number, to: number, every = 1): number => ((to - from) / every) * ((from + to - every) / 2);

describe('a new query over a stored past', () => {
  it('reads only what its windows hold', async () => {
    const { service, send, subscribe, takeRead } = await stored();
    const now = WEEK + 7200;
    await send(0, now, 10);
    const answerOf = async (text: string, after = now - 11): Promise<[string, number]> => {
      takeRead();
      const { lines, warnings } = await subscribe({ text, after: second(after) });
      expect(warnings).toEqual([]);
      return [lines[0], takeRead()];
    };
    const few = expect.toSatisfy((count: number) => count < 2000) as number;
    const before = now - 60;
    expect(await answerOf(THIS_HOUR_AND_LAST_WEEK, before - 1)).toEqual([
      `${before}: now=${sumOf(before - 3600, before, 10)} then=${sumOf(before - WEEK - 3600, before - WEEK, 10)}`,
      few,
    ]);
    const fixed = windowed('(SUM(?v) AS ?sum)', `FROM "${second(1000)}" TO "${second(2000)}" CLOSED LEFT`);
    expect(await answerOf(fixed, 0)).toEqual([`2000: sum=${sumOf(1000, 2000, 10)}`, 100]);
    const last = (window: string): string => windowed('(MIN(?v) AS ?first)', window);
    expect(await answerOf(last('ROWS 3 STEP PT10S'))).toEqual([`${now - 10}: first=${now - 40}`, few]);
    const matching = last(`ROWS 3 STEP PT10S WHERE { ?e :v ?x FILTER (?x < ${now - 1000}) }`);
    expect(await answerOf(matching)).toEqual([`${now - 10}: first=${now - 1030}`, few]);
    expect((await answerOf(last('UNBOUNDED STEP PT10S')))[0]).toBe(`${now - 10}: first=0`);

    const live = await subscribe({ text: THIS_HOUR_AND_LAST_WEEK });
    await send(now, now + 7201, 10);
    await service.settled();
    const end = now + 7200;
    expect([live.lines.length, live.lines.at(-1)]).toEqual([
      121,
      `${end}: now=${sumOf(end - 3600, end, 10)} then=${sumOf(end - WEEK - 3600, end - WEEK, 10)}`,
    ]);
  });

  it('is explained from the rows of both weeks', async () => {
    const { service, send, takeRead } = await stored(THIS_HOUR_AND_LAST_WEEK);
    await send(0, WEEK + 7201, 2);
    await service.settled();
    takeRead();
    const answer = { then: String(sumOf(3600, 7200, 2)) };
    const why = await service.why.ask(service.queries.get('q'), { time: second(WEEK + 7200), answer });
    expect([why.count, takeRead() < 20_000]).toEqual([1, true]);
  });

  it('refills an UNBOUNDED window after a live change', async () => {
    const { service, send } = await stored(windowed('(SUM(?v) AS ?sum)', 'UNBOUNDED STEP PT1000S').replace(':v', ':w'));
    await send(0, 5000);
    const recorder = new Recorder();
    await service.subscribe({ query: 'q' }, recorder);
    await service.documents.put('ontology', 'more', { text: `${PREFIXES}:v rdfs:subPropertyOf :w .` });
    await send(5000, 5001);
    await service.settled();
    expect(recorder.lines).toEqual([`5000: sum=${sumOf(0, 5000)}`]);
    expect(recorder.warnings.filter((warning) => warning.includes('row log'))).toEqual([]);
  });
});

describe('a subscriber that stops reading on its way from the past', () => {
  it('holds up no producer, and then gets each instant once', async () => {
    const { service, send, subscribe } = await stored();
    await send(0, 50_000);
    const slow = new Recorder();
    slow.unread = FULL_BACKLOG + 1;
    await subscribe({ text: SUM.replaceAll('PT10S', 'PT1000S'), after: second(0) }, slow);
    const end = 50_000 + 2 * CROWDED_ROWS;
    await send(50_000, end);
    expect(slow.lines.length).toBeLessThan(50);
    slow.unread = 0;
    await send(end, end + 1001);
    await service.settled();
    const instants = Array.from({ length: end / 1000 + 1 }, (_, step) => 1000 * (step + 1));
    expect(slow.lines).toEqual(instants.map((time) => `${time}: sum=${sumOf(time - 1000, time)}`));
  });
});

describe('a stream that runs far ahead of another', () => {
  it('waits in the store, and is joined as though it had kept pace', async () => {
    const { service, send, subscribe, takeRead } = await stored();
    const text = `${PREFIXES}SELECT (COUNT(*) AS ?n) FROM NAMED WINDOW :a ON <a> [RANGE PT1000S STEP PT1000S]
      FROM NAMED WINDOW :b ON <b> [RANGE PT1000S STEP PT1000S] { WINDOW :a { ?x :v ?v } WINDOW :b { ?y :v ?v } }`;
    const { lines } = await subscribe({ text });
    await send(0, 300_001);
    await send(0, 300_001, 100, 'b');
    await service.settled();
    expect(lines).toEqual(Array.from({ length: 300 }, (_, step) => `${1000 * (step + 1)}: n=10`));
    expect(takeRead()).toBeGreaterThan(100_000);
  });
});

describe("a week's lag", () => {
  it('keeps nothing of the week in memory', async () => {
    const project = liveProject(THIS_HOUR_AND_LAST_WEEK.replaceAll('PT1M', 'PT10M'));
    const probe = ['--expose-gc', join(import.meta.dirname, 'lag-probe.js'), project];
    const { status, stdout, stderr } = await startProgram(process.execPath, probe).ended;
    expect(status, stderr).toBe(0);
    const { last, bytesPerRow } = JSON.parse(stdout) as { last: string; bytesPerRow: number };
    expect(last).toBe(String(sumOf(86_400 - 3600, 86_400)));
    // A row that waited in memory would take 32.
    expect(bytesPerRow).toBeLessThan(8);
  });
});
