// Splits NDJSON and JSON into the values that are its rows, without holding more than one row's text.

import { isUtf8 } from 'node:buffer';
import { rowProblem } from '../../languages/json.js';
import { OntideError } from '../../values/errors.js';
import type { Location, SourceText } from '../../values/errors.js';
import type { Mark, Resumable } from '../chunk.js';
import { featureRows } from './features.js';
import { NO_MATCH } from './layouts.js';
import type { JsonLayouts } from './layouts.js';
import { CLOSE_ARRAY, CLOSE_OBJECT, COMMA, isSpace, JsonCursor, OPEN_ARRAY, OPEN_OBJECT } from './cursor.js';
import type { Start } from './cursor.js';
import { CR, decodeText, LF, PendingBytes } from '../pending-bytes.js';

export interface JsonSink {
  readonly parse: (source: SourceText) => unknown;
  row(value: unknown, line: number): void;
  brokenRow(line: number, problem: string, text: string): void;
  /** Takes the lines of NDJSON that it can, which then do not come to `row`. */
  readonly layouts?: JsonLayouts;
}

export interface JsonSplitter extends Resumable {
  push(bytes: Buffer): void;
  end(): void;
  readonly unfinishedLine: number | undefined;
}

export function createJsonSplitter(format: 'json' | 'ndjson', name: string, sink: JsonSink): JsonSplitter {
  return format === 'json' ? new DocumentSplitter(name, sink) : new LineSplitter(name, sink);
}

/** Parses a part of a file, and places a fault in the file. */
export function parseJsonAt(parse: JsonSink['parse'], text: string, { file, line, column }: Location): unknown {
  try {
    return parse({ name: file, text });
  } catch (error) {
    if (!(error instanceof OntideError) || !error.location) throw error;
    const inner = error.location;
    const location: Location =
      inner.line === 1 ? { file, line, column: column + inner.column - 1 } : { ...inner, line: line + inner.line - 1 };
    throw new OntideError(error.code, error.message, location, error.hint);
  }
}

/** For fewer bytes than this, learning their layout costs more than it saves. */
const WORTH_LAYOUTS = 2048;

/** One value a line. A broken line costs only itself. */
class LineSplitter implements JsonSplitter {
  readonly #name: string;
  readonly #sink: JsonSink;
  readonly #pending: PendingBytes;
  #line = 1;

  constructor(name: string, sink: JsonSink) {
    this.#name = name;
    this.#sink = sink;
    this.#pending = new PendingBytes(name);
  }

  get unfinishedLine(): number | undefined {
    return this.#pending.length > 0 ? this.#line : undefined;
  }

  get mark(): Mark {
    return { held: this.#pending.length, line: this.#line, state: undefined };
  }

  resume({ line }: Mark): void {
    this.#line = line;
  }

  push(bytes: Buffer): void {
    this.#pending.append(bytes);
    const limit = this.#pending.endOfNewLines(bytes.length);
    if (limit > 0) this.#split(limit);
  }

  end(): void {
    this.#pending.endLine();
    this.#split(this.#pending.length);
  }

  #split(limit: number): void {
    const bytes = this.#pending.bytes.subarray(0, limit);
    const nextOf = (byte: number, from: number): number => (bytes.indexOf(byte, from) + 1 || Infinity) - 1;
    let [nextFeed, nextReturn] = [-1, -1];
    const layouts = limit >= WORTH_LAYOUTS && isUtf8(bytes) ? this.#sink.layouts : undefined;
    for (let from = 0; from < limit; this.#line++) {
      const next = layouts ? layouts.read(bytes, from, this.#line) : NO_MATCH;
      if (next !== NO_MATCH) {
        from = next;
        continue;
      }
      if (nextFeed < from) nextFeed = nextOf(LF, from);
      if (nextReturn < from) nextReturn = nextOf(CR, from);
      const to = nextReturn + 1 < nextFeed ? nextReturn : nextFeed;
      const text = decodeText(bytes, from, to);
      if (text === undefined) this.#sink.brokenRow(this.#line, 'is not UTF-8', bytes.toString('utf8', from, to));
      else if (this.#readLine(text, this.#line) && to === nextFeed) layouts?.learn(text);
      from = to + 1;
    }
    this.#pending.consume(limit);
  }

  /** Whether the line is JSON. */
  #readLine(text: string, line: number): boolean {
    if (text.trim() === '') return false;
    let value: unknown;
    try {
      value = this.#sink.parse({ name: this.#name, text });
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      this.#sink.brokenRow(line, `${rowProblem(error)} at column ${error.location?.column}`, text.trim());
      return false;
    }
    this.#sink.row(value, line);
    return true;
  }
}

/** What may come next between the rows. */
type Expecting = 'document' | 'first row' | 'row' | 'comma' | 'nothing';

interface DocumentState {
  readonly column: number;
  readonly expecting: Expecting;
  readonly isAfterReturn: boolean;
}

const EXPECTED: Record<Expecting, string> = {
  document: 'an array of objects, or one object',
  'first row': 'an object or "]"',
  row: 'an object',
  comma: '"," or "]"',
  nothing: 'nothing more',
};

/**
 * An array of rows, a FeatureCollection or one row. Nothing tells where the next row starts after a syntax error, so
 * that is thrown.
 */
class DocumentSplitter implements JsonSplitter {
  readonly #name: string;
  readonly #sink: JsonSink;
  readonly #cursor: JsonCursor;
  #expecting: Expecting = 'document';
  /** The row that is being scanned. */
  #row: Start | undefined;
  #depth = 0;

