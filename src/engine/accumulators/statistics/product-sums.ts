// For each group, an exact sum of finite doubles and of their products.
//
// A sum is a few doubles, each of which takes what the one before lost to rounding. What even the last loses, and any
// product that could overflow or underflow, is kept aside in big integers.

import type { Dyadic } from '../../../values/dyadic.js';
import { exactly, plus, times, ZERO } from '../../../values/dyadic.js';
import { grownFloats } from '../../state/arrays.js';

const PARTS = 4;

/** Between these, a product and its rounding error are both exact doubles, and no number of additions overflows. */
const SMALLEST = 1e-120;
const LARGEST = 1e120;

const SPLITTER = 2 ** 27 + 1;

function isTame(value: number): boolean {
  const size = Math.abs(value);
  return size < LARGEST && (size > SMALLEST || size === 0);
}

/** The upper 26 bits. */
function upperHalf(value: number): number {
  const spread = SPLITTER * value;
  return spread - (spread - value);
}

/** What `product = a * b` lost to rounding (Dekker's two-product). */
function productError(a: number, b: number, product: number): number {
  const highA = upperHalf(a);
  const highB = upperHalf(b);
  const lowA = a - highA;
  const lowB = b - highB;
  return lowA * lowB - (product - highA * highB - lowA * highB - highA * lowB);
}

export type SavedSums = [Float64Array, Map<number, Dyadic>];

export class ProductSums {
  #parts: Float64Array = new Float64Array(0);
  #excess = new Map<number, Dyadic>();

  reserve(limit: number): void {
    this.#parts = grownFloats(this.#parts, limit * PARTS);
  }

  add(group: number, value: number): void {
    if (Math.abs(value) < LARGEST) this.#cascade(group, value, 0);
    else this.#setAside(group, exactly(value));
  }

  addProduct(group: number, a: number, b: number): void {
    if (!isTame(a) || !isTame(b)) return this.#setAside(group, times(exactly(a), exactly(b)));
    const product = a * b;
    this.#cascade(group, product, 0);
    this.#cascade(group, productError(a, b, product), 1);
  }

  total(group: number): Dyadic {
    let total = this.#excess.get(group) ?? ZERO;
    for (let at = group * PARTS; at < (group + 1) * PARTS; at++) {
      if (this.#parts[at] !== 0) total = plus(total, exactly(this.#parts[at]));
    }
    return total;
  }

  save(): SavedSums {
    return [this.#parts, this.#excess];
  }

  restore(state: SavedSums): void {
    [this.#parts, this.#excess] = state;
  }

  held(): unknown {
    return [this.#parts, this.#excess];
  }

  #cascade(group: number, value: number, firstPart: number): void {
    const parts = this.#parts;
    let rest = value;
    for (let at = group * PARTS + firstPart, end = (group + 1) * PARTS; at < end && rest !== 0; at++) {
      const before = parts[at];
      const sum = before + rest;
      const virtual = sum - before;
      parts[at] = sum;
      rest = before - (sum - virtual) + (rest - virtual);
    }
    if (rest !== 0) this.#spill(group, rest);
  }

  /** Moves the whole sum aside. The parts may be full of values that have left, and this way they start afresh. */
  #spill(group: number, rest: number): void {
    const total = plus(this.total(group), exactly(rest));
    this.#parts.fill(0, group * PARTS, (group + 1) * PARTS);
    this.#excess.delete(group);
    this.#setAside(group, total);
  }

  #setAside(group: number, amount: Dyadic): void {
    const excess = plus(this.#excess.get(group) ?? ZERO, amount);
    if (excess.mantissa === 0n) this.#excess.delete(group);
    else this.#excess.set(group, excess);
  }
}
