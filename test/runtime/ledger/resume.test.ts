import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { FULL_BACKLOG } from '../../../src/runtime/live/subscribers/audience.js';
import { resultsMessage } from '../../../src/server/messages.js';
import { PREFIXES } from '../../support/project.js';
import { COUNT, liveProject, second, SUM, windowed } from '../live-project.js';
import { dataFolder, storedService, timeOf } from './support.js';

const RANDOM = windowed('?v (RAND() AS ?r) (UUID() AS ?u)', 'RANGE PT20S STEP PT10S');
const GRAPHS = `${PREFIXES}CONSTRUCT { [] :of ?o ; :v ?v . :all :has ?v }
  FROM NAMED WINDOW :w ON <a> [RANGE PT10S STEP PT10S] WHERE { WINDOW :w { ?o :v ?v } }`;

const values = (messages: readonly string[]): string[] =>
  messages.map(
    (message) =>
      `${Date.parse(timeOf(message)) / 1000}: ${[...message.matchAll(/"value":"([^"]*)"/g)].map(([, text]) => text).join()}`,
  );

describe('a resumed query', () => {
  const QUERIES = {
    'random values': RANDOM,
    'no step': windowed('?v', 'RANGE PT7S'),
    'a sum': SUM,
    ISTREAM: windowed('?v', 'RANGE PT20S STEP PT5S').replace('SELECT', 'REGISTER ISTREAM :i AS SELECT'),
    CONSTRUCT: GRAPHS,
  };

  it.each(Object.entries(QUERIES))('gives the very messages that were missed, across restarts: %s', async (_, text) => {
    const [project, data] = [liveProject(text), dataFolder()];
    const gaps = fc.sample(fc.constantFrom(0, 1, 3, 8, 45), { seed: 5, numRuns: 36 });
    const sent = { results: [] as string[], changes: [] as string[] };
    const modes = ['results', 'changes'] as const;
    let time = 1;
    for (let run = 0; run < 3; run++) {
      const live = await storedService(project, data);
      const listeners = [];
      for (const mode of modes) {
        const last = sent[mode].at(-1);
        listeners.push(await live.listen({ query: 'q', after: last && timeOf(last) }, mode));
      }
      for (const gap of gaps.splice(0, 12)) await live.push(`${time % 4}@${(time += gap)}`);
      for (const [at, mode] of modes.entries()) sent[mode].push(...listeners[at].answers);
      await live.close();
    }

    const { listen } = await storedService(project, data);
    for (const mode of modes) {
      const times = sent[mode].map(timeOf);
      expect(times.length).toBeGreaterThan(8);
      expect(times).toEqual([...new Set(times)].sort());
      for (const [at, after] of times.entries()) {
        expect((await listen({ query: 'q', after }, mode)).answers).toEqual(sent[mode].slice(at + 1));
      }
    }
  });

  it('has the answers that nobody subscribed to, and its latest after a restart', async () => {
    const [project, data] = [liveProject(RANDOM), dataFolder()];
    const first = await storedService(project, data);
    await first.push('1@1 2@12 3@21');
    const latest = await first.service.queries.get('q').latest();
    await first.close();
    const { service, listen } = await storedService(project, data);
    const [again, { answers }] = [
      await service.queries.get('q').latest(),
      await listen({ query: 'q', after: second(0) }),
    ];
    expect(answers.map(timeOf)).toEqual([second(10), second(20)]);
    expect([latest, again].map((each) => each && resultsMessage(each))).toEqual([answers[1], answers[1]]);
  });

  it('is evaluated for the time before it was registered, and then goes on from its stored answers', async () => {
    const { service, push, listen } = await storedService(liveProject(SUM), dataFolder());
    await push('1@1 2@12 3@25');
    await service.register('late', RANDOM);
    const live = await listen({ query: 'late' });
    await push('4@31 5@41');
    const resumed = await listen({ query: 'late', after: second(0) });
    await push('6@51');
    expect(resumed.answers.map(timeOf)).toEqual([10, 20, 30, 40, 50].map(second));
    expect(resumed.answers.slice(2)).toEqual(live.answers);
    expect(service.queries.get('late').others.size).toBe(0);
  });

  it('gives changes that add up where its stored answers take over', async () => {
    const { service, push, listen } = await storedService(liveProject(SUM), dataFolder());
    await push('1@1 2@12 3@25');
    await service.register('late', RANDOM);
    await push('4@31 5@41');
    const held = new Set<string>();
    for (const message of (await listen({ query: 'late', after: second(0) }, 'changes')).answers) {
      const { added, removed } = JSON.parse(message) as Record<string, object[]>;
      for (const row of removed) expect(held.delete(JSON.stringify(row))).toBe(true);
      for (const row of added) held.add(JSON.stringify(row));
    }
    const [latest] = (await listen({ query: 'late', after: second(30) })).answers;
    expect(held).toEqual(
      new Set((JSON.parse(latest) as { bindings: object[] }).bindings.map((row) => JSON.stringify(row))),
    );
  });

  it('gives the answers of each text in turn, if it was replaced by one with the same variables', async () => {
    const { service, push, listen } = await storedService(liveProject(SUM), dataFolder());
    const live = await listen();
    await push('1@1 2@12');
    await service.register('q', windowed('(-SUM(?v) AS ?sum)'));
    await push('3@21');
    expect(values(live.answers)).toEqual(['10: 1', '20: -2']);
    expect((await listen({ query: 'q', after: second(0) })).answers).toEqual(live.answers);
    await expect(listen({ query: 'q', after: second(10) }, 'changes')).rejects.toThrow(/has been replaced since/);
  });

  it.each(['replaced by other variables', 'removed'])('has no answers from before it was %s', async (how) => {
    const { service, push, listen } = await storedService(liveProject(SUM), dataFolder());
    await push('5@1 2@12');
    if (how === 'removed') await service.remove('q');
    await service.register('q', how === 'removed' ? windowed('(COUNT(*) AS ?sum)') : COUNT);
    await push('3@21');
    expect(values((await listen({ query: 'q', after: second(0) })).answers)).toEqual(['10: 1', '20: 1']);
  });

  it('fills a long gap that it skipped', async () => {
    const { push, listen } = await storedService(
      liveProject(windowed('(COUNT(*) AS ?n)', 'RANGE PT1S STEP PT0.001S')),
      dataFolder(),
    );
    await push('1@1 1@900000 1@900000 1@900001');
    const { answers } = await listen({ query: 'q', after: second(899_999.99) });
    expect(answers.map(timeOf).map(Date.parse)).toEqual(Array.from({ length: 1010 }, (_, at) => 899_999_991 + at));
  });
});

