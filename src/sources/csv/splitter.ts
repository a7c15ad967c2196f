// Splits CSV or TSV into rows and cells, as RFC 4180 has them. A line ends with LF, CRLF or CR, blank lines are
// skipped, and a quote inside an unquoted cell is text. Only whole lines are split, so a line end stops every scan.

import type { Dialect } from '../dialect.js';
import { CR, LF, PendingBytes, QUOTE } from '../pending-bytes.js';

/** Whole lines of the input, of which the first has the number `line`. */
export interface Lines {
  readonly bytes: Buffer;
  readonly view: DataView;
  readonly limit: number;
  from: number;
  line: number;
}

/** The cells of a row come first, then either `endRow`, `brokenRow` or, if it must wait for more bytes, nothing. */
export interface CsvSink {
  /** May take some rows by a faster way of its own, and then moves `lines` past them. */
  takeRun?(lines: Lines): void;
  beginRow(): void;
  /** Reads the unquoted cell that starts at `from`, and returns the place of the delimiter or line end after it. */
  plainCell(index: number, bytes: Buffer, from: number): number;
  /** `from..to` is what stands between the quotes, with inner quotes still doubled. */
  quotedCell(index: number, bytes: Buffer, from: number, to: number): void;
  endRow(cells: number, line: number, lastLine: number): void;
  brokenRow(line: number, problem: string, text: string): void;
  /** Follows either, with all of the row but its line end. */
  rowText?(bytes: Buffer, from: number, to: number, isPadded: boolean): void;
}

/** A quote that is open for longer is taken to be a stray one. */
const LONGEST_QUOTED_CELL = 16 * 2 ** 20;
const SPACE = 0x20;
const UNFINISHED = -1;
const UNCLOSED = -2;

export function delimiterOf(format: 'csv' | 'tsv', dialect?: Dialect): number {
  return (format === 'csv' ? (dialect?.separator ?? ',') : '\t').charCodeAt(0);
}

export function endOfCell(bytes: Buffer, from: number, delimiter: number): number {
  let at = from;
  for (let byte = bytes[at]; byte !== delimiter && byte !== LF && byte !== CR; byte = bytes[at]) at++;
  return at;
}

export function afterEmptyCells(bytes: Buffer, from: number, delimiter: number): number {
  let at = from;
  while (bytes[at] === delimiter || bytes[at] === SPACE) at++;
  return at;
}

export function afterLineEnd(bytes: Buffer, at: number): number {
  return bytes[at] === CR && bytes[at + 1] === LF ? at + 2 : at + 1;
}

export class CsvSplitter {
  readonly sink: CsvSink;
  /** Whether spaces around a cell are no part of it. */
  trims = false;
  /** With it, a line of nothing but separators and spaces counts as blank, as a spreadsheet's empty row does. */
  onEmptyRow: ((text: string) => void) | undefined;
  readonly #pending: PendingBytes;
  readonly #delimiter: number;
  #line: number;
  /** Line ends inside the quoted cell that was scanned last. */
  #quotedLines = 0;
  #ended = false;

  constructor(name: string, delimiter: number, sink: CsvSink, line = 1) {
    this.#line = line;
    this.#pending = new PendingBytes(name);
    this.#delimiter = delimiter;
    this.sink = sink;
  }

  get unfinishedLine(): number | undefined {
    return this.#pending.length > 0 ? this.#line : undefined;
  }

