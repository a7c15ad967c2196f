// A place in a stream. The row log and the live feed give the same rows in the same order, so a reader can pass from
// one to the other at any such place.

import type { RowLog } from '../../../store/row-log.js';
import { firstRowFrom, sliceTimed, type TimedBatch } from '../../../values/batch.js';

/** After every row that is stamped before `time`, and the first `count` that are stamped with it. */
export interface Mark {
  readonly time: number;
  readonly count: number;
}

export function markAt(time: number): Mark {
  return { time, count: 0 };
}

export function isBefore(a: Mark, b: Mark): boolean {
  return a.time < b.time || (a.time === b.time && a.count < b.count);
}

/** Where these rows, which follow `mark`, and then this watermark bring a stream. */
export function markAfter(mark: Mark, batches: readonly TimedBatch[], time: number): Mark {
  if (time < mark.time) return mark;
  let count = time === mark.time ? mark.count : 0;
  for (const rows of batches) count += firstRowFrom(rows, time + 1) - firstRowFrom(rows, time);
  return { time, count };
}

export function markAfterRows(mark: Mark, rows: TimedBatch): Mark {
  return markAfter(mark, [rows], rows.times[rows.size - 1]);
}

/** No batch is empty. */
export async function* rowsBetween(log: RowLog, stream: string, from: Mark, to: Mark): AsyncGenerator<TimedBatch> {
  let toSkip = from.count;
  let atEnd = to.count;
  for await (const rows of log.read(stream, from.time, to.count > 0 ? to.time : to.time - 1)) {
    const start = Math.min(toSkip, firstRowFrom(rows, from.time + 1));
    const last = firstRowFrom(rows, to.time);
    const end = Math.min(rows.size, last + atEnd);
    toSkip -= start;
    atEnd -= end - last;
    if (start < end) yield sliceTimed(rows, start, end);
    if (end < rows.size) return;
  }
}
