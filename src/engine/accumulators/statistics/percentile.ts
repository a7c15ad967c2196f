// A percentile of doubles, by linear interpolation between the two nearest ranks.

import type { Value } from '../../../values/value.js';
import type { SortedBag } from '../../sorted-bag.js';

/** The bag is not empty. */
export function percentile(values: SortedBag<Value>, fraction: number): number {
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
