// Arrays indexed by id, which grow by doubling.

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
