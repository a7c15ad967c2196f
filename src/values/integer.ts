// Exact integers of any size. Arguments and results are canonical: a number while safe, a bigint beyond.

import { readShortNumeral } from './digits.js';
import type { Integer } from './value.js';

const LARGEST = BigInt(Number.MAX_SAFE_INTEGER);
const INTEGER = /^[+-]?\d+$/;

export function toInteger(big: bigint): Integer {
  return big >= -LARGEST && big <= LARGEST ? Number(big) : big;
}

/** Reads the text from `from` to its end. */
export function parseInteger(text: string, from = 0): Integer | undefined {
  const short = readShortNumeral(text, from, false);
  if (!Number.isNaN(short)) return short;
  const numeral = text.slice(from);
  return INTEGER.test(numeral) ? toInteger(BigInt(numeral)) : undefined;
}

export function addIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number') {
    const sum = a + b;
    if (Math.abs(sum) <= Number.MAX_SAFE_INTEGER) return sum;
  }
  return toInteger(BigInt(a) + BigInt(b));
}

export function negateInteger(a: Integer): Integer {
  return typeof a === 'number' ? 0 - a : -a;
}

export function subtractIntegers(a: Integer, b: Integer): Integer {
  return addIntegers(a, negateInteger(b));
}

export function multiplyIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number') {
    // Adding zero turns a negative zero into zero.
    const product = a * b + 0;
    if (Math.abs(product) <= Number.MAX_SAFE_INTEGER) return product;
  }
  return toInteger(BigInt(a) * BigInt(b));
}

/** The quotient rounded down. The divisor is a positive safe integer. */
export function floorDivide(a: Integer, divisor: number): Integer {
  if (typeof a === 'number') {
    const rest = a % divisor;
    return (a - rest) / divisor - (rest < 0 ? 1 : 0);
  }
  const big = BigInt(divisor);
  return toInteger(a / big - (a % big < 0n ? 1n : 0n));
}

/** What `floorDivide` leaves over. */
export function floorRemainder(a: Integer, divisor: number): number {
  const rest = typeof a === 'number' ? a % divisor : Number(a % BigInt(divisor));
  return rest < 0 ? rest + divisor : rest + 0;
}

export function compareIntegers(a: Integer, b: Integer): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Rounded towards zero. The divisor is not zero. */
export function truncatedQuotient(a: Integer, b: Integer): Integer {
  return typeof a === 'number' && typeof b === 'number' ? (a - (a % b)) / b + 0 : toInteger(BigInt(a) / BigInt(b));
}

/** What `truncatedQuotient` leaves, which has the sign of `a`. */
export function truncatedRemainder(a: Integer, b: Integer): Integer {
  return typeof a === 'number' && typeof b === 'number' ? (a % b) + 0 : toInteger(BigInt(a) % BigInt(b));
}
