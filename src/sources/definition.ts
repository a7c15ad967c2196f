// What a project says about where the rows of a stream or table come from, and how to read them.

import type { Source } from '../plan/catalog.js';
import type { StreamHistory } from '../plan/history.js';
import type { Limited } from '../values/limits.js';
import type { Term } from '../values/term.js';
import type { Tick, Zone } from '../values/time.js';
import type { Message } from './brokers/messages.js';
import type { Chunk, Clock } from './chunk.js';
import type { Connector } from './connector.js';
import type { Dialect } from './dialect.js';
import type { Found } from './spelling.js';

export const FORMATS = ['csv', 'tsv', 'json', 'ndjson', 'parquet', 'trace', 'trig', 'nquads', 'jsonld'] as const;

export type Format = (typeof FORMATS)[number];

export function isCsv(format: Format): format is 'csv' | 'tsv' {
  return format === 'csv' || format === 'tsv';
}

export function isRdf(format: Format): format is 'trig' | 'nquads' | 'jsonld' {
  return format === 'trig' || format === 'nquads' || format === 'jsonld';
}

/** DuckDB reads these. The files of one stream or table are all Parquet, or none is. */
export function isParquet(files: readonly InputFile[]): boolean {
  return files.at(0)?.format === 'parquet';
}

/** All that a decoder needs to turn text into rows. */
export interface RowShape extends Limited {
  readonly source: Source;
  readonly tick: Tick;
  /** For timestamps that state none. */
  readonly zone: Zone;
  /** Whether the first line of CSV names its columns. If not, they go by position. */
  readonly header: boolean;
  /** The markers of a missing CSV cell. */
  readonly nulls: readonly string[];
  readonly dialect?: Dialect;
  /** Whether a rejected row comes with its text, so that it can be sent again. */
  readonly keepsText?: boolean;
  /** Sees each message from a broker before it is decoded. */
  readonly onMessage?: (message: Message) => void;
  /** Nanoseconds in one unit of a time that is a number. */
  readonly timeUnit?: number;
  /** Whether the stream's format is `trace`. */
  readonly isTrace?: boolean;
  /** Only for an RDF stream. */
  readonly rdf?: {
    readonly timeProperty: Term;
    /** How many events have been given blank nodes. All inputs of the stream count on it, so no label is given twice. */
    readonly labelled: { events: number };
  };
}

export type RdfShape = RowShape & Required<Pick<RowShape, 'rdf'>>;

export function isRdfShape(shape: RowShape): shape is RdfShape {
  return shape.rdf !== undefined;
}

/** For a reading that stands apart from any other, and so gives the same blank nodes each time. */
export function afresh<Shape extends RowShape>(shape: Shape): Shape {
  return shape.rdf ? { ...shape, rdf: { ...shape.rdf, labelled: { events: 0 } } } : shape;
}

export interface InputFile extends Limited {
  /** How messages call it. */
  readonly name: string;
  readonly format: Format;
  /** Inferred columns that other files of the source have, and this one's header does not. */
  readonly lacks?: readonly string[];
  /** How a look ahead has found its values to be spelled. */
  readonly found?: Found;
  readonly bytes: RegularFile | Pipe;
}

export interface RegularFile {
  readonly kind: 'file';
  readonly path: string;
}

/** Standard input or a FIFO, which can be read only once. */
export interface Pipe {
  readonly kind: 'pipe';
  /** Gives the bytes from the start as they come, and keeps them for `read`. The signal ends the iteration. */
  peek(signal?: AbortSignal): AsyncIterable<Buffer>;
  read(signal?: AbortSignal): AsyncIterable<Buffer>;
}

export type Protocol = 'mqtt' | 'nats' | 'kafka' | 'postgres';

/** Durations are in ticks. A stream whose `source` has no `time` is stamped on arrival. */
export interface StreamDefinition extends RowShape {
  /** Read as one, in this order. None for a stream that is only pushed to. */
  readonly files: readonly InputFile[];
  /** For a stream from a database or broker, which has no files. */
  readonly connector?: Connector;
  /** What that speaks. */
  readonly protocol?: Protocol;
  /** Reads the rows that its database has now, in time order. */
  readonly replay?: (stream: StreamDefinition, options: { clock: Clock; signal?: AbortSignal }) => AsyncIterable<Chunk>;
  /** Opens its rows from before the service began. Whoever calls it closes them. */
  readonly history?: (onRejected?: (chunk: Chunk) => void) => Promise<StreamHistory>;
  /** Absent unless the project sets it. Live rows then have a lateness of 0, and files are replayed in time order. */
  readonly lateness?: number;
  readonly idle?: number;
  readonly future: number;
  readonly retain?: number;
}
