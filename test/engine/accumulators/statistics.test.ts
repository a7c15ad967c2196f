import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Accumulator } from '../../../src/engine/accumulators/accumulator.js';
import { statisticFor } from '../../../src/engine/accumulators/statistics/index.js';
import { column } from '../../../src/plan/expr.js';
import type { Statistic } from '../../../src/plan/plan.js';
import type { Value, ValueType } from '../../../src/values/value.js';
import { SEED } from '../../values/arbitraries.js';

type Row = readonly [value: number, time: number];

const GROUPS = 2;
const ONE_ARGUMENT = ['stddev', 'stddevPop', 'variance', 'variancePop', 'percentile'];

class Subject {
  readonly #accumulator: Accumulator;
  readonly #width: number;

  constructor(fn: Statistic, { fraction = 0.5, retracts = true, type = 'double' as ValueType } = {}) {
    this.#width = ONE_ARGUMENT.includes(fn) ? 1 : 2;
    const args = [column({ name: 'value', type }), column({ name: 'time', type: 'double' })].slice(0, this.#width);
    this.#accumulator = statisticFor({ name: 'result', type, fn, args, distinct: false, fraction }, retracts);
    this.#accumulator.reserve(GROUPS);
  }

  change(rows: readonly (readonly Value[])[], sign = 1, group = 0): this {
    const vectors = [0, 1].slice(0, this.#width).map((place) => rows.map((row) => row[place]));
    this.#accumulator.update(new Int32Array(rows.length).fill(group), vectors, sign);
    return this;
  }

  result(group = 0): Value {
    return this.#accumulator.result(group);
  }
}

/** A row each second. */
const series = (...values: (number | null)[]): Value[][] => values.map((value, i) => [value, i * 1e6]);

describe('the statistics', () => {
  it.each<[Statistic, (number | null)[], Value]>([
    ['stddevPop', [2, 4, 4, 4, 5, 5, 7, 9], 2],
    ['variancePop', [2, 4, 4, null, 4, 5, 5, 7, 9], 4],
    ['variance', [1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16], 30],
    ['stddev', [1e300, 2e300, 3e300], 1e300],
    ['stddev', [5], null],
    ['stddevPop', [5], 0],
    ['variance', [1, Infinity], NaN],
    ['correlation', [9, 6, 3], -1],
    ['correlation', [7, 7, 7], null],
    ['slope', [1, 3, null, 7], 2],
    ['slope', [7, 7, 7], 0],
    ['slope', [7], null],
    ['integral', [0, 2, 2], 3],
    ['integral', [7], 0],
    ['integral', [7, NaN], NaN],
    ['percentile', [4, 1, 2, 10], 3],
    ['percentile', [-Number.MAX_VALUE, Number.MAX_VALUE], 0],
    ['percentile', [Infinity, Infinity], Infinity],
    ['first', [null, 3, 1], 3],
    ['last', [3, 1, null], 1],
  ])('%s of %j is %d', (fn, values, expected) => {
    expect(new Subject(fn).change(series(...values)).result()).toBe(expected);
  });

  it.each([1e17, NaN, Infinity, 1e308, 5e-324])('give a deviation of exactly 0 once %d has left', (wild) => {
    const subject = new Subject('stddev').change(series(0.7, wild, 0.7, 0.7));
    expect(subject.change(series(wild), -1).result()).toBe(0);
  });

  it.each([true, false])('break ties in time by value (retracts: %s)', (retracts) => {
    const rows = [
      ['b', 1],
      ['a', 1],
      ['y', 2],
      ['z', 2],
      ['x', 2],
      ['never', null],
    ];
    const of = (fn: Statistic): Value => new Subject(fn, { retracts, type: 'string' }).change(rows).result();
    expect([of('first'), of('last')]).toEqual(['a', 'z']);
  });
});

// The reference holds each double as a whole number of the least double, and a result as a fraction.

const UNIT = 2n ** 1074n;

function units(value: number): bigint {
  let doublings = 0n;
  let whole = value;
  for (; !Number.isInteger(whole); whole *= 2) doublings++;
  return (BigInt(whole) * UNIT) >> doublings;
}

const total = (terms: bigint[]): bigint => terms.reduce((a, b) => a + b, 0n);
const size = (value: bigint): bigint => (value < 0n ? -value : value);
const inOrder = (rows: readonly Row[]): Row[] => rows.toSorted((a, b) => a[1] - b[1] || a[0] - b[0]);

/** The sum of the products of deviations from the means, times the square of the count. */
function comoment(rows: readonly Row[], first: number, second: number): bigint {
  const [xs, ys] = [first, second].map((place) => {
    const values = rows.map((row) => units(row[place]));
    const sum = total(values);
    return values.map((value) => value * BigInt(rows.length) - sum);
  });
  return total(xs.map((x, i) => x * ys[i]));
}

/** With `root`, the result is the square root of the fraction's size, with its sign. */
type Exact = { over: bigint; under: bigint; root?: boolean } | null;

function variance(rows: readonly Row[], lost: number, root: boolean): Exact {
  const n = BigInt(rows.length);
  return rows.length <= lost
    ? null
    : { over: comoment(rows, 0, 0), under: n * n * (n - BigInt(lost)) * UNIT * UNIT, root };
}

const REFERENCES: [Statistic, (rows: readonly Row[]) => Exact][] = [
  ['variance', (rows) => variance(rows, 1, false)],
  ['variancePop', (rows) => variance(rows, 0, false)],
  ['stddev', (rows) => variance(rows, 1, true)],
  ['stddevPop', (rows) => variance(rows, 0, true)],
  [
    'correlation',
    (rows) => {
      const [covariance, under] = [comoment(rows, 0, 1), comoment(rows, 0, 0) * comoment(rows, 1, 1)];
      return under === 0n ? null : { over: covariance * size(covariance), under, root: true };
    },
  ],
  [
    'slope',
    (rows) =>
      comoment(rows, 1, 1) === 0n ? null : { over: comoment(rows, 0, 1) * 1_000_000n, under: comoment(rows, 1, 1) },
  ],
  [
    'integral',
    (rows) => {
      const points = inOrder(rows).map((row) => row.map(units));
      const areas = points.slice(1).map(([value, time], i) => (time - points[i][1]) * (value + points[i][0]));
      return rows.length === 0 ? null : { over: total(areas), under: 2_000_000n * UNIT * UNIT };
    },
  ],
];

/** A fraction must be rounded to the nearest double, and a root to within one place. */
function expectRounded(actual: Value, exact: Exact): void {
  if (exact === null) return expect(actual).toBeNull();
  expect(actual).toBeTypeOf('number');
  const magnitude = Math.abs(actual as number);
  const got = magnitude === Infinity ? UNIT << 1024n : units(magnitude);
  const place = 1n << BigInt(Math.max(0, got.toString(2).length - 53));
  const slack = exact.root ? 2n * place : place;
  const power = exact.root ? 2n : 1n;
  const wanted = size(exact.over) * (2n * UNIT) ** power;
  if (got > 0n) expect((2n * got - slack) ** power * exact.under <= wanted).toBe(true);
  if (magnitude < Infinity) expect((2n * got + slack) ** power * exact.under >= wanted).toBe(true);
  if (got > 0n) expect((actual as number) < 0).toBe(exact.over < 0n);
  else expect(actual).toBe(0);
}

const anyDouble = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const reading = fc.integer({ min: -500, max: 500 }).map((tenths) => tenths / 10);
const instant = fc.integer({ min: 0, max: 8 }).map((step) => 1_780_000_000_000_000 + step * 250_001);
const row = fc.tuple(
  fc.oneof({ arbitrary: reading, weight: 4 }, { arbitrary: anyDouble, weight: 1 }),
  fc.oneof({ arbitrary: instant, weight: 8 }, { arbitrary: anyDouble, weight: 1 }),
);
const steps = fc.array(fc.record({ group: fc.nat(GROUPS - 1), row, retract: fc.option(fc.nat(), { freq: 2 }) }), {
  maxLength: 30,
  size: 'max',
});

/** Adds and retracts rows, checks after each change, and ends by retracting all. */
function holdsThroughChanges(make: () => Subject, check: (result: Value, rows: readonly Row[]) => void): void {
  const property = fc.property(steps, (changes) => {
    const subject = make();
    const bags: Row[][] = [[], []];
    for (const { group, row, retract } of changes) {
      const bag = bags[group];
      if (retract !== null && retract % 2 === 0 && bag.length > 0)
        subject.change(bag.splice((retract >> 1) % bag.length, 1), -1, group);
      else subject.change([bag[bag.push(row) - 1]], 1, group);
      check(subject.result(group), bag);
    }
    expect(make().change(bags[0].toReversed()).result()).toBe(subject.result());
    expect(subject.change(bags[0], -1).result()).toBeNull();
  });
  fc.assert(property, { seed: SEED, numRuns: 60 });
}

describe('with retractions', () => {
  it.each(REFERENCES)('%s is the exact result, rounded', (fn, reference) => {
    holdsThroughChanges(
      () => new Subject(fn),
      (result, rows) => expectRounded(result, reference(rows)),
    );
  });

  it.each([
    ['first', 0],
    ['last', -1],
  ] as const)('%s is at an end of the rows in order', (fn, end) => {
    holdsThroughChanges(
      () => new Subject(fn),
      (result, rows) => expect(result).toBe(inOrder(rows).at(end)?.[0] ?? null),
    );
  });

  it.each([0, 1, 2, 3, 4])('quartile %i lies in proportion between two ranks', (quarters) => {
    holdsThroughChanges(
      () => new Subject('percentile', { fraction: quarters / 4 }),
      (result, rows) => {
        if (rows.length === 0) return expect(result).toBeNull();
        const values = rows.map(([value]) => value).sort((a, b) => a - b);
        const position = quarters * (rows.length - 1);
        const [low, high] = [Math.floor, Math.ceil].map((round) => units(values[round(position / 4)]));
        const error = 4n * units(result as number) - (4n * low + (high - low) * BigInt(position % 4));
        expect(size(error) <= 4n + ((size(low) + size(high)) >> 49n)).toBe(true);
      },
    );
  });

  it('a group of thousands finds its ranks and neighbours', () => {
    const rows = Array.from({ length: 3001 }, (_, i): Row => [(i * 7) % 3001, ((i * 7) % 3001) * 1e6]);
    const inner = rows.filter(([value]) => value % 3 !== 0);
    expect(new Subject('integral').change(rows).change(inner, -1).result()).toBe(3000 ** 2 / 2);
    expect(new Subject('percentile', { fraction: 0.9 }).change(rows).change(inner, -1).result()).toBe(2700);
  });
});
