import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { FULL_BACKLOG } from '../../../src/runtime/live/subscribers/audience.js';
import { MemoryLog } from '../../../src/store/memory-log.js';
import { PREFIXES } from '../../support/project.js';
import { COUNT, liveProject, second, SUM, windowed } from '../live-project.js';
import { everySecond, Recorder, serviceOf, START } from './support.js';

const BOTH = `${PREFIXES}SELECT (COUNT(*) AS ?n)
  FROM NAMED WINDOW :a ON <a> [RANGE PT10S STEP PT10S] FROM NAMED WINDOW :b ON <b> [RANGE PT10S STEP PT10S]
  WHERE { { WINDOW :a { ?o :v ?v } } UNION { WINDOW :b { ?o :v ?v } } }`;

describe('time in a live service', () => {
  it('pitfall 1: a quiet stream releases its last window', async () => {
    const { push, subscribe, wait } = await serviceOf(liveProject(SUM, ['idle: PT2S']));
    const { lines } = await subscribe();
    await push('5@1 7@4');
    await wait(7.9);
    expect(lines).toEqual([]);
    await wait(0.1);
    expect(lines).toEqual(['10: sum=12']);
  });

  it('pitfall 2: an idle stream does not hold back the others', async () => {
    const { service, push, subscribe, wait } = await serviceOf(liveProject(BOTH, ['idle: PT2S']));
    const { lines } = await subscribe();
    await wait(1);
    await push(everySecond(1, 36));
    expect(lines).toEqual([]);
    expect(service.queries.get('q').shared.waitingFor).toEqual(['b']);
    await wait(1);
    expect(lines).toEqual(['10: n=9', '20: n=10', '30: n=10']);
    expect(service.streams).toMatchObject([
      { idle: false },
      { name: 'b', idle: true, watermark: second(35) },
      { query: 'q' },
      { name: 'violations' },
    ]);
  });

  it('pitfall 3: one fast clock does not make honest rows late', async () => {
    const { service, push } = await serviceOf(liveProject(COUNT));
    const receipt = await push(`1@${START} 1@${START + 365 * 86_400} 1@${START + 1}`);
    expect(receipt).toMatchObject({
      accepted: 2,
      late: 0,
      rejected: [{ line: 2, message: expect.stringMatching(/future/) }],
    });
    expect(service.streams[0].watermark).toBe(second(START + 1));
  });

  it('pitfall 4: a row behind the watermark enters no aggregate', async () => {
    const { push, subscribe } = await serviceOf(liveProject(COUNT, ['lateness: PT5S']));
    const { lines } = await subscribe();
    expect(await push('1@2 1@13 1@8 1@16 1@9')).toMatchObject({ accepted: 4, late: 1 });
    expect(lines).toEqual(['10: n=2']);
  });

  it('moves streams that are all idle on from the greatest of their watermarks', async () => {
    const { service, push, wait } = await serviceOf(liveProject(BOTH, ['idle: PT2S']));
    await push('1@3');
    await push('1@20', 'b');
    await wait(5);
    expect(service.streams.slice(0, 2).map(({ watermark }) => watermark)).toEqual([second(23), second(23)]);
  });

  it('has no time to move from in a stream that has had nothing', async () => {
    const { service, wait } = await serviceOf(liveProject(COUNT, ['idle: PT2S']));
    await wait(100);
    expect(service.streams[0]).toMatchObject({ idle: true, watermark: null });
  });

  it('reads a file in time order, and then follows it', async () => {
    const folder = liveProject(SUM, ['from: a.csv'], { 'a.csv': 'id,v,t\n1,7,14\n2,5,1\n' });
    const { subscribe } = await serviceOf(folder);
    const { lines } = await subscribe({ query: 'q', after: second(0) });
    appendFileSync(join(folder, 'a.csv'), '3,1,20\n');
    await vi.waitFor(() => expect(lines).toEqual(['10: sum=5', '20: sum=7']), 5000);
  });
});

