// ARRAY_AGG: the arrays in its first argument, joined in the order of the others. It keeps every row.

import type { Direction } from '../../plan/plan.js';
import { concatArrays } from '../../values/array-text.js';
import type { Vector } from '../../values/batch.js';
import { comparatorFor } from '../../values/order.js';
import type { Value, ValueType } from '../../values/value.js';
import type { Row } from '../sort.js';
import { grownValues } from '../state/arrays.js';
import type { Accumulator } from './accumulator.js';
import { Bags } from './bags.js';

function directed(type: ValueType, { descending, nullsFirst }: Direction): (a: Value, b: Value) => number {
  const compare = comparatorFor(type);
  return (a, b) => {
    if (a === null || b === null) return (Number(a === null) - Number(b === null)) * (nullsFirst ? -1 : 1);
    return descending ? compare(b, a) : compare(a, b);
  };
}

export class Collect implements Accumulator {
  readonly #bags: Bags<Row>;
  /** Null where a group has changed since it was read. */
  #results: Value[] = [];

  /** Rows that tie on all keys must have the same array. */
  constructor(keys: readonly ValueType[], order: readonly Direction[]) {
    const steps = keys.map((type, i) => directed(type, order[i]));
    this.#bags = new Bags((a, b) => {
      for (let i = 0; i < steps.length; i++) {
        const sign = a[i + 1] === b[i + 1] ? 0 : steps[i](a[i + 1], b[i + 1]);
        if (sign !== 0) return sign;
      }
      return 0;
    });
  }

  reserve(limit: number): void {
    this.#bags.reserve(limit);
    this.#results = grownValues(this.#results, limit);
  }

  update(groups: Int32Array, args: readonly Vector[], sign: number): void {
    for (let at = 0; at < groups.length; at++) {
      if (args[0][at] === null) continue;
      const row = args.map((arg) => arg[at]);
      this.#bags.change(groups[at], row, sign);
      this.#results[groups[at]] = null;
    }
  }

  result(group: number): Value {
    const bag = this.#bags.filled(group);
    if (!bag) return null;
    return (this.#results[group] ??= concatArrays(bag.slice().map((row) => row[0] as string)));
  }

  save(): Row[][] {
    return this.#bags.save();
  }

  restore(state: Row[][]): void {
    this.#bags.restore(state);
    this.#results = grownValues([], state.length);
  }

  held(): unknown {
    return [this.#bags, this.#results];
  }
}
