// How a job reads one stream or table: the Flink tables that hold its rows, and the rules that those rows need.

import type { RowShape } from '../../sources/definition.js';
import type { OntideError } from '../../values/errors.js';
import type { Column } from '../../values/value.js';
import type { Options } from './ddl.js';
import type { TimeSpelling } from './timestamps.js';

export interface Cell {
  /** A STRING, unless the format has given it the column's own type. */
  readonly sql: string;
  readonly isTyped?: boolean;
  /** The texts that stand for a missing value. */
  readonly missing?: readonly string[];
  /** What a value must meet besides being of its type. */
  readonly isSound?: string;
}

/** A Flink table over a file, a topic or a database's table. */
export interface Layout {
  readonly definitions: readonly string[];
  readonly options: Options;
  readonly cellOf: (column: Column) => Cell;
  /** What a record must meet to be a row at all. */
  readonly isRow: readonly string[];
}

export interface Part {
  /** How messages call it. */
  readonly name: string;
  /** With at least these columns. */
  readonly lay: (columns: readonly Column[]) => Layout;
  /** In ticks, how far a row that counts may be behind an earlier one. Infinity holds the watermark to the end. */
  readonly disorder: number;
  /** Under a lateness: the greatest time in the parts before it. */
  readonly seen?: number;
  /** Only rows before this time count. */
  readonly before?: number;
  /** Of a file, when it was surveyed. `modified` is in whole seconds. */
  readonly stamp?: { readonly size: number; readonly modified: number };
}

export interface Reading {
  readonly shape: RowShape;
  /** In the order in which their rows count. */
  readonly parts: readonly Part[];
  /** The columns for which some rows are rejected. Only these are checked. */
  readonly faulty: ReadonlySet<string>;
  /** Whether some times are beyond what ticks can count. */
  readonly hasWildTimes: boolean;
  /** For each column of dates or timestamps. */
  readonly spellings: ReadonlyMap<string, TimeSpelling>;
  /** By column, why Flink would read it otherwise. */
  readonly refusals: ReadonlyMap<string, OntideError>;
  /** No row is earlier. */
  readonly first: number;
  readonly hasDuplicates: boolean;
  /** Set if some rows are late, and the parts give their rows in order of arrival. */
  readonly lateness?: number;
  /** Set for rows that nobody has seen yet. Flink's own watermark then decides which are late. */
  readonly live?: { readonly future: number };
}

/** The columns that the tables and views add to a source's own. */
export const HELPERS = /^_(ticks|rowtime|size|modified|arrival|greatest|part|rank|line|topic|sent|key|cell\d+)$/;
