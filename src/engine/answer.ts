// What a query gives at one instant.

import { batchOf, type Batch, type TimedBatch } from '../values/batch.js';
import type { Column } from '../values/value.js';

export interface Answer {
  /** The instant, in ticks. Absent for a query that reads no stream. */
  readonly time?: number;
  /** The query's variables without their `?`, or `subject`, `predicate` and `object`. Their types may differ from one plan to the next. */
  readonly columns: readonly Column[];
  readonly rows: Batch;
}

export function emptyAnswer(columns: readonly Column[], time?: number): Answer {
  return { time, columns, rows: batchOf([], columns.length) };
}

/** An answer at an instant, as a running query gives it. */
export interface FreshAnswer extends Answer {
  /** The same as rows of the query's output stream, if the project declares nothing of that. */
  readonly events: () => TimedBatch;
  /** Whether the plan proves that the columns at these places are bound, and tell its rows apart. */
  readonly hasKey?: (places: readonly number[]) => boolean;
  /** A replay of this query alone would have stopped before this instant. */
  readonly pastEnd: boolean;
}
