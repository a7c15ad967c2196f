// What a query has to say when it comes after the rows that its windows hold.

import { describe, expect, it } from 'vitest';
import { storedService } from '../durable/support.js';
import { liveProject, second, SUM, windowed } from '../live-project.js';
import { Recorder, serviceOf } from './support.js';

const sumOver = (window: string): string => windowed('(SUM(?v) AS ?sum)', window);
const FIXED = `FROM "${second(0)}" TO "${second(20)}"`;

describe.each([
  ['in memory', serviceOf],
  ['with a store', storedService],
])('a query that starts late %s', (_, open) => {
  it('gives the answer of a fixed window that is over once to each newcomer', async () => {
    const text = sumOver(FIXED);
    const { service, push, subscribe } = await open(liveProject(text));
    const early = await subscribe();
    await push('1@1 2@12 4@25');
    await service.register('later', text);
    const late = [await subscribe(), await subscribe({ query: 'later' }), await subscribe({ name: 'x', text })];
    const resumed = await subscribe({ query: 'q', after: second(20) });
    await push('8@45');
    for (const { lines } of [early, ...late]) expect(lines).toEqual(['20: sum=3']);
    expect(resumed.lines).toEqual([]);
  });

  it.each([
    [sumOver('RANGE PT20S STEP PT10S'), ['20: sum=3']],
    [sumOver('UNBOUNDED STEP PT10S'), ['20: sum=3']],
    [sumOver(FIXED), ['20: sum=3']],
    [sumOver('RANGE PT20S STEP PT10S').replace('SELECT', 'REGISTER ISTREAM :i AS SELECT'), []],
  ])('has a latest answer from the row log, unless that is a difference (%#)', async (text, expected) => {
    const { service, push } = await open(liveProject(SUM));
    await push('1@1 2@12 4@25');
    const latest = await (await service.register('later', text)).entry.latest();
    const recorder = new Recorder();
    if (latest) recorder.results(latest);
    expect(recorder.lines).toEqual(expected);
  });
});
