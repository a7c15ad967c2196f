// A stream's `history`: its rows from before the service began, which stay in their file or database.

import type { TimedBatch } from '../values/batch.js';
import type { Residence } from './database.js';

/** In ticks. Both ends are included, and either may be infinite. */
export interface TimeRange {
  readonly from: number;
  readonly to: number;
  /** Only the last so many rows are wanted. More may be given, if none is left out between them. */
  readonly last?: number;
}

export interface StreamHistory {
  /** The time of its first row, or Infinity, and of its last, or -Infinity, when it was opened. */
  readonly earliest: number;
  readonly latest: number;
  /** In the stream's columns and in time order, with equal times always in the same order. A few batches at a time. */
  rows(range: TimeRange): AsyncIterable<TimedBatch> | Iterable<TimedBatch>;
  /** With `_time` in ticks among the columns. Absent unless SQL can read it, and finds each of the stream's keys once. */
  readonly residence?: Residence;
  close(): Promise<void>;
}
