// The inner loop of CSV decoding. It reads a run of ordinary rows: good ones, of one line each, with no quote inside a
// cell. It stops before any other row, which the splitter then takes from its start.
//
// The loop is generated for the kinds of a row's cells, since a call or a choice for each cell costs more than reading
// a short number does. A cell that is not spelled in its kind's usual way goes to its `CsvColumn`.

import { Code } from '../../values/code.js';
import { POWERS_OF_TEN } from '../../values/digits.js';
import type { ChunkBuilder } from '../chunk-builder.js';
import { CR, LF, QUOTE } from '../pending-bytes.js';
import type { CsvColumn } from './column.js';
import { endOfPlainCell, endOfPlainLine, sameBytes } from './scan.js';
import { afterEmptyCells, endOfCell } from './splitter.js';
import type { Lines } from './splitter.js';

export type CellKind = 'time' | 'integer' | 'number' | 'text' | 'other' | 'unread';

/** Adds rows to `chunk` while it has room, and moves `lines` past them. */
export type RunReader = (chunk: ChunkBuilder, cells: readonly (CsvColumn | undefined)[], lines: Lines) => void;

const [MINUS, ZERO, SPACE] = Buffer.from('-0 ');
/** So many characters of a number fit a 32-bit integer. */
const SHORT_NUMBER = 9;
/** V8 does not optimise a function for many more. */
export const MOST_CELLS_IN_RUN = 100;
const MOST_READERS = 64;

/** Returns the place after the cell, or -1 if it is at fault or its quotes do not close on its line. */
function readCell(chunk: ChunkBuilder, cell: CsvColumn | undefined, bytes: Buffer, from: number): number {
  if (cell === undefined || bytes[from] === QUOTE) {
    const close = endOfCell(bytes, from + 1, QUOTE);
    if (bytes[close] !== QUOTE) return -1;
    cell?.readQuoted(bytes, from + 1, close);
    return chunk.atFault ? -1 : close + 1;
  }
  const to = cell.readPlain(bytes, from);
  return chunk.atFault ? -1 : to;
}

const DIGITS = `for (; (byte - ${ZERO}) >>> 0 < 10; byte = bytes[++at]) digits = (Math.imul(digits, 10) + byte - ${ZERO}) | 0;`;
const AT_LINE_END = `(byte === ${LF} || byte === ${CR})`;

/** The code for a cell starts with `at` on its first byte, and leaves `at` on the `byte` after it. */
class RunWriter {
  readonly #code = new Code();
  readonly #kinds: readonly CellKind[];
  readonly #delimiter: number;
  readonly #point: number;

  constructor(kinds: readonly CellKind[], delimiter: number, point: number) {
    this.#point = point;
    this.#kinds = kinds;
    this.#delimiter = delimiter;
  }

