// SUM of integers or of decimals, exact at any size.

import type { Vector } from '../../values/batch.js';
import { addDecimals, subtractDecimals } from '../../values/decimal.js';
import { toInteger } from '../../values/integer.js';
import type { Decimal, Integer, Value } from '../../values/value.js';
import { grownFloats, grownValues } from '../arrays.js';
import type { Divisible } from './accumulator.js';

export class IntegerSum implements Divisible {
  #small: Float64Array = new Float64Array(0);
  /** What would take `small` beyond the safe integers. */
  #large = new Map<number, bigint>();

  reserve(limit: number): void {
    this.#small = grownFloats(this.#small, limit);
  }

  update(groups: Int32Array, [values]: readonly Vector[], sign: number): void {
    const small = this.#small;
    for (let row = 0; row < groups.length; row++) {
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

  take(group: number): Value {
    const sum = this.result(group);
    this.#small[group] = 0;
    if (this.#large.size > 0) this.#large.delete(group);
    return sum === 0 ? null : sum;
  }

  save(): [Float64Array, Map<number, bigint>] {
    return [this.#small, this.#large];
  }

  restore(state: [Float64Array, Map<number, bigint>]): void {
    [this.#small, this.#large] = state;
  }
}

export class DecimalSum implements Divisible {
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

  save(): Value[] {
    return this.#sums;
  }

  restore(state: Value[]): void {
    this.#sums = state;
  }
}
