// SUM of numeric literals whose datatypes the plan does not know. The result has the widest datatype among them.

import type { Vector } from '../../values/batch.js';
import { decimalToInteger } from '../../values/decimal.js';
import type { Rank } from '../../values/numeric.js';
import { DECIMAL, DOUBLE, FLOAT, INTEGER, numericOf, numericTerm, promote, rankOf } from '../../values/numeric.js';
import type { Term } from '../../values/term.js';
import type { Decimal, Value } from '../../values/value.js';
import { grownFloats } from '../state/arrays.js';
import type { Divisible } from './accumulator.js';
import { drainEach } from './accumulator.js';
import { DoubleSum } from './double-sum.js';
import { DecimalSum } from './exact-sum.js';

const WIDEST_FIRST: readonly Rank[] = [DOUBLE, FLOAT, DECIMAL, INTEGER];

function exactTerm(sum: Decimal, rank: Rank): Term {
  return numericTerm(rank === INTEGER ? decimalToInteger(sum) : sum, rank);
}

const GREATEST_FLOAT = 3.4028234663852886e38;

/** A finite part stays finite, since other panes may cancel it. */
function floatNear(part: number): number {
  return Number.isFinite(part) ? Math.fround(Math.max(-GREATEST_FLOAT, Math.min(GREATEST_FLOAT, part))) : part;
}

export class TermSum implements Divisible {
  readonly nothing = null;
  readonly #exact = new DecimalSum();
  readonly #floats = new DoubleSum();
  readonly #doubles = new DoubleSum();
  readonly #parts: readonly Divisible[] = [this.#exact, this.#floats, this.#doubles];
  /** How many values of each rank, four to a group. */
  #counts: Float64Array = new Float64Array(0);

  reserve(limit: number): void {
    for (const sum of this.#parts) sum.reserve(limit);
    this.#counts = grownFloats(this.#counts, limit * 4);
  }

  update(groups: Int32Array, [values]: readonly Vector[], sign: number): void {
    for (let row = 0; row < groups.length; row++) {
      const term = values[row] as Term | null;
      if (term === null) continue;
      const rank = rankOf(term) as Rank;
      const value = numericOf(term, rank === INTEGER ? DECIMAL : rank);
      this.#counts[groups[row] * 4 + rank - INTEGER] += sign;
      if (rank < FLOAT) this.#exact.add(groups[row], value as Decimal, sign);
      else (rank === FLOAT ? this.#floats : this.#doubles).add(groups[row], value as number, sign);
    }
  }

  result(group: number): Term {
    const rank = this.#widest(group) ?? INTEGER;
    const exact = this.#exact.result(group);
    if (rank < FLOAT) return exactTerm(exact, rank);
    const sum = this.#doubles.result(group) + this.#floats.result(group) + (promote(exact, DECIMAL, DOUBLE) as number);
    return numericTerm(rank === FLOAT ? Math.fround(sum) : sum, rank);
  }

  drain(limit: number): Vector[] {
    return drainEach(limit, (group) => this.take(group));
  }

  /** Each rank that occurred gives a part, if only a zero, so that the whole still gets its datatype. */
  take(group: number): Value {
    const rank = this.#widest(group);
    if (rank === undefined) return null;
    const part = (rank < FLOAT ? this.#exact : rank === FLOAT ? this.#floats : this.#doubles).take(group) ?? 0;
    if (rank < FLOAT) {
      this.#counts.fill(0, group * 4, group * 4 + 4);
      return exactTerm(part as Decimal, rank);
    }
    const sums = rank === FLOAT ? this.#floats : this.#doubles;
    const value = rank === FLOAT ? floatNear(part as number) : part;
    if (!Object.is(value, part)) sums.add(group, (part as number) - (value as number), 1);
    if (sums.result(group) === 0) this.#counts[group * 4 + rank - INTEGER] = 0;
    return numericTerm(value as number, rank);
  }

  save(): [Float64Array, unknown[]] {
    return [this.#counts, this.#parts.map((sum) => sum.save())];
  }

  restore(state: [Float64Array, unknown[]]): void {
    this.#counts = state[0];
    this.#parts.forEach((sum, i) => sum.restore(state[1][i]));
  }

  held(): unknown {
    return [this.#parts, this.#counts];
  }

  #widest(group: number): Rank | undefined {
    return WIDEST_FIRST.find((rank) => this.#counts[group * 4 + rank - INTEGER] > 0);
  }
}
