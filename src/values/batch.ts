// Rows travel in batches, one vector for each column. A batch never changes once it is handed on, so it can be
// kept and shared without a copy.

import type { Value } from './value.js';

/**
 * A Float64Array where every value is a number, otherwise an array from `newValues`. Holding to these two layouts
 * keeps the loops that read vectors fast. A vector may be longer than its batch.
 */
export type Vector = Float64Array | Value[];

export interface Batch {
  readonly size: number;
  readonly vectors: readonly Vector[];
}

/** Rows of a stream, with the event time of each in ticks. */
export interface TimedBatch extends Batch {
  readonly times: Float64Array;
}

/** V8 keeps this many numbers inside the array's own object, so a copy is cheaper than a view. */
export const TINY_VECTOR = 8;

const NULLS = new Array<Value>(64).fill(null);

export function newValues(size: number): Value[] {
  // `fill` is a call into the runtime, which a window with an instant for each row would make millions of times.
  return size <= NULLS.length ? NULLS.slice(0, size) : new Array<Value>(size).fill(null);
}

/** The same values as a Float64Array, if they are all numbers. */
export function packed(vector: Vector, size: number): Vector {
  if (vector instanceof Float64Array) return vector;
  for (let row = 0; row < size; row++) if (typeof vector[row] !== 'number') return vector;
  const numbers = new Float64Array(size);
  for (let row = 0; row < size; row++) numbers[row] = vector[row] as number;
  return numbers;
}

function sliceNumbers(vector: Float64Array, from: number, to: number): Float64Array {
  if (to - from > TINY_VECTOR) return vector.subarray(from, to);
  const copy = new Float64Array(to - from);
  for (let row = from; row < to; row++) copy[row - from] = vector[row];
  return copy;
}

function sliceVector(vector: Vector, from: number, to: number): Vector {
  if (from === 0 && to === vector.length) return vector;
  if (!(vector instanceof Float64Array)) return vector.slice(from, to);
  if (to - from > 1) return sliceNumbers(vector, from, to);
  // A window with an instant for each row makes millions of these, and a typed array is dear to make.
  const one = newValues(to - from);
  if (to > from) one[0] = vector[from];
  return one;
}

export function slice(batch: Batch, from: number, to: number): Batch {
  return { size: to - from, vectors: batch.vectors.map((vector) => sliceVector(vector, from, to)) };
}

export function sliceTimed(batch: TimedBatch, from: number, to: number): TimedBatch {
  if (from === 0 && to === batch.size) return batch;
  return {
    size: to - from,
    vectors: batch.vectors.map((vector) => sliceVector(vector, from, to)),
    times: sliceNumbers(batch.times, from, to),
  };
}

function gatherNumbers(vector: Float64Array, rows: ArrayLike<number>, size: number): Float64Array {
  const picked = new Float64Array(size);
  for (let i = 0; i < size; i++) picked[i] = vector[rows[i]];
  return picked;
}

/** The values at the first `size` of `rows`, in that order. */
export function gatherVector(vector: Vector, rows: ArrayLike<number>, size: number): Vector {
  if (vector instanceof Float64Array) return gatherNumbers(vector, rows, size);
  const picked = newValues(size);
  for (let i = 0; i < size; i++) picked[i] = vector[rows[i]];
  return picked;
}

export function gather(batch: Batch, rows: ArrayLike<number>, size = rows.length): Batch {
  return { size, vectors: batch.vectors.map((vector) => gatherVector(vector, rows, size)) };
}

export function gatherTimed(batch: TimedBatch, rows: ArrayLike<number>, size = rows.length): TimedBatch {
  return { size, vectors: gather(batch, rows, size).vectors, times: gatherNumbers(batch.times, rows, size) };
}

function concatVectors(parts: readonly Vector[], batches: readonly Batch[], size: number): Vector {
  let at = 0;
  if (parts.every((part) => part instanceof Float64Array)) {
    const numbers = new Float64Array(size);
    parts.forEach((part, i) => {
      numbers.set(part.subarray(0, batches[i].size), at);
      at += batches[i].size;
    });
    return numbers;
  }
  const values = newValues(size);
  parts.forEach((part, i) => {
    for (let row = 0, end = batches[i].size; row < end; row++) values[at++] = part[row];
  });
  return values;
}

export function concat(batches: readonly Batch[], width: number): Batch {
  if (batches.length === 1) return batches[0];
  // A filter under NOW leaves most instants empty, and typed arrays are dear to make.
  if (batches.length === 0) return batchOf([], width);
  const size = batches.reduce((sum, batch) => sum + batch.size, 0);
  const vectors: Vector[] = [];
  for (let column = 0; column < width; column++) {
    const parts = batches.map((batch) => batch.vectors[column]);
    vectors.push(concatVectors(parts, batches, size));
  }
  return { size, vectors };
}

export function concatTimed(batches: readonly TimedBatch[], width: number): TimedBatch {
  if (batches.length === 1) return batches[0];
  const { size, vectors } = concat(batches, width);
  const times = batches.map((batch) => batch.times);
  return { size, vectors, times: concatVectors(times, batches, size) as Float64Array };
}

export function batchOf(rows: readonly (readonly Value[])[], width: number): Batch {
  const vectors: Value[][] = [];
  for (let column = 0; column < width; column++) {
    const vector = newValues(rows.length);
    for (let row = 0; row < rows.length; row++) vector[row] = rows[row][column];
    vectors.push(vector);
  }
  return { size: rows.length, vectors };
}

export function rowsOf(batch: Batch): Value[][] {
  return placesUpTo(batch.size).map((row) => batch.vectors.map((vector) => vector[row]));
}

/** 0, 1, 2 and so on, below `size`. */
export function placesUpTo(size: number): number[] {
  const places: number[] = [];
  for (let place = 0; place < size; place++) places.push(place);
  return places;
}

/** The first row in `from..size` of a batch in time order whose time is `time` or later. */
export function firstRowFrom(batch: TimedBatch, time: number, from = 0): number {
  let low = from;
  let high = batch.size;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (batch.times[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
