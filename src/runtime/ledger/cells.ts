// Values as bytes, for stored answers. This is part of the store's format: tags may be added, and none may change.
//
// A value is a tag and what that calls for. A string gives only how it differs from the one above it in its column,
// which leaves a few bytes of an IRI.

import { newValues, type Vector } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import { withRoom } from '../answers/grown-bytes.js';

const NULL = 0;
const FALSE = 1;
const TRUE = 2;
const DOUBLE = 3;
const BIGINT = 4;
const NATURAL = 5;
const NEGATIVE = 6;
/** The same string as the last. */
const AGAIN = 7;
/** Plus the length of what it shares with the last string. The rest follows in UTF-16 code units, which lose nothing. */
const STRING = 16;

/** The most that a count takes, and that a code unit does. */
const COUNT_BYTES = 8;
const UNIT_BYTES = 3;
/** Code units a call of `fromCharCode`. */
const UNITS_AT_ONCE = 4096;

export class CellWriter {
  #bytes: Buffer = Buffer.allocUnsafe(1 << 10);
  #length = 0;

  get length(): number {
    return this.#length;
  }

  /** Empties it, and gives a copy of what it held. */
  take(): Uint8Array {
    const taken = new Uint8Array(this.#bytes.subarray(0, this.#length));
    if (this.#bytes.length > 1 << 20) this.#bytes = Buffer.allocUnsafe(1 << 10);
    this.#length = 0;
    return taken;
  }

  /** A safe integer that is not negative, seven bits a byte. */
  count(value: number): void {
    const bytes = this.#reserve(COUNT_BYTES);
    let rest = value;
    for (; rest > 127; rest = Math.floor(rest / 128)) bytes[this.#length++] = 128 + (rest % 128);
    bytes[this.#length++] = rest;
  }

  number(value: number): void {
    if (Number.isSafeInteger(value) && !Object.is(value, -0)) {
      this.count(value < 0 ? NEGATIVE : NATURAL);
      this.count(Math.abs(value));
    } else {
      this.count(DOUBLE);
      this.#length = this.#reserve(8).writeDoubleLE(value, this.#length);
    }
  }

  text(text: string, from = 0): void {
    this.count(text.length - from);
    const bytes = this.#reserve(UNIT_BYTES * (text.length - from));
    let at = this.#length;
    for (let i = from; i < text.length; i++) {
      let unit = text.charCodeAt(i);
      for (; unit > 127; unit >>= 7) bytes[at++] = 128 | (unit & 127);
      bytes[at++] = unit;
    }
    this.#length = at;
  }

  /** Takes and gives the column's last string. */
  vector(vector: Vector, size: number, above: string): string {
    let last = above;
    for (let row = 0; row < size; row++) {
      const value = vector[row];
      if (typeof value === 'number') {
        this.number(value);
      } else if (typeof value === 'string') {
        this.#string(value, last);
        last = value;
      } else if (typeof value === 'bigint') {
        this.count(BIGINT);
        this.text(String(value));
      } else {
        this.count(value === null ? NULL : value ? TRUE : FALSE);
      }
    }
    return last;
  }

  #string(value: string, last: string): void {
    if (value === last) return this.count(AGAIN);
    const most = Math.min(value.length, last.length);
    let shared = 0;
    while (shared < most && value.charCodeAt(shared) === last.charCodeAt(shared)) shared++;
    this.count(STRING + shared);
    this.text(value, shared);
  }

  #reserve(more: number): Buffer {
    return (this.#bytes = withRoom(this.#bytes, this.#length, more));
  }
}

export class CellReader {
  readonly #bytes: Buffer;
  #at = 0;

  constructor({ buffer, byteOffset, byteLength }: Uint8Array) {
    this.#bytes = Buffer.from(buffer, byteOffset, byteLength);
  }

  get isOver(): boolean {
    return this.#at >= this.#bytes.length;
  }

  count(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      if (this.isOver) throw new Error('a stored answer is cut short');
      const byte = this.#bytes[this.#at++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  number(): number {
    return this.#plain(this.count()) as number;
  }

  text(): string {
    let text = '';
    for (let left = this.count(); left > 0; left -= UNITS_AT_ONCE) {
      const units: number[] = [];
      for (let i = Math.min(left, UNITS_AT_ONCE); i > 0; i--) units.push(this.count());
      text += String.fromCharCode(...units);
    }
    return text;
  }

  /** `above[column]` is the column's last string, and is kept up. */
  vector(size: number, above: string[], column: number): Vector {
    const values = newValues(size);
    for (let row = 0; row < size; row++) {
      const tag = this.count();
      if (tag >= STRING) values[row] = above[column] = above[column].slice(0, tag - STRING) + this.text();
      else values[row] = tag === AGAIN ? above[column] : this.#plain(tag);
    }
    return values;
  }

  #plain(tag: number): Value {
    if (tag === NATURAL) return this.count();
    if (tag === NEGATIVE) return -this.count();
    if (tag === DOUBLE) return this.#bytes.readDoubleLE((this.#at += 8) - 8);
    if (tag === BIGINT) return BigInt(this.text());
    if (tag > TRUE) throw new Error(`a stored answer has the unknown tag ${tag}`);
    return tag === NULL ? null : tag === TRUE;
  }
}
