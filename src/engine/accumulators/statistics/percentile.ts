// Percentiles, read off values in order.

import type { AggregateCall } from '../../../plan/plan.js';
import { arrayOf } from '../../../values/array.js';
import type { ColumnType, Value } from '../../../values/value.js';

/** One or more values in rising order. Ranks count from 0. */
export interface Ranked {
  readonly size: number;
  at(rank: number): Value;
}

/** Of doubles, by linear interpolation between the two nearest ranks. */
function interpolated(values: Ranked, fraction: number): number {
  const position = fraction * (values.size - 1);
  const rank = Math.floor(position);
  const weight = position - rank;
  const low = values.at(rank) as number;
  if (weight === 0) return low;
  const high = values.at(rank + 1) as number;
  const gap = high - low;
  // The first form is exact between equal values, and the second stands infinities and a gap that overflows.
  return Number.isFinite(gap) ? low + gap * weight : low * (1 - weight) + high * weight;
}

/** The first value with at least this fraction of all at or before it. */
function discrete(values: Ranked, fraction: number): Value {
  return values.at(Math.max(0, Math.ceil(fraction * values.size) - 1));
}

export function percentileReader({ fn, args, fraction, fractions, order }: AggregateCall): (values: Ranked) => Value {
  const pick = fn === 'percentile' ? interpolated : discrete;
  return (rising) => {
    const { size } = rising;
    const values = order?.[0].descending ? { size, at: (rank: number) => rising.at(size - 1 - rank) } : rising;
    if (!fractions) return pick(values, fraction as number);
    return arrayOf(
      args[0].type as ColumnType,
      fractions.map((each) => (each === null ? null : pick(values, each))),
    );
  };
}
