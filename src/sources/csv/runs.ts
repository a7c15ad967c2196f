// The inner loop of CSV decoding. It reads a run of ordinary rows: good ones, of one line each, with no quote inside a
// cell. It stops before any other row, which the splitter then takes from its start. All is in one function with its
// state in locals, because a call for each cell costs more than reading a short number does.

import { POWERS_OF_TEN } from '../../values/digits.js';
import type { ChunkBuilder } from '../chunk-builder.js';
import type { CsvColumn } from './column.js';
import { endOfCell } from './splitter.js';
import type { Lines } from './splitter.js';
import { CR, LF, QUOTE } from '../pending-bytes.js';

const POINT = 0x2e;
const ZERO = 0x30;
const WORD = 4;
/** So many characters of a number fit a 32-bit integer. */
const SHORT_NUMBER = 9;

/** Compares from the end, where neighbouring times differ. `length` is at least a word. */
function sameBytes(view: DataView, a: number, b: number, length: number): boolean {
  for (let at = length - WORD; at > 0; at -= WORD) {
    if (view.getInt32(a + at, true) !== view.getInt32(b + at, true)) return false;
  }
  return view.getInt32(a, true) === view.getInt32(b, true);
}

/** Adds the rows to `chunk`, and returns the place of the first row that it did not read. */
export function readRun(
  chunk: ChunkBuilder,
  cells: readonly (CsvColumn | undefined)[],
  delimiter: number,
  { bytes, view, from, limit, line }: Lines,
): number {
  const last = cells.length - 1;
  const lineOfRowZero = line - chunk.row;
  // The time cell of the row before, with the byte that ends it.
  let timeFrom = 0;
  let timeLength = 0;
  let rowFrom = from | 0;
  while (rowFrom < limit && bytes[rowFrom] !== LF && bytes[rowFrom] !== CR) {
    chunk.beginRow();
    const row = chunk.row;
    let at = rowFrom;
    for (let index = 0; ; index++) {
      const cell = cells[index];
      const start = at;
      let read = false;
      if (cell !== undefined && cell.isTime) {
        read = timeLength >= WORD && start + timeLength <= limit && sameBytes(view, timeFrom, start, timeLength);
        if (read) {
          cell.column.repeat(row);
          at = start + timeLength - 1;
        }
      } else if (cell !== undefined && cell.takesShortNumbers) {
        let digits = 0;
        let places = 0;
        let byte = bytes[at];
        for (; (byte - ZERO) >>> 0 < 10; byte = bytes[++at]) digits = (Math.imul(digits, 10) + byte - ZERO) | 0;
        if (byte === POINT && at > start && cell.takesFractions) {
          const point = at;
          for (byte = bytes[++at]; (byte - ZERO) >>> 0 < 10; byte = bytes[++at]) {
            digits = (Math.imul(digits, 10) + byte - ZERO) | 0;
          }
          places = at - point - 1;
        }
        read = at > start && at - start <= SHORT_NUMBER && (byte === delimiter || byte === LF || byte === CR);
        if (read) cell.column.setNumber(row, places === 0 ? digits : digits / POWERS_OF_TEN[places]);
      }
      if (!read) {
        at = readCell(cell, bytes, start, delimiter);
        if (at < 0 || chunk.atFault) return rowFrom;
        if (cell !== undefined && cell.isTime) {
          timeFrom = start;
          timeLength = at + 1 - start;
        }
      }
      if (index === last) break;
      if (bytes[at++] !== delimiter) return rowFrom;
    }
    if (bytes[at] === CR && bytes[at + 1] === LF) at++;
    else if (bytes[at] !== LF && bytes[at] !== CR) return rowFrom;
    chunk.endRow(lineOfRowZero + row);
    rowFrom = at + 1;
  }
  return rowFrom;
}

/** Returns the place after the cell, or -1 if its quotes do not close on its line. */
function readCell(cell: CsvColumn | undefined, bytes: Buffer, from: number, delimiter: number): number {
  if (bytes[from] !== QUOTE)
    return cell === undefined ? endOfCell(bytes, from, delimiter) : cell.readPlain(bytes, from);
  const close = endOfCell(bytes, from + 1, QUOTE);
  if (bytes[close] !== QUOTE) return -1;
  cell?.readQuoted(bytes, from + 1, close);
  return close + 1;
}
