// The state of one aggregate, for all groups at once. Its result depends only on the bag of values in a group,
// never on their order or on what has come and gone. The one exception is the sketch of frequent values.

import type { Vector } from '../../values/batch.js';
import { newValues } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import type { Holding } from '../../values/weight.js';
import type { Restorable } from '../operator.js';

export interface Accumulator extends Restorable, Holding {
  /** Makes room for the groups below `limit`. */
  reserve(limit: number): void;
  /** Adds or retracts one row for each of `groups`, skipping those with a null argument. */
  update(groups: Int32Array, args: readonly Vector[], sign: number): void;
  result(group: number): Value;
  /** The same for many groups, where that can be done without boxing numbers. */
  results?(groups: readonly number[]): Vector | undefined;
  /** Empties the groups, which are all below `limit`. One that cannot is replaced by a new one. */
  clear?(limit: number): void;
}

/** An accumulator whose state can be handed on, exactly, as a few values for another to aggregate. */
export interface Divisible extends Accumulator {
  /** The part that adds nothing. */
  readonly nothing: 0 | null;
  /** Empties the groups, which are all below `limit`. Gives one or more vectors, each with a part for every group. */
  drain(limit: number): Vector[];
}

export function resultsOf(accumulator: Accumulator, groups: readonly number[]): Vector {
  const numbers = accumulator.results?.(groups);
  if (numbers) return numbers;
  const results = newValues(groups.length);
  for (let i = 0; i < groups.length; i++) results[i] = accumulator.result(groups[i]);
  return results;
}

/** Drains group by group. `take` takes a part out of one, and gives null when nothing is left. */
export function drainEach(limit: number, take: (group: number) => Value): Vector[] {
  const layers = [newValues(limit)];
  for (let group = 0; group < limit; group++) {
    for (let layer = 0, part; (part = take(group)) !== null; layer++)
      (layers[layer] ??= newValues(limit))[group] = part;
  }
  return layers;
}
