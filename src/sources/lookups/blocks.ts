// A few rows as bytes, column by column. Whole numbers that lie close together take 1, 2 or 4 bytes each.

import { deserialize, serialize } from 'node:v8';
import type { Batch, Vector } from '../../values/batch.js';
import type { Value } from '../../values/value.js';

/** Each column starts with three doubles: its kind, the bytes that follow, and what to add to each number. */
const HEAD_BYTES = 24;
const NUMBER_KINDS = [Uint8Array, Uint16Array, Uint32Array, Float64Array];
const [DOUBLES, SERIALIZED] = [3, 4];

const aligned = (bytes: number): number => Math.ceil(bytes / 8) * 8;

/** The narrowest kind that holds each number's distance from `base`. */
function packingOf(numbers: Float64Array): { kind: number; base: number } {
  let least = numbers[0];
  let most = least;
  for (let row = 0; row < numbers.length; row++) {
    const number = numbers[row];
    if (Math.floor(number) !== number) return { kind: DOUBLES, base: 0 };
    if (number < least) least = number;
    else if (number > most) most = number;
  }
  const span = least < Number.MIN_SAFE_INTEGER || most > Number.MAX_SAFE_INTEGER ? Infinity : most - least;
  if (span >= 2 ** 32) return { kind: DOUBLES, base: 0 };
  return { kind: span < 2 ** 8 ? 0 : span < 2 ** 16 ? 1 : 2, base: least };
}

/** Lays blocks end to end. */
export class BlockWriter {
  #buffer = new ArrayBuffer(2 ** 16);
  #length = 0;

  get length(): number {
    return this.#length;
  }

  add({ vectors }: Batch, from: number, to: number): void {
    for (const vector of vectors) {
      if (vector instanceof Float64Array) this.#addNumbers(vector.subarray(from, to));
      else this.#addValues(vector.slice(from, to));
    }
  }

  /** Empties it. The bytes last until the next `add`. */
  take(): Uint8Array {
    const bytes = new Uint8Array(this.#buffer, 0, this.#length);
    this.#length = 0;
    return bytes;
  }

  #addNumbers(numbers: Float64Array): void {
    const { kind, base } = packingOf(numbers);
    const at = this.#reserve(kind, numbers.length * NUMBER_KINDS[kind].BYTES_PER_ELEMENT, base);
    const packed = new NUMBER_KINDS[kind](this.#buffer, at, numbers.length);
    for (let row = 0; row < numbers.length; row++) packed[row] = numbers[row] - base;
  }

  #addValues(values: Vector): void {
    const bytes = serialize(values);
    const at = this.#reserve(SERIALIZED, bytes.length, 0);
    new Uint8Array(this.#buffer).set(bytes, at);
  }

  /** Writes a column's head, and gives where its bytes go. */
  #reserve(kind: number, bytes: number, base: number): number {
    const at = this.#length;
    this.#length += HEAD_BYTES + aligned(bytes);
    if (this.#length > this.#buffer.byteLength) {
      const larger = new Uint8Array(2 * this.#length);
      larger.set(new Uint8Array(this.#buffer));
      this.#buffer = larger.buffer;
    }
    new Float64Array(this.#buffer, at, 3).set([kind, bytes, base]);
    return at + HEAD_BYTES;
  }
}

export interface Block {
  readonly size: number;
  /** Each gives the value in a row. */
  readonly columns: readonly ((row: number) => Value)[];
}

export function readBlock(buffer: ArrayBuffer): Block {
  const columns: ((row: number) => Value)[] = [];
  let size = 0;
  for (let at = 0; at < buffer.byteLength;) {
    const [kind, bytes, base] = new Float64Array(buffer, at, 3);
    at += HEAD_BYTES;
    if (kind === SERIALIZED) {
      const values = deserialize(new Uint8Array(buffer, at, bytes)) as Value[];
      size = values.length;
      columns.push((row) => values[row]);
    } else {
      size = bytes / NUMBER_KINDS[kind].BYTES_PER_ELEMENT;
      const packed = new NUMBER_KINDS[kind](buffer, at, size);
      columns.push((row) => packed[row] + base);
    }
    at += aligned(bytes);
  }
  return { size, columns };
}
