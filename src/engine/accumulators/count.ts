// COUNT: the rows in which no argument is null.

import type { Vector } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import { grownFloats } from '../arrays.js';
import type { Divisible } from './accumulator.js';

export class Count implements Divisible {
  #counts: Float64Array = new Float64Array(0);

  reserve(limit: number): void {
    this.#counts = grownFloats(this.#counts, limit);
  }

  update(groups: Int32Array, args: readonly Vector[], sign: number): void {
    const counts = this.#counts;
    for (let row = 0; row < groups.length; row++) {
      let arg = 0;
      while (arg < args.length && args[arg][row] !== null) arg++;
      if (arg === args.length) counts[groups[row]] += sign;
    }
  }

  result(group: number): number {
    return this.#counts[group];
  }

  take(group: number): Value {
    const count = this.#counts[group];
    this.#counts[group] = 0;
    return count === 0 ? null : count;
  }

  save(): Float64Array {
    return this.#counts;
  }

  restore(state: Float64Array): void {
    this.#counts = state;
  }
}
