// Splits NDJSON and JSON into the values that are its rows, without holding more than one row's text.

import { OntideError } from '../values/errors.js';
import type { Location, SourceText } from '../values/errors.js';
import { CR, decodeText, LF, PendingBytes, QUOTE } from './pending-bytes.js';

export interface JsonSink {
  readonly parse: (source: SourceText) => unknown;
  row(value: unknown, line: number): void;
  brokenRow(line: number, problem: string, text: string): void;
}

export interface JsonSplitter {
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
    throw new OntideError(error.code, error.message, location);
  }
}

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

  push(bytes: Buffer): void {
    this.#pending.append(bytes);
    if (bytes.includes(LF)) this.#split();
  }

  end(): void {
    this.#pending.endLine();
    this.#split();
  }

  #split(): void {
    const bytes = this.#pending.bytes.subarray(0, this.#pending.length);
    const limit = bytes.lastIndexOf(LF) + 1;
    const whole = decodeText(bytes, 0, limit)?.split('\n').slice(0, -1);
    if (whole) for (const text of whole) this.#readLine(text, this.#line++);
    else this.#splitUndecoded(bytes, limit);
    this.#pending.consume(limit);
  }

  #splitUndecoded(bytes: Buffer, limit: number): void {
    for (let from = 0; from < limit; this.#line++) {
      const to = bytes.indexOf(LF, from);
      const text = decodeText(bytes, from, to);
      if (text === undefined) this.#sink.brokenRow(this.#line, 'is not UTF-8', bytes.toString('utf8', from, to));
      else this.#readLine(text, this.#line);
      from = to + 1;
    }
  }

  #readLine(text: string, line: number): void {
    if (text.trim() === '') return;
    let value: unknown;
    try {
      value = this.#sink.parse({ name: this.#name, text });
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      return this.#sink.brokenRow(line, `is ${error.message} at column ${error.location?.column}`, text.trim());
    }
    this.#sink.row(value, line);
  }
}

const [SPACE, TAB, COMMA, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from(' \t,\\[]{}');

/** What may come next between the rows. */
type Expecting = 'document' | 'first row' | 'row' | 'comma' | 'nothing';

const EXPECTED: Record<Expecting, string> = {
  document: 'an array of objects, or one object',
  'first row': 'an object or "]"',
  row: 'an object',
  comma: '"," or "]"',
  nothing: 'nothing more',
};

/** An array of rows, or one row. Nothing tells where the next row starts after a syntax error, so that is thrown. */
class DocumentSplitter implements JsonSplitter {
  readonly #name: string;
  readonly #sink: JsonSink;
  readonly #pending: PendingBytes;
  #expecting: Expecting = 'document';
  /** The next byte to scan, and where it stands in the text. */
  #at = 0;
  #line = 1;
  #column = 1;
  /** The row that is being scanned. */
  #row: { from: number; readonly line: number; readonly column: number } | undefined;
  #depth = 0;
  #inString = false;
  #escaped = false;

  constructor(name: string, sink: JsonSink) {
    this.#name = name;
    this.#sink = sink;
    this.#pending = new PendingBytes(name);
  }

  get unfinishedLine(): number | undefined {
    return this.#row?.line;
  }

  push(bytes: Buffer): void {
    const pending = this.#pending;
    pending.append(bytes);
    if (pending.undecided) return;
    for (; this.#at < pending.length; this.#at++) {
      const byte = pending.bytes[this.#at];
      if (this.#row) this.#scanRow(byte);
      else this.#scanBetweenRows(byte);
      if (byte === LF) {
        this.#line++;
        this.#column = 1;
      } else if (byte >> 6 !== 0b10) {
        this.#column++;
      }
    }
    const done = this.#row?.from ?? this.#at;
    pending.consume(done);
    this.#at -= done;
    if (this.#row) this.#row.from = 0;
  }

  end(): void {
    if (this.#row) this.#endRow(this.#at);
    const empty = this.#expecting === 'document' && this.#pending.length === 0;
    if (!empty && this.#expecting !== 'nothing') this.#unexpected('the end');
  }

  #scanBetweenRows(byte: number): void {
    if (byte === SPACE || byte === LF || byte === CR || byte === TAB) return;
    const expecting = this.#expecting;
    const inArray = expecting === 'first row' || expecting === 'row';
    if (byte === OPEN_ARRAY && expecting === 'document') this.#expecting = 'first row';
    else if (byte === COMMA && expecting === 'comma') this.#expecting = 'row';
    else if (byte === CLOSE_ARRAY && (expecting === 'comma' || expecting === 'first row')) this.#expecting = 'nothing';
    else if (inArray ? !isCloser(byte) : byte === OPEN_OBJECT && expecting === 'document') {
      this.#row = { from: this.#at, line: this.#line, column: this.#column };
      this.#scanRow(byte);
    } else this.#unexpected(JSON.stringify(this.#pending.bytes.toString('utf8', this.#at, this.#at + 4)[0]));
  }

  #scanRow(byte: number): void {
    if (this.#inString) {
      // No string holds a line end. Parsing the row now reports that, before the rest is taken for a string.
      if (byte === LF) this.#endRow(this.#at + 1);
      this.#inString = this.#escaped || byte !== QUOTE;
      this.#escaped = !this.#escaped && byte === BACKSLASH;
    } else if (byte === QUOTE) {
      this.#inString = true;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      this.#depth++;
    } else if (this.#depth === 0 && isCloser(byte)) {
      this.#endRow(this.#at);
      this.#scanBetweenRows(byte);
    } else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --this.#depth === 0) {
      this.#endRow(this.#at + 1);
    }
  }

  #endRow(to: number): void {
    if (!this.#row) return;
    const { from, line, column } = this.#row;
    this.#row = undefined;
    this.#expecting = this.#expecting === 'document' ? 'nothing' : 'comma';
    const { bytes } = this.#pending;
    const text = bytes.toString('utf8', from, to);
    const value = parseJsonAt(this.#sink.parse, text, { file: this.#name, line, column });
    if (text.includes('\uFFFD') && decodeText(bytes, from, to) === undefined) {
      this.#sink.brokenRow(line, 'is not UTF-8', text);
    } else {
      this.#sink.row(value, line);
    }
  }

  #unexpected(found: string): never {
    const message = `not valid JSON rows: expected ${EXPECTED[this.#expecting]} but found ${found}`;
    const hint = this.#expecting === 'nothing' ? 'For one object a line, the format is ndjson.' : undefined;
    throw new OntideError('syntax', message, { file: this.#name, line: this.#line, column: this.#column }, hint);
  }
}

function isCloser(byte: number): boolean {
  return byte === COMMA || byte === CLOSE_ARRAY || byte === CLOSE_OBJECT;
}
