// What a change to the ontology or to static data does to the queries that run.

import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { decodeObjects } from '../../../src/sources/decode.js';
import { MemoryLog } from '../../../src/store/memory-log.js';
import { PREFIXES, type Files } from '../../support/project.js';
import { B_IS_X, changingProject, kindedRows, ofClass } from '../changing-project.js';
import { second } from '../live-project.js';
import { serviceOf, type Recorder } from './support.js';

const SLIDING = 'RANGE PT30S STEP PT10S';
const SUM = { select: '(SUM(?v) AS ?sum)' };
const STATIC = `${PREFIXES}SELECT ?p { ?p a :X }`;

async function running(queries: Record<string, string>, { log, files }: { log?: MemoryLog; files?: Files } = {}) {
  const live = await serviceOf(changingProject(queries, files), log, kindedRows);
  const { documents } = live.service;
  return {
    ...live,
    documents,
    put: (text: string, name = 'more', dryRun = false) => documents.put('ontology', name, { text }, { dryRun }),
    putData: (text: string, name = 'more') => documents.put('data', name, { text: PREFIXES + text }),
    async until(time: number, stream = 'a'): Promise<void> {
      await live.service.announce(stream, second(time));
      await live.service.settled();
    },
  };
}

const versionsOf = ({ deliveries }: Recorder): number[] => deliveries.map(({ version }) => version);

