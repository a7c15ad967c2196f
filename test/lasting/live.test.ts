// Lasting facts under a live service: against a replay, across restarts and changes, and where the log has let rows go.

import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { checkpointRemoval } from '../../src/runtime/durable/checkpoints.js';
import { MemoryLog } from '../../src/store/memory-log.js';
import { openStore } from '../../src/store/open.js';
import { storedService } from '../runtime/durable/support.js';
import { second } from '../runtime/live-project.js';
import { serviceOf } from '../runtime/live/support.js';
import { PREFIXES, writeProject } from '../support/project.js';
import { answersOf } from '../support/readings.js';
import { readRows } from '../support/store.js';
import { filesFor, IS_ON, over, rowsOf } from './project.js';

const FROM_START = { query: 'q', after: second(0) };
const RAISED = { operator: 'ISTREAM' };
const CLEARED = { operator: 'DSTREAM' };
const ACROSS = 'HOLDS ON <b> { [] a :On ; :of ?x } UNTIL ON <a> { [] a :Off ; :of ?x }';
const AXIOMS = `
[ owl:onProperty [ owl:inverseOf :of ] ; owl:someValuesFrom :On ] rdfs:subClassOf :Started .
[ ontide:hasBeen :Started ; ontide:for "PT4S"^^xsd:duration ] rdfs:subClassOf :Steady .
[ ontide:was :Steady ; ontide:within "PT7S"^^xsd:duration ] rdfs:subClassOf :Warm .`;
const ROWS = {
  a: ['On1@1 On2@3 On1@6', 'Off1@12 On2@13', 'On3@21 Tick0@25', 'Off2@31 On1@33', 'Off3@41 Tick0@59'],
  b: ['On2@2', 'On1@9 On3@14', 'Tick0@22', 'On2@35', 'Tick0@59'],
};
const ticks = (from: number, to: number): string =>
  Array.from({ length: to - from }, (_, at) => `Tick0@${from + at}`).join(' ');

const QUERIES = [
  over('NOW', IS_ON, CLEARED),
  over('RANGE PT10S STEP PT5S', ACROSS),
  over('RANGE PT3S', `${ACROSS} FOR PT9S`, CLEARED),
  over('UNBOUNDED STEP PT10S', `${IS_ON} FOR PT9S`),
  over('FROM NOW-PT12S TO NOW-PT10S STEP PT5S', IS_ON, RAISED),
  over('NOW', '?x a :Warm', CLEARED),
];

const replayed = (query: string): Promise<string[]> =>
  answersOf(filesFor(query, { a: ROWS.a.join(' '), b: ROWS.b.join(' '), axioms: AXIOMS }));
const upToTheEnd = (lines: string[]): string[] => lines.filter((line) => parseInt(line) < 59);

describe('a query', () => {
  test.each(QUERIES)(
    'gives live what it gives in a replay, across changes that do not concern it: %#',
    async (query) => {
      const folder = writeProject(filesFor(query, { axioms: AXIOMS }));
      const { service, push, subscribe } = await serviceOf(folder, new MemoryLog(0, 1), rowsOf);
      const subscriber = await subscribe();
      for (const [i, rows] of ROWS.a.entries()) {
        await push(rows);
        await push(ROWS.b[i], 'b');
        await service.documents.put('data', 'more', { text: `${PREFIXES}:t${i} :near :t0 .` });
      }
      const expected = upToTheEnd(await replayed(query));
      expect(expected).not.toEqual([]);
      expect(upToTheEnd(subscriber.lines)).toEqual(expected);
    },
  );

  test.each([QUERIES[1], QUERIES[5]])('goes on after restarts, with a checkpoint and without: %#', async (query) => {
    const folder = writeProject(filesFor(query, { axioms: AXIOMS }));
    for (const turns of [[0], [1, 2], [3]]) {
      const { service, push } = await storedService(folder, { rowsOf });
      for (const i of turns) await push(ROWS.a[i]).then(() => push(ROWS.b[i], undefined, 'b'));
      await service.close();
      if (turns.length === 1) continue;
      const store = await openStore(join(folder, 'store'));
      await store.commit([checkpointRemoval('q')]);
      await store.close();
    }
    const { push, subscribe } = await storedService(folder, { rowsOf });
    await push(ROWS.a[4]);
    await push(ROWS.b[4], undefined, 'b');
    expect(upToTheEnd((await subscribe(FROM_START)).lines)).toEqual(upToTheEnd(await replayed(query)));
  });
});