  constructor(name: string, sink: JsonSink) {
    this.#name = name;
    this.#sink = sink;
    this.#cursor = new JsonCursor(name);
  }

  get unfinishedLine(): number | undefined {
    return this.#row?.line;
  }

  get mark(): Mark<DocumentState> {
    const { line, column } = this.#row ?? this.#cursor;
    const { isAfterReturn } = this.#cursor;
    return { held: this.#cursor.pending.length, line, state: { column, expecting: this.#expecting, isAfterReturn } };
  }

  resume({ line, state }: Mark<DocumentState>): void {
    this.#cursor.line = line;
    this.#cursor.column = state.column;
    this.#cursor.isAfterReturn = state.isAfterReturn;
    this.#expecting = state.expecting;
  }

  push(bytes: Buffer): void {
    this.#cursor.walk(bytes, (byte) => (this.#row ? this.#scanRow(byte) : this.#scanBetweenRows(byte)));
    this.#cursor.release(this.#row);
  }

  end(): void {
    if (this.#row) this.#endRow(this.#cursor.at);
    const empty = this.#expecting === 'document' && this.#cursor.pending.length === 0;
    if (!empty && this.#expecting !== 'nothing') this.#unexpected('the end');
  }

  #scanBetweenRows(byte: number): void {
    if (isSpace(byte)) return;
    const expecting = this.#expecting;
    const inArray = expecting === 'first row' || expecting === 'row';
    if (byte === OPEN_ARRAY && expecting === 'document') this.#expecting = 'first row';
    else if (byte === COMMA && expecting === 'comma') this.#expecting = 'row';
    else if (byte === CLOSE_ARRAY && (expecting === 'comma' || expecting === 'first row')) this.#expecting = 'nothing';
    else if (inArray ? !isCloser(byte) : byte === OPEN_OBJECT && expecting === 'document') {
      this.#row = this.#cursor.here;
      this.#scanRow(byte);
    } else this.#unexpected(this.#cursor.quoted);
  }

  #scanRow(byte: number): void {
    // No string holds a line end. Parsing the row now reports that, before the rest is taken for a string.
    if (byte === LF && this.#cursor.inString) this.#endRow(this.#cursor.at + 1);
    if (this.#cursor.takesAsString(byte)) return;
    if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      this.#depth++;
    } else if (this.#depth === 0 && isCloser(byte)) {
      this.#endRow(this.#cursor.at);
      this.#scanBetweenRows(byte);
    } else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --this.#depth === 0) {
      this.#endRow(this.#cursor.at + 1);
    }
  }

  #endRow(to: number): void {
    if (!this.#row) return;
    const { from, line, column } = this.#row;
    this.#row = undefined;
    const isWhole = this.#expecting === 'document';
    this.#expecting = isWhole ? 'nothing' : 'comma';
    const { bytes } = this.#cursor.pending;
    const text = bytes.toString('utf8', from, to);
    const value = parseJsonAt(this.#sink.parse, text, { file: this.#name, line, column });
    if (text.includes('\uFFFD') && decodeText(bytes, from, to) === undefined) {
      this.#sink.brokenRow(line, 'is not UTF-8', text);
      return;
    }
    const features = isWhole ? featureRows(value, text) : undefined;
    if (!features) return this.#sink.row(value, line);
    for (const feature of features) this.#sink.row(feature.row, line + feature.line);
  }

  #unexpected(found: string): never {
    const message = `not valid JSON rows: expected ${EXPECTED[this.#expecting]} but found ${found}`;
    const hint = this.#expecting === 'nothing' ? 'For one object a line, the format is ndjson.' : undefined;
    throw new OntideError(
      'syntax',
      message,
      { file: this.#name, line: this.#cursor.line, column: this.#cursor.column },
      hint,
    );
  }
}

function isCloser(byte: number): boolean {
  return byte === COMMA || byte === CLOSE_ARRAY || byte === CLOSE_OBJECT;
}