describe('a change', () => {
  it('counts from the next instant on, over rows that were filtered out or folded into panes', async () => {
    const { push, put, until, subscribe } = await running({ q: ofClass(':X', SLIDING, SUM) });
    const subscriber = await subscribe();
    await push('A1@1 B10@2 A100@11 B1000@12');
    expect(await put(B_IS_X)).toMatchObject({ version: 2, replanned: ['q'], warnings: [] });
    await until(40);
    expect(subscriber.lines).toEqual(['10: sum=1', '20: sum=1111', '30: sum=1111', '40: sum=1100']);
    expect(versionsOf(subscriber)).toEqual([1, 2, 2, 2]);
  });

  it.each([
    ['no row has come', SLIDING, undefined, undefined],
    ['a fixed window is over', `FROM "${second(0)}" TO "${second(10)}"`, 'A1@1 A2@20', undefined],
    ['a subscription starts later', SLIDING, 'A1@1', second(40)],
  ])('does not wait for a timer when %s', async (_, window, rows, after) => {
    const text = ofClass(':X', window);
    const { push, put, subscribe } = await running({ q: text });
    if (rows) await push(rows);
    if (after) await subscribe({ text, name: 'own', after });
    // With the clock stopped, a wait that only its deadline can end would never do so.
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => void vi.useRealTimers());
    expect(await put(B_IS_X, 'more', true)).toMatchObject({ version: 1 });
    expect(await put(B_IS_X)).toMatchObject({ version: 2 });
  });

  it('leaves to the old version the instants that were complete, though they had not been worked out', async () => {
    const { send, put, subscribe } = await running({ q: ofClass(':X', 'RANGE PT2000S STEP PT1S', SUM) });
    const subscriber = await subscribe();
    await send('A1@0 B10@0 C0@1500');
    await put(B_IS_X);
    expect(subscriber.lines).toEqual(Array.from({ length: 1500 }, (_, at) => `${at + 1}: sum=1`));
  });

  it.each([
    ['DSTREAM', SLIDING, ['20: v=1']],
    ['ISTREAM', SLIDING, ['10: v=1', '30: v=1']],
    ['DSTREAM', 'FROM NOW-PT35S TO NOW-PT5S STEP PT10S', ['20: v=1']],
    ['DSTREAM', 'RANGE PT60S', ['15: v=1']],
    ['DSTREAM', 'ROWS 5', ['15: v=1']],
  ])('makes %s over [%s] compare with what the old plan answered', async (operator, window, lines) => {
    const { push, put, documents, until, subscribe } = await running({ q: ofClass(':X', window, { operator }) });
    const subscriber = await subscribe();
    await push('A1@1 B2@2');
    await until(12);
    await documents.delete('ontology', 'base');
    await push('C0@15');
    await until(22);
    await put(`${PREFIXES}:A rdfs:subClassOf :X .`);
    await until(30);
    expect(subscriber.lines).toEqual(lines);
  });

  it('that is undone before the next instant shows nothing', async () => {
    const { push, put, documents, until, subscribe } = await running({
      q: ofClass(':X', SLIDING, { operator: 'ISTREAM' }),
    });
    const subscriber = await subscribe();
    await push('A1@1 B2@2 C0@11');
    await documents.delete('ontology', 'base');
    await put(`${PREFIXES}:A rdfs:subClassOf :X .`);
    await until(20);
    expect(subscriber.lines).toEqual(['10: v=1']);
  });

  it('is old news to a subscription that starts two instants later', async () => {
    const text = ofClass(':X', 'RANGE PT60S STEP PT10S', { operator: 'ISTREAM' });
    const { push, put, until, subscribe } = await running({ q: text });
    await push('A1@1 B2@2');
    const subscriber = await subscribe({ text, name: 'own', after: second(20) });
    await put(B_IS_X);
    await push('B3@25');
    await until(30);
    expect(subscriber.lines).toEqual(['30: v=3']);
  });

  it("reaches a window's own selection", async () => {
    const q = `${PREFIXES}SELECT ?v FROM NAMED WINDOW :w ON <a> [ROWS 1 STEP PT10S WHERE { ?e a :X }] { WINDOW :w { ?o :v ?v } }`;
    const { push, put, until, subscribe } = await running({ q });
    const subscriber = await subscribe();
    await push('A1@1 B2@2 C0@11');
    await put(B_IS_X);
    await until(21);
    expect(subscriber.lines).toEqual(['10: v=1', '20: v=2']);
  });

  it('re-plans only what it touches, and the rest carry its version', async () => {
    const { push, put, putData, until, subscribe } = await running({
      x: ofClass(':X', SLIDING),
      a: ofClass(':A', SLIDING),
      fixed: STATIC,
      schema: `${PREFIXES}SELECT ?c { ?c rdfs:subClassOf :X }`,
    });
    const untouched = await subscribe({ query: 'a' });
    await push('A1@1 C0@11');
    expect((await put(B_IS_X)).replanned).toEqual(['x', 'fixed', 'schema']);
    expect(await put(B_IS_X)).toMatchObject({ version: 2, replanned: [] });
    expect(await put(`${B_IS_X} # the same`)).toMatchObject({ version: 3, replanned: [] });
    expect((await putData(':p3 a :B .')).replanned).toEqual(['fixed']);
    expect((await putData(':p3 a :B ; :colour "red" .')).replanned).toEqual([]);
    await until(20);
    expect(versionsOf(untouched)).toEqual([1, 5]);
  });

  it('keeps the blank nodes of a document that is put again', async () => {
    const { putData } = await running({ q: `${PREFIXES}SELECT * { ?s :has ?o }` });
    expect((await putData(':p1 :has [ :n 1 ] .')).replanned).toEqual(['q']);
    expect((await putData(':p1 :has [ :n 1 ] . :p1 :other 2 .')).replanned).toEqual([]);
  });

  it('follows owl:sameAs into a window', async () => {
    const q = `${PREFIXES}SELECT ?o FROM NAMED WINDOW :w ON <a> [${SLIDING}] { WINDOW :w { :alias :v ?o } }`;
    const { service, putData, until, subscribe } = await running({ q });
    const subscriber = await subscribe();
    await service.push('a', (shape, clock) => decodeObjects(shape, [{ id: 7, kind: 'A', v: 5, t: 1 }], clock));
    await until(10);
    await putData(':alias owl:sameAs <http://example.org/a/7/1> .');
    await until(20);
    expect(subscriber.lines).toEqual(['20: o=5']);
  });

  it('answers a query that reads no stream again, even with nothing', async () => {
    const { put, documents, subscribe } = await running({ q: STATIC });
    const subscribers = [await subscribe(), await subscribe({ text: STATIC, name: 'own' })];
    await put(B_IS_X);
    await put(`${PREFIXES}:C rdfs:subClassOf :D .`, 'other');
    await documents.delete('data', 'site.ttl');
    for (const { deliveries } of subscribers) {
      const sizes = deliveries.map(({ version, answer }) => `${version}: ${answer.rows.size}`);
      expect(sizes).toEqual(['1: 1', '2: 2', '3: 2', '4: 0']);
    }
  });

  it('gives a resumed query what it answered, and a new one what follows from the ontology now', async () => {
    const text = ofClass(':X', SLIDING, SUM);
    const { push, put, until, subscribe } = await running({ q: text });
    await push('A1@1 B10@2 C0@11');
    await put(B_IS_X);
    await until(20);
    const resumed = await subscribe({ query: 'q', after: second(0) });
    const fresh = await subscribe({ text, name: 'own', after: second(0) });
    expect([resumed.lines, versionsOf(resumed)]).toEqual([
      ['10: sum=1', '20: sum=11'],
      [1, 2],
    ]);
    expect([fresh.lines, versionsOf(fresh)]).toEqual([
      ['10: sum=11', '20: sum=11'],
      [2, 2],
    ]);
  });

  it('says so when a query is resumed from before the plans that are kept', async () => {
    const { push, put, subscribe } = await running({ q: ofClass(':X', SLIDING, SUM) });
    for (let round = 0; round < 34; round++) {
      await push(`B1@${round * 10}`);
      await put(round % 2 === 0 ? B_IS_X : '');
    }
    const resumed = await subscribe({ query: 'q', after: second(0) });
    expect(resumed.warnings).toEqual([expect.stringMatching(/up to .*00:00:29.* under version 4/)]);
    expect(versionsOf(resumed).slice(0, 4)).toEqual([4, 4, 4, 5]);
  });

  it('warns by name of a window that the log no longer fills', async () => {
    const reader = `${PREFIXES}SELECT ?v FROM NAMED WINDOW :w ON <q> [NOW] { WINDOW :w { ?o :v ?v } }`;
    const queries = { q: ofClass(':X', 'UNBOUNDED STEP PT1000S', SUM), reader };
    const { push, put, until, subscribe } = await running(queries, { log: new MemoryLog(10) });
    const subscribers = [await subscribe(), await subscribe({ query: 'reader' })];
    for (const time of [1, 2])
      await push(
        Array<string>(600)
          .fill(`A1@${time * 10}`)
          .join(' '),
      );
    const warning = /query q has a new plan, whose window on a began with the rows from .*00:00:10/;
    expect((await put(B_IS_X)).warnings).toMatchObject([{ message: expect.stringMatching(warning) as string }]);
    for (const { warnings } of subscribers) expect(warnings.at(-1)).toMatch(warning);
    await until(1000);
    expect(subscribers[0].lines).toEqual(['1000: sum=600']);
  });

  it('finds the rows of a stream that has run far ahead of the other', async () => {
    const q = `${PREFIXES}SELECT (COUNT(*) AS ?n) FROM NAMED WINDOW :w ON <a> [RANGE PT10S STEP PT10S]
FROM NAMED WINDOW :x ON <b> [RANGE PT10S STEP PT10S] { { WINDOW :w { ?o a :X } } UNION { WINDOW :x { ?o a :X } } }`;
    const { push, put, until, subscribe } = await running({ q }, { log: new MemoryLog(10) });
    const subscriber = await subscribe();
    await push('A1@0', 'b');
    for (const time of [1, 100, 200]) await push(Array<string>(600).fill(`B1@${time}`).join(' '));
    await put(B_IS_X);
    await until(10, 'b');
    expect(subscriber.lines).toEqual(['10: n=601']);
  });

  it('is refused if a registered query would no longer compile, and ends a subscription that would not', async () => {
    const text = `${PREFIXES}SELECT ?p FROM :g { ?p a :X }`;
    const { service, documents, subscribe } = await running({ q: STATIC });
    await documents.put('data', 'g', { text: `${PREFIXES}:p3 a :A .`, graph: 'http://example.org/g' });
    await service.register('named', text);
    const own = await subscribe({ text, name: 'own' });
    await expect(documents.delete('data', 'g')).rejects.toThrow(/query named would no longer compile/);
    expect([service.version.number, own.ending]).toEqual([2, undefined]);
    await service.remove('named');
    expect((await documents.delete('data', 'g')).warnings[0].message).toMatch(/subscription own ends/);
    expect(own.ending?.code).toBe('unknown');
  });

  it('reaches the queries that start while it is prepared, and changes come in order', async () => {
    const { service, push, put, until, subscribe } = await running({ q: ofClass(':X', SLIDING, SUM) });
    await push('A1@1 B10@2 C100@3');
    const changes = Promise.all([put(B_IS_X), put(`${PREFIXES}:C rdfs:subClassOf :X .`, 'other')]);
    const names = ['q'];
    while (service.version.number < 3 && names.length < 30) {
      names.push(`q${names.length}`);
      await service.register(names[names.length - 1], ofClass(':X', SLIDING, SUM));
      await new Promise(setImmediate);
    }
    expect((await changes).map(({ version }) => version)).toEqual([2, 3]);
    const subscribers = await Promise.all(names.map((query) => subscribe({ query })));
    await until(10);
    expect(subscribers.map(({ lines }) => lines)).toEqual(names.map(() => ['10: sum=111']));
  });

  it('is over at once for a query whose streams have had nothing', async () => {
    const { service, put } = await running({ q: ofClass(':X', SLIDING) });
    await put(B_IS_X);
    expect(service.queries.get('q').shared.version).toBe(2);
  });

  it('refreshes the warnings of queries', async () => {
    const { service, put } = await running({ q: `${PREFIXES}SELECT ?p { ?p a :Y }` });
    const warnings = (): unknown[] => service.queries.warningsOf(service.queries.get('q').shared);
    expect(warnings()).toHaveLength(1);
    await put(`${PREFIXES}:A rdfs:subClassOf :Y .`);
    expect(warnings()).toEqual([]);
    expect((await put('')).warnings).toMatchObject([{ message: expect.stringMatching(/^query q: .*:Y/) as string }]);
  });
});
