// What a decoder gives: the good rows of a stretch of input, and an account of the bad ones.

import type { TimedBatch } from '../values/batch.js';
import type { OntideError } from '../values/errors.js';
import type { Encoding } from './dialect.js';
import type { Note } from './notes.js';
import type { Found } from './spelling.js';
import type { Original } from './original.js';

export interface RejectedRow {
  /** Absent for a row that was pushed. */
  readonly file?: string;
  readonly line: number;
  /** Where on the line the fault is, in characters from 1. Only a trace tells. */
  readonly position?: number;
  /** The name of the column at fault, if one is. */
  readonly column?: string;
  /** The text at fault, cut short if it is long. */
  readonly value?: string;
  /** Stands alone, and names the column and the value: `"abc" in column value is not a double`. */
  readonly message: string;
  /** Only for a shape that `keepsText`. */
  readonly original?: Original;
}

export interface Chunk {
  /** In the order of the input. Duplicates and late rows are still among them. */
  readonly rows: TimedBatch;
  /** Absent for rows that were pushed. */
  readonly file?: string;
  /** The line on which each row starts. For rows given as objects, their place in the list, from 1. */
  readonly lines: Float64Array;
  readonly rejected: readonly RejectedRow[];
  /**
   * While files are replayed in time order: no row of a later chunk is older than this. The rows of this chunk may be.
   * It is never later than the latest row so far, and so is absent until there has been one.
   */
  readonly watermark?: number;
  /** Its rows are those of a trace: neighbours with one time are parts of one row, also from one chunk to the next. */
  readonly isTrace?: boolean;
  /** What has newly been found out about how the input is written. */
  readonly notes?: readonly Note[];
  /** Why nothing after these rows can be read. The decoder must be given no more. */
  readonly fault?: OntideError;
}

/** The time in ticks with which to stamp rows that arrive now. Asked only for a stream with no time column. */
export type Clock = () => number;

/** A place in an input from which another decoder can go on. It is stored as JSON. */
export interface Mark<State = unknown> {
  /** How many of the bytes that were pushed lie after it. */
  readonly held: number;
  readonly line: number;
  /** What the bytes before it leave in force, such as a header or prefixes. */
  readonly state: State;
  /** Absent at the start. Of the UTF-8 that the held bytes give, the first `drop` lie before the mark. */
  readonly text?: { readonly encoding?: Encoding; readonly drop: number };
  readonly found?: Found;
}

export interface Resumable<State = unknown> {
  /** The latest that there is. Undefined if only the start will do. */
  readonly mark: Mark<State> | undefined;
  /** Before any bytes. Those that the mark held must be pushed again, and may give rows that were given before. */
  resume(mark: Mark<State>): void;
}

/** Decodes one input from bytes that may be cut anywhere. It keeps no hold on the bytes that it is given. */
export interface Decoder extends Resumable {
  /** The rows that these bytes complete. */
  push(bytes: Buffer): Chunk;
  /** The rows that these last bytes, and the end of the input, complete. More lines may follow even so. */
  end(bytes?: Buffer): Chunk;
  /** The line of a row that has begun and is not yet complete. */
  readonly unfinishedLine: number | undefined;
}

/** As a Decoder, but one for RDF takes its time. Its bytes must stay as they are until their chunk has come. */
export interface StreamDecoder extends Resumable {
  push(bytes: Buffer): Chunk | Promise<Chunk>;
  end(bytes?: Buffer): Chunk | Promise<Chunk>;
  readonly unfinishedLine: number | undefined;
}