describe('an answer', () => {
  it('is told to nobody until it is durable, and the query goes on once the store takes it', async () => {
    const { service, disk, send, listen } = await storedService(liveProject(SUM), dataFolder());
    const { messages, answers } = await listen();
    disk.takesAnswers = false;
    await send('1@1 2@12');
    await send('3@21');
    await vi.waitUntil(() => disk.refusals > 3 && service.queries.get('q').shared.progress === 20e6);
    expect(messages).toHaveLength(1);
    await expect(service.queries.get('q').latest()).rejects.toThrow('the disk is full');
    disk.takesAnswers = true;
    await service.settled();
    expect(values(answers)).toEqual(['10: 1', '20: 2']);
  });

  it('that was not stored is worked out again after a restart', async () => {
    const [project, data] = [liveProject(SUM), dataFolder()];
    const first = await storedService(project, data);
    await first.push('1@1 2@12');
    first.disk.takesAnswers = false;
    await first.send('3@21 4@31');
    await vi.waitUntil(() => first.disk.refusals > 0);
    await first.close();
    const { listen } = await storedService(project, data);
    expect(values((await listen({ query: 'q', after: second(0) })).answers)).toEqual(['10: 1', '20: 2', '30: 3']);
  });

  it('shares an entry of the store with others, where each row is an instant', async () => {
    const { store, push } = await storedService(liveProject(windowed('?v', 'NOW')), dataFolder());
    await push(Array.from({ length: 5000 }, (_, at) => `${at}@${at}`).join(' '));
    let pages = 0;
    for await (const { body } of store.answers('q', -Infinity)) pages += Math.sign(body.length);
    expect(pages).toBeLessThan(2500);
  });
});

