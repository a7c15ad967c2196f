// Arrays indexed by id, which grow by doubling.

import type { Vector } from '../../values/batch.js';
import { newValues, packed } from '../../values/batch.js';
import type { Value } from '../../values/value.js';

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

export function unpacked(numbers: Float64Array): Value[] {
  const values = newValues(numbers.length);
  for (let id = 0; id < numbers.length; id++) values[id] = numbers[id];
  return values;
}

/** Puts a vector's values at these places, all below `limit`. Gives the target, which stays typed while it can. */
export function scatter(vector: Vector, places: Int32Array, target: Vector, limit: number): Vector {
  const given = target instanceof Float64Array ? packed(vector, places.length) : vector;
  if (target instanceof Float64Array && given instanceof Float64Array) {
    const numbers = grownFloats(target, limit);
    for (let row = 0; row < places.length; row++) numbers[places[row]] = given[row];
    return numbers;
  }
  const values = grownValues(target instanceof Float64Array ? unpacked(target) : target, limit);
  for (let row = 0; row < places.length; row++) values[places[row]] = given[row];
  return values;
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
