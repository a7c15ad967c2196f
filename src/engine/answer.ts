// What a query gives at one instant.

import type { Batch } from '../values/batch.js';
import type { Column } from '../values/value.js';

export interface Answer {
  /** The instant, in ticks. Absent for a query that reads no stream. */
  readonly time?: number;
  /** The query's variables without their `?`, or `subject`, `predicate` and `object`. The same at every instant. */
  readonly columns: readonly Column[];
  readonly rows: Batch;
}
