// Puts rows in time order. Rows with equal times keep the order in which they came.

import { concatTimed, gatherTimed, type TimedBatch } from './batch.js';

function isInOrder({ times, size }: TimedBatch): boolean {
  for (let row = 1; row < size; row++) if (times[row] < times[row - 1]) return false;
  return true;
}

/** The batch itself, when it is in order already. */
export function inTimeOrder(rows: TimedBatch): TimedBatch {
  if (isInOrder(rows)) return rows;
  const { times } = rows;
  const order: number[] = [];
  for (let row = 0; row < rows.size; row++) order.push(row);
  // A plain array's sort is stable, and takes linear time over a few sorted or reversed stretches.
  order.sort((a, b) => times[a] - times[b]);
  return gatherTimed(rows, order);
}

/** One batch of all the rows of at least one. */
export function mergeInTimeOrder(batches: readonly TimedBatch[]): TimedBatch {
  return inTimeOrder(concatTimed(batches, batches[0].vectors.length));
}
