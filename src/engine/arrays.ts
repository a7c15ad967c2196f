// Arrays indexed by id, which grow by doubling.

import type { Vector } from '../values/batch.js';
import { newValues } from '../values/batch.js';
import type { Value } from '../values/value.js';

export const FIRST_CAPACITY = 16;

export function grownFloats(array: Float64Array, length: number): Float64Array {
  if (length <= array.length) return array;
  const grown = new Float64Array(Math.max(length, array.length * 2));
  grown.set(array);
  return grown;
}

export function grownInts(array: Int32Array, length: number, filler = 0): Int32Array {
  if (length <= array.length) return array;
  const grown = new Int32Array(Math.max(length, array.length * 2));
  grown.set(array);
  return filler === 0 ? grown : grown.fill(filler, array.length);
}

export function grownValues(array: Value[], length: number): Value[] {
  if (length <= array.length) return array;
  const grown = newValues(Math.max(length, array.length * 2));
  for (let i = 0; i < array.length; i++) grown[i] = array[i];
  return grown;
}

export function areNumbers(vectors: readonly Vector[]): vectors is readonly Float64Array[] {
  for (const vector of vectors) if (!(vector instanceof Float64Array)) return false;
  return true;
}

/** Gives the numbers below `limit`, and leaves zeros. */
export function takeFloats(array: Float64Array, limit: number): Float64Array {
  const taken = array.slice(0, limit);
  array.fill(0, 0, limit);
  return taken;
}

/** Gives the values below `limit`, and leaves nulls. */
export function takeValues(array: Value[], limit: number): Value[] {
  const taken = array.slice(0, limit);
  array.fill(null, 0, limit);
  return taken;
}
