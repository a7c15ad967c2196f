import Big from 'big.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  addDecimals,
  compareDecimals,
  divideDecimals,
  formatDecimal,
  multiplyDecimals,
  parseDecimal,
  subtractDecimals,
} from '../../src/values/decimal.js';
import {
  addIntegers,
  floorDivide,
  floorRemainder,
  multiplyIntegers,
  subtractIntegers,
  toInteger,
} from '../../src/values/integer.js';
import type { Decimal } from '../../src/values/value.js';
import { SEED, decimals, integers, numeral } from './arbitraries.js';

const RUNS = { seed: SEED, numRuns: 2000 };
const PLACES = 80;

function scaled(value: Decimal): bigint {
  const [whole, fraction = ''] = formatDecimal(value).split('.');
  return BigInt(whole + fraction.padEnd(PLACES, '0'));
}

const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

describe('integers', () => {
  it('agree with bigint, and stay canonical', () => {
    const property = fc.property(integers, integers, (a, b) => {
      expect(addIntegers(a, b)).toBe(toInteger(BigInt(a) + BigInt(b)));
      expect(subtractIntegers(a, b)).toBe(toInteger(BigInt(a) - BigInt(b)));
      expect(multiplyIntegers(a, b)).toBe(toInteger(BigInt(a) * BigInt(b)));
    });
    fc.assert(property, RUNS);
  });

  it('divide downwards', () => {
    const property = fc.property(integers, fc.integer({ min: 1 }), (a, divisor) => {
      const rest = floorRemainder(a, divisor);
      expect(rest >= 0 && rest < divisor).toBe(true);
      expect(BigInt(floorDivide(a, divisor)) * BigInt(divisor) + BigInt(rest)).toBe(BigInt(a));
    });
    fc.assert(property, RUNS);
  });
});

describe('decimals', () => {
  it('agree with scaled bigints, and stay canonical', () => {
    const property = fc.property(decimals, decimals, (a, b) => {
      expect(addDecimals(a, b)).toBe(parseDecimal(numeral(scaled(a) + scaled(b), PLACES)));
      expect(subtractDecimals(a, b)).toBe(parseDecimal(numeral(scaled(a) - scaled(b), PLACES)));
      expect(multiplyDecimals(a, b)).toBe(parseDecimal(numeral(scaled(a) * scaled(b), 2 * PLACES)));
      expect(compareDecimals(a, b)).toBe(Math.sign(Number(scaled(a) - scaled(b))));
    });
    fc.assert(property, RUNS);
  });

  it('keep 24 significant digits of a quotient at any magnitude', () => {
    const property = fc.property(decimals, decimals, (a, b) => {
      fc.pre(b !== 0);
      const error = subtractDecimals(multiplyDecimals(divideDecimals(a, b)!, b), a);
      expect(magnitude(scaled(multiplyDecimals(error, 1e23))) <= magnitude(scaled(a))).toBe(true);
    });
    fc.assert(property, { seed: SEED, numRuns: 500 });
  });

  it('multiply and divide as big.js does, with a half going to the even digit', () => {
    const Exact = Big();
    Exact.RM = Exact.roundHalfEven;
    const divisors = fc.oneof(decimals, fc.constantFrom(2, -2, 4, 0.8));
    const property = fc.property(decimals, divisors, (a, b) => {
      const [x, y] = [new Exact(a), new Exact(b)];
      expect(multiplyDecimals(a, b)).toBe(parseDecimal(x.times(y).toFixed()));
      Exact.DP = Math.max(24 + Math.max(0, y.e - x.e), x.c.length - x.e - 1);
      if (b !== 0) expect(divideDecimals(a, b)).toBe(parseDecimal(x.div(y).toFixed()));
    });
    fc.assert(property, { seed: SEED, numRuns: 500 });
  });

  it("ignore the application's settings for big.js", () => {
    Big.strict = true;
    try {
      expect(divideDecimals(2, 3)).toBe('0.666666666666666666666667');
      expect(Big.DP).toBe(20);
    } finally {
      Big.strict = false;
    }
  });
});