  compile(skipsRepeats: boolean): RunReader {
    const code = this.#code;
    this.#kinds.forEach((kind, i) => {
      if (kind === 'unread') return;
      code.line(`const cell${i} = cells[${i}];`);
      if (kind === 'text') code.line(`const values${i} = cell${i}.column.values, cache${i} = cell${i}.cache;`);
      else if (kind !== 'other') code.line(`const numbers${i} = cell${i}.column.numbers;`);
    });
    code.line(`const { bytes, view } = lines, limit = lines.limit | 0, { times, lines: lineNumbers } = chunk;`);
    code.line(`let row = chunk.row | 0, line = lines.line, rowFrom = lines.from | 0;`);
    // The time cell of the row before, with the byte that ends it.
    code.line(`let timeFrom = 0, timeLength = 0;`);
    code.line(`for (; rowFrom < limit && row < times.length; line++) {`);
    code.line(`let at = rowFrom, start = at, byte = bytes[at], digits = 0, places = 0, negative = false;`);
    code.line(`if ${AT_LINE_END} break;`);
    const isEmpty = `bytes[at = ${code.refer(afterEmptyCells)}(bytes, at, ${this.#delimiter}) | 0]`;
    code.line(`if (byte === ${this.#delimiter} || byte === ${SPACE}) {\nbyte = ${isEmpty};`);
    code.line(`if ${AT_LINE_END} break;\nbyte = bytes[(at = start)];\n}`);
    this.#kinds.forEach((kind, i) => {
      if (i > 0) code.line(`if (byte !== ${this.#delimiter}) break;\nbyte = bytes[(start = ++at)];`);
      if (kind === 'time') this.#time(i, skipsRepeats);
      else if (kind === 'integer' || kind === 'number') this.#number(i, kind === 'number');
      else if (kind === 'text') this.#text(i);
      else if (kind === 'unread') this.#unread();
      else code.line(this.#byColumn(`cell${i}`));
    });
    code.line(`if (!${AT_LINE_END}) break;`);
    code.line(`times[row] = chunk.time;\nlineNumbers[row++] = line;`);
    code.line(`${this.#nextLine()}\n}`);
    code.line(`chunk.row = row;\nlines.from = rowFrom;\nlines.line = line;`);
    return code.compile('chunk, cells, lines');
  }

  #nextLine(): string {
    return `rowFrom = byte === ${CR} && bytes[at + 1] === ${LF} ? at + 2 : at + 1;`;
  }

  #byColumn(cell: string): string {
    const read = `${this.#code.refer(readCell)}(chunk, ${cell}, bytes, start) | 0`;
    return `chunk.row = row;\nat = ${read};\nif (at < 0) break;\nbyte = bytes[at];`;
  }

  #endOfCell(): string {
    return `at = ${this.#code.refer(endOfPlainCell)}(view, start, ${this.#delimiter}) | 0;`;
  }

  #time(i: number, skipsRepeats: boolean): void {
    const code = this.#code;
    const same = `${code.refer(sameBytes)}(view, timeFrom, start, timeLength)`;
    code.line(`if (timeLength > 0 && start + timeLength <= limit && ${same}) {`);
    code.line(`at = start + timeLength - 1;`);
    if (skipsRepeats) {
      code.line(`const end = ${code.refer(endOfPlainLine)}(view, at) | 0;`);
      code.line(`if (bytes[end] !== ${QUOTE}) { byte = bytes[(at = end)]; ${this.#nextLine()} continue; }`);
    }
    code.line(`byte = bytes[at];\nnumbers${i}[row] = numbers${i}[row - 1];`);
    code.line(`} else {\n${this.#byColumn(`cell${i}`)}`);
    // A value that is no number is not held in `numbers`.
    code.line(`timeFrom = start;\ntimeLength = Number.isNaN(numbers${i}[row]) ? 0 : at + 1 - start;\n}`);
  }

  #number(i: number, takesFractions: boolean): void {
    const code = this.#code;
    code.line(`negative = byte === ${MINUS};\nif (negative) byte = bytes[++at];`);
    code.line(`const first${i} = at;\ndigits = 0;\n${DIGITS}`);
    let value = '(negative ? 0 - digits : digits)';
    if (takesFractions) {
      code.line(
        `places = 0;\nif (byte === ${this.#point} && at > first${i}) {\nconst point = at;\nbyte = bytes[++at];`,
      );
      code.line(`${DIGITS}\nplaces = at - point - 1;\n}`);
      // Both operands are exact, so the quotient is correctly rounded.
      value += ` / ${code.refer(POWERS_OF_TEN)}[places]`;
    }
    const ends = i < this.#kinds.length - 1 ? `byte === ${this.#delimiter}` : AT_LINE_END;
    code.line(`if (${ends} && (at - first${i} - 1) >>> 0 < ${SHORT_NUMBER} && !(negative && digits === 0)) {`);
    code.line(`numbers${i}[row] = ${value};\n} else {\n${this.#byColumn(`cell${i}`)}\n}`);
  }

  /** No cell with a quote is in the cache. */
  #text(i: number): void {
    const code = this.#code;
    code.line(this.#endOfCell());
    code.line(`const known${i} = byte === ${QUOTE} ? undefined : cache${i}.find(view, start, at);`);
    code.line(`if (known${i} !== undefined && known${i} !== null) {`);
    code.line(`values${i}[row] = known${i};\nbyte = bytes[at];\n} else {\n${this.#byColumn(`cell${i}`)}\n}`);
  }

  #unread(): void {
    const code = this.#code;
    code.line(`if (byte !== ${QUOTE}) {\n${this.#endOfCell()}\nbyte = bytes[at];`);
    code.line(`} else {\n${this.#byColumn('undefined')}\n}`);
  }
}

/** Each pushed body has a decoder of its own, and none should wait for its loop to be optimised again. */
const readers = new Map<string, RunReader>();

/** With `skipsRepeats`, a row that has the time of the row before may be passed over, unchecked. */
export function runReader(
  kinds: readonly CellKind[],
  delimiter: number,
  point: number,
  skipsRepeats: boolean,
): RunReader {
  const key = [delimiter, point, skipsRepeats, ...kinds].join();
  let reader = readers.get(key);
  if (!reader) {
    if (readers.size === MOST_READERS) readers.clear();
    readers.set(key, (reader = new RunWriter(kinds, delimiter, point).compile(skipsRepeats)));
  }
  return reader;
}
