// The row log: what each stream has accepted, written before it reaches a window. A query that starts while rows
// flow fills its windows from here, so operators are free to drop or fold rows.

import type { TimedBatch } from '../values/batch.js';

export interface LogEntry {
  /** Accepted rows, in order of arrival. Absent when only the watermark has moved. */
  readonly rows?: TimedBatch;
  /** The stream's watermark after these rows. */
  readonly watermark: number;
}

export interface RowLog {
  /** So many of a stream's newest rows are kept however old they are, for new queries and for `after`. */
  readonly newestRows: number;

  /** Resolves once the entry is stored. */
  append(stream: string, entry: LogEntry): Promise<void>;

  /** The rows stamped from `from` to `to` inclusive, in time order, with equal times in order of arrival. */
  read(stream: string, from: number, to: number): Promise<Iterable<TimedBatch> | AsyncIterable<TimedBatch>>;

  /** Asks that rows be kept until they are `ticks` behind the stream's watermark. */
  keep(stream: string, ticks: number): void;

  /** Forgets a stream, whose name may then be used afresh. */
  drop(stream: string): void;

  /** The time from which all of the stream's rows are there. Undefined while none has been let go. */
  wholeFrom(stream: string): number | undefined;
}
