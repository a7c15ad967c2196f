// What the store and its worker thread say to each other.

import type { Source } from '../../plan/catalog.js';
import type { Residence, Statement } from '../../plan/database.js';
import type { Batch, TimedBatch } from '../../values/batch.js';
import type { ErrorCode } from '../../values/errors.js';
import { OntideError, reasonOf } from '../../values/errors.js';
import type { Tick } from '../../values/time.js';
import type { RowRange, StoredAnswer, Write } from '../store.js';
import { StoreFullError } from '../store.js';

export type StreamShape = Pick<Source, 'name' | 'columns' | 'time' | 'key' | 'rdf'>;

/** The worker's side of each read that gives its result in pages. */
export interface Reads {
  rows(stream: string, range: RowRange): AsyncGenerator<TimedBatch>;
  answers(query: string, after: number): AsyncGenerator<StoredAnswer[]>;
  query(statement: Statement): AsyncGenerator<Batch>;
}

export type Read = { [Name in keyof Reads]: { name: Name; args: Parameters<Reads[Name]> } }[keyof Reads];

export interface Calls {
  /** Gives the store's identity. */
  open(folder: string, tick: Tick | undefined): Promise<string>;
  declare(shape: StreamShape): Promise<void>;
  columns(stream: string): Promise<StreamShape['columns']>;
  /** `round` counts the failures that the caller has heard of. A commit that was sent in ignorance of one fails too. */
  commit(writes: readonly Write[], round: number): Promise<void>;
  records(prefix: string): Promise<Map<string, Uint8Array>>;
  residence(stream: string): Promise<Pick<Residence, 'from' | 'columns'>>;
  /** Starts a read, and gives its first page. */
  start(cursor: number, read: Read): Promise<unknown>;
  /** Undefined after the last page. */
  next(cursor: number): Promise<unknown>;
  stop(cursor: number): Promise<void>;
  backup(folder: string): Promise<void>;
  close(): Promise<void>;
}

export interface Request {
  readonly id: number;
  readonly name: keyof Calls;
  readonly args: readonly unknown[];
}

/** An error loses its class on the way between threads. */
export interface Fault {
  readonly code?: ErrorCode | 'full';
  readonly message: string;
  readonly hint?: string;
}

export interface Reply {
  readonly id: number;
  readonly result?: unknown;
  readonly fault?: Fault;
}

export function faultOf(error: unknown): Fault {
  if (!(error instanceof OntideError)) return { message: reasonOf(error) };
  return { code: error instanceof StoreFullError ? 'full' : error.code, message: error.message, hint: error.hint };
}

export function errorOf({ code, message, hint }: Fault): Error {
  if (code === 'full') return new StoreFullError(message);
  return code ? new OntideError(code, message, undefined, hint) : new Error(message);
}