describe('where the log has let rows go', () => {
  const ALSO = `{ ${IS_ON} } UNION { [] a :Alarm ; :of ?x }`;
  const alarm = { text: `${PREFIXES}:Trip rdfs:subClassOf :Alarm .` };

  async function forgetful(query: string) {
    const live = await serviceOf(writeProject(filesFor(query)), new MemoryLog(0, 1), rowsOf);
    const subscriber = await live.subscribe();
    for (const rows of ['On1@1 Wake2@2', ticks(3, 20), ticks(20, 30)]) await live.push(rows);
    const put = (text: string) => live.service.documents.put('ontology', 'more', { text });
    return { ...live, subscriber, put };
  }

  test.each([
    [over('NOW', ALSO, RAISED), ['1: x=:t1', '31: x=:t3']],
    [over('NOW', ALSO, CLEARED), ['31: x=:t3', '35: x=:t1']],
    [over('RANGE PT10S STEP PT10S', ALSO, CLEARED), ['50: x=:t1', '50: x=:t3']],
  ])('a new plan takes over the facts that the change leaves alone', async (query, lines) => {
    const { push, put, subscriber } = await forgetful(query);
    expect(await put(alarm.text)).toMatchObject({ replanned: ['q'], warnings: [] });
    await push('Trip3@31 Off1@35 Tick0@60');
    expect(subscriber.lines).toEqual(lines);
  });

  test('facts that it redefines begin again, with a warning', async () => {
    const { push, put, subscriber } = await forgetful(over('NOW', IS_ON, CLEARED));
    const { warnings } = await put(`${PREFIXES}:Wake rdfs:subClassOf :On .`);
    expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining('began with the rows from')]);
    await push('Tick0@31');
    expect(subscriber.lines).toEqual(['29: x=:t1']);
  });

  test('the rows within an expiry are kept', async () => {
    const { push, put, subscriber } = await forgetful(over('NOW', `${IS_ON} FOR PT40S`, CLEARED));
    expect(await put(`${PREFIXES}:Wake rdfs:subClassOf :On .`)).toMatchObject({ replanned: ['q'], warnings: [] });
    await push('Tick0@60');
    expect(subscriber.lines).toEqual(['41: x=:t1', '42: x=:t2']);
  });

  test('a subscription to the past is refused, and one to the present is warned', async () => {
    const { subscribe } = await forgetful(over('NOW'));
    await expect(subscribe({ name: 'own', text: over('RANGE PT2S'), after: second(25) })).rejects.toThrow(
      'reaches back only',
    );
    expect((await subscribe({ name: 'own', text: over('RANGE PT2S') })).warnings).toEqual([
      expect.stringContaining('began with'),
    ]);
  });

  test('a checkpoint stands for them', async () => {
    const folder = writeProject(filesFor(over('NOW', IS_ON, CLEARED), { settings: 'retain: PT5S' }));
    const first = await storedService(folder, { rowsOf });
    await first.push('On1@1 Tick0@2');
    let time = 10;
    const dropped = async (): Promise<void> => {
      await first.push(`Tick0@${(time += 10)}`);
      await first.wait(3);
      expect((await readRows(first.disk.store, 'a'))[0][0]).toBeGreaterThan(2e6);
    };
    await vi.waitFor(dropped, { timeout: 60_000, interval: 100 });
    await first.service.close();
    const { push, subscribe } = await storedService(folder, { rowsOf });
    const subscriber = await subscribe();
    await push(`Off1@${time + 1} Tick0@${time + 2}`);
    expect([subscriber.lines, subscriber.warnings]).toEqual([[`${time + 1}: x=:t1`], []]);
  });
});

test('a change to the axioms reads the whole stream anew, and counts from the next instant', async () => {
  const folder = writeProject(filesFor(over('NOW', '?x a :Warm', RAISED)));
  const { service, push, subscribe } = await serviceOf(folder, undefined, rowsOf);
  const subscriber = await subscribe();
  await push(`On1@1 On1@6 ${ticks(7, 20)}`);
  await service.documents.put('ontology', 'more', { text: `${PREFIXES}PREFIX ontide: <urn:ontide:> ${AXIOMS}` });
  await push('On2@20 On2@24 Tick0@30');
  expect(subscriber.lines).toEqual(['19: x=:t1', '24: x=:t2']);
});
