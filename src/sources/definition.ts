// What a project says about where the rows of a stream or table come from, and how to read them.

import type { Source } from '../plan/catalog.js';
import type { Tick, Zone } from '../values/time.js';

export const FORMATS = ['csv', 'tsv', 'json', 'ndjson'] as const;

export type Format = (typeof FORMATS)[number];

/** All that a decoder needs to turn text into rows. */
export interface RowShape {
  readonly source: Source;
  readonly tick: Tick;
  /** For timestamps that state none. */
  readonly zone: Zone;
  /** Whether the first line of CSV names its columns. If not, they go by position. */
  readonly header: boolean;
  /** The markers of a missing CSV cell. */
  readonly nulls: readonly string[];
  /** Nanoseconds in one unit of the time column, where that is a number. */
  readonly timeUnit?: number;
}

export interface InputFile {
  /** How messages call it. */
  readonly name: string;
  readonly format: Format;
  /** Inferred columns that other files of the source have, and this one's header does not. */
  readonly lacks?: readonly string[];
  readonly bytes: RegularFile | Pipe;
}

export interface RegularFile {
  readonly kind: 'file';
  readonly path: string;
}

/** Standard input or a FIFO, which can be read only once. */
export interface Pipe {
  readonly kind: 'pipe';
  /** Gives the bytes as they come, and keeps them for `read`. The signal ends the iteration. */
  peek(signal?: AbortSignal): AsyncIterable<Buffer>;
  read(signal?: AbortSignal): AsyncIterable<Buffer>;
}

/** Durations are in ticks. A stream whose `source` has no `time` is stamped on arrival. */
export interface StreamDefinition extends RowShape {
  /** Read as one, in this order. None for a stream that is only pushed to. */
  readonly files: readonly InputFile[];
  /** Absent unless the project sets it. Live rows then have a lateness of 0, and files are replayed in time order. */
  readonly lateness?: number;
  readonly idle?: number;
  readonly future: number;
  readonly retain?: number;
}
