// COUNT: the rows in which no argument is null.

import type { Vector } from '../../values/batch.js';
import { gatherVector } from '../../values/batch.js';
import { areNumbers, grownFloats, takeFloats } from '../state/arrays.js';
import type { Divisible } from './accumulator.js';

export class Count implements Divisible {
  readonly nothing = 0;
  #counts: Float64Array = new Float64Array(0);

  reserve(limit: number): void {
    this.#counts = grownFloats(this.#counts, limit);
  }

  update(groups: Int32Array, args: readonly Vector[], sign: number): void {
    const counts = this.#counts;
    if (areNumbers(args)) {
      for (let row = 0; row < groups.length; row++) counts[groups[row]] += sign;
      return;
    }
    for (let row = 0; row < groups.length; row++) {
      let arg = 0;
      while (arg < args.length && args[arg][row] !== null) arg++;
      if (arg === args.length) counts[groups[row]] += sign;
    }
  }

  result(group: number): number {
    return this.#counts[group];
  }

  results(groups: readonly number[]): Vector {
    return gatherVector(this.#counts, groups, groups.length);
  }

  clear(limit: number): void {
    this.#counts.fill(0, 0, limit);
  }

  drain(limit: number): Vector[] {
    return [takeFloats(this.#counts, limit)];
  }

  save(): Float64Array {
    return this.#counts;
  }

  restore(state: Float64Array): void {
    this.#counts = state;
  }

  held(): unknown {
    return this.#counts;
  }
}
