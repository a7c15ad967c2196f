// Reads CSV files of whole numbers, in pieces, for the validator.

import { closeSync, openSync, readSync } from 'node:fs';

const PIECE = 1 << 20;
const [NEWLINE, RETURN, COMMA, MINUS, ZERO] = Buffer.from('\n\r,-0');

/** Yields batches of whole rows, end to end. */
export function* readRows(path, columns) {
  const file = openSync(path);
  const bytes = Buffer.alloc(PIECE);
  const values = new Int32Array(PIECE + columns);
  let [count, inRow, line, value, sign, digits] = [0, 0, 1, 0, 1, 0];
  try {
    for (let isEnd = false; !isEnd;) {
      let length = readSync(file, bytes);
      isEnd = length === 0;
      if (isEnd) bytes[length++] = NEWLINE;
      for (let at = 0; at < length; at++) {
        const byte = bytes[at];
        if (byte >= ZERO && byte <= ZERO + 9 && digits++ < 9) value = 10 * value + byte - ZERO;
        else if (byte === MINUS && digits === 0) sign = -1;
        else if (digits > 0 && byte === (inRow === columns - 1 ? NEWLINE : COMMA)) {
          values[count++] = sign * value;
          value = digits = 0;
          sign = 1;
          inRow = byte === COMMA ? inRow + 1 : 0;
        } else if (byte !== RETURN && (byte !== NEWLINE || inRow + digits > 0)) {
          throw new Error(`${path}:${line}: expected ${columns} whole numbers of at most 9 digits`);
        }
        if (byte === NEWLINE) line++;
      }
      yield values.subarray(0, count - inRow);
      values.copyWithin(0, count - inRow, count);
      count = inRow;
    }
  } finally {
    closeSync(file);
  }
}

const EVENT_COLUMNS = 15;
const TIME = 1;

/** Yields the events of each second. */
export function* readSeconds(path) {
  let pieces = [];
  for (const rows of readRows(path, EVENT_COLUMNS)) {
    for (let from = 0, to = 0; from < rows.length; from = to) {
      if (pieces.length > 0 && pieces[0][TIME] !== rows[from + TIME]) {
        yield joined(pieces);
        pieces = [];
      }
      while (to < rows.length && rows[to + TIME] === rows[from + TIME]) to += EVENT_COLUMNS;
      pieces.push(rows.slice(from, to));
    }
  }
  yield joined(pieces);
}

function joined(pieces) {
  const rows = new Int32Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    rows.set(piece, at);
    at += piece.length;
  }
  return rows;
}

export const readHistory = (path) => readRows(path, 4);
