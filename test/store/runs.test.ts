import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MemoryLog } from '../../src/store/memory-log.js';
import { SortedRows } from '../../src/store/spill.js';
import type { TimedBatch } from '../../src/values/batch.js';

const time = fc.integer({ min: 0, max: 30 });
const cases = fc.tuple(
  fc.array(fc.array(time, { maxLength: 200 }), { maxLength: 12 }),
  time,
  time,
  fc.integer({ min: 1, max: 300 }),
);

/** Each row holds its place in the order of arrival. */
function numbered(batches: readonly number[][]): TimedBatch[] {
  let serial = 0;
  return batches.map((times) => ({
    size: times.length,
    times: Float64Array.from(times),
    vectors: [times.map(() => serial++)],
  }));
}

const serialsOf = (batches: Iterable<TimedBatch>) =>
  [...batches].flatMap(({ vectors, size }) => [...vectors[0]].slice(0, size));

function expectStablySorted(
  batches: number[][],
  from: number,
  to: number,
  read: (last?: number) => Iterable<TimedBatch>,
): void {
  const times = batches.flat();
  const expected = [...times.keys()]
    .filter((row) => times[row] >= from && times[row] <= to)
    .sort((a, b) => times[a] - times[b]);
  expect(serialsOf(read())).toEqual(expected);
  const last = serialsOf(read(5));
  expect(last.length).toBeGreaterThanOrEqual(Math.min(5, expected.length));
  expect(last).toEqual(expected.slice(expected.length - last.length));
}

describe('rows in any order come back in time order, with equal times in order of arrival', () => {
  it('from memory', () => {
    fc.assert(
      fc.property(cases, ([batches, from, to, segmentRows]) => {
        const log = new MemoryLog(Infinity, segmentRows);
        for (const rows of numbered(batches)) log.append('s', rows, 0);
        expectStablySorted(batches, from, to, (last) => log.read('s', from, to, last));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('from a temporary file', async () => {
    await fc.assert(
      fc.asyncProperty(cases, async ([batches, from, to, runRows]) => {
        const sorted = new SortedRows(1 + (runRows % 40));
        for (const rows of numbered(batches)) sorted.add(rows);
        sorted.seal();
        expectStablySorted(batches, from, to, (last) => sorted.rows({ from, to, last }));
        await sorted.close();
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
