import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Ontide } from '../../../src/index.js';
import { FULL_BACKLOG } from '../../../src/runtime/live/subscribers/audience.js';
import { PREFIXES, writeProject } from '../../support/project.js';
import { COUNT, liveProject, second, SUM, windowed } from '../live-project.js';
import { Recorder, serviceOf, START } from './support.js';

describe('a long gap in time', () => {
  const EVERY_MILLISECOND = windowed('(COUNT(*) AS ?n)', 'RANGE PT1S STEP PT0.001S');

  it('is skipped by a query whose answers nobody takes', async () => {
    const { service, push, subscribe } = await serviceOf(liveProject(EVERY_MILLISECOND));
    await push('1@1 1@900000 1@900000 1@900001');
    expect(service.queries.get('q').shared.outbox.latest?.answer.rows.size).toBe(1);
    expect(service.queries.get('q').shared.progress).toBe(900_001e6);
    const { lines } = await subscribe({ query: 'q', after: second(900_000.999) });
    expect(lines).toEqual(['900001: n=2']);
  });

  it('is given whole to a subscriber, and does not keep a later one waiting', async () => {
    const { service, send, subscribe } = await serviceOf(liveProject(EVERY_MILLISECOND));
    const early = await subscribe();
    await send('1@1 1@900000');
    await vi.waitUntil(() => early.lines.length > 0);
    const late = new Recorder();
    await service.subscribe({ query: 'q' }, late);
    await service.announce('a', second(900_000.002));
    await vi.waitUntil(() => late.lines.length >= 2);
    expect(late.lines).toEqual(['900000.001: n=1', '900000.002: n=1']);
    expect(early.deliveries.map(({ answer }) => answer.time)).toEqual(
      early.lines.map((_, at) => 1_001_000 + 1000 * at),
    );
  });
});

describe('an output that nothing has read', () => {
  it('has its newest rows for the first query that does, and says where they begin', async () => {
    const upstream = windowed('?v', 'RANGE PT1000S STEP PT1S');
    const { service, push, subscribe } = await serviceOf(
      liveProject(upstream, [], {
        'mapping.ttl': `${PREFIXES}
          :a rr:logicalTable [ rr:tableName "a" ] ; rr:subjectMap [ rr:template "urn:a:{id}/{t}" ] ;
            rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .
          :q rr:logicalTable [ rr:tableName "q" ] ; rr:subjectMap [ rr:template "urn:q:{v}/{_time}" ] ;
            rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .`,
      }),
    );
    await push(`${Array.from({ length: 1000 }, (_, v) => `${v}@0`).join(' ')} 0@300`);
    expect(service.streams.at(-2)).toMatchObject({ name: 'q', accepted: 300_000, watermark: second(301) });
    const text = COUNT.replace('<a>', '<q>');
    expect((await subscribe({ name: 'x', text, after: second(280) })).lines).toEqual(['290: n=10000', '300: n=10000']);
    await expect(subscribe({ name: 'x', text, after: second(100) })).rejects.toThrow(/reaches back only to/);
  });
});

describe('progress', () => {
  it('comes once a second while only the clock moves a window that has no step', async () => {
    const { push, subscribe, wait } = await serviceOf(liveProject(windowed('?v', 'RANGE PT2.5S'), ['idle: PT1S']));
    const recorder = await subscribe();
    await push('5@0');
    await wait(1);
    // Progress is also told where a slice of time ends, which would be left to chance.
    const timer = vi.spyOn(performance, 'now').mockReturnValue(0);
    onTestFinished(() => timer.mockRestore());
    const told = vi.spyOn(recorder, 'progress');
    for (let look = 0; look < 24; look++) await wait(0.125);
    // The third is the instant at which the window empties.
    expect(told.mock.calls.map(([time]) => Math.ceil(Date.parse(time) / 125) / 8)).toEqual([1.125, 2.125, 2.625]);
  });
});

describe('a subscriber that is given one vast answer', () => {
  it('is waited for in proportion, if nobody else waits', async () => {
    const { service, send, subscribe, skip } = await serviceOf(liveProject(SUM));
    const slow = await subscribe();
    const { audience } = service.queries.get('q').shared;
    const looks = vi.spyOn(slow, 'backlog').mockReturnValue(5 * FULL_BACKLOG);
    await send('1@1 1@10');
    await vi.waitUntil(() => looks.mock.calls.length > 0);
    skip(4);
    looks.mockClear();
    await vi.waitUntil(() => looks.mock.calls.length > 0);
    expect(audience.members.size).toBe(1);
    skip(1);
    await service.settled();
    expect([audience.members.size, slow.ending]).toEqual([0, undefined]);
  });
});

describe('a replacement', () => {
  it('waits for the old query to give the instants that are complete', async () => {
    const { service, send, push, subscribe } = await serviceOf(liveProject(SUM));
    const recorder = await subscribe();
    recorder.unread = FULL_BACKLOG + 1;
    await send('1@1 2@12');
    setTimeout(() => (recorder.unread = 0), 20);
    await service.register('q', windowed('(-SUM(?v) AS ?sum)'));
    await push('0@20');
    expect([recorder.lines, recorder.ending]).toEqual([['10: sum=1', '20: sum=-2'], undefined]);
  });
});

describe('a stream that is stamped on arrival', () => {
  it.each(['[id]', '[id, _time]', '[_time]'])('tells duplicates within a stamp by the key %s', async (key) => {
    const yaml = `streams: { a: { columns: { id: string, v: integer }, key: ${key} } }`;
    const ontide = await Ontide.open(writeProject({ 'ontide.yaml': yaml }));
    const receipt = await ontide.push('a', [{ id: 'x' }, { id: 'y' }, { id: 'x' }]);
    await ontide.close();
    expect(receipt).toMatchObject(key === '[_time]' ? { accepted: 1, duplicates: 2 } : { accepted: 2, duplicates: 1 });
  });
});

it('a key on a column named _time goes by the event time, which is rounded to the tick', async () => {
  const yaml = 'tick: 1s\nstreams: { a: { columns: { _time: timestamp, id: string }, time: _time, key: [id] } }';
  const ontide = await Ontide.open(writeProject({ 'ontide.yaml': yaml }));
  const receipt = await ontide.push(
    'a',
    ['0.1', '0.2', '1.0'].map((s) => ({ _time: `2020-01-01T00:00:0${s}Z`, id: 'x' })),
  );
  await ontide.close();
  expect(receipt).toMatchObject({ accepted: 2, duplicates: 1 });
});

describe('a watermark', () => {
  it('may not carry the stamps of arrival far from the clock', async () => {
    const { service } = await serviceOf(writeProject({ 'ontide.yaml': 'streams: { a: { columns: { v: integer } } }' }));
    await expect(service.announce('a', second(START + 301))).rejects.toThrow(/more than PT5M in the future/);
    expect((await service.announce('a', second(START + 1))).watermark).toBe(second(START + 1));
  });

  it('is told apart from a misspelt one when it is out of range', async () => {
    const { service } = await serviceOf(liveProject(SUM));
    await expect(service.announce('a', '9999-01-01T00:00:00Z')).rejects.toThrow(/is out of range/);
  });
});
