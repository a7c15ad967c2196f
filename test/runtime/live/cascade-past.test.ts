// `after` on a query whose upstream has no output for that time: it is answered, warned of or refused, and never silent.

import { describe, expect, it } from 'vitest';
import { sumOf, TENS, totals, TWO_TENS } from '../cascade-project.js';
import { storedService } from '../durable/support.js';
import { liveProject, second, SUM } from '../live-project.js';
import { serviceOf } from './support.js';

const DOWN = sumOf('up', TWO_TENS);
const REQUESTS = [{ query: 'down' }, { name: 'x', text: DOWN }];
const after = second(0);

describe.each([
  ['in memory', serviceOf],
  ['with a store', storedService],
])('the past of a cascade %s', (_, open) => {
  it('is refused by name from before the query upstream was registered', async () => {
    const { service, push, subscribe } = await open(liveProject(SUM));
    await push('1@1 2@12 4@22 8@31');
    await service.register('up', totals('a', TENS));
    await service.register('down', DOWN);
    for (const request of REQUESTS) {
      await expect(subscribe({ ...request, after })).rejects.toThrow(`${second(31)} for the output of query up`);
    }
  });

  it("warns that it lacks the instants of a stream's history, until `after` is past them", async () => {
    const files = { 'older.csv': 'id,v,t\n-1,4,25\n-2,1,5\n', 'up.rq': totals('a', TENS), 'down.rq': DOWN };
    const { push, subscribe } = await open(liveProject(SUM, ['history: older.csv'], files));
    const early = await subscribe({ query: 'down', after });
    expect(early.warnings).toEqual([expect.stringContaining("query up begins with its streams' own rows")]);
    await push('1@41 2@52 4@62');
    for (const request of REQUESTS) {
      const { lines, warnings } = await subscribe({ ...request, after });
      expect(lines).toEqual(['50: sum=1', '60: sum=3']);
      expect(warnings).toEqual([expect.stringContaining(`query up begins with ${second(50)}`)]);
      expect((await subscribe({ ...request, after: second(50) })).warnings).toEqual([]);
    }
  });
});
