// The state of one aggregate, for all groups at once. Its result depends only on the bag of values in a group,
// never on their order or on what has come and gone.

import type { Vector } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import type { Restorable } from '../operator.js';

export interface Accumulator extends Restorable {
  /** Makes room for the groups below `limit`. */
  reserve(limit: number): void;
  /** Adds or retracts one row for each of `groups`, skipping those with a null argument. */
  update(groups: Int32Array, args: readonly Vector[], sign: number): void;
  result(group: number): Value;
}

/** An accumulator whose state can be handed on, exactly, as a few values for another to aggregate. */
export interface Divisible extends Accumulator {
  /** Takes a part out of a group's state; null when nothing is left. */
  take(group: number): Value;
}
