// The order of ORDER BY, over rows that have a column for each sort key.

import { comparatorFor } from '../values/order.js';
import type { Column, Value } from '../values/value.js';

export interface SortColumn {
  readonly place: number;
  readonly descending: boolean;
}

export type Row = readonly Value[];

/** Ties go by all columns, so that the order never depends on how the rows arrived. */
export function rowOrder(columns: readonly Column[], keys: readonly SortColumn[]): (a: Row, b: Row) => number {
  const steps = [...keys, ...columns.map((_, place) => ({ place, descending: false }))].map(
    ({ place, descending }) => ({
      place,
      direction: descending ? -1 : 1,
      compare: comparatorFor(columns[place].type),
    }),
  );
  return (a, b) => {
    for (const { place, direction, compare } of steps) {
      const order = a[place] === b[place] ? 0 : compare(a[place], b[place]);
      if (order !== 0) return order * direction;
    }
    return 0;
  };
}
