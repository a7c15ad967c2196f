// The order of rows: by some sort keys, then by all columns, so that it never depends on how the rows arrived.

import type { Batch, Vector } from '../values/batch.js';
import { gather } from '../values/batch.js';
import { comparatorFor } from '../values/order.js';
import type { Column, Value } from '../values/value.js';
import { radixSort } from './radix.js';

export interface SortColumn {
  readonly place: number;
  readonly descending: boolean;
}

export type Row = readonly Value[];

interface Step extends SortColumn {
  readonly compare: (a: Value, b: Value) => number;
}

function stepsOf(columns: readonly Column[], keys: readonly SortColumn[]): Step[] {
  return [...keys, ...columns.map((_, place) => ({ place, descending: false }))].map(({ place, descending }) => {
    const ascending = comparatorFor(columns[place].type);
    return { place, descending, compare: descending ? (a, b) => ascending(b, a) : ascending };
  });
}

export function rowOrder(columns: readonly Column[], keys: readonly SortColumn[]): (a: Row, b: Row) => number {
  const steps = stepsOf(columns, keys);
  return (a, b) => {
    for (const { place, compare } of steps) {
      const order = a[place] === b[place] ? 0 : compare(a[place], b[place]);
      if (order !== 0) return order;
    }
    return 0;
  };
}

/** A step, over the rows at hand. */
interface Criterion extends Step {
  readonly vector: Vector;
}

/** Fewer rows than this are compared, and fewer than `FEW` are sorted by insertion. */
const MANY = 256;
const FEW = 12;

function compareRows(criteria: readonly Criterion[], a: number, b: number): number {
  for (let i = 0; i < criteria.length; i++) {
    const { vector, descending, compare } = criteria[i];
    // Numbers have their own order in every type. Only NaN needs the comparator.
    if (vector instanceof Float64Array) {
      if (vector[a] === vector[b]) continue;
      if (vector[a] < vector[b]) return descending ? 1 : -1;
      if (vector[a] > vector[b]) return descending ? -1 : 1;
    }
    const order = vector[a] === vector[b] ? 0 : compare(vector[a], vector[b]);
    if (order !== 0) return order;
  }
  return 0;
}

function isSorted(criteria: readonly Criterion[], places: Int32Array): boolean {
  for (let i = 1; i < places.length; i++) if (compareRows(criteria, places[i - 1], places[i]) > 0) return false;
  return true;
}

function sortByInsertion(criteria: readonly Criterion[], places: Int32Array, from: number, to: number): void {
  for (let i = from + 1; i < to; i++) {
    const place = places[i];
    let at = i;
    for (; at > from && compareRows(criteria, places[at - 1], place) > 0; at--) places[at] = places[at - 1];
    places[at] = place;
  }
}

function sortPlaces(criteria: readonly Criterion[], all: Int32Array, from: number, to: number): void {
  if (to - from < FEW) return sortByInsertion(criteria, all, from, to);
  const places = all.subarray(from, to);
  const sorted = places.length < MANY ? undefined : radixSort(places, criteria);
  // An array's sort, unlike a typed array's, gains from runs that are in order.
  if (!sorted?.used) return places.set(Array.from(places).sort((a, b) => compareRows(criteria, a, b)));
  const { words } = sorted;
  const rest = criteria.slice(sorted.used);
  for (let start = 0, end = 1; rest.length > 0 && start < places.length; start = end++) {
    while (end < places.length && words[end] === words[start]) end++;
    if (end - start > 1) sortPlaces(rest, all, from + start, from + end);
  }
}

function isIdentity(places: Int32Array): boolean {
  for (let i = 0; i < places.length; i++) if (places[i] !== i) return false;
  return true;
}

function hasNoTies(values: readonly Value[], places: Int32Array): boolean {
  for (let i = 1; i < places.length; i++) if (values[places[i - 1]] === values[places[i]]) return false;
  return true;
}

/** NaN is like nothing here, since two of them tie. */
function areAlike(a: readonly Value[], b: Vector, size: number): boolean {
  for (let row = 0; row < size; row++) if (a[row] !== b[row]) return false;
  return true;
}

/** Sorts one answer after another. It tries the last one's order first, which holds while the groups stay. */
export function sorter(columns: readonly Column[], keys: readonly SortColumn[] = []): (rows: Batch) => Batch {
  const steps = stepsOf(columns, keys);
  let places = new Int32Array(0);
  /** The last answer's first column, if that alone decided the order. Text is far cheaper to match than to compare. */
  let deciding: readonly Value[] | undefined;
  return (rows) => {
    if (rows.size < 2) return rows;
    const criteria = steps.map(({ place, descending, compare }): Criterion => {
      return { place, descending, compare, vector: rows.vectors[place] };
    });
    if (places.length !== rows.size) {
      places = new Int32Array(rows.size);
      for (let i = 0; i < places.length; i++) places[i] = i;
      deciding = undefined;
    }
    const leading = criteria.at(0)?.vector;
    if (!deciding || !areAlike(deciding, leading as Vector, rows.size)) {
      if (!isSorted(criteria, places)) sortPlaces(criteria, places, 0, places.length);
      deciding = Array.isArray(leading) && hasNoTies(leading, places) ? leading : undefined;
    }
    return isIdentity(places) ? rows : gather(rows, places);
  };
}
