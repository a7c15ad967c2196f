import Big from 'big.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DoubleSum } from '../../src/engine/accumulators/double-sum.js';
import { IntegerSum } from '../../src/engine/accumulators/exact-sum.js';
import { TermSum } from '../../src/engine/accumulators/term-sum.js';
import { toInteger } from '../../src/values/integer.js';
import { literal } from '../../src/values/term.js';
import { XSD } from '../../src/values/vocabulary.js';

function summed(Sum, kept, passing = []) {
  const sum = new Sum();
  sum.reserve(1);
  const update = (values, sign) => sum.update(new Int32Array(values.length), [values], sign);
  update(passing, 1);
  sum.result(0);
  update(kept, 1);
  update(passing, -1);
  return sum;
}

/** The sum of the parts that a pane would hand on. */
function resummed(Sum, values) {
  const pane = summed(Sum, values);
  const parts = pane.drain(1).map(([part]) => part);
  return summed(Sum, parts).result(0);
}

function exactly(double) {
  let halvings = 0;
  for (; !Number.isInteger(double); halvings++) double *= 2;
  return new Big(`${BigInt(double) * 5n ** BigInt(halvings)}e-${halvings}`);
}

describe('a sum of doubles', () => {
  const doubles = fc.array(
    fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.constantFrom(0.1, 1e17, -1e17)),
  );
  const nearest = (values) =>
    Number(values.reduce((sum, value) => sum.plus(exactly(value)), new Big(0)).toString()) + 0;

  test('is the exact sum rounded once, whatever has come and gone', () => {
    const property = fc.property(doubles, fc.array(fc.double()), (kept, passing) => {
      expect(summed(DoubleSum, kept, passing).result(0) + 0).toBe(nearest(kept));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('loses nothing on its way through a pane', () => {
    const property = fc.property(doubles, (values) => resummed(DoubleSum, values) + 0 === nearest(values));
    fc.assert(property, { seed: 2, numRuns: 300 });
  });

  test.each([
    [[1, Infinity], Infinity],
    [[-Infinity, 1, -Infinity], -Infinity],
    [[Infinity, -Infinity], NaN],
    [[1, NaN], NaN],
    [[1.5e308, 1.5e308, -1.5e308], 1.5e308],
  ])('of %o is %d', (values, sum) => {
    expect([summed(DoubleSum, values).result(0), resummed(DoubleSum, values)]).toEqual([sum, sum]);
  });
});

test('a sum of integers is exact at any size', () => {
  const integers = fc.array(fc.oneof(fc.bigInt(), fc.maxSafeInteger().map(BigInt)));
  const property = fc.property(integers, integers, (kept, passing) => {
    const sum = toInteger(kept.reduce((a, b) => a + b, 0n));
    expect(summed(IntegerSum, kept.map(toInteger), passing.map(toInteger)).result(0)).toBe(sum);
    expect(resummed(IntegerSum, kept.map(toInteger))).toBe(sum);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['1 integer, 2 byte', '3 integer'],
  ['0.1 decimal, 0.2 decimal, 1 integer', '1.3 decimal'],
  ['0.5 decimal, -0.5 decimal', '0 decimal'],
  ['1 integer, 0.5 float', '1.5 float'],
  ['1 integer, 0 double, 2 float', '3 double'],
  ['3e+38 float, 3e+38 float, -3e+38 float', '3e+38 float'],
  ['1e17 double, 1 double, -1e17 double', '1 double'],
])('a sum of terms has their widest datatype: %s gives %s', (values, sum) => {
  const term = (text) => literal(text.split(' ')[0], XSD + text.split(' ')[1]);
  const terms = values.split(', ').map(term);
  expect(summed(TermSum, terms, [term('1e30 double')]).result(0)).toBe(term(sum));
  expect(resummed(TermSum, terms)).toBe(term(sum));
});

test('the parts of a sum of floats are finite, though it is not', () => {
  const pane = summed(TermSum, [literal('3e38', `${XSD}float`), literal('3e38', `${XSD}float`)]);
  expect([pane.take(0), pane.take(0)].join()).not.toContain('INF');
});
