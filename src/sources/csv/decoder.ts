// Decodes CSV and TSV into chunks.

import { OntideError } from '../../values/errors.js';
import { isNumeric } from '../../values/value.js';
import type { Chunk, Decoder, Mark } from '../chunk.js';
import type { ChunkBuilder, VectorBuilder } from '../chunk-builder.js';
import { CsvColumn, pointOf } from './column.js';
import { headerHint, notAmong } from './header.js';
import type { Header } from './header.js';
import { MOST_CELLS_IN_RUN, runReader } from './runs.js';
import type { RunReader } from './runs.js';
import { CsvReader } from './reader.js';
import { endOfCell } from './splitter.js';
import type { CsvSink, Lines } from './splitter.js';
import type { RowShape } from '../definition.js';
import { withClock } from '../dialect.js';
import { headerLine } from '../original.js';

export interface CsvOptions {
  readonly name: string;
  readonly format: 'csv' | 'tsv';
  /** Columns that the header need not have. */
  readonly lacks?: readonly string[];
  /** The columns by which the header is found, or which name the cells without one, if not just those that are read. */
  readonly positions?: readonly string[];
  readonly isPushed?: boolean;
  /** Only the times matter, so a row that has the time of the row before may be left out. */
  readonly timesOnly?: boolean;
}

const COMMA = 0x2c;

class RowSink implements CsvSink {
  readonly #chunk: ChunkBuilder;
  readonly #delimiter: number;
  /** For each cell of a row. Undefined for one that is not read. */
  readonly #cells: readonly (CsvColumn | undefined)[];
  readonly #absent: readonly VectorBuilder[];
  readonly #names: readonly string[];
  readonly #isOneNumber: boolean;
  readonly #readRun: RunReader | undefined;
  /** Where the time is in two cells: their places, their texts in this row, and the column that they fill. */
  readonly #split: { readonly places: number[]; readonly texts: string[]; readonly column: CsvColumn } | undefined;

  constructor(chunk: ChunkBuilder, shape: RowShape, delimiter: number, names: readonly string[], timesOnly = false) {
    const columns = new Map(chunk.columns.map((column) => [column.name, column]));
    this.#chunk = chunk;
    this.#delimiter = delimiter;
    this.#names = names;
    this.#isOneNumber = names.length === 1 && isNumeric(columns.get(names[0])?.type ?? 'string');
    const cells = names.map((name) => {
      const column = columns.get(name);
      return column && new CsvColumn(chunk, column, shape, delimiter);
    });
    const { time = '' } = shape.source;
    const clock = shape.dialect?.clock;
    const dated = clock !== undefined && names.includes(clock) ? cells[names.indexOf(time)] : undefined;
    this.#split = dated && { places: [time, clock].map((name) => names.indexOf(name ?? '')), texts: [], column: dated };
    this.#cells = cells.map((cell) => (cell === dated ? undefined : cell));
    const present = new Set(names);
    this.#absent = chunk.columns.filter((column) => !present.has(column.name));
    const kinds = this.#cells.map((cell) => cell?.kind ?? 'unread');
    const hasRuns = !dated && this.#absent.length === 0 && kinds.length <= MOST_CELLS_IN_RUN;
    this.#readRun = hasRuns ? runReader(kinds, delimiter, pointOf(chunk, delimiter), timesOnly) : undefined;
  }

  takeRun(lines: Lines): void {
    const chunk = this.#chunk;
    while (this.#readRun && lines.from < lines.limit) {
      const [from, row] = [lines.from, chunk.row];
      chunk.beginRow();
      this.#readRun(chunk, this.#cells, lines);
      if (chunk.row < chunk.times.length) return;
      chunk.expectMore(Math.ceil(((lines.limit - lines.from) * (chunk.row - row)) / (lines.from - from)));
    }
  }

  beginRow(): void {
    this.#chunk.beginRow();
  }

