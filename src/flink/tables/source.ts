// A stream or table as a job reads it: a view of just the rows that the intake would accept.

import type { Source } from '../../plan/catalog.js';
import type { Diagnostic } from '../../values/errors.js';
import type { ScriptStatement } from '../script.js';

/** The view's column with the event time, as a BIGINT of ticks. */
export const TICKS = '_ticks';
/** The view's time attribute, a TIMESTAMP_LTZ(3). No row of the view is behind its watermark. */
export const ROWTIME = '_rowtime';

export interface SourceRequest {
  /** Of the view, not quoted. Other tables and views get this name with a suffix that begins with `_`. */
  readonly name: string;
  /** The source's own columns that are read. The view has them under their names. */
  readonly columns: readonly string[];
  /** In ticks. The time attribute is the event time plus this, rounded down to the millisecond. */
  readonly shift?: number;
  /** The view has only the rows from and to these times, both included. */
  readonly from?: number;
  readonly to?: number;
}

/** What a reading of all the rows has found. */
export interface SourceSummary {
  /** The least and the greatest time of an accepted row. Infinity and -Infinity if there is none. */
  readonly first: number;
  readonly last: number;
  readonly accepted: number;
  readonly late: number;
  readonly duplicates: number;
  readonly rejected: number;
}

export interface FlinkSource {
  readonly source: Source;
  /** Absent for a source with no end. */
  readonly summary?: SourceSummary;
  /** The time of a history's first row, if one comes before the stream's own. Those rows only fill windows. */
  readonly historyFrom?: number;
  /** The columns of doubles that are known to have no NaN. */
  readonly withoutNaN?: readonly string[];
  /** Absent if a second job would read the same rows again, and otherwise why it would not. */
  readonly whyNotAgain?: string;
  /** For a source that drops old rows: why those from this time on may be gone. Throws if it cannot be asked. */
  readonly whyExpired?: (oldest: number) => Promise<string | undefined>;
  readonly warnings: readonly Diagnostic[];
  /**
   * The last statement makes the view. The rows of a table all have the time 0, and its watermark passes that when they
   * have all been read. Throws an OntideError for a column that Flink would not read as we do.
   */
  write(request: SourceRequest): ScriptStatement[];
}
