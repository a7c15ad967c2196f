// A database that holds rows for us, and runs SQL over them.

import type { Batch } from '../values/batch.js';
import type { Column, Value, ValueType } from '../values/value.js';

export interface Parameter {
  readonly type: ValueType;
  readonly value: Value;
}

/** Users' constants are parameters, written as the dialect has them: `$1`, or `?` for MySQL. */
export interface Statement {
  readonly text: string;
  readonly parameters: readonly Parameter[];
  /** Those of its result, in order. Each value comes in the canonical form for its column's type. */
  readonly columns: readonly Column[];
}

export interface Database {
  /** It fails with an OntideError, which holds no secret. Leaving the loop, or the signal, cancels the statement. */
  query(statement: Statement, signal?: AbortSignal): AsyncIterable<Batch>;
  close(): Promise<void>;
}

export type Dialect = 'duckdb' | 'postgres' | 'mysql';

export interface ResidentColumn {
  /** An expression over `from`. */
  readonly sql: string;
  /** It can be read, but SQL does not compare, order or add its values as we do. */
  readonly isOpaque?: boolean;
  /** Where `sql` hides an index: a test that uses it, and holds if the value is in column c0 of a query. */
  readonly indexed?: (query: string) => string;
  /** A timestamp that SQL has as a whole number of microseconds, or a date that it has as text. */
  readonly isPlain?: boolean;
  /** For an integer that may need more than 64 bits, how many. */
  readonly bits?: number;
}

/** Where the rows of a table, or of a stream's history, stay. Names from users are quoted in its SQL already. */
export interface Residence {
  readonly database: Database;
  readonly dialect: Dialect;
  /** What stands after FROM, before an alias: a table, or a query in brackets. */
  readonly from: string;
  /** Those that `from` mentions, which come first in a statement. */
  readonly parameters?: readonly Parameter[];
  readonly columns: ReadonlyMap<string, ResidentColumn>;
}
