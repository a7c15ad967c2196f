// Variance, correlation and slope, from exact sums of values, squares and products. The subtraction that makes the
// textbook formulas unusable in floating point is exact here. A group that holds an infinity or NaN gives NaN.

import type { Vector } from '../../../values/batch.js';
import type { Dyadic } from '../../../values/dyadic.js';
import { exactly, minus, ratio, rootOfRatio, times } from '../../../values/dyadic.js';
import type { Value } from '../../../values/value.js';
import { grownFloats } from '../../state/arrays.js';
import type { Accumulator } from '../accumulator.js';
import { ProductSums, type SavedSums } from './product-sums.js';

/** `count²` times the population covariance of two arguments, given by their places. */
type Scatter = (first: number, second: number) => Dyadic;

export interface Formula {
  /** The pairs of arguments whose scatter it reads. */
  readonly pairs: readonly (readonly [number, number])[];
  readonly leastRows: number;
  readonly read: (scatter: Scatter, count: number) => number | null;
}

export function spread(of: 'sample' | 'population', as: 'variance' | 'deviation'): Formula {
  const lost = of === 'sample' ? 1 : 0;
  const divide = as === 'variance' ? ratio : rootOfRatio;
  return {
    pairs: [[0, 0]],
    leastRows: 1 + lost,
    read: (scatter, count) => divide(scatter(0, 0), times(exactly(count), exactly(count - lost))),
  };
}

export const CORRELATION: Formula = {
  pairs: [
    [0, 0],
    [0, 1],
    [1, 1],
  ],
  leastRows: 2,
  read(scatter) {
    const variances = times(scatter(0, 0), scatter(1, 1));
    if (variances.mantissa === 0n) return null;
    const joint = scatter(0, 1);
    const size = rootOfRatio(times(joint, joint), variances);
    return joint.mantissa < 0n ? 0 - size : size;
  },
};

const AGAINST_SECOND: Formula['pairs'] = [
  [0, 1],
  [1, 1],
];

export function covariance(of: 'sample' | 'population'): Formula {
  const lost = of === 'sample' ? 1 : 0;
  return {
    pairs: AGAINST_SECOND,
    leastRows: 1 + lost,
    read: (scatter, count) => ratio(scatter(0, 1), times(exactly(count), exactly(count - lost))),
  };
}

/** How much the first argument changes while the second grows by `run`. */
export function slope(run: number): Formula {
  return {
    pairs: AGAINST_SECOND,
    leastRows: 2,
    read(scatter) {
      const ofSecond = scatter(1, 1);
      return ofSecond.mantissa === 0n ? null : ratio(times(scatter(0, 1), exactly(run)), ofSecond);
    },
  };
}

export class Moments implements Accumulator {
  readonly #formula: Formula;
  #counts: Float64Array = new Float64Array(0);
  #notFinite: Float64Array = new Float64Array(0);
  /** By argument. */
  readonly #sums: ProductSums[];
  /** By the sum of the places of the two arguments. */
  readonly #products = [new ProductSums(), new ProductSums(), new ProductSums()];
  readonly #used: ProductSums[];

  constructor(formula: Formula) {
    this.#formula = formula;
    this.#sums = [...new Set(formula.pairs.flat())].map(() => new ProductSums());
    this.#used = [...this.#sums, ...formula.pairs.map(([first, second]) => this.#products[first + second])];
  }

  reserve(limit: number): void {
    this.#counts = grownFloats(this.#counts, limit);
    this.#notFinite = grownFloats(this.#notFinite, limit);
    for (const sums of this.#used) sums.reserve(limit);
  }

  update(groups: Int32Array, args: readonly Vector[], sign: number): void {
    const isPaired = this.#sums.length === 2;
    const hasSquares = this.#used.includes(this.#products[0]);
    const [xs, ys = xs] = args;
    const [sumX, sumY] = this.#sums;
    const [sumXX, sumXY, sumYY] = this.#products;
    for (let row = 0; row < groups.length; row++) {
      const x = xs[row] as number | null;
      const y = ys[row] as number | null;
      if (x === null || y === null) continue;
      const group = groups[row];
      if (Number.isFinite(x) && Number.isFinite(y)) {
        sumX.add(group, sign * x);
        if (hasSquares) sumXX.addProduct(group, sign * x, x);
        if (isPaired) {
          sumY.add(group, sign * y);
          sumXY.addProduct(group, sign * x, y);
          sumYY.addProduct(group, sign * y, y);
        }
      } else {
        this.#notFinite[group] += sign;
      }
      this.#counts[group] += sign;
    }
  }

  result(group: number): Value {
    const count = this.#counts[group];
    if (count < this.#formula.leastRows) return null;
    if (this.#notFinite[group] > 0) return NaN;
    const sums = this.#sums.map((each) => each.total(group));
    const scatter: Scatter = (first, second) =>
      minus(times(exactly(count), this.#products[first + second].total(group)), times(sums[first], sums[second]));
    return this.#formula.read(scatter, count);
  }

  save(): [Float64Array, Float64Array, SavedSums[]] {
    return [this.#counts, this.#notFinite, this.#used.map((sums) => sums.save())];
  }

  restore(state: [Float64Array, Float64Array, SavedSums[]]): void {
    [this.#counts, this.#notFinite] = state;
    this.#used.forEach((sums, i) => sums.restore(state[2][i]));
  }

  held(): unknown {
    return [this.#counts, this.#notFinite, this.#used];
  }
}
