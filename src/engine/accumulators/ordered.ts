// Aggregates that go by the order of a group's values.

import type { Vector } from '../../values/batch.js';
import { Queue } from '../../values/queue.js';
import type { Value } from '../../values/value.js';
import { sameValue } from '../../values/value.js';
import { grownValues, takeValues } from '../state/arrays.js';
import type { SortedBag } from '../state/sorted-bag.js';
import type { Accumulator, Divisible } from './accumulator.js';
import { Bags } from './bags.js';

export type Comparator = (a: Value, b: Value) => number;

/** Keeps all values, since any may be retracted, and reads the result off them. */
export class Ordered implements Accumulator {
  readonly #read: (values: SortedBag<Value>) => Value;
  readonly #ofNothing: Value;
  readonly #bags: Bags<Value>;

  constructor(compare: Comparator, read: (values: SortedBag<Value>) => Value, ofNothing: Value = null) {
    this.#bags = new Bags(compare);
    this.#read = read;
    this.#ofNothing = ofNothing;
  }

  reserve(limit: number): void {
    this.#bags.reserve(limit);
  }

  update(groups: Int32Array, [values]: readonly Vector[], sign: number): void {
    for (let row = 0; row < groups.length; row++) {
      const value = values[row];
      if (value === null) continue;
      this.#bags.change(groups[row], value, sign);
    }
  }

  result(group: number): Value {
    const bag = this.#bags.filled(group);
    return bag ? this.#read(bag) : this.#ofNothing;
  }

  save(): Value[][] {
    return this.#bags.save();
  }

  restore(state: Value[][]): void {
    this.#bags.restore(state);
  }

  held(): unknown {
    return this.#bags;
  }
}

/**
 * MIN or MAX of rows that leave in the order in which they came. A value that a later one beats can never be the
 * result again, so each group keeps only a run of ever worse values, with the best at its front.
 */
export class SlidingExtreme implements Accumulator {
  readonly #compare: Comparator;
  readonly #direction: number;
  readonly #runs: Queue<Value>[] = [];

  constructor(compare: Comparator, direction: 1 | -1) {
    this.#compare = compare;
    this.#direction = direction;
  }

  reserve(limit: number): void {
    while (this.#runs.length < limit) this.#runs.push(new Queue());
  }

  update(groups: Int32Array, [values]: readonly Vector[], sign: number): void {
    for (let row = 0; row < groups.length; row++) {
      const value = values[row];
      if (value === null) continue;
      const run = this.#runs[groups[row]];
      if (sign > 0) {
        while (run.length > 0 && this.#compare(value, run.last as Value) * this.#direction > 0) run.pop();
        run.push(value);
      } else if (sameValue(run.first as Value, value)) {
        run.shift();
      }
    }
  }

  result(group: number): Value {
    return this.#runs[group].first ?? null;
  }

  save(): Value[][] {
    return this.#runs.map((run) => run.toArray());
  }

  restore(state: Value[][]): void {
    this.reserve(state.length);
    state.forEach((values, group) => values.forEach((value) => this.#runs[group].push(value)));
  }

  held(): unknown {
    return this.#runs;
  }
}

/** MIN or MAX of rows that are never retracted, which needs only the best so far. */
export class Extreme implements Divisible {
  readonly nothing = null;
  readonly #compare: Comparator;
  readonly #direction: number;
  #best: Value[] = [];

  /** `direction` is 1 for the greatest, -1 for the least. */
  constructor(compare: Comparator, direction: 1 | -1) {
    this.#compare = compare;
    this.#direction = direction;
  }

  reserve(limit: number): void {
    this.#best = grownValues(this.#best, limit);
  }

  update(groups: Int32Array, [values]: readonly Vector[]): void {
    if (!(values instanceof Float64Array)) {
      for (let row = 0; row < groups.length; row++) this.#offer(groups[row], values[row]);
      return;
    }
    const [bests, direction] = [this.#best, this.#direction];
    for (let row = 0; row < groups.length; row++) {
      const best = bests[groups[row]];
      // Most values lose, and need not be boxed to be seen to.
      if (typeof best !== 'number' || !((values[row] - best) * direction <= 0)) this.#offer(groups[row], values[row]);
    }
  }

  result(group: number): Value {
    return this.#best[group];
  }

  clear(limit: number): void {
    this.#best.fill(null, 0, limit);
  }

  drain(limit: number): Vector[] {
    return [takeValues(this.#best, limit)];
  }

  save(): Value[] {
    return this.#best;
  }

  restore(state: Value[]): void {
    this.#best = state;
  }

  held(): unknown {
    return this.#best;
  }

  #offer(group: number, value: Value): void {
    if (value === null) return;
    const best = this.#best[group];
    const lead = typeof value === 'number' && typeof best === 'number' ? value - best : NaN;
    if (best === null || (lead === lead ? lead : this.#compare(value, best)) * this.#direction > 0) {
      this.#best[group] = value;
    }
  }
}
