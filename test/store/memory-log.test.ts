import { describe, expect, it } from 'vitest';
import { MemoryLog } from '../../src/store/memory-log.js';
import { RowLog } from '../../src/store/row-log.js';
import type { TimedBatch } from '../../src/values/batch.js';

function rowsAt(times: readonly number[], firstSerial = 0): TimedBatch {
  const serials = Float64Array.from(times, (_, at) => firstSerial + at);
  return { size: times.length, times: Float64Array.from(times), vectors: [serials] };
}

async function serialsIn(log: RowLog, from: number, to: number): Promise<unknown[]> {
  const serials: unknown[] = [];
  for await (const { vectors } of log.read('s', from, to)) serials.push(...vectors[0]);
  return serials;
}

/** Has a row for each tick from 0 to 9999, in batches of 1000. */
function filled(newestRows: number, keep: number): RowLog {
  const log = new RowLog(new MemoryLog(newestRows));
  log.keep('s', keep);
  for (let start = 0; start < 10_000; start += 1000) {
    const times = Array.from({ length: 1000 }, (_, at) => start + at);
    log.append('s', { rows: rowsAt(times, start), watermark: start + 999 });
  }
  return log;
}

describe('the row log in memory', () => {
  it('reads a stretch in time order, with equal times in order of arrival', async () => {
    const log = new RowLog(new MemoryLog());
    log.append('s', { rows: rowsAt([5, 3, 9]), watermark: 0 });
    log.append('s', { rows: rowsAt([3, 1, 6], 3), watermark: 6 });
    expect(await serialsIn(log, 3, 6)).toEqual([1, 3, 0, 5]);
    expect(log.wholeFrom('s')).toBe(-Infinity);
  });

  it('keeps as far back as it is asked to, and says from when it is whole', async () => {
    const log = filled(0, 2500);
    expect(log.wholeFrom('s')).toBe(7000);
    expect(await serialsIn(log, 7000, Infinity)).toHaveLength(3000);
  });

  it('keeps the newest rows however old they are', () => {
    const log = filled(4500, 0);
    log.append('s', { watermark: 1e9 });
    expect(log.wholeFrom('s')).toBe(5000);
  });
});
