// The area under a value over time, by trapezoids between rows in the order of time and then value. A row that comes
// or goes changes only the trapezoids beside it, and their sum is exact.

import type { Vector } from '../../../values/batch.js';
import { exactly, ratio } from '../../../values/dyadic.js';
import { MICROS_PER_SECOND } from '../../../values/time.js';
import type { Value } from '../../../values/value.js';
import { grownFloats } from '../../state/arrays.js';
import type { Accumulator } from '../accumulator.js';
import { Bags } from '../bags.js';
import { ProductSums, type SavedSums } from './product-sums.js';

interface Point {
  readonly time: number;
  readonly value: number;
}

function comparePoints(a: Point, b: Point): number {
  return a.time - b.time || a.value - b.value;
}

/** The sums are of twice the area, in value-microseconds. */
const DIVISOR = exactly(2 * MICROS_PER_SECOND);

export class Integral implements Accumulator {
  readonly #points = new Bags(comparePoints);
  readonly #areas = new ProductSums();
  /** Rows with an infinity or NaN, which are only counted. */
  #notFinite: Float64Array = new Float64Array(0);

  reserve(limit: number): void {
    this.#points.reserve(limit);
    this.#areas.reserve(limit);
    this.#notFinite = grownFloats(this.#notFinite, limit);
  }

  update(groups: Int32Array, [values, times]: readonly Vector[], sign: number): void {
    for (let row = 0; row < groups.length; row++) {
      const value = values[row] as number | null;
      const time = times[row] as number | null;
      if (value === null || time === null) continue;
      if (Number.isFinite(value) && Number.isFinite(time)) this.#change(groups[row], { time, value }, sign);
      else this.#notFinite[groups[row]] += sign;
    }
  }

  result(group: number): Value {
    const count = (this.#points.filled(group)?.size ?? 0) + this.#notFinite[group];
    if (count <= 1) return count === 0 ? null : 0;
    return this.#notFinite[group] > 0 ? NaN : ratio(this.#areas.total(group), DIVISOR);
  }

  save(): [Point[][], SavedSums, Float64Array] {
    return [this.#points.save(), this.#areas.save(), this.#notFinite];
  }

  restore(state: [Point[][], SavedSums, Float64Array]): void {
    this.#points.restore(state[0]);
    this.#areas.restore(state[1]);
    this.#notFinite = state[2];
  }

  held(): unknown {
    return [this.#points, this.#areas, this.#notFinite];
  }

  #change(group: number, point: Point, sign: number): void {
    const points = this.#points.of(group);
    if (sign < 0) points.remove(point);
    const { before, after } = points.around(point);
    if (sign > 0) points.add(point);
    if (before) this.#addTrapezoid(group, before, point, sign);
    if (after) this.#addTrapezoid(group, point, after, sign);
    if (before && after) this.#addTrapezoid(group, before, after, -sign);
  }

  #addTrapezoid(group: number, from: Point, to: Point, sign: number): void {
    const width = to.time - from.time;
    const isExact = Number.isInteger(from.time) && Number.isInteger(to.time) && Number.isSafeInteger(width);
    this.#addStrip(group, sign * (isExact ? width : to.time), from, to);
    if (!isExact) this.#addStrip(group, -sign * from.time, from, to);
  }

  #addStrip(group: number, width: number, from: Point, to: Point): void {
    this.#areas.addProduct(group, width, from.value);
    this.#areas.addProduct(group, width, to.value);
  }
}
