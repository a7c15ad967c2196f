// An aggregate as two: partial results over parts of its input, and the aggregate that adds those up.

import type { ColumnRef } from './expr.js';
import { column, columnsIn } from './expr.js';
import type { Aggregate, AggregateCall } from './plan.js';
import { DIVISIBLE } from './plan.js';

/** What to group each part by, and work out for it. */
export interface Fold {
  readonly keys: readonly ColumnRef[];
  readonly calls: readonly AggregateCall[];
}

function partOf(whole: AggregateCall): AggregateCall {
  return { ...whole, name: `partial ${whole.name}` };
}

/** `calls` take the place of the aggregate's own, over the fold's rows. Undefined if one of them has no partial form. */
export function inParts(plan: Aggregate): { fold: Fold; calls: AggregateCall[] } | undefined {
  if (!plan.calls.every(({ fn, distinct }) => distinct || DIVISIBLE.has(fn))) return undefined;
  // An aggregate of distinct values needs those values themselves.
  const keys = columnsIn(...plan.keys, ...plan.calls.flatMap(({ distinct, args }) => (distinct ? args : [])));
  const calls = plan.calls.map((whole): AggregateCall => {
    return whole.distinct
      ? whole
      : { ...whole, fn: whole.fn === 'count' ? 'sum' : whole.fn, args: [column(partOf(whole))] };
  });
  return { fold: { keys, calls: plan.calls.filter(({ distinct }) => !distinct).map(partOf) }, calls };
}
