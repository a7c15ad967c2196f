// SQL's functions on numbers. A zero divisor, or an argument outside a function's domain, gives null.

import { decimalToInteger, formatDecimal, integerToDecimal, parseDecimal } from '../decimal.js';
import { truncatedQuotient, truncatedRemainder } from '../integer.js';
import type { Decimal, Integer } from '../value.js';
import type { Overload } from './overload.js';
import { decimalQuotient } from './products.js';
import type { FunctionTable } from './table.js';
import { partial, total } from './table.js';

/** A decimal is `units / 10 ** places`. */
interface Scaled {
  readonly units: bigint;
  readonly places: number;
}

function scaled(value: Decimal): Scaled {
  const [whole, fraction = ''] = formatDecimal(value).split('.');
  return { units: BigInt(whole + fraction), places: fraction.length };
}

function unscaled(units: bigint, places: number): Decimal {
  const digits = String(units < 0n ? -units : units).padStart(places + 1, '0');
  const point = digits.length - places;
  return parseDecimal(`${units < 0n ? '-' : ''}${digits.slice(0, point)}.${digits.slice(point)}`) as Decimal;
}

function divideIntegers(a: Integer, b: Integer): Integer | null {
  return b === 0 ? null : truncatedQuotient(a, b);
}

function integerRemainder(a: Integer, b: Integer): Integer | null {
  return b === 0 ? null : truncatedRemainder(a, b);
}

function decimalRemainder(a: Decimal, b: Decimal): Decimal | null {
  if (b === 0) return null;
  const [x, y] = [scaled(a), scaled(b)];
  return unscaled((x.units * 10n ** BigInt(y.places)) % (y.units * 10n ** BigInt(x.places)), x.places + y.places);
}

/** Keeps `wanted` decimal places, which may be negative. With `halfUp`, a half goes away from zero. */
function cut(value: Decimal, wanted: Integer, halfUp: boolean): Decimal {
  const { units, places } = scaled(value);
  const dropped = places - Number(wanted);
  if (dropped <= 0) return value;
  if (dropped > String(units).length) return 0;
  const step = 10n ** BigInt(dropped);
  const pushed = halfUp ? units + (units < 0n ? -step : step) / 2n : units;
  return unscaled(pushed - (pushed % step), places);
}

/** A double is cut as the decimal that it is written as. */
function cutting(halfUp: boolean): Overload[] {
  const whole = (value: number): number => Math.sign(value) * (halfUp ? Math.round : Math.floor)(Math.abs(value)) + 0;
  return [
    total(['integer'], 'integer', (value) => value),
    total(['decimal'], 'decimal', (value) => (typeof value === 'number' ? whole(value) : cut(value, 0, halfUp))),
    total(['double'], 'double', whole),
    total(['integer', 'integer'], 'integer', (value, places) =>
      decimalToInteger(cut(integerToDecimal(value), places, halfUp)),
    ),
    total(['decimal', 'integer'], 'decimal', (value, places) => cut(value, places, halfUp)),
    total(['double', 'integer'], 'double', (value, places) =>
      Number.isFinite(value) ? Number(cut(value, places, halfUp)) : value,
    ),
  ];
}

function real(apply: (...args: number[]) => number, count = 1): Overload[] {
  return [
    partial(Array<'double'>(count).fill('double'), 'double', (...args) => {
      const result = apply(...args);
      return Number.isFinite(result) || !args.every(Number.isFinite) ? result + 0 : null;
    }),
  ];
}

const REAL_FUNCTIONS = ['sqrt', 'exp', 'log10', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan'] as const;

export const SQL_NUMBERS: FunctionTable = {
  divide: [
    partial(['integer', 'integer'], 'integer', divideIntegers),
    partial(['decimal', 'decimal'], 'decimal', decimalQuotient),
    partial(['double', 'double'], 'double', (a, b) => (b === 0 ? null : a / b + 0)),
  ],
  remainder: [
    partial(['integer', 'integer'], 'integer', integerRemainder),
    partial(['decimal', 'decimal'], 'decimal', decimalRemainder),
    partial(['double', 'double'], 'double', (a, b) => (b === 0 ? null : (a % b) + 0)),
  ],
  round: cutting(true),
  trunc: cutting(false),
  sign: [partial(['double'], 'integer', (value) => (Number.isNaN(value) ? null : Math.sign(value)))],
  power: real(Math.pow, 2),
  atan2: real(Math.atan2, 2),
  ln: real(Math.log),
  ...Object.fromEntries(REAL_FUNCTIONS.map((name) => [name, real((value) => Math[name](value))])),
};
