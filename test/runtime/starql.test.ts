// STARQL's pulses and scripts, in a replay and in a service.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeObjects } from '../../src/sources/decode.js';
import { answersTo, csvOf, PREFIX, projectOf, replayed, ROWS, rowsOf } from '../languages/starql/support.js';
import { Client, serverOf } from '../server/client.js';
import { runOntide } from '../support/command.js';
import { storedService } from './durable/support.js';
import { second } from './live-project.js';
import { Recorder, serviceOf } from './live/support.js';

const sums = (window: string, pulse: string): string => `CREATE STREAM q AS SELECT (SUM(?v) AS ?sum)
  FROM readings ${window} USING PULSE WITH ${pulse} HAVING EXISTS i IN seq: GRAPH i { ?s :v ?v }`;
const TENS = '[NOW-9s, NOW]->10s';

const live = (folder: string) => serviceOf(folder, undefined, rowsOf);
const stored = (folder: string) => storedService(folder, { rowsOf });

describe('a pulse', () => {
  const upTo = (max: number) => fc.integer({ min: 1, max });
  const optional = (values: fc.Arbitrary<number>) => fc.option(values, { nil: undefined, freq: 3 });
  const cases = fc.record({
    range: fc.nat(8),
    lag: fc.constantFrom(0, 0, 3, 70),
    slide: upTo(7),
    every: upTo(7),
    start: optional(fc.integer({ min: 90, max: 130 })),
    length: optional(fc.nat(40)),
    times: fc.uniqueArray(fc.integer({ min: 100, max: 125 }), { minLength: 2, maxLength: 8 }),
  });
  type Case = typeof cases extends fc.Arbitrary<infer Value> ? Value : never;

  /** The script, its rows, and by the definition the answers up to a time, or up to where a replay stops. */
  function spelled({ range, lag, slide, every, start, length, times }: Case) {
    const end = length === undefined ? Infinity : (start ?? 90) + length;
    const bounds = `${start ? `START = ${start}s,` : ''} ${end < Infinity ? `END = ${end}s,` : ''}`;
    const rows = times.toSorted((a, b) => a - b).map((t, i) => ({ t, v: 2 ** i }));
    const answers = (until?: number): string[] => {
      const lines: string[] = [];
      for (let tick = start ?? 0; tick <= Math.min(end, until ?? Infinity); tick += every) {
        const step = tick - ((tick - (start ?? 0)) % slide);
        const held = rows.filter(({ t }) => step - lag - range <= t && t <= step - lag);
        if (step - lag >= rows[0].t) lines.push(`${tick}: sum=${held.reduce((sum, { v }) => sum + v, 0)}`);
        if (until === undefined && step >= rows[rows.length - 1].t) break;
      }
      return lines;
    };
    const script = sums(`${lag}s <- [NOW-${range}s, NOW]->${slide}s`, `${bounds} FREQUENCY = ${every}s`);
    return { script, rows: rows.map(({ t, v }) => `a${v}@${t}`), answers };
  }
  const runs = (numRuns: number) => ({ seed: 1, numRuns });

  test('gives its ticks from START to END, each with the window as at its latest slide', async () => {
    const property = fc.asyncProperty(cases, async (given) => {
      const { script, rows, answers } = spelled(given);
      expect(await answersTo(script, rows.join(' '))).toEqual(answers());

      const { service, push, subscribe } = await live(projectOf(script));
      const { lines } = await subscribe();
      for (const row of rows) await push(row, 'readings');
      await service.announce('readings', second(220));
      await service.settled();
      expect(lines).toEqual(answers(219));
      await service.close();
    });
    await fc.assert(property, runs(30));
  });

  test('goes on after a restart', async () => {
    const property = fc.asyncProperty(cases, async (given) => {
      const { script, rows, answers } = spelled(given);
      const folder = projectOf(script);
      const before = await stored(folder);
      await before.push(rows.slice(0, -1).join(' '), undefined, 'readings');
      await before.service.close();
      const { service, push, subscribe } = await stored(folder);
      await push(rows[rows.length - 1], undefined, 'readings');
      await service.announce('readings', second(220));
      expect((await subscribe({ query: 'q', after: second(0) })).lines).toEqual(answers(219));
      await service.close();
    });
    await fc.assert(property, runs(2));
  });

  const PAST = sums(TENS, 'START = 20s, END = 35s');
  const ANSWERS = ['20: sum=2', '30: sum=4'];

  test.each([live, stored])('with a past START answers from the row log', async (open) => {
    const { service, subscribe } = await open(projectOf(sums(TENS, 'FREQUENCY = 10s'), 'a1@5 a2@15 a4@25 a8@35 a0@99'));
    expect((await subscribe({ name: 'text', text: PREFIX + PAST })).lines).toEqual(ANSWERS);
    const { entry } = await service.register('past', PREFIX + PAST);
    expect((await subscribe({ query: 'past' })).lines).toEqual(ANSWERS);
    expect((await subscribe({ query: 'past', after: second(20) })).lines).toEqual(ANSWERS.slice(1));
    expect((await entry.latest())?.answer.time).toBe(30e6);
  });

  test("with a past START answers from a stream's history", async () => {
    const older = (rows?: string): string =>
      projectOf(PAST, rows, ['history: older.csv'], { 'older.csv': csvOf('a1@5 a2@15 a4@25 a8@35') });
    expect(await replayed(older('a0@99'))).toEqual(ANSWERS);
    for (const open of [live, stored]) {
      for (const rows of [undefined, 'a0@99']) {
        const { subscribe } = await open(older(rows));
        expect((await subscribe()).lines).toEqual(ANSWERS);
      }
    }
  });

  test('with a START before the rows that are kept, begins where they do and says so', async () => {
    const folder = projectOf(sums(TENS, 'FREQUENCY = 10s'), 'a1@5 a2@15 a4@25 a8@55 a0@61', ['retain: PT30S']);
    const { service, subscribe } = await stored(folder);
    await service.settled();
    await service.sweep();
    const { lines, warnings } = await subscribe({ name: 'text', text: PREFIX + sums(TENS, 'START = 10s') });
    expect(lines).toEqual(['60: sum=8']);
    expect(warnings).toEqual([expect.stringContaining('not at START')]);
  });

  test('is explained', async () => {
    const cwd = projectOf(sums(TENS, 'START = 20s, END = 35s, FREQUENCY = 2s'), ROWS);
    const { stdout } = await runOntide(['explain'], { cwd });
    expect(stdout).toContain(
      `at each tick of a pulse of PT2S from ${second(20)} to ${second(35)}, where c is the latest`,
    );
  });
});

