// Integers are exact and of any size. A fixed width is a `wrap` around the exact result.

import {
  addIntegers,
  multiplyIntegers,
  negateInteger,
  subtractIntegers,
  toInteger,
  truncatedQuotient,
  truncatedRemainder,
} from '../../values/integer.js';
import type { Integer } from '../../values/value.js';
import { fail } from '../data/fault.js';
import { define, partial, total } from './operation.js';
import type { Definition, Operation } from './operation.js';

/** What multiplies an integer's length fails beyond this, long before it would exhaust memory or take minutes. */
const MOST_BITS = 2 ** 20;
const BOUND = 1n << BigInt(MOST_BITS);
const LOWER_BOUND = -BOUND;

function tooLarge(): never {
  return fail(`the result is an integer of more than ${MOST_BITS} bits`);
}

function bounded(value: Integer): Integer {
  return typeof value === 'number' || (value < BOUND && value > LOWER_BOUND) ? value : tooLarge();
}

/** Towards zero. */
function divide(a: Integer, b: Integer): Integer {
  return b === 0 ? fail('division by zero') : truncatedQuotient(a, b);
}

/** It has the sign of `a`. */
function remainder(a: Integer, b: Integer): Integer {
  return b === 0 ? fail('division by zero') : truncatedRemainder(a, b);
}

function power(base: Integer, exponent: Integer): Integer {
  if (exponent < 0) return fail(`an integer has no power with the negative exponent ${exponent}`);
  if (base === 0 || base === 1 || base === -1) return exponent === 0 ? 1 : remainder(exponent, 2) ? base : base * base;
  const bits = (base < 0 ? negateInteger(base) : base).toString(2).length - 1;
  return bits * Number(exponent) > MOST_BITS ? tooLarge() : bounded(toInteger(BigInt(base) ** BigInt(exponent)));
}

/** A negative distance shifts to the right, which rounds down. */
function shiftLeft(a: Integer, distance: Integer): Integer {
  if (a === 0) return 0;
  if (typeof a === 'number' && typeof distance === 'number' && Math.abs(distance) < 31) {
    return distance < 0 ? Math.floor(a / (1 << -distance)) : multiplyIntegers(a, 1 << distance);
  }
  return distance > MOST_BITS ? tooLarge() : bounded(toInteger(BigInt(a) << BigInt(distance)));
}

function bitwise(small: (a: number, b: number) => number, big: (a: bigint, b: bigint) => bigint): Operation {
  return total((a: Integer, b: Integer) =>
    typeof a === 'number' && typeof b === 'number' && (a | 0) === a && (b | 0) === b
      ? small(a, b)
      : toInteger(big(BigInt(a), BigInt(b))),
  );
}

function wrap(value: Integer, least: Integer, greatest: Integer): Integer {
  if (value >= least && value <= greatest) return value;
  const span = BigInt(greatest) - BigInt(least) + 1n;
  return toInteger(((((BigInt(value) - BigInt(least)) % span) + span) % span) + BigInt(least));
}

/** A range has zero in it, so a bound that is a bigint is beyond every number. Comparing the two would be slow. */
function wrapInline(apply: string, a: string, least: string, greatest: string): string {
  const fits = `(typeof ${least} !== 'number' || ${a} >= ${least}) && (typeof ${greatest} !== 'number' || ${a} <= ${greatest})`;
  return `(typeof ${a} === 'number' && ${fits} ? ${a} : ${apply}(${a}, ${least}, ${greatest}))`;
}

/** The sum or product of two numbers is exact if it is safe. */
function whileSafe(sign: string): Operation['inline'] {
  return (apply, a, b) => {
    const result = sign === '*' ? `${a} * ${b} + 0` : `${a} ${sign} ${b}`;
    const isSafe = `typeof ${a} === 'number' && typeof ${b} === 'number' && Math.abs(${result}) <= ${Number.MAX_SAFE_INTEGER}`;
    return `(${isSafe} ? ${result} : ${apply}(${a}, ${b}))`;
  };
}

const UNARY = 'int -> int';
const BINARY = 'int int -> int';

export const INTEGERS: readonly Definition[] = [
  define('add', BINARY, total(addIntegers, whileSafe('+'))),
  define('subtract', BINARY, total(subtractIntegers, whileSafe('-'))),
  define(
    'multiply',
    BINARY,
    partial((a: Integer, b: Integer) => bounded(multiplyIntegers(a, b)), whileSafe('*')),
  ),
  define('divide', BINARY, partial(divide)),
  define('remainder', BINARY, partial(remainder)),
  define('power', BINARY, partial(power)),
  define('negate', UNARY, total(negateInteger)),
  define(
    'abs',
    UNARY,
    total((a: Integer) => (a < 0 ? negateInteger(a) : a)),
  ),
  define(
    'min',
    BINARY,
    total(
      (a: Integer, b: Integer) => (a < b ? a : b),
      (_, a, b) => `(${a} < ${b} ? ${a} : ${b})`,
    ),
  ),
  define(
    'max',
    BINARY,
    total(
      (a: Integer, b: Integer) => (a > b ? a : b),
      (_, a, b) => `(${a} > ${b} ? ${a} : ${b})`,
    ),
  ),

  define(
    'bitAnd',
    BINARY,
    bitwise(
      (a, b) => a & b,
      (a, b) => a & b,
    ),
  ),
  define(
    'bitOr',
    BINARY,
    bitwise(
      (a, b) => a | b,
      (a, b) => a | b,
    ),
  ),
  define(
    'bitXor',
    BINARY,
    bitwise(
      (a, b) => a ^ b,
      (a, b) => a ^ b,
    ),
  ),
  define(
    'bitNot',
    UNARY,
    total((a: Integer) => subtractIntegers(-1, a)),
  ),
  define('shiftLeft', BINARY, partial(shiftLeft)),
  define(
    'shiftRight',
    BINARY,
    partial((a: Integer, distance: Integer) => shiftLeft(a, negateInteger(distance))),
  ),

  // It takes a value, then the least and the greatest of its width.
  define('wrap', 'int int int -> int', total(wrap, wrapInline)),
];
