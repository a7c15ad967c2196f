// Scans the bytes of whole lines a word at a time. Each function may read up to a word past the line's end, which
// `PendingBytes` leaves room for.

import { CR, LF, QUOTE } from '../pending-bytes.js';

const WORD = 4;
const LONG_WORD = 8;
const EACH_BYTE = 0x01010101;
const TOP_BITS = 0x80808080 | 0;

/** Has a top bit set in the first byte that is less than `bound`, and in none before it. */
function bytesBelow(word: number, bound: number): number {
  return (word - Math.imul(bound, EACH_BYTE)) & ~word & TOP_BITS;
}

function firstMarked(marks: number): number {
  return (31 - Math.clz32(marks & (0 - marks))) >> 3;
}

/** The place of the first delimiter or line end. */
export function endOfPlainCell(view: DataView, from: number, delimiter: number): number {
  const delimiters = Math.imul(delimiter, EACH_BYTE);
  for (let at = from; ; at++) {
    let marks;
    for (; ; at += WORD) {
      const word = view.getInt32(at, true);
      marks = bytesBelow(word ^ delimiters, 1) | bytesBelow(word, CR + 1);
      if (marks !== 0) break;
    }
    at += firstMarked(marks);
    const byte = view.getUint8(at);
    if (byte === delimiter || byte === LF || byte === CR) return at;
  }
}

/** The place of the first quote or line end. */
export function endOfPlainLine(view: DataView, from: number): number {
  for (let at = from; ; at++) {
    let marks;
    while ((marks = bytesBelow(view.getInt32(at, true), QUOTE + 1)) === 0) at += WORD;
    at += firstMarked(marks);
    const byte = view.getUint8(at);
    if (byte === LF || byte === CR || byte === QUOTE) return at;
  }
}

/** Whether the bytes at `b` repeat those at `a`, which are UTF-8. Such bytes never read as NaN or -0. */
export function sameBytes(view: DataView, a: number, b: number, length: number): boolean {
  if (length < LONG_WORD) {
    for (let at = length - 1; at >= 0; at--) if (view.getUint8(a + at) !== view.getUint8(b + at)) return false;
    return true;
  }
  // From the end, where neighbouring times differ.
  for (let at = length - LONG_WORD; at > 0; at -= LONG_WORD) {
    if (view.getFloat64(a + at, true) !== view.getFloat64(b + at, true)) return false;
  }
  return view.getFloat64(a, true) === view.getFloat64(b, true);
}
