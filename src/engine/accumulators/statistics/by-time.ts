// The first or the last value by time. Rows are ordered by time, and those of one time by value.

import type { Vector } from '../../../values/batch.js';
import type { Value } from '../../../values/value.js';
import { grownValues } from '../../state/arrays.js';
import { bagsOf, itemsOf, SortedBag } from '../../state/sorted-bag.js';
import type { Accumulator } from '../accumulator.js';

type Comparator = (a: Value, b: Value) => number;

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
  readonly #compare: (a: Timed, b: Timed) => number;
  readonly #end: TimeOrder['end'];
  #bags: (SortedBag<Timed> | undefined)[] = [];

  constructor({ times, values, end }: TimeOrder) {
    this.#compare = (a, b) => times(a.time, b.time) || values(a.value, b.value);
    this.#end = end;
  }

  reserve(limit: number): void {
    while (this.#bags.length < limit) this.#bags.push(undefined);
  }

  update(groups: Int32Array, [values, times]: readonly Vector[], sign: number): void {
    for (let row = 0; row < groups.length; row++) {
      const value = values[row];
      const time = times[row];
      if (value === null || time === null) continue;
      const bag = (this.#bags[groups[row]] ??= new SortedBag(this.#compare));
      if (sign > 0) bag.add({ time, value });
      else bag.remove({ time, value });
    }
  }

  result(group: number): Value {
    const bag = this.#bags[group];
    return bag && bag.size > 0 ? bag[this.#end].value : null;
  }

  save(): Timed[][] {
    return itemsOf(this.#bags);
  }

  restore(state: Timed[][]): void {
    this.#bags = bagsOf(state, this.#compare);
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
