// Hashes keys. Values that are the same have the same hash, in either layout of a vector.

import type { Vector } from '../../values/batch.js';
import type { Value } from '../../values/value.js';

const doubleBits = new Float64Array(1);
const doubleWords = new Int32Array(doubleBits.buffer);

function hashText(text: string): number {
  let hash = text.length;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

export function hashNumber(value: number): number {
  if ((value | 0) === value || value !== value) return value | 0;
  doubleBits[0] = value;
  return doubleWords[0] ^ Math.imul(doubleWords[1], 0x85ebca6b);
}

function hashValue(value: Value): number {
  if (typeof value === 'number') return hashNumber(value);
  if (typeof value === 'string') return hashText(value);
  return typeof value === 'bigint' ? Number(value % 2147483647n) : value ? 1 : 2;
}

export function mix(hash: number, part: number): number {
  const mixed = Math.imul(hash ^ part, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

export function hashOf(key: readonly Value[]): number {
  let hash = 0;
  for (let column = 0; column < key.length; column++) hash = mix(hash, hashValue(key[column]));
  return hash;
}

function mixNumbers(numbers: Float64Array, hashes: Int32Array, from: number, to: number): void {
  for (let row = from; row < to; row++) hashes[row] = mix(hashes[row], hashNumber(numbers[row]));
}

function mixValues(values: readonly Value[], hashes: Int32Array, from: number, to: number): void {
  for (let row = from; row < to; row++) hashes[row] = mix(hashes[row], hashValue(values[row]));
}

/** The `hashes` of the rows in `from..to` must start as zeros. */
export function hashRows(vectors: readonly Vector[], hashes: Int32Array, from: number, to: number): void {
  for (const vector of vectors) {
    if (vector instanceof Float64Array) mixNumbers(vector, hashes, from, to);
    else mixValues(vector, hashes, from, to);
  }
}
