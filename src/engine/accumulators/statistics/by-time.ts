// The first or the last value by time. Rows are ordered by time, and those of one time by value.

import type { Vector } from '../../../values/batch.js';
import type { Value } from '../../../values/value.js';
import { grownValues } from '../../state/arrays.js';
import type { Accumulator } from '../accumulator.js';
import { Bags } from '../bags.js';
import type { Comparator } from '../ordered.js';

export interface TimeOrder {
  readonly times: Comparator;
  readonly values: Comparator;
  readonly end: 'first' | 'last';
}

interface Timed {
  readonly time: Value;
  readonly value: Value;
}

/** Keeps all rows, since any may be retracted. */
export class EndOfRows implements Accumulator {
  readonly #end: TimeOrder['end'];
  readonly #bags: Bags<Timed>;

  constructor({ times, values, end }: TimeOrder) {
    this.#bags = new Bags((a, b) => times(a.time, b.time) || values(a.value, b.value));
    this.#end = end;
  }

  reserve(limit: number): void {
    this.#bags.reserve(limit);
  }

  update(groups: Int32Array, [values, times]: readonly Vector[], sign: number): void {
    for (let row = 0; row < groups.length; row++) {
      const value = values[row];
      const time = times[row];
      if (value === null || time === null) continue;
      this.#bags.change(groups[row], { time, value }, sign);
    }
  }

  result(group: number): Value {
    return this.#bags.filled(group)?.[this.#end].value ?? null;
  }

  save(): Timed[][] {
    return this.#bags.save();
  }

  restore(state: Timed[][]): void {
    this.#bags.restore(state);
  }

  held(): unknown {
    return this.#bags;
  }
}

/** For rows that are never retracted, which needs only the best so far. */
export class EndSoFar implements Accumulator {
  readonly #order: TimeOrder;
  #times: Value[] = [];
  #values: Value[] = [];

  constructor(order: TimeOrder) {
    this.#order = order;
  }

  reserve(limit: number): void {
    this.#times = grownValues(this.#times, limit);
    this.#values = grownValues(this.#values, limit);
  }

  update(groups: Int32Array, [values, times]: readonly Vector[]): void {
    const order = this.#order;
    const direction = order.end === 'last' ? 1 : -1;
    for (let row = 0; row < groups.length; row++) {
      const value = values[row];
      const time = times[row];
      if (value === null || time === null) continue;
      const group = groups[row];
      const best = this.#times[group];
      if (best !== null && (order.times(time, best) || order.values(value, this.#values[group])) * direction <= 0)
        continue;
      this.#times[group] = time;
      this.#values[group] = value;
    }
  }

  result(group: number): Value {
    return this.#values[group];
  }

  save(): Value[][] {
    return [this.#times, this.#values];
  }

  restore(state: Value[][]): void {
    [this.#times, this.#values] = state;
  }

  held(): unknown {
    return [this.#times, this.#values];
  }
}
