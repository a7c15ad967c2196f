// What the compiler knows of a project's streams and tables: their shapes, never their rows.

import type { Tick } from '../values/time.js';
import type { Column } from '../values/value.js';

export interface Source {
  readonly kind: 'stream' | 'table';
  readonly name: string;
  /** In the order of the vectors of its batches. */
  readonly columns: readonly Column[];
  /** Columns that identify a row, and are never null. A stream's key includes its time column. */
  readonly key?: readonly string[];
  /** The column that a stream's event time is read from. */
  readonly time?: string;
  /** Another name for a stream in queries. */
  readonly iri?: string;
}

export interface Catalog {
  readonly tick: Tick;
  readonly sources: readonly Source[];
}

/** Every stream has its event time as this column, though `columns` and its batches' vectors leave it out. */
export const TIME_COLUMN: Column = { name: '_time', type: 'timestamp' };

/** The table of a project's static RDF: the set of triples in its default graph. */
export const STATIC_TRIPLES: Source = {
  kind: 'table',
  name: '_data',
  columns: ['subject', 'predicate', 'object'].map((name) => ({ name, type: 'term' })),
  key: ['subject', 'predicate', 'object'],
};

/** The columns that a mapping can name. */
export function readableColumns(source: Source): readonly Column[] {
  return source.kind === 'stream' ? [...source.columns, TIME_COLUMN] : source.columns;
}
