// The bytes of an input that have come and are not yet consumed, without its byte order mark.

import { isUtf8 } from 'node:buffer';
import { OntideError } from '../values/errors.js';
import { formatLimit, LIMITS } from '../values/limits.js';

export const LF = 0x0a;
export const CR = 0x0d;
export const QUOTE = 0x22;

const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
/** Kept free for `endLine`, and so that a whole word can be read at any byte. */
const SPARE_BYTES = 8;

export class PendingBytes {
  /** Valid from 0 up to `length`. */
  bytes = Buffer.alloc(0);
  length = 0;
  readonly #name: string;
  #atStart = true;

  constructor(name: string) {
    this.#name = name;
  }

  /** Whether all that has come may yet turn out to be a byte order mark. */
  get undecided(): boolean {
    return this.#atStart;
  }

  append(bytes: Buffer): void {
    // A row of JSON, or of quoted lines, is not held to `limits.line`.
    if (this.length > LIMITS.line.most) {
      throw new OntideError('limit', `${this.#name} has a row of more than ${formatLimit('line', LIMITS.line.most)}`);
    }
    const needed = this.length + bytes.length + SPARE_BYTES;
    if (needed > this.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.max(needed, 2 * this.bytes.length));
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
    }
    this.length += bytes.copy(this.bytes, this.length);
    if (this.#atStart) this.#dropByteOrderMark();
  }

  /** The place after the last line end that so many appended bytes have brought, or 0. */
  endOfNewLines(appended: number): number {
    const { bytes, length } = this;
    const searched = Math.max(0, length - appended - 1);
    // A CR at the very end may be half of a CRLF.
    let last = length - (bytes[length - 1] === CR ? 2 : 1);
    while (last >= searched && bytes[last] !== LF && bytes[last] !== CR) last--;
    return last >= searched ? last + 1 : 0;
  }

  /** Ends the last line, if the input did not. */
  endLine(): void {
    if (this.length > 0 && this.bytes[this.length - 1] !== LF) this.bytes[this.length++] = LF;
  }

  consume(count: number): void {
    if (count === 0) return;
    this.bytes.copyWithin(0, count, this.length);
    this.length -= count;
  }

  #dropByteOrderMark(): void {
    const start = this.bytes.subarray(0, Math.min(this.length, BYTE_ORDER_MARK.length));
    if (start.length < BYTE_ORDER_MARK.length && start.every((byte) => byte >= 0x80)) return;
    this.#atStart = false;
    if (start.equals(BYTE_ORDER_MARK)) this.consume(start.length);
  }
}

/** Undefined if the bytes are not UTF-8. */
export function decodeText(bytes: Buffer, from: number, to: number): string | undefined {
  const text = bytes.toString('utf8', from, to);
  return text.includes('\uFFFD') && !isUtf8(bytes.subarray(from, to)) ? undefined : text;
}
