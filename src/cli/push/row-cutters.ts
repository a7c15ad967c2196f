// Finds where rows end in CSV, NDJSON, traces and JSON, with the splitters that the server reads them with.

import { jsonText, parseJson } from '../../languages/json.js';
import type { Wanted } from '../../sources/csv/opening.js';
import { CsvReader } from '../../sources/csv/reader.js';
import { endOfCell, type CsvSink } from '../../sources/csv/splitter.js';
import { createJsonSplitter, type JsonSplitter } from '../../sources/json/splitter.js';
import type { Notes } from '../../sources/notes.js';
import { CR, LF, PendingBytes } from '../../sources/pending-bytes.js';
import { countLines, Respelled, Uncut, type Cutter, type Part } from './cutter.js';

function passingOver(delimiter: number): CsvSink {
  const nothing = (): void => undefined;
  return {
    plainCell: (_, bytes, from) => endOfCell(bytes, from, delimiter),
    beginRow: nothing,
    quotedCell: nothing,
    endRow: nothing,
    brokenRow: nothing,
  };
}

function endOfLines(bytes: Buffer, lines: number): number {
  let at = 0;
  for (let left = lines; left > 0 && at < bytes.length; at++) {
    if (bytes[at] === LF || (bytes[at] === CR && bytes[at + 1] !== LF)) left--;
  }
  return at;
}

/** Every part begins with the header and the lines above it. */
export class CsvCutter implements Cutter {
  readonly #uncut: Uncut;
  readonly #reader: CsvReader;
  #header: Buffer | undefined;

  constructor(type: string, wanted: Wanted, notes?: Notes) {
    this.#uncut = new Uncut(type);
    this.#reader = new CsvReader(wanted, ({ separator }) => passingOver(separator.charCodeAt(0)), notes);
  }

  push(bytes: Buffer): void {
    this.#uncut.add(bytes);
    this.#reader.push(bytes);
  }

  end(): void {
    this.#reader.end();
  }

  take(): Part | undefined {
    const { header, place } = this.#reader;
    if (!header) return undefined;
    const { held, line } = place;
    const headerLines = header.nextLine - 1;
    const part = this.#uncut.cut(this.#uncut.length - held, line, this.#header, this.#header && headerLines);
    if (part) this.#header ??= Buffer.from(part.body.subarray(0, endOfLines(part.body, headerLines)));
    return part;
  }
}

/** For the formats that have a row, or an event, on each line. */
export class LineCutter implements Cutter {
  readonly #uncut: Uncut;
  /** The bytes after the last line end. */
  readonly #pending: PendingBytes;
  #line = 1;

  constructor(name: string, type: string) {
    this.#uncut = new Uncut(type);
    this.#pending = new PendingBytes(name);
  }

  push(bytes: Buffer): void {
    const pending = this.#pending;
    this.#uncut.add(bytes);
    pending.append(bytes);
    const whole = pending.endOfNewLines(bytes.length);
    this.#line += countLines(pending.bytes.subarray(0, whole));
    pending.consume(whole);
  }

  end(): void {
    this.#pending.consume(this.#pending.length);
  }

  take(): Part | undefined {
    return this.#uncut.cut(this.#uncut.length - this.#pending.length, this.#line);
  }
}

/** A document's rows go as NDJSON, since a whole array may stand on one line. */
export class JsonCutter implements Cutter {
  readonly #rows: Respelled;
  readonly #splitter: JsonSplitter;

  constructor(name: string, type: string, onBroken: (line: number, message: string) => void) {
    this.#rows = new Respelled(type);
    this.#splitter = createJsonSplitter('json', name, {
      parse: parseJson,
      row: (value, line) => this.#rows.add(jsonText(value), line),
      brokenRow: (line, problem) => onBroken(line, `the row ${problem}`),
    });
  }

  push(bytes: Buffer): void {
    this.#splitter.push(bytes);
  }

  end(): void {
    this.#splitter.end();
  }

  take(): Part | undefined {
    return this.#rows.cut(this.#rows.size);
  }
}
