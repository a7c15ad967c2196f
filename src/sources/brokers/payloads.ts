// Takes the payload of one message apart into objects, one for each row. With no format, its looks decide.

import { isUtf8 } from 'node:buffer';
import { parseJson, rowProblem } from '../../languages/json.js';
import { OntideError } from '../../values/errors.js';
import type { Limited, Limits } from '../../values/limits.js';
import { columnsIn, separatorSetting } from '../csv/header.js';
import { separatorFor, SEPARATORS } from '../csv/opening.js';
import { CsvSplitter, delimiterOf, endOfCell } from '../csv/splitter.js';
import type { CsvSink } from '../csv/splitter.js';
import { isCsv } from '../definition.js';
import type { Format } from '../definition.js';
import type { Dialect } from '../dialect.js';
import { decodeText } from '../pending-bytes.js';
import { Transcoder } from '../transcoder.js';

export interface PayloadSink {
  /** Before the rows of CSV. */
  separatedBy?(separator: string): void;
  row(object: unknown): void;
  brokenRow(problem: string, text?: string): void;
}

export interface PayloadShape extends Limited {
  readonly format?: Format;
  /** Absent if a first line that names all the columns is to be taken for one. */
  readonly header?: boolean;
  /** The columns that a payload has to give, in order. */
  readonly columns: readonly string[];
  readonly nulls: readonly string[];
  readonly dialect?: Dialect;
}

const LOOKS_LIKE_JSON = /^[{[]/;

class Cells implements CsvSink {
  readonly #shape: PayloadShape;
  readonly #delimiter: number;
  readonly #sink: PayloadSink;
  #names: readonly string[] | undefined;
  #cells: (string | null)[] = [];

  constructor(shape: PayloadShape, delimiter: number, sink: PayloadSink) {
    this.#shape = shape;
    this.#delimiter = delimiter;
    this.#sink = sink;
  }

  beginRow(): void {
    this.#cells = [];
  }

  plainCell(index: number, bytes: Buffer, from: number): number {
    const to = endOfCell(bytes, from, this.#delimiter);
    const text = bytes.toString('utf8', from, to);
    this.#cells[index] = this.#shape.nulls.includes(text) ? null : text;
    return to;
  }

  quotedCell(index: number, bytes: Buffer, from: number, to: number): void {
    this.#cells[index] = bytes.toString('utf8', from, to).replaceAll('""', '"');
  }

  endRow(): void {
    const cells = this.#cells;
    if (!this.#names) {
      const { columns, header } = this.#shape;
      const names = columnsIn(
        cells.map((cell) => cell ?? ''),
        columns,
      );
      const absent = columns.find((name) => !names.includes(name));
      const isHeader = header ?? absent === undefined;
      if (isHeader && absent !== undefined) throw new OntideError('invalid', `its header has no column ${absent}`);
      this.#names = isHeader ? names : columns;
      if (isHeader) return;
    }
    const { length } = this.#names;
    if (cells.length === length) return this.#sink.row(Object.fromEntries(this.#names.map((n, i) => [n, cells[i]])));
    const count = `${cells.length} ${cells.length === 1 ? 'cell' : 'cells'}`;
    const text = cells.join(String.fromCharCode(this.#delimiter));
    const other = SEPARATORS.find(
      (each) => each.charCodeAt(0) !== this.#delimiter && text.split(each).length === length,
    );
    const remedy = other === undefined ? '' : ` (it would fit ${separatorSetting(other)})`;
    this.#sink.brokenRow(`has ${count} instead of ${length}, for ${this.#names.join(', ')}${remedy}`, text);
  }

  brokenRow(_line: number, problem: string, text: string): void {
    this.#sink.brokenRow(problem, text);
  }
}

/** The fault, if there is one. */
function tryJson(text: string, limits: Limits | undefined): unknown {
  try {
    return parseJson({ name: 'message', text, limits });
  } catch (error) {
    if (error instanceof OntideError) return error;
    throw error;
  }
}

function readJson(text: string, { columns, format, limits }: PayloadShape, sink: PayloadSink): void {
  const give = (value: unknown, source: string): void => {
    if (value instanceof OntideError) sink.brokenRow(rowProblem(value), source);
    else if (Array.isArray(value)) for (const row of value) sink.row(row);
    else sink.row(columns.length === 1 && !LOOKS_LIKE_JSON.test(source) ? { [columns[0]]: value } : value);
  };
  const whole = tryJson(text, limits);
  const lines = whole instanceof OntideError ? text.split(/[\r\n]/).map((line) => line.trim()) : [];
  if (lines.length < 2 || (format !== 'ndjson' && tryJson(lines[0], limits) instanceof OntideError))
    return give(whole, text);
  for (const line of lines) if (line) give(tryJson(line, limits), line);
}

/** A message may well be no text at all, so it is taken for another encoding only if it then reads as text. */
function inUtf8(payload: Buffer): Buffer {
  if (isUtf8(payload)) return payload;
  const bytes = new Transcoder().end(payload);
  const text = bytes.toString();
  return /\w{2}|^\uFEFF.*\w/.test(text) && !/[^\P{Cc}\s]/u.test(text) ? bytes : payload;
}

/** It may throw an OntideError for what spoils the rest of the message. */
export function readPayload(written: Buffer, shape: PayloadShape, sink: PayloadSink): void {
  const { format, columns, nulls } = shape;
  const payload = inUtf8(written);
  const text = decodeText(payload, 0, payload.length)?.trim();
  if (text === undefined) return sink.brokenRow('is not UTF-8');
  if (text === '') return sink.brokenRow('is empty');
  if (format ? !isCsv(format) : LOOKS_LIKE_JSON.test(text)) return readJson(text, shape, sink);
  if (!format && columns.length === 0) return sink.row({});
  if (!format && columns.length === 1 && !shape.header) {
    if (/^(".*"|null)$/s.test(text)) return readJson(text, shape, sink);
    return sink.row({ [columns[0]]: nulls.includes(text) ? null : text });
  }
  const usual = String.fromCharCode(delimiterOf(format === 'tsv' ? 'tsv' : 'csv', shape.dialect));
  const separator = shape.dialect?.separator ? usual : separatorFor(text.split(/[\r\n]/, 1)[0], columns.length, usual);
  const delimiter = separator.charCodeAt(0);
  const splitter = new CsvSplitter('the message', delimiter, new Cells(shape, delimiter, sink));
  // In a message of one row, empty cells are all that its sender has to say.
  if (/[\r\n]/.test(text)) splitter.onEmptyRow = () => undefined;
  sink.separatedBy?.(separator);
  splitter.push(payload);
  splitter.end();
}