describe('subscriptions', () => {
  it('share one evaluation and its answers', async () => {
    const { push, subscribe } = await serviceOf(liveProject(SUM));
    const [one, two] = [await subscribe(), await subscribe()];
    await push('5@1 0@10');
    expect(one.lines).toEqual(['10: sum=5']);
    expect(two.deliveries[0]).toBe(one.deliveries[0]);
  });

  it('hear of progress when the latest instant gave no answer', async () => {
    const { push, subscribe } = await serviceOf(liveProject(windowed('?v')));
    const recorder = await subscribe();
    await push('5@1 1@47');
    expect(recorder).toMatchObject({ lines: ['10: v=5'], progressed: second(40) });
  });

  it('start with full windows, at the first instant that is not complete', async () => {
    const { push, subscribe } = await serviceOf(liveProject(SUM));
    await push('1@1 2@12 4@20');
    const open = await subscribe({ name: 'x', text: windowed('(SUM(?v) AS ?sum)', 'RANGE PT30S STEP PT10S') });
    const closed = await subscribe({
      name: 'y',
      text: windowed('(SUM(?v) AS ?sum)', 'RANGE PT30S STEP PT10S CLOSED RIGHT'),
    });
    await push('0@31');
    expect(open.lines).toEqual(['30: sum=7']);
    expect(closed.lines).toEqual(['20: sum=7', '30: sum=7']);
  });

  it.each([-50, 0, 10, 15, 30, 45])('resume after second %i with no gap or repeat', async (after) => {
    const { service, push, send, subscribe } = await serviceOf(liveProject(SUM));
    const steady = await subscribe();
    await push('1@1 2@12 3@35');
    const resumed = new Recorder();
    await service.subscribe({ query: 'q', after: second(after) }, resumed);
    await send('4@41');
    await push('5@55');
    await push('6@61');
    expect(steady.lines).toHaveLength(6);
    expect(resumed.lines).toEqual(steady.lines.filter((line) => parseInt(line) > after));
    expect(resumed.deliveries.at(-1)).toBe(steady.deliveries.at(-1));
  });

  it('are told how far back the log reaches', async () => {
    const { push, subscribe } = await serviceOf(liveProject(COUNT), new MemoryLog(0));
    await push(everySecond(0, 1000));
    await push(everySecond(1000, 2000));
    await expect(subscribe({ query: 'q', after: second(500) })).rejects.toThrow(
      /reaches back only to 1970-01-01T00:16:39/,
    );
    const long = await subscribe({ name: 'x', text: windowed('(COUNT(*) AS ?n)', 'RANGE PT1500S STEP PT500S') });
    await push(everySecond(2000, 2501));
    expect(long.warnings).toEqual([expect.stringContaining(`answers begin at ${second(2500)}`)]);
    expect(long.lines).toEqual(['2500: n=1500']);
  });

  it('go on with a replacement that has the same variables, and are otherwise told', async () => {
    const { service, push, subscribe } = await serviceOf(liveProject(SUM));
    const recorder = await subscribe();
    await push('1@1 2@12');
    await service.register('q', windowed('(10 * SUM(?v) AS ?sum)'));
    await push('0@20');
    await service.register('q', COUNT);
    expect(recorder).toMatchObject({ lines: ['10: sum=1', '20: sum=20'], ending: { code: 'replaced' } });
  });

  it('are told when their query is removed', async () => {
    const { service, subscribe } = await serviceOf(liveProject(SUM));
    const recorder = await subscribe();
    await service.remove('q');
    expect(recorder.ending?.code).toBe('removed');
  });

  it('find a query by its REGISTER name, unless another query has that name', async () => {
    const { service, subscribe } = await serviceOf(liveProject(SUM));
    await service.register('one', SUM.replace('SELECT', 'REGISTER RSTREAM :total AS SELECT'));
    await service.register('two', SUM.replace('SELECT', 'REGISTER RSTREAM :q AS SELECT'));
    expect(['total', 'q'].map((name) => service.queries.get(name).query.name)).toEqual(['one', 'q']);
    expect((await subscribe({ query: 'two' })).warnings).toEqual([expect.stringContaining('is ignored')]);
  });

  it('to a query that reads no stream are answered at once', async () => {
    const { subscribe } = await serviceOf(liveProject('SELECT ?x { BIND(1 + 1 AS ?x) }'));
    expect((await subscribe()).lines).toEqual(['x=2']);
  });

  it('do not wait for a reader with a full backlog, which catches up once it has room', async () => {
    const { service, push, subscribe } = await serviceOf(liveProject(SUM));
    const [slow, quick] = [await subscribe(), await subscribe()];
    await push('1@1 2@11');
    slow.unread = FULL_BACKLOG + 1;
    await push('3@21');
    expect([slow.lines, quick.lines]).toEqual([['10: sum=1'], ['10: sum=1', '20: sum=2']]);
    slow.unread = 0;
    await vi.waitUntil(() => service.queries.get('q').shared.audience.members.size === 2);
    await push('4@31');
    expect([slow.lines, slow.ending]).toEqual([quick.lines, undefined]);
  });

  it('are served while another query has a billion instants to give', async () => {
    const { service, send, subscribe } = await serviceOf(liveProject(windowed('?v')));
    await service.register('busy', windowed('(COUNT(*) AS ?n)', 'RANGE PT0.001S STEP PT0.001S'));
    const { lines } = await subscribe();
    await send(`1@1 2@${START - 10} 3@${START}`);
    await vi.waitFor(() => expect(lines).toEqual(['10: v=1', `${START}: v=2`]));
    await service.remove('busy');
  });

  it('outlive the failure of another query, whose own subscribers are told', async () => {
    const { service, push, subscribe } = await serviceOf(liveProject(SUM));
    await service.register('other', COUNT);
    const [sound, failing] = [await subscribe(), await subscribe({ query: 'other' })];
    failing.results = () => {
      throw new RangeError('too long');
    };
    await push('1@1 2@11');
    expect(failing.ending).toMatchObject({ code: 'internal' });
    expect(sound.lines).toEqual(['10: sum=1']);
  });
});
