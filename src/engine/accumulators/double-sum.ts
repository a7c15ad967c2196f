// SUM of doubles, kept exactly and rounded only when it is read. So it cannot drift, and it does not depend on the
// order of rows or on batching.
//
// A sum is two doubles, which is enough for all but wild ranges of magnitude. What does not fit is kept aside in
// fixed point, and infinities and NaN are counted.

import type { Vector } from '../../values/batch.js';
import { roundingError } from '../../values/dyadic.js';
import type { Value } from '../../values/value.js';
import { grownFloats, takeFloats } from '../state/arrays.js';
import type { Divisible } from './accumulator.js';
import { drainEach } from './accumulator.js';

interface Excess {
  /** In units of the least double, 2^-1074. */
  fixed: bigint;
  /** How many of each of SPECIALS. */
  readonly specials: number[];
}

const SPECIALS = [NaN, Infinity, -Infinity];

/** Below this, no number of additions overflows. */
const SAFE = 1e280;

const bits = new DataView(new ArrayBuffer(8));

function toFixed(value: number): bigint {
  bits.setFloat64(0, Math.abs(value));
  const word = bits.getBigUint64(0);
  const exponent = word >> 52n;
  const fraction = BigInt.asUintN(52, word);
  const size = exponent === 0n ? fraction : (fraction | (1n << 52n)) << (exponent - 1n);
  return value < 0 ? -size : size;
}

/** The nearest double. */
function fromFixed(fixed: bigint): number {
  const size = fixed < 0n ? -fixed : fixed;
  const shift = Math.max(0, size.toString(16).length * 4 - 64);
  const top = size >> BigInt(shift);
  // The lowest bit stands for all that was cut off, so that a tie is only seen where there is one.
  const rounded = Number(top << BigInt(shift) === size ? top : top | 1n) * 2 ** (shift - 1074);
  return fixed < 0n ? -rounded : rounded;
}

export class DoubleSum implements Divisible {
  readonly nothing = 0;
  #high: Float64Array = new Float64Array(0);
  #low: Float64Array = new Float64Array(0);
  #excess = new Map<number, Excess>();

  reserve(limit: number): void {
    this.#high = grownFloats(this.#high, limit);
    this.#low = grownFloats(this.#low, limit);
  }

  update(groups: Int32Array, [values]: readonly Vector[], sign: number): void {
    if (values instanceof Float64Array) return this.#addNumbers(groups, values, sign);
    for (let row = 0; row < groups.length; row++) {
      const value = values[row];
      if (value !== null) this.add(groups[row], value as number, sign);
    }
  }

  add(group: number, value: number, sign: number): void {
    if (!(Math.abs(value) < SAFE)) return this.#setAside(group, value, sign);
    const high = this.#high[group] + sign * value;
    const error = roundingError(this.#high[group], sign * value, high);
    const low = this.#low[group] + error;
    const lost = roundingError(this.#low[group], error, low);
    this.#high[group] = high;
    this.#low[group] = low;
    if (lost !== 0) this.#setAside(group, lost, 1);
  }

  result(group: number): number {
    const excess = this.#excess.size === 0 ? undefined : this.#excess.get(group);
    if (!excess) return this.#high[group] + this.#low[group];
    const specials = SPECIALS.filter((_, i) => excess.specials[i] > 0);
    if (specials.length > 0) return specials.reduce((a, b) => a + b);
    const total = excess.fixed + toFixed(this.#high[group]) + toFixed(this.#low[group]);
    const rounded = fromFixed(total);
    if (Math.abs(rounded) < SAFE) this.#compact(group, rounded, total - toFixed(rounded));
    return rounded;
  }

  results(groups: readonly number[]): Vector {
    const sums = new Float64Array(groups.length);
    for (let i = 0; i < groups.length; i++) sums[i] = this.#high[groups[i]] + this.#low[groups[i]];
    if (this.#excess.size > 0) groups.forEach((group, i) => (sums[i] = this.result(group)));
    return sums;
  }

  clear(limit: number): void {
    this.#high.fill(0, 0, limit);
    this.#low.fill(0, 0, limit);
    if (this.#excess.size > 0) this.#excess.clear();
  }

  drain(limit: number): Vector[] {
    if (this.#excess.size > 0) return drainEach(limit, (group) => this.take(group));
    const [high, low] = [this.#high, this.#low];
    let exact = 0;
    while (exact < limit && low[exact] === 0) exact++;
    return exact === limit ? [takeFloats(high, limit)] : [takeFloats(high, limit), takeFloats(low, limit)];
  }

  /** Takes a part out of a group's sum; null when nothing is left. */
  take(group: number): Value {
    const high = this.#high[group];
    const low = this.#low[group];
    if (high !== 0 || low !== 0) {
      const part = high + low;
      this.#high[group] = roundingError(high, low, part);
      this.#low[group] = 0;
      return part;
    }
    const excess = this.#excess.size === 0 ? undefined : this.#excess.get(group);
    if (!excess) return null;
    const special = SPECIALS.find((_, i) => excess.specials[i] > 0);
    const part = special ?? Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, fromFixed(excess.fixed)));
    this.#setAside(group, part, -1);
    return part;
  }

  save(): [Float64Array, Float64Array, Map<number, Excess>] {
    return [this.#high, this.#low, this.#excess];
  }

  restore(state: [Float64Array, Float64Array, Map<number, Excess>]): void {
    [this.#high, this.#low, this.#excess] = state;
  }

  held(): unknown {
    return [this.#high, this.#low, this.#excess];
  }

  /** As `add` does, for the sums that stay two doubles. */
  #addNumbers(groups: Int32Array, values: Float64Array, sign: number): void {
    const [highs, lows] = [this.#high, this.#low];
    for (let row = 0; row < groups.length; row++) {
      const group = groups[row];
      const value = sign * values[row];
      const high = highs[group] + value;
      const error = roundingError(highs[group], value, high);
      const low = lows[group] + error;
      if (Math.abs(value) < SAFE && roundingError(lows[group], error, low) === 0) {
        highs[group] = high;
        lows[group] = low;
      } else {
        this.add(group, values[row], sign);
      }
    }
  }

  /** Goes back to two doubles once the wild values have left. */
  #compact(group: number, high: number, rest: bigint): void {
    const low = fromFixed(rest);
    if (toFixed(low) !== rest) return;
    this.#high[group] = high;
    this.#low[group] = low;
    this.#excess.delete(group);
  }

  #setAside(group: number, value: number, sign: number): void {
    let excess = this.#excess.get(group);
    if (!excess) this.#excess.set(group, (excess = { fixed: 0n, specials: [0, 0, 0] }));
    if (Number.isFinite(value)) excess.fixed += toFixed(sign * value);
    else excess.specials[SPECIALS.findIndex((special) => Object.is(special, value))] += sign;
    if (excess.fixed === 0n && excess.specials.every((count) => count === 0)) this.#excess.delete(group);
  }
}