  /** Where the first row that is not complete begins. */
  get place(): { held: number; line: number } {
    return { held: this.#pending.length, line: this.#line };
  }

  push(bytes: Buffer): void {
    const pending = this.#pending;
    pending.append(bytes);
    const limit = pending.endOfNewLines(bytes.length);
    if (limit > 0) pending.consume(this.#split(pending.bytes, limit));
  }

  end(): void {
    this.#ended = true;
    this.#pending.endLine();
    this.#pending.consume(this.#split(this.#pending.bytes, this.#pending.length));
    this.#ended = false;
  }

  /** Returns the place of the first row that is not complete. */
  #split(bytes: Buffer, limit: number): number {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const lines = { bytes, view, limit, from: 0, line: this.#line };
    for (;;) {
      if (!this.trims) this.sink.takeRun?.(lines);
      const at = lines.from;
      this.#line = lines.line;
      if (at >= limit) return limit;
      const filled = this.onEmptyRow ? afterEmptyCells(bytes, at, this.#delimiter) : at;
      const blank = bytes[filled] === LF || bytes[filled] === CR;
      if (blank && filled > at) this.onEmptyRow?.(bytes.toString('latin1', at, filled));
      const end = blank ? filled : this.#splitRow(bytes, at, limit);
      if (end === UNFINISHED) return at;
      if (!blank) this.sink.rowText?.(bytes, at, end, this.trims);
      lines.from = afterLineEnd(bytes, end);
      lines.line = this.#line + 1;
    }
  }

  /** Returns the place of the row's line end. */
  #splitRow(bytes: Buffer, from: number, limit: number): number {
    const sink = this.sink;
    const delimiter = this.#delimiter;
    let lastLine = this.#line;
    let cells = 0;
    let at = from - 1;
    sink.beginRow();
    do {
      at = this.#afterPadding(bytes, at + 1);
      if (bytes[at] === QUOTE) {
        const close = this.#closingQuote(bytes, at + 1, limit);
        if (close === UNFINISHED) return UNFINISHED;
        if (close === UNCLOSED) return this.#skipBrokenRow(bytes, at, lastLine);
        sink.quotedCell(cells++, bytes, at + 1, close);
        lastLine += this.#quotedLines;
        at = this.#afterPadding(bytes, close + 1);
      } else {
        at = this.trims ? this.#trimmedCell(cells++, bytes, at) : sink.plainCell(cells++, bytes, at);
      }
    } while (bytes[at] === delimiter);
    sink.endRow(cells, this.#line, lastLine);
    this.#line = lastLine;
    return at;
  }

  #afterPadding(bytes: Buffer, from: number): number {
    let at = from;
    if (this.trims) while (bytes[at] === SPACE) at++;
    return at;
  }

  /** A sink finds the end of a plain cell itself, so one that ends in spaces is given as though it had quotes. */
  #trimmedCell(index: number, bytes: Buffer, from: number): number {
    const end = endOfCell(bytes, from, this.#delimiter);
    let to = end;
    while (to > from && bytes[to - 1] === SPACE) to--;
    if (to === end) this.sink.plainCell(index, bytes, from);
    else this.sink.quotedCell(index, bytes, from, to);
    return end;
  }

  #closingQuote(bytes: Buffer, from: number, limit: number): number {
    const stop = Math.min(limit, from + LONGEST_QUOTED_CELL);
    this.#quotedLines = 0;
    // A stray quote is scanned again with every block, so the case with no other quote in sight must be quick.
    for (let at = bytes.subarray(from, stop).includes(QUOTE) ? from : stop; at < stop; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) {
        const next = bytes[this.#afterPadding(bytes, at + 1)];
        if (next === this.#delimiter || next === LF || next === CR) return at;
        if (bytes[at + 1] !== QUOTE) return UNCLOSED;
        at++;
      } else if (byte === LF || (byte === CR && bytes[at + 1] !== LF)) {
        this.#quotedLines++;
      }
    }
    return this.#ended || stop < limit ? UNCLOSED : UNFINISHED;
  }

  /** A stray quote costs only its own line: reading goes on with the next. */
  #skipBrokenRow(bytes: Buffer, quote: number, line: number): number {
    const end = endOfCell(bytes, quote, LF);
    this.sink.brokenRow(
      line,
      'has a quote that is not closed at the end of its cell',
      bytes.toString('utf8', quote, end),
    );
    this.#line = line;
    return end;
  }
}
