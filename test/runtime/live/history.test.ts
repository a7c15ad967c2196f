import { describe, expect, it } from 'vitest';
import { MemoryLog } from '../../../src/store/memory-log.js';
import { COUNT, liveProject, second, windowed } from '../live-project.js';
import { everySecond, serviceOf, START } from './support.js';

function count(window: string): string {
  return windowed('(COUNT(*) AS ?n)', window);
}

/** Its log has let go of the rows before second 1000, and its watermark is at 1999. */
async function forgetful(query: string): ReturnType<typeof serviceOf> {
  const live = await serviceOf(liveProject(query), new MemoryLog(0));
  await live.push(everySecond(0, 1000));
  await live.push(everySecond(1000, 2000));
  return live;
}

describe('a window with no sliding start', () => {
  const ALL = count('UNBOUNDED STEP PT10S');

  it('keeps its rows though the log does not', async () => {
    const { push, subscribe } = await forgetful(ALL);
    const [fresh, returning] = [await subscribe(), await subscribe({ query: 'q', after: second(1990) })];
    await push('1@2000');
    expect([fresh.warnings, fresh.lines, returning.lines]).toEqual([[], ['2000: n=2000'], ['2000: n=2000']]);
  });

  it('cannot be resumed from before what the log has lost', async () => {
    const { subscribe } = await forgetful(ALL);
    await expect(subscribe({ query: 'q', after: second(1980) })).rejects.toThrow(/a window on a holds older rows/);
  });

  it('starts with what the log has, and says from when', async () => {
    const { push, subscribe } = await forgetful(COUNT);
    const { lines, warnings } = await subscribe({ name: 'x', text: ALL });
    await push('1@2000');
    expect(warnings).toEqual([expect.stringContaining('began with the rows from 1970-01-01T00:16:39.000001Z on')]);
    expect(lines).toEqual(['2000: n=1000']);
  });

  it.each([
    ['ROWS 10', '1998: n=10'],
    [`FROM "${second(1500)}" TO NOW`, '1998: n=499'],
  ])('is resumed where the log has all that [%s] holds', async (window, line) => {
    const { subscribe } = await forgetful(count(window));
    expect(await subscribe({ query: 'q', after: second(1997) })).toMatchObject({ warnings: [], lines: [line] });
  });

  it('is not resumed where the log has too few rows for it', async () => {
    const { subscribe } = await forgetful(count('ROWS 1500'));
    await expect(subscribe({ query: 'q', after: second(1997) })).rejects.toMatchObject({ code: 'limit' });
  });
});

describe('a query with no step', () => {
  it('has the answer at its last change as its latest', async () => {
    const { service, push } = await serviceOf(liveProject(count('RANGE PT30S')));
    await push('1@1 1@2 1@9');
    expect(service.queries.get('q').shared.outbox.latest).toMatchObject({
      time: second(2),
      answer: { rows: { size: 1 } },
    });
  });
});

describe('a query that reads no stream', () => {
  it('has the time of each subscription as NOW()', async () => {
    const { subscribe, wait } = await serviceOf(liveProject('SELECT (NOW() AS ?now) { }'));
    await wait(5);
    expect((await subscribe()).lines).toEqual([`now=${second(START + 5)}`]);
  });
});
