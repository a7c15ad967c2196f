// The durable store, as the runtime sees it: rows, answers and records, which are written together and in order.

import type { Source } from '../plan/catalog.js';
import type { Residence } from '../plan/database.js';
import type { TimedBatch } from '../values/batch.js';
import { OntideError } from '../values/errors.js';
import type { Column } from '../values/value.js';

/** A write found no room on the disk. Nothing of it was made, and the store takes writes again once there is room. */
export class StoreFullError extends OntideError {
  constructor(message: string) {
    super('io', message, undefined, 'Free some space there, or shorten `retain`, and try again.');
  }
}

/** What a registered query said at one instant. */
export interface StoredAnswer {
  readonly time: number;
  /** Of the ontology and static data. */
  readonly version: number;
  /** The runtime's own encoding of its rows. */
  readonly body: Uint8Array;
}

export type Write =
  /** In order of arrival. Only one-shot queries and explanations see late ones. */
  | { readonly kind: 'rows'; readonly stream: string; readonly rows: TimedBatch; readonly isLate: boolean }
  /** Later than any stored for the query. */
  | { readonly kind: 'answer'; readonly query: string; readonly answer: StoredAnswer }
  /** All else, by a key such as `offset/readings`. With no value, the record is removed. */
  | { readonly kind: 'record'; readonly key: string; readonly value?: Uint8Array }
  /** Those stamped before a time. Infinity forgets the stream's columns too, so that its name can be used afresh. */
  | { readonly kind: 'dropRows'; readonly stream: string; readonly before: number }
  | { readonly kind: 'dropAnswers'; readonly query: string; readonly before: number };

export interface RowRange {
  /** Both are included. */
  readonly from: number;
  readonly to: number;
  /** The late rows, in place of those that were on time. */
  readonly isLate?: boolean;
  /** Only the last so many. */
  readonly last?: number;
}

/** A read sees every write whose `commit` was called before it. It holds a few batches in memory, however many it gives. */
export interface Store {
  /** Made with the store, and kept by its backups. */
  readonly identity: string;

  /** Makes room for a stream's rows. It refuses a column whose type is not the stored one. */
  declare(source: Source): Promise<void>;

  /** Those that a stream was last declared with. None if it never was. */
  columnsOf(stream: string): Promise<readonly Column[]>;

  /**
   * Resolves once these are all durable, or rejects with none of them made. Commits are made in the order of the calls,
   * and those that wait share one flush. If one fails, so do all that were waiting behind it.
   */
  commit(writes: readonly Write[]): Promise<void>;

  /** In time order, with equal times in order of arrival. */
  rows(stream: string, range: RowRange): AsyncIterable<TimedBatch>;

  /** Those later than `after`, in order. */
  answers(query: string, after: number): AsyncIterable<StoredAnswer>;

  /** Those whose keys start so. */
  records(prefix: string): Promise<ReadonlyMap<string, Uint8Array>>;

  /** How SQL reads all of a stream's rows, late ones too, with `_time` in ticks among the columns. */
  residenceOf(stream: string): Promise<Residence>;

  /** Writes a folder that opens as a store, with all that was committed before the call. Writes go on meanwhile. */
  backup(folder: string): Promise<void>;

  close(): Promise<void>;
}