describe('a script', () => {
  const script = (pulse = ''): string => `
    CREATE STREAM High AS CONSTRUCT GRAPH NOW { ?s a :High } FROM readings [NOW, NOW]->1s ${pulse}
    WHERE { ?s :limit ?limit } HAVING EXISTS ?v: GRAPH { ?s :v ?v } AND ?v > ?limit
    CREATE STREAM often AS SELECT ?s (COUNT(*) AS ?n) FROM high [NOW-9s, NOW]->10s ${pulse}
    HAVING EXISTS i IN seq: GRAPH i { ?s a :High }`;
  const OTHER = sums(TENS, 'FREQUENCY = 10s');
  const FIRST = ['10: n=1 s=:a', '10: n=1 s=:b'];

  test('is registered stream by stream, and they go on after a restart', async () => {
    const folder = projectOf(OTHER);
    const before = await stored(folder);
    await before.service.register('mine', PREFIX + script());
    await before.push(`${ROWS} a5@12`, undefined, 'readings');
    await before.service.close();
    const { service, push, subscribe } = await stored(folder);
    expect(service.queries.registered.map(({ query }) => query.name)).toEqual(['q', 'High', 'mine']);
    await push('a6@13 a0@21', undefined, 'readings');
    expect((await subscribe({ query: 'OFTEN', after: second(0) })).lines).toEqual([...FIRST, '20: n=2 s=:a']);
  });

  test('in a file loses a stream that is taken out of it', async () => {
    const folder = projectOf(script());
    await (await stored(folder)).service.close();
    const file = join(folder, 'script.starql');
    writeFileSync(file, readFileSync(file, 'utf8').split('CREATE STREAM often')[0]);
    expect((await stored(folder)).service.queries.registered.map(({ query }) => query.name)).toEqual(['High']);
  });

  test('registers nothing if one of its streams has a fault', async () => {
    const url = await serverOf(projectOf(OTHER));
    const put = (body: string) => fetch(`${url}/queries/often`, { method: 'PUT', body: PREFIX + body });
    const names = async () =>
      ((await (await fetch(`${url}/queries`)).json()) as { name: string }[]).map(({ name }) => name);
    for (const body of [`${script()} AND ?x > 1`, script().replace('readings', 'often')]) {
      expect([(await put(body)).status, await names()]).toEqual([400, ['q']]);
    }
    expect([(await put(script())).status, (await put(script())).status]).toEqual([201, 200]);
    expect(await names()).toEqual(['q', 'High', 'often']);
  });

  test('in a subscription gives its last stream, and runs the others for that alone', async () => {
    const client = await Client.connect(await serverOf(projectOf(OTHER.replace('STREAM q', 'STREAM High'))));
    expect(await client.ask({ type: 'subscribe', id: 1, text: PREFIX + script() })).toMatchObject({ vars: ['s', 'n'] });
    client.send({ type: 'push', stream: 'readings', rows: rowsOf(`${ROWS} a0@11`) });
    const messages = await client.until(({ type }) => type === 'results');
    expect(messages.at(-1)).toMatchObject({ query: 'often', time: second(10), bindings: { length: 2 } });
  });

  test.each([live, stored])('reaches into the past through all of its streams', async (open) => {
    const { service, subscribe } = await open(projectOf(OTHER, `${ROWS} a5@12 a0@21`));
    const all = [...FIRST, '20: n=1 s=:a'];
    const streams = service.streams.length;
    const recorder = new Recorder();
    const unsubscribe = await service.subscribe({ name: 'text', text: PREFIX + script(), after: second(9) }, recorder);
    await service.settled();
    unsubscribe();
    expect([recorder.lines, service.streams.length]).toEqual([all, streams]);

    const text = PREFIX + script('USING PULSE WITH START = 0s');
    expect((await subscribe({ name: 'text', text })).lines).toEqual(all);
    await service.register('often', text);
    expect((await subscribe({ query: 'often' })).lines).toEqual(all);
  });

  test("reaches into a stream's history through all of its streams", async () => {
    const files = { 'older.csv': csvOf(ROWS) };
    const text = script('USING PULSE WITH START = 0s, END = 20s');
    const folder = projectOf(text, 'a0@99', ['history: older.csv'], files);
    expect(await replayed(folder, ['often'])).toEqual(FIRST);
    for (const open of [live, stored]) {
      const { lines, warnings } = await (await open(folder)).subscribe({ query: 'often' });
      expect([lines, warnings]).toEqual([FIRST, []]);
    }
    const alone = projectOf(text, undefined, ['history: older.csv'], { 'older.csv': csvOf(`${ROWS} a0@11`) });
    expect((await (await stored(alone)).subscribe({ query: 'often' })).lines).toEqual(FIRST);
  });

  test.each([live, stored])('goes on, and follows a change, after the END of a stream that it reads', async (open) => {
    const text = script().replace('->1s', '->1s USING PULSE WITH END = 9s').replace('NOW-9s', 'NOW-29s');
    const { service, subscribe } = await open(projectOf(text));
    const { lines } = await subscribe({ query: 'often' });
    const push = (rows: string) =>
      service.push('readings', (shape, clock) => decodeObjects(shape, rowsOf(rows), clock));
    await push(`${ROWS} a9@15`);
    await service.settled();
    await service.documents.put('data', 'more', { text: `${PREFIX}:c a :High ; :limit 1 .` });
    await push('a9@21');
    await service.settled();
    expect(lines).toEqual([...FIRST, '20: n=1 s=:a', '20: n=1 s=:b', '20: n=2 s=:c']);
  });

  test.each([live, stored])("that reads a fixed window's output keeps to the time of the source", async (open) => {
    const window = `[FROM "${second(0)}" TO "${second(5)}"]`;
    const files = {
      'fixed.rq': `${PREFIX}CONSTRUCT { ?s :was ?v } FROM NAMED WINDOW :w ON <readings> ${window} { WINDOW :w { ?s :v ?v } }`,
    };
    const text =
      'CREATE STREAM q AS SELECT COUNT(*) AS ?n FROM fixed [NOW-9s, NOW]->10s HAVING ONCE GRAPH { ?s :was ?v }';
    const folder = projectOf(text, undefined, [], files);
    const file = join(folder, 'ontide.yaml');
    writeFileSync(file, readFileSync(file, 'utf8').replace('"*.starql"', '"*.starql", fixed.rq'));
    const { service, subscribe } = await open(folder);
    const { lines } = await subscribe({ query: 'q' });
    await service.push('readings', (shape, clock) => decodeObjects(shape, rowsOf(`${ROWS} a9@25`), clock));
    await service.settled();
    expect(lines).toEqual(['10: n=3', '20: n=0']);
  });

  test('is warned of a stream with no triples, and of a WHERE that looks for what a stream has', async () => {
    const text = `${OTHER} CREATE STREAM r AS SELECT ?s FROM Q [NOW, NOW] WHERE { ?s :v 1 } HAVING GRAPH { ?s a :Sensor }`;
    const { service } = await live(projectOf(text));
    expect(service.queries.get('r').query.warnings.map(({ hint }) => hint)).toEqual([
      'No mapping reads q. A SELECT gives rows: map them, or write it as a CONSTRUCT.',
      expect.stringContaining(':v is in stream readings. WHERE sees static data.'),
    ]);
  });

  test('is checked: a syntax error once, and a cycle at its place', async () => {
    const check = async (text: string) => (await runOntide(['check'], { cwd: projectOf(text, ROWS) })).stderr;
    expect((await check(`${script()} AND`)).match(/expected a formula/g)).toHaveLength(1);
    const cycle = await check(script().replace('readings', 'often'));
    expect(cycle.match(/\S+ queries form a cycle/g)).toEqual(['script.starql:3:67: queries form a cycle']);
  });
});
