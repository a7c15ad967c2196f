import { expect, it } from 'vitest';
import { HUNDRED_QUERIES } from '../../bench/scaling/hundred-queries.js';
import { sizesOf, steadyRates } from '../../bench/steady.js';

it('has a hundred queries that differ in more than their windows', () => {
  const texts = HUNDRED_QUERIES.map(({ text }) => text.replace(/\[RANGE.*\]/, ''));
  expect(new Set(texts).size).toBe(100);
});

it('leaves start-up and a slow round out of a steady rate', async () => {
  const delays = [9, 9, 5, 5];
  const run = (rows: number): { seconds: number } => ({ seconds: delays.shift()! + rows / 1000 });
  expect(await steadyRates({ rounds: 2, clock: 'seconds' }, [{ sizes: sizesOf(50_000), run }])).toEqual([1000]);
});