describe('a query that is removed', () => {
  it('leaves nothing in the store, though the clock had moved it further than was stored', async () => {
    let now = 1e9;
    const project = liveProject(windowed('?v', 'RANGE PT100S'), ['idle: PT1S']);
    const { service, store, push } = await storedService(project, dataFolder(), () => now);
    await push('1@1');
    for (const millis of [2000, 2000, 100]) {
      now += millis;
      await service.readClock();
      await service.settled();
    }
    await service.remove('q');
    await service.settled();
    expect([...(await store.records('answers/')).keys()]).toEqual([]);
  });
});

describe('a query downstream', () => {
  it('reads after a restart the very rows that were given upstream', async () => {
    const reader = `${PREFIXES}SELECT ?r FROM NAMED WINDOW :w ON <q> [RANGE PT100S STEP PT50S]
      WHERE { WINDOW :w { ?x :r ?r } } ORDER BY ?r`;
    const upstream = `${PREFIXES}CONSTRUCT { ?o :r ?r } FROM NAMED WINDOW :w ON <a> [RANGE PT10S STEP PT10S]
      WHERE { WINDOW :w { ?o :v ?v } BIND(STRUUID() AS ?r) }`;
    const [project, data] = [liveProject(upstream, [], { 'reader.rq': reader }), dataFolder()];
    const first = await storedService(project, data);
    await first.push('1@1 2@12 3@55');
    await first.close();
    const { push, listen } = await storedService(project, data);
    await push('4@61 5@111');
    const ids = (messages: string[]): string[] => messages.flatMap((message) => message.match(/[\da-f-]{36}/g) ?? []);
    const given = ids((await listen({ query: 'q', after: second(0) })).answers);
    const read = (await listen({ query: 'reader', after: second(0) })).answers;
    expect(read.map((message) => ids([message]))).toEqual([given.slice(0, 2).sort(), given.slice(0, 4).sort()]);
    const anew = await listen({ name: 'reader', text: reader, after: second(0) });
    expect(anew.answers).toEqual(read);
  });
});

describe('a slow subscriber', () => {
  const CASES = [
    ['a registered query', { query: 'q' }],
    ['its own text', { name: 'q', text: windowed('?v', 'RANGE PT15S') }],
  ] as const;

  describe.each(['results', 'changes'] as const)('that takes %s', (mode) => {
    it.each(CASES)('of %s loses and repeats nothing, however often it stalls', async (_, request) => {
      const { service, push, listen } = await storedService(liveProject(RANDOM), dataFolder());
      const [slow, quick] = [await listen(request, mode), await listen(request, mode)];
      let time = 11;
      await push('1@1 2@11');
      for (const isStalled of fc.sample(fc.boolean(), { seed: 3, numRuns: 16 })) {
        slow.unread = isStalled ? FULL_BACKLOG + 1 : 0;
        const before = slow.messages.length;
        await push(`${time}@${(time += 7)}`);
        if (isStalled) expect(slow.messages).toHaveLength(before);
      }
      slow.unread = 0;
      await vi.waitFor(() => expect(slow.answers).toEqual(quick.answers));
      expect(quick.answers.length).toBeGreaterThan(10);
      expect(service.queries.get('q').subscribers).toBe('text' in request ? 0 : 2);
    });
  });

  it('goes on with the new text of a query that is replaced while it is behind', async () => {
    const { service, push, listen } = await storedService(liveProject(SUM), dataFolder());
    const slow = await listen();
    slow.unread = FULL_BACKLOG + 1;
    await push('1@1 2@12');
    await service.register('q', windowed('(-SUM(?v) AS ?sum)'));
    await push('3@21');
    slow.unread = 0;
    await vi.waitFor(() => expect(values(slow.answers)).toEqual(['10: 1', '20: -2']));
  });

  it('is told when its query is removed', async () => {
    const { service, push, listen } = await storedService(liveProject(SUM), dataFolder());
    const slow = await listen();
    slow.unread = FULL_BACKLOG + 1;
    await push('1@1 2@12');
    await service.remove('q');
    expect(slow.answers).toEqual([expect.stringContaining('"code":"removed"')]);
  });
});
