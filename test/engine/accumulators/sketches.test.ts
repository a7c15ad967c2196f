import { deserialize, serialize } from 'node:v8';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { accumulatorFor } from '../../../src/engine/accumulators/choose.js';
import { column } from '../../../src/plan/expr.js';
import type { AggregateCall } from '../../../src/plan/plan.js';
import { elementsOf } from '../../../src/values/array.js';
import { splitPairs } from '../../../src/values/array-text.js';
import type { Value, ValueType } from '../../../src/values/value.js';
import { SEED } from '../../values/arbitraries.js';

function callOf(fn: AggregateCall['fn'], types: ValueType[], more: Partial<AggregateCall>): AggregateCall {
  const args = types.map((type, i) => column({ name: `a${i}`, type }));
  return { name: 'result', type: 'double', fn, args, distinct: false, ...more };
}

/** One group of an aggregate. */
class Subject {
  accumulator;

  constructor(readonly call: AggregateCall) {
    this.accumulator = accumulatorFor(call, call.sketch ? 'never' : 'anyhow');
    this.accumulator.reserve(1);
  }

  change(columns: Value[][], sign = 1): this {
    this.accumulator.update(new Int32Array(columns[0].length), columns, sign);
    return this;
  }

  get result(): Value {
    return this.accumulator.result(0);
  }

  get saved(): Buffer {
    return serialize(this.accumulator.save());
  }

  restarted(): Subject {
    const next = new Subject(this.call);
    next.accumulator.restore(deserialize(this.saved));
    return next;
  }
}

/** From 0 to 1. */
function randomFrom(seed: number): () => number {
  let state = ((Math.imul(SEED + seed, 0x9e3779b1) >>> 1) % 2147483646) + 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

const times = <T>(length: number, make: (i: number) => T): T[] => Array.from({ length }, (_, i) => make(i));

const FRACTIONS = [0, 0.001, 0.1, 0.25, 0.5, 0.9, 0.99, 0.999, 1];
const DISTINCT = callOf('count', ['string'], { distinct: true, sketch: true });
const PERCENTILES = callOf('percentile', ['double'], { fractions: FRACTIONS, sketch: true });
const TOP = callOf('topk', ['integer'], { top: 10, sketch: true });

describe('the sketch of a distinct count', () => {
  it('is exact up to 2,048 values', () => {
    const subject = new Subject(callOf('count', ['integer', 'string'], { distinct: true, sketch: true }));
    expect(subject.result).toBe(0);
    for (let i = 0; i < 2048; i++) {
      expect(
        subject.change([
          [i >> 3, i >> 3, null],
          ['x'.repeat(i & 7), 'x'.repeat(i & 7), 'y'],
        ]).result,
      ).toBe(i + 1);
    }
  });

  it.each<[string, (i: number, seed: number) => Value]>([
    ['counters', (i, seed) => seed * 1e6 + i],
    ['fractions', (i, seed) => seed + i / 1e6],
    ['texts', (i, seed) => `10.${seed}.${i >> 8}.${i & 255}`],
  ])('has a standard error of 0.0081 on %s', (_, value) => {
    const errors = times(12, (seed) => {
      const subject = new Subject(DISTINCT);
      return [0, 2100, 8000, 40_000, 120_000].flatMap((from, i, ends) => {
        const to = ends.at(i + 1);
        return to ? [Number(subject.change([times(to - from, (n) => value(from + n, seed))]).result) / to - 1] : [];
      });
    }).flat();
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(4 * 0.0081);
    expect(Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / errors.length)).toBeLessThan(0.0081);
  });
});

describe('the sketch of percentiles', () => {
  const exact = (values: number[]) => new Subject({ ...PERCENTILES, sketch: false }).change([values]).result;

  it('is exact up to 4,096 different values', () => {
    fc.assert(
      fc.property(
        fc.array(
          fc.double().map((value) => value + 0),
          { size: 'medium' },
        ),
        (values) => {
          const subject = new Subject(PERCENTILES);
          values.forEach((value, i) => expect(subject.change([[value]]).result).toBe(exact(values.slice(0, i + 1))));
        },
      ),
      { seed: SEED, numRuns: 30 },
    );
    const random = randomFrom(0);
    const many = times(4096, random).flatMap((value) => [value, value]);
    expect(new Subject(PERCENTILES).change([many]).result).toBe(exact(many));
  });

  it.each<[string, number, (random: () => number) => number]>([
    ['64 powers of two', 2 ** -7, (random) => 2 ** (64 * random() - 20)],
    ['32 powers of two of each sign', 2 ** -7, (random) => 2 ** (32 * random()) * (random() < 0.3 ? -1 : 1)],
    ['8 powers of two', 2 ** -10, (random) => 1 + 255 * random() ** 3],
    ['all doubles', 2 ** -1, (random) => 2 ** (2040 * random() - 1020) * (random() < 0.3 ? -1 : 1)],
  ])('over %s is within %f of each', (_, bound, draw) => {
    for (let seed = 1; seed <= 3; seed++) {
      const random = randomFrom(seed);
      const values = times(40_001, () => draw(random));
      const estimates = elementsOf('double', new Subject(PERCENTILES).change([values]).result as string);
      const sorted = new Float64Array(values).sort();
      const errors = FRACTIONS.map((fraction, i) =>
        Math.abs(Number(estimates[i]) / sorted[Math.round(fraction * 40_000)] - 1),
      );
      expect(Math.max(...errors)).toBeLessThanOrEqual(bound);
      expect([errors[0], errors.at(-1)]).toEqual([0, 0]);
    }
  });
});

