// Looks at how a CSV file is cut into lines and cells, to choose the layout under which Flink cuts it the same way.

import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import type { Chunk } from '../../sources/chunk.js';
import { CsvReader } from '../../sources/csv/reader.js';
import { endOfCell, type CsvSink } from '../../sources/csv/splitter.js';
import { textRows } from '../../sources/csv/text-rows.js';
import { createDecoder } from '../../sources/decode.js';
import type { RowShape } from '../../sources/definition.js';
import { readBlocks } from '../../sources/files/bytes.js';
import type { StoredFile } from '../../sources/files/time-order.js';
import { CR, LF, QUOTE } from '../../sources/pending-bytes.js';
import { Transcoder } from '../../sources/transcoder.js';
import type { CsvLines, CsvRecords } from './csv-layouts.js';
import { lineOf, refuseFindings, refusal } from './refusal.js';

export interface CsvStart extends Omit<CsvLines, 'hasBadBytes'> {
  /** Whether Flink's format could read a file that starts so. */
  readonly isPlain: boolean;
  /** The lines of the prelude that would pass for rows. SQL cannot tell them from their like further on. */
  readonly lookalikes: Chunk;
}

const LINE_END = /\r\n|\n|\r/;
/** The bytes to which Windows-1252 gives no character. Java replaces them, and Node does not. */
const UNASSIGNED = [0x81, 0x8d, 0x8f, 0x90, 0x9d];
const REPLACEMENT = Buffer.from('\uFFFD');
const TO_MEND = 'Mend or remove the row.';

const NO_ROWS: CsvSink = {
  beginRow: () => undefined,
  plainCell: (_, bytes, from) => endOfCell(bytes, from, LF),
  quotedCell: () => undefined,
  endRow: () => undefined,
  brokenRow: () => undefined,
};

function readerOf({ source, dialect, header }: RowShape, file: StoredFile, sink: CsvSink): CsvReader {
  const { name, lacks, format } = file;
  const columns = source.columns.map((column) => column.name);
  return new CsvReader(
    { name, format: format === 'tsv' ? format : 'csv', dialect, header, columns, lacks },
    () => sink,
  );
}

/** The bytes in blocks that end where lines do. */
export async function* readLines({ name, bytes }: StoredFile): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const block of readBlocks(bytes.path, name)) {
    const all = Buffer.concat([rest, block]);
    const end = all.lastIndexOf(LF) + 1;
    rest = all.subarray(end);
    if (end > 0) yield all.subarray(0, end);
  }
  if (rest.length > 0) yield rest;
}

export async function readCsvStart(shape: RowShape, file: StoredFile): Promise<CsvStart> {
  const { source, dialect: { encoding = 'utf-8', skip = 0 } = {} } = shape;
  if (encoding.startsWith('utf-16')) {
    throw refusal(`the encoding ${encoding}`, lineOf(file.name, 1), 'Convert the file to UTF-8.');
  }
  const reader = readerOf(shape, file, NO_ROWS);
  const transcoder = new Transcoder(shape.dialect?.encoding);
  let text = '';
  for await (const block of readLines(file)) {
    const bytes = transcoder.end(block);
    refuseFindings(file.name, transcoder.note && [transcoder.note]);
    reader.push(bytes);
    text += bytes.toString();
    if (reader.header) break;
  }
  if (!reader.header) reader.end();

  const header = shape.header ? reader.header : undefined;
  const above = header?.location.line ?? (reader.header ? reader.header.nextLine - 1 : skip);
  const lines = text.replace(/^\uFEFF/, '').split(LINE_END, above);
  const prelude = [...new Set(lines)].filter((line) => line !== '');
  const separator = reader.header?.separator ?? ',';
  const plain = { ...shape, dialect: { ...shape.dialect, encoding: undefined, skip: 0, separator } };
  const headerSpansLines = header?.names.some((name) => LINE_END.test(name)) ?? false;
  const asRows = headerSpansLines ? [] : [...(header ? lines.slice(-1) : []), ...prelude];
  const names = header?.names ?? source.columns.map(({ name }) => name);
  const isPadded = header?.isPadded ?? false;
  // Flink's format knows the header by the columns' names, and nothing above it.
  const written = textRows(file.name, Buffer.from(prelude.join('\n')), separator).rows.map(({ cells }) => cells);
  const isAsNamed = headerSpansLines ? prelude.length === 1 : isDeepStrictEqual(written, header ? [names] : []);
  return {
    separator,
    names,
    prelude,
    isPadded,
    hasByteOrderMark: text.startsWith('\uFEFF'),
    // In a table of one column, Flink's format cannot tell a blank line from an empty cell.
    isPlain:
      encoding === 'utf-8' &&
      skip === 0 &&
      isAsNamed &&
      !isPadded &&
      separator !== ' ' &&
      (names.length > 1 || !!source.time),
    lookalikes: createDecoder(plain, { ...file, format: 'csv' }).end(
      Buffer.from(shape.header && !header ? '' : asRows.join('\n')),
    ),
  };
}

