// SUM of integers or of decimals, exact at any size.

import type { Vector } from '../../values/batch.js';
import { gatherVector, placesUpTo } from '../../values/batch.js';
import { addDecimals, subtractDecimals } from '../../values/decimal.js';
import { toInteger } from '../../values/integer.js';
import type { Decimal, Integer, Value } from '../../values/value.js';
import { grownFloats, grownValues, takeFloats, takeValues } from '../state/arrays.js';
import type { Divisible } from './accumulator.js';
import { resultsOf } from './accumulator.js';

export class IntegerSum implements Divisible {
  readonly nothing = 0;
  #small: Float64Array = new Float64Array(0);
  /** What would take `small` beyond the safe integers. */
  #large = new Map<number, bigint>();

  reserve(limit: number): void {
    this.#small = grownFloats(this.#small, limit);
  }

  update(groups: Int32Array, [values]: readonly Vector[], sign: number): void {
    const small = this.#small;
    let row = 0;
    if (values instanceof Float64Array) {
      for (; row < groups.length; row++) {
        const sum = small[groups[row]] + sign * values[row];
        if (Math.abs(sum) > Number.MAX_SAFE_INTEGER) break;
        small[groups[row]] = sum;
      }
    }
    for (; row < groups.length; row++) {
      const value = values[row] as Integer | null;
      if (value === null) continue;
      const group = groups[row];
      const sum = typeof value === 'number' ? small[group] + sign * value : Infinity;
      if (Math.abs(sum) <= Number.MAX_SAFE_INTEGER) small[group] = sum;
      else this.#large.set(group, (this.#large.get(group) ?? 0n) + BigInt(sign) * BigInt(value));
    }
  }

  result(group: number): Integer {
    const large = this.#large.size === 0 ? undefined : this.#large.get(group);
    return large === undefined ? this.#small[group] : toInteger(large + BigInt(this.#small[group]));
  }

  results(groups: readonly number[]): Vector | undefined {
    return this.#large.size === 0 ? gatherVector(this.#small, groups, groups.length) : undefined;
  }

  clear(limit: number): void {
    this.#small.fill(0, 0, limit);
    if (this.#large.size > 0) this.#large.clear();
  }

  drain(limit: number): Vector[] {
    if (this.#large.size === 0) return [takeFloats(this.#small, limit)];
    const sums = resultsOf(this, placesUpTo(limit));
    this.clear(limit);
    return [sums];
  }

  save(): [Float64Array, Map<number, bigint>] {
    return [this.#small, this.#large];
  }

  restore(state: [Float64Array, Map<number, bigint>]): void {
    [this.#small, this.#large] = state;
  }

  held(): unknown {
    return [this.#small, this.#large];
  }
}

export class DecimalSum implements Divisible {
  readonly nothing = null;
  #sums: Value[] = [];

  reserve(limit: number): void {
    this.#sums = grownValues(this.#sums, limit);
  }

  update(groups: Int32Array, [values]: readonly Vector[], sign: number): void {
    for (let row = 0; row < groups.length; row++) {
      if (values[row] !== null) this.add(groups[row], values[row] as Decimal, sign);
    }
  }

  add(group: number, value: Decimal, sign: number): void {
    this.#sums[group] = (sign > 0 ? addDecimals : subtractDecimals)(this.result(group), value);
  }

  result(group: number): Decimal {
    return (this.#sums[group] as Decimal | null) ?? 0;
  }

  take(group: number): Value {
    const sum = this.#sums[group];
    this.#sums[group] = null;
    return sum;
  }

  clear(limit: number): void {
    this.#sums.fill(null, 0, limit);
  }

  drain(limit: number): Vector[] {
    return [takeValues(this.#sums, limit)];
  }

  save(): Value[] {
    return this.#sums;
  }

  restore(state: Value[]): void {
    this.#sums = state;
  }

  held(): unknown {
    return this.#sums;
  }
}