  plainCell(index: number, bytes: Buffer, from: number): number {
    const column = this.#cells[index];
    const to = column === undefined ? endOfCell(bytes, from, this.#delimiter) : column.readPlain(bytes, from);
    if (this.#split) this.#notePart(index, bytes, from, to);
    return to;
  }

  quotedCell(index: number, bytes: Buffer, from: number, to: number): void {
    this.#cells[index]?.readQuoted(bytes, from, to);
    if (this.#split) this.#notePart(index, bytes, from, to);
  }

  #notePart(index: number, bytes: Buffer, from: number, to: number): void {
    const part = this.#split?.places.indexOf(index) ?? -1;
    if (this.#split && part >= 0) this.#split.texts[part] = bytes.toString('utf8', from, to);
  }

  endRow(cells: number, line: number, lastLine: number): void {
    if (cells !== this.#cells.length) return this.#rejectRagged(cells, line, lastLine);
    for (let i = 0; i < this.#absent.length; i++) this.#chunk.set(this.#absent[i], null);
    this.#split?.column.readTime(withClock(this.#split.texts[0], this.#split.texts[1]));
    this.#chunk.endRow(line);
  }

  brokenRow(line: number, problem: string, text: string): void {
    this.#chunk.rejectRow(line, problem, text);
  }

  rowText(bytes: Buffer, from: number, to: number, isPadded: boolean): void {
    if (!this.#chunk.lacksText) return;
    const separator = String.fromCharCode(this.#delimiter);
    const header = headerLine(this.#names, isPadded ? `${separator} ` : separator);
    const { dialect, point } = this.#chunk.spelling;
    // To declare the separator would settle a decimal mark that is still in doubt.
    this.#chunk.keepText(bytes.toString('utf8', from, to), {
      header,
      dialect: point ? { ...dialect, separator } : dialect,
    });
  }

  #rejectRagged(cells: number, line: number, lastLine: number): void {
    const count = `has ${cells} ${cells === 1 ? 'cell' : 'cells'} instead of ${this.#cells.length}`;
    const mayBeDecimal = this.#isOneNumber && cells === 2 && this.#delimiter === COMMA;
    if (mayBeDecimal) return this.#chunk.rejectRow(line, `${count}. If its comma is a decimal mark, set decimal: ","`);
    this.#chunk.rejectRow(line, lastLine === line ? count : `${count}, and its quotes reach to line ${lastLine}`);
  }
}

function checkHeader(header: Header, columns: readonly string[], lacks: readonly string[] = []): void {
  const absent = notAmong(columns, [...header.names, ...lacks]).at(0);
  if (absent === undefined) return;
  throw new OntideError('invalid', `the header has no column ${absent}`, header.location, headerHint(absent, header));
}

export class CsvDecoder implements Decoder {
  readonly #chunk: ChunkBuilder;
  readonly #reader: CsvReader;

  constructor(chunk: ChunkBuilder, shape: RowShape, options: CsvOptions) {
    const { name, format, lacks, positions, timesOnly, isPushed } = options;
    const { header: hasHeader } = shape;
    const dialect = isPushed ? { ...shape.dialect, decimal: chunk.spelling.dialect.decimal } : shape.dialect;
    const columns = positions ?? chunk.columns.map((column) => column.name);
    const sinkFor = (header: Header): CsvSink => {
      checkHeader(header, columns, lacks);
      chunk.spelling.follow(header);
      return new RowSink(chunk, shape, header.separator.charCodeAt(0), header.names, timesOnly);
    };
    const wanted = { name, format, dialect, header: hasHeader, columns, lacks, isPushed };
    this.#chunk = chunk;
    this.#reader = new CsvReader(wanted, sinkFor, chunk.spelling.notes);
  }

  get unfinishedLine(): number | undefined {
    return this.#reader.unfinishedLine;
  }

  get mark(): Mark<Header | undefined> {
    return { ...this.#reader.place, state: this.#reader.header, found: this.#chunk.spelling.found };
  }

  resume({ line, state, found }: Mark<Header | undefined>): void {
    this.#chunk.spelling.adopt(found);
    if (state) this.#reader.resume(state, line);
  }

  push(bytes: Buffer): Chunk {
    this.#reader.push(bytes);
    return this.#chunk.take();
  }

  end(bytes?: Buffer): Chunk {
    if (bytes) this.#reader.push(bytes);
    this.#reader.end();
    return this.#chunk.take();
  }
}