/** Undefined if Flink's format would give up: at a byte that is not UTF-8, or a line with too many cells, all empty. */
export async function surveyRecords(file: StoredFile, { separator, names }: CsvStart): Promise<CsvRecords | undefined> {
  const tooMany = separator.repeat(names.length);
  let hasQuotes = false;
  for await (const block of readLines(file)) {
    if (!isUtf8(block) || block.includes(tooMany)) return undefined;
    hasQuotes ||= block.includes(QUOTE);
  }
  return { separator, names, hasQuotes };
}

/** Refuses the rows that a pattern over one line would cut otherwise. */
class LineChecker implements CsvSink {
  readonly #file: string;
  readonly #delimiter: number;
  #problem: string | undefined;

  constructor(file: string, delimiter: number) {
    this.#file = file;
    this.#delimiter = delimiter;
  }

  beginRow(): void {
    this.#problem = undefined;
  }

  plainCell(_index: number, bytes: Buffer, from: number): number {
    const to = endOfCell(bytes, from, this.#delimiter);
    for (let at = from + 1; at < to; at++) {
      if (bytes[at] === QUOTE && bytes[at - 1] === QUOTE) this.#problem = 'a doubled quote in a cell without quotes';
    }
    return to;
  }

  quotedCell(index: number, bytes: Buffer, from: number, to: number): void {
    if (bytes[from - 1] !== QUOTE) this.plainCell(index, bytes, from);
    else if (endOfCell(bytes, from, LF) < to) this.#problem = 'a cell of several lines';
  }

  endRow(_cells: number, line: number): void {
    if (this.#problem) throw notByLines(this.#problem, this.#file, line);
  }

  brokenRow(line: number): void {
    this.endRow(0, line);
  }
}

function notByLines(problem: string, file: string, line: number): Error {
  const hint = `Flink must read this file line by line, for its ragged or broken rows or the way it is written. ${TO_MEND}`;
  return refusal(`${problem}, in this file,`, lineOf(file, line), hint);
}

function countLines(block: Buffer, to: number): number {
  let count = 0;
  for (let at = block.indexOf(LF); at >= 0 && at < to; at = block.indexOf(LF, at + 1)) count++;
  return count;
}

function loneReturnIn(block: Buffer): number {
  let at = block.indexOf(CR);
  while (at >= 0 && block[at + 1] === LF) at = block.indexOf(CR, at + 1);
  return at;
}

/** For a file that is to be read as lines. */
export async function surveyLines(shape: RowShape, file: StoredFile, start: CsvStart): Promise<CsvLines> {
  const splitter = readerOf(shape, file, new LineChecker(file.name, start.separator.charCodeAt(0)));
  const transcoder = new Transcoder(shape.dialect?.encoding);
  const isUnicode = (shape.dialect?.encoding ?? 'utf-8') === 'utf-8';
  let [line, hasBadBytes] = [1, false];
  let replacementAt: number | undefined;
  for await (const block of readLines(file)) {
    const lineAt = (at: number): number => line + countLines(block, at);
    const loneReturn = loneReturnIn(block);
    if (loneReturn >= 0) throw notByLines('a line that ends with CR alone', file.name, lineAt(loneReturn));
    const odd = isUnicode ? undefined : UNASSIGNED.find((byte) => block.includes(byte));
    if (odd)
      throw refusal('a byte that Windows-1252 does not have', lineOf(file.name, lineAt(block.indexOf(odd))), TO_MEND);
    const mark = start.hasByteOrderMark ? block.indexOf('\n\uFEFF') : -1;
    if (mark >= 0) throw notByLines('a second byte order mark', file.name, lineAt(mark + 1));
    if (block.includes(REPLACEMENT)) replacementAt ??= lineAt(block.indexOf(REPLACEMENT));
    hasBadBytes ||= isUnicode && !isUtf8(block);
    splitter.push(transcoder.end(block));
    line = lineAt(block.length);
  }
  splitter.end();
  if (hasBadBytes && replacementAt)
    throw notByLines('U+FFFD beside bytes that are not UTF-8', file.name, replacementAt);
  return { ...start, hasBadBytes };
}
