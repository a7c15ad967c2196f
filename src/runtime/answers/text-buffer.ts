// Text that is put together as UTF-8 bytes. Joining strings and encoding them afterwards costs several times more.

import { withRoom } from './grown-bytes.js';
import { NUMBER_BYTES, writeNumber } from './number-text.js';

/** For each ASCII character, 1 if it may be written as it is. */
export type PlainCharacters = Uint8Array;

export function plainUnless(special: RegExp): PlainCharacters {
  return Uint8Array.from({ length: 128 }, (_, code) => (special.test(String.fromCharCode(code)) ? 0 : 1));
}

const FIRST_CAPACITY = 1 << 10;

/** Up to this length, a loop copies faster than a call does. */
const SHORT = 12;

export class TextBuffer {
  #bytes: Buffer = Buffer.allocUnsafe(FIRST_CAPACITY);
  #length = 0;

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
    this.#reserve(1)[this.#length++] = code;
  }

  bytes(piece: Uint8Array): void {
    const bytes = this.#reserve(piece.length);
    const at = this.#length;
    if (piece.length > SHORT) bytes.set(piece, at);
    else for (let i = 0; i < piece.length; i++) bytes[at + i] = piece[i];
    this.#length = at + piece.length;
  }

  copyFrom(start: number): Uint8Array {
    return new Uint8Array(this.#bytes.subarray(start, this.#length));
  }

  /** Adds again what it holds between these places. */
  repeat(from: number, to: number): void {
    const bytes = this.#reserve(to - from);
    const shift = this.#length - from;
    for (let i = from; i < to; i++) bytes[i + shift] = bytes[i];
    this.#length = to + shift;
  }

  text(text: string): void {
    const written = this.#reserve(3 * text.length).write(text, this.#length);
    this.#length += written;
  }

  /** Adds the text as it is if all its characters are plain, and otherwise as `escape` gives it. */
  escaped(text: string, plain: PlainCharacters, escape: (text: string) => string): void {
    const { length } = text;
    const bytes = this.#reserve(length);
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
    const end = writeNumber(this.#reserve(NUMBER_BYTES), this.#length, value);
    if (end >= 0) this.#length = end;
    return end >= 0;
  }

  #reserve(more: number): Buffer {
    return (this.#bytes = withRoom(this.#bytes, this.#length, more));
  }
}
