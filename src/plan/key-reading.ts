// A database that may have a quicker way than a statement to find the rows with some keys.

import type { Batch } from '../values/batch.js';
import type { Value } from '../values/value.js';
import type { Database, Statement } from './database.js';

export interface KeyReading {
  /** For all of the rows. Its columns are named c0, c1 and so on. */
  readonly all: Statement;
  /** For at least the rows with the keys. */
  readonly narrowed: () => Statement;
  /** Those of the key among the columns. SQL compares and orders each as we do. */
  readonly places: readonly number[];
  /** For each of `places`, its value in each key. A key with a null is that of no row. */
  readonly values: readonly (readonly Value[])[];
}

export interface KeyedDatabase extends Database {
  /** At least the rows with the keys, as `query` would give them. */
  lookUp(reading: KeyReading, signal?: AbortSignal): AsyncIterable<Batch>;
}

export function isKeyed(database: Database): database is KeyedDatabase {
  return 'lookUp' in database;
}
