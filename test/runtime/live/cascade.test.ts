import { describe, expect, it } from 'vitest';
import { PREFIXES } from '../../support/project.js';
import { sumOf, TENS, totals, TWO_TENS } from '../cascade-project.js';
import { liveProject, second } from '../live-project.js';
import { serviceOf } from './support.js';

function cascade(settings: readonly string[] = []): ReturnType<typeof serviceOf> {
  return serviceOf(liveProject(sumOf('up', TWO_TENS), settings, { 'up.rq': totals('a', TENS) }));
}

describe('a live cascade', () => {
  it('answers at the instant of the query upstream', async () => {
    const { service, push, subscribe } = await cascade();
    const { lines } = await subscribe();
    await push('1@1 2@12 4@20');
    expect(lines).toEqual(['10: sum=1', '20: sum=3']);
    expect(service.streams.find(({ name }) => name === 'up')).toMatchObject({ accepted: 2, watermark: second(30) });
    expect(service.queries.get('q').shared.waitingFor).toEqual(['up']);
  });

  it('starts a later query, or the text of a subscription, with full windows', async () => {
    const { service, push, subscribe } = await cascade();
    await push('1@1 2@12 4@20');
    const text = sumOf('up', 'RANGE PT30S STEP PT10S CLOSED RIGHT');
    await service.register('later', text);
    const [later, own] = [await subscribe({ query: 'later' }), await subscribe({ name: 'x', text, after: second(10) })];
    await push('0@30');
    expect(later.lines).toEqual(['30: sum=7']);
    expect(own.lines).toEqual(['20: sum=3', '30: sum=7']);
  });

  it('puts answers off where the query upstream began too late to fill a window', async () => {
    const { service, push, subscribe } = await cascade();
    await push('1@1 2@12');
    await service.register('young', totals('a', TENS));
    const recorder = await subscribe({ name: 'x', text: sumOf('young', 'RANGE PT30S STEP PT10S CLOSED RIGHT') });
    await push('4@25 8@35 0@50');
    expect(recorder.warnings).toEqual([expect.stringContaining('answers begin at')]);
    expect(recorder.lines.at(-1)).toBe('50: sum=12');
    expect(recorder.lines.map((line) => parseInt(line))).not.toContain(30);
  });

  it('is reached by idle streams', async () => {
    const { push, subscribe, wait } = await cascade(['idle: PT2S']);
    const { lines } = await subscribe();
    await push('5@1');
    await wait(21);
    expect(lines).toEqual(['10: sum=5', '20: sum=5']);
  });

  it('takes no pushes to an output', async () => {
    const { service, send } = await cascade();
    await expect(send('1@1', 'up')).rejects.toThrow(/output of a query/);
    await expect(service.announce('up', second(1))).rejects.toThrow(/output of a query/);
  });

  it('keeps a query that others read, but not for the sake of a subscription', async () => {
    const { service, subscribe } = await cascade();
    const own = await subscribe({ name: 'x', text: sumOf('up', TWO_TENS) });
    await expect(service.remove('up')).rejects.toThrow('query up cannot be removed, since it is read by q');
    await service.remove('q');
    await service.remove('up');
    expect(own.ending?.code).toBe('removed');
    await expect(service.register('q', sumOf('up', TENS))).rejects.toThrow(/unknown stream/);
  });

  it.each([
    [TENS, ['10: sum=1', '20: sum=3', '30: sum=6']],
    ['RANGE PT20S STEP PT5S', ['10: sum=1', '20: sum=4', '30: sum=11']],
  ])('goes on when the query upstream is replaced by one with [%s]', async (window, expected) => {
    const { service, push, send, subscribe } = await cascade();
    const { lines } = await subscribe();
    await send('1@1 2@12');
    await service.register('up', totals('a', window));
    await push('4@25 0@31');
    expect(lines).toEqual(expected);
  });

  it('keeps the subscribers of a query downstream when that is replaced', async () => {
    const { service, push, subscribe } = await cascade();
    const recorder = await subscribe();
    await push('1@1 2@12');
    await service.register('q', sumOf('up', TWO_TENS));
    await push('4@20');
    expect([recorder.lines, recorder.ending]).toEqual([['10: sum=1', '20: sum=3'], undefined]);
  });

  it('refuses a replacement with other columns, with no stream, or that makes a cycle', async () => {
    const { service, push, subscribe } = await cascade();
    const { lines } = await subscribe();
    await expect(service.register('up', sumOf('a', TENS))).rejects.toThrow(/read by q: it must give triples/);
    await expect(service.register('up', `${PREFIXES}CONSTRUCT { :s :v 1 } {}`)).rejects.toThrow(/reads no stream/);
    await expect(service.register('up', totals('q', TENS))).rejects.toThrow(/cycle: up reads q, which reads up/);
    await expect(service.register('self', totals('self', TENS))).rejects.toThrow(/cycle: self reads self/);
    await push('1@1 2@12');
    expect(lines).toEqual(['10: sum=1']);
  });

  it('stops below a query that fails, and says why', async () => {
    const { service, push, subscribe } = await cascade();
    const [failing, below] = [await subscribe({ query: 'up' }), await subscribe()];
    failing.results = () => {
      throw new RangeError('too long');
    };
    await push('1@1 2@12');
    expect(below.ending?.diagnostic.message).toMatch(/query up, which is upstream, has stopped: .*too long/);
    await expect(service.register('q', sumOf('up', TWO_TENS))).rejects.toThrow(/query up has stopped/);

    await service.register('up', totals('a', TENS));
    await service.register('q', sumOf('up', 'NOW'));
    const { lines } = await subscribe();
    await push('0@20');
    expect(lines).toEqual(['20: sum=2']);
  });
});
