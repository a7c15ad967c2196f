// Text that is put together as UTF-8 bytes. Joining strings and encoding them afterwards costs several times more.

import { withRoom } from './grown-bytes.js';
import { NUMBER_BYTES, writeNumber } from './number-text.js';

/** For each ASCII character, 1 if it may be written as it is. */
export type PlainCharacters = Uint8Array;

export function plainUnless(special: RegExp): PlainCharacters {
  return Uint8Array.from({ length: 128 }, (_, code) => (special.test(String.fromCharCode(code)) ? 0 : 1));
}

const FIRST_CAPACITY = 1 << 10;
const WORD = 8;

/**
 * Text that is written many times. It is held as doubles, the widest unit that JavaScript can copy with no call. They
 * keep their bits, since no eight bytes of UTF-8 read as NaN.
 */
export interface Piece {
  readonly length: number;
  /** Shared with other pieces, so that those made one after another lie together in memory. */
  readonly words: Float64Array;
  readonly from: number;
}

const SLAB_WORDS = 256;
let slab = new Float64Array(SLAB_WORDS);
let slabUsed = 0;

function emptyPiece(length: number): Piece {
  const count = Math.ceil(length / WORD);
  if (slabUsed + count > slab.length) {
    slab = new Float64Array(Math.max(count, SLAB_WORDS));
    slabUsed = 0;
  }
  slabUsed += count;
  return { length, words: slab, from: slabUsed - count };
}

export function pieceOf(text: string): Piece {
  const out = new TextBuffer();
  out.text(text);
  return out.pieceFrom(0);
}

function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export class TextBuffer {
  #bytes: Buffer;
  #view: DataView;
  #capacity: number;
  #length = 0;

  constructor(expectedBytes = 0) {
    this.#capacity = Math.max(expectedBytes, FIRST_CAPACITY);
    this.#bytes = Buffer.allocUnsafe(this.#capacity);
    this.#view = viewOf(this.#bytes);
  }

  get length(): number {
    return this.#length;
  }

  /** Empties it, and gives what it held. Those bytes are good until something more is added. */
  take(): Buffer {
    const taken = this.#bytes.subarray(0, this.#length);
    this.#length = 0;
    return taken;
  }

  byte(code: number): void {
    this.#reserve(1);
    this.#bytes[this.#length++] = code;
  }

  piece({ length, words, from }: Piece): void {
    this.#reserve(length + WORD);
    const view = this.#view;
    const end = this.#length + length;
    for (let at = this.#length, word = from; at < end; at += WORD) view.setFloat64(at, words[word++], true);
    this.#length = end;
  }

  /** What has been added since it had this length. */
  pieceFrom(start: number): Piece {
    this.#reserve(WORD);
    this.#view.setFloat64(this.#length, 0);
    const piece = emptyPiece(this.#length - start);
    for (let at = start, word = piece.from; at < this.#length; at += WORD)
      piece.words[word++] = this.#view.getFloat64(at, true);
    return piece;
  }

  text(text: string): void {
    this.#reserve(3 * text.length);
    this.#length += this.#bytes.write(text, this.#length);
  }

  /** Adds the text as it is if all its characters are plain, and otherwise as `escape` gives it. */
  escaped(text: string, plain: PlainCharacters, escape: (text: string) => string): void {
    const { length } = text;
    this.#reserve(length);
    const bytes = this.#bytes;
    const at = this.#length;
    for (let i = 0; i < length; i++) {
      const code = text.charCodeAt(i);
      if (code > 127 || plain[code] === 0) return this.text(escape(text));
      bytes[at + i] = code;
    }
    this.#length = at + length;
  }

  /** Adds the number as `String` spells it. False, with nothing added, for one that is very large, small or awkward. */
  number(value: number): boolean {
    this.#reserve(NUMBER_BYTES);
    const end = writeNumber(this.#view, this.#length, value);
    if (end >= 0) this.#length = end;
    return end >= 0;
  }

  #reserve(more: number): void {
    if (this.#length + more > this.#capacity) this.#grow(more);
  }

  #grow(more: number): void {
    this.#bytes = withRoom(this.#bytes, this.#length, more);
    this.#view = viewOf(this.#bytes);
    this.#capacity = this.#bytes.length;
  }
}