describe('the most frequent values', () => {
  const pairsOf = (result: Value) => splitPairs(result as string)?.map((pair) => pair.map(Number)) ?? [];

  it('are exact under retraction', () => {
    const step = fc.tuple(fc.boolean(), fc.nat(5), fc.integer({ min: -1, max: 3 }), fc.boolean());
    const property = fc.property(fc.array(step, { size: 'medium' }), fc.integer({ min: 1, max: 4 }), (steps, top) => {
      const subject = new Subject(callOf('topk', ['integer', 'integer'], { top }));
      const bag: number[][] = [];
      for (const [adds, value, weight, reads] of steps) {
        const row =
          adds || bag.length === 0 ? bag[bag.push([value, weight]) - 1] : bag.splice(value % bag.length, 1)[0];
        subject.change([[row[0]], [row[1]]], bag.includes(row) ? 1 : -1);
        if (!reads) continue;
        const sums = times(6, (each) => [each, bag.reduce((sum, [v, w]) => sum + (v === each && w > 0 ? w : 0), 0)]);
        const expected = sums
          .filter(([, sum]) => sum > 0)
          .sort((a, b) => b[1] - a[1])
          .slice(0, top);
        expect(subject.result && pairsOf(subject.result)).toEqual(expected.length > 0 ? expected : null);
      }
    });
    fc.assert(property, { seed: SEED, numRuns: 200 });
  });

  it.each<[string, (random: () => number, i: number) => number]>([
    ['skewed values', (random) => Math.floor(1e6 ** random())],
    ['values that are frequent only late', (random, i) => (i > 50_000 && random() < 0.05 ? -(i % 10) : i)],
    ['values that are too rare at first', (random, i) => (random() < (i / 60_000) ** 4 / 10 ? -(i % 10) : i)],
  ])('miss at most a thousandth of the rows, among %s', (_, draw) => {
    for (let seed = 1; seed <= 3; seed++) {
      const random = randomFrom(seed);
      const values = times(60_000, (i) => draw(random, i) + 0);
      const counts = new Map<number, number>();
      for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
      const pairs = pairsOf(new Subject(TOP).change([values]).result);
      expect(pairs).toHaveLength(10);
      for (const [value, frequency] of pairs) {
        expect(counts.get(value)).toBeGreaterThanOrEqual(frequency);
        expect(counts.get(value)).toBeLessThanOrEqual(frequency + 60);
        counts.delete(value);
      }
      expect([...counts.values()].filter((count) => count > pairs[9][1] + 60)).toEqual([]);
    }
  });
});

describe.each([
  ['a distinct count', DISTINCT, 17_000],
  ['percentiles', PERCENTILES, 66_000],
  ['frequent values', TOP, 110_000],
])('the sketch of %s', (_, call, mostBytes) => {
  const random = randomFrom(7);
  const values = times(30_000, () => Math.floor(1e9 ** random()));

  it('does not depend on batches, reads or restarts', () => {
    let subject = new Subject(call);
    for (let from = 0, size = 1; from < values.length; from += size, size *= 2) {
      expect(subject.change([values.slice(from, from + size)]).result).toBe(
        new Subject(call).change([values.slice(0, from + size)]).result,
      );
      subject = subject.restarted();
    }
  });

  if (call !== TOP) {
    it('does not depend on order', () => {
      const sorted = values.toSorted((a, b) => a - b);
      expect(new Subject(call).change([sorted]).result).toBe(new Subject(call).change([values]).result);
    });
  }

  it('takes constant space', () => {
    const subject = new Subject(call);
    for (let round = 0; round < 10; round++) {
      expect(subject.change([values.map((value, i) => value + round * 1e5 + i)]).saved.length).toBeLessThan(mostBytes);
    }
  });
});

it('ARRAY_AGG gives the rows that are left, in order', () => {
  const cell = fc.option(fc.nat(3));
  const steps = fc.array(fc.tuple(fc.boolean(), cell, cell, fc.boolean()), { size: 'medium' });
  const property = fc.property(steps, fc.boolean(), fc.boolean(), (script, descending, nullsFirst) => {
    const order = [
      { descending, nullsFirst },
      { descending: false, nullsFirst: false },
    ];
    let subject = new Subject(callOf('collect', ['integer[]', 'integer', 'integer'], { order }));
    const bag: (number | null)[][] = [];
    const rank = (key: number | null) => (key === null ? (nullsFirst ? -9 : 9) : descending ? -key : key);
    for (const [adds, key, value, restarts] of script) {
      const row =
        adds || bag.length === 0 ? bag[bag.push([key, value]) - 1] : bag.splice((key ?? 0) % bag.length, 1)[0];
      subject.change(
        [
          [`{${row[1] ?? 'NULL'}}`, null],
          [row[0], 0],
          [row[1], 0],
        ],
        bag.includes(row) ? 1 : -1,
      );
      if (restarts) subject = subject.restarted();
      const sorted = bag.toSorted((a, b) => rank(a[0]) - rank(b[0]) || (a[1] ?? 9) - (b[1] ?? 9));
      expect(subject.result).toBe(bag.length > 0 ? `{${sorted.map(([, each]) => each ?? 'NULL').join()}}` : null);
    }
  });
  fc.assert(property, { seed: SEED, numRuns: 100 });
});
