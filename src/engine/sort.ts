// The order of rows: by some sort keys, then by all columns, so that it never depends on how the rows arrived.

import type { Batch } from '../values/batch.js';
import { gather, placesUpTo } from '../values/batch.js';
import { comparatorFor } from '../values/order.js';
import type { Column, Value } from '../values/value.js';

export interface SortColumn {
  readonly place: number;
  readonly descending: boolean;
}

export type Row = readonly Value[];

interface Step {
  readonly place: number;
  readonly compare: (a: Value, b: Value) => number;
}

function stepsOf(columns: readonly Column[], keys: readonly SortColumn[]): Step[] {
  return [...keys, ...columns.map((_, place) => ({ place, descending: false }))].map(({ place, descending }) => {
    const ascending = comparatorFor(columns[place].type);
    return { place, compare: descending ? (a, b) => ascending(b, a) : ascending };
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

/** Sorts one answer after another. It tries the last one's order first, which holds while the groups stay. */
export function sorter(columns: readonly Column[], keys: readonly SortColumn[] = []): (rows: Batch) => Batch {
  const steps = stepsOf(columns, keys);
  let places: number[] = [];
  return (rows) => {
    if (rows.size < 2) return rows;
    const byRow = (a: number, b: number): number => {
      for (const { place, compare } of steps) {
        const vector = rows.vectors[place];
        const order = vector[a] === vector[b] ? 0 : compare(vector[a], vector[b]);
        if (order !== 0) return order;
      }
      return 0;
    };
    if (places.length !== rows.size) places = placesUpTo(rows.size);
    if (places.some((place, i) => i > 0 && byRow(places[i - 1], place) > 0)) places.sort(byRow);
    return places.every((place, i) => place === i) ? rows : gather(rows, places);
  };
}
