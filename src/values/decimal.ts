// Exact decimals of any size. Arguments and results are canonical (see `Decimal`). Those of up to 15 digits are
// computed as scaled whole numbers, and the rest by big.js or, where its time is quadratic, as bigints.

import Big from 'big.js';
import { EXACT_DIGITS, POWERS_OF_TEN, readShortNumeral } from './digits.js';
import { toInteger } from './integer.js';
import type { Decimal, Integer } from './value.js';

/** A constructor of our own, which an application's settings for big.js do not reach. */
const Exact = Big();

const QUOTIENT_DIGITS = 24;
/** Of a quotient. */
const MOST_PLACES = 1e6;
const SHORT_LIMIT = POWERS_OF_TEN[EXACT_DIGITS];
const LONGEST_DOUBLE = 17;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)$/;

function canonical(big: Big): Decimal {
  if (big.c.length <= LONGEST_DOUBLE) {
    const near = Number(big.toExponential());
    if (Number.isFinite(near) && big.eq(near)) return near + 0;
  }
  return big.toFixed();
}

/** The value is `units * 10 ** power`. */
function inUnits({ c: digits, e: exponent, s: sign }: Big): { units: bigint; power: number } {
  return { units: BigInt(sign) * BigInt(digits.join('')), power: exponent + 1 - digits.length };
}

/** A half goes to the even neighbour. */
function roundedQuotient(a: bigint, b: bigint): bigint {
  if (b < 0n) return roundedQuotient(-a, -b);
  if (a < 0n) return -roundedQuotient(-a, b);
  const whole = a / b;
  const excess = 2n * (a - whole * b) - b;
  return excess > 0n || (excess === 0n && whole % 2n === 1n) ? whole + 1n : whole;
}

/** The decimal places of a value of at most 15 digits, otherwise NaN. */
function placesOf(value: number): number {
  for (let places = 0; places <= EXACT_DIGITS; places++) {
    const units = Math.round(value * POWERS_OF_TEN[places]);
    if (Math.abs(units) >= SHORT_LIMIT) break;
    if (units / POWERS_OF_TEN[places] === value) return places;
  }
  return NaN;
}

/** The value times `10 ** places`, or NaN if that has more than 15 digits. */
function unitsOf(value: number, places: number): number {
  const units = Math.round(value * POWERS_OF_TEN[places]);
  return Math.abs(units) < SHORT_LIMIT ? units : NaN;
}

/** NaN where the operands or the sum are too long. */
function shortSum(a: number, b: number): number {
  const places = Math.max(placesOf(a), placesOf(b));
  if (Number.isNaN(places)) return NaN;
  const units = unitsOf(a, places) + unitsOf(b, places);
  return Math.abs(units) < SHORT_LIMIT ? units / POWERS_OF_TEN[places] : NaN;
}

/** NaN where the operands or the product are too long. */
function shortProduct(a: number, b: number): number {
  const placesOfA = placesOf(a);
  const placesOfB = placesOf(b);
  if (!(placesOfA + placesOfB <= EXACT_DIGITS)) return NaN;
  const units = unitsOf(a, placesOfA) * unitsOf(b, placesOfB);
  return Math.abs(units) < SHORT_LIMIT ? units / POWERS_OF_TEN[placesOfA + placesOfB] + 0 : NaN;
}

/** Reads the text from `from` to its end. */
export function parseDecimal(text: string, from = 0): Decimal | undefined {
  const short = readShortNumeral(text, from, true);
  if (!Number.isNaN(short)) return short;
  const numeral = text.slice(from);
  return DECIMAL.test(numeral) ? canonical(new Exact(numeral.replace('+', ''))) : undefined;
}

export function formatDecimal(value: Decimal): string {
  const text = String(value);
  return text.includes('e') ? new Exact(text).toFixed() : text;
}

export function integerToDecimal(value: Integer): Decimal {
  return typeof value === 'number' ? value : canonical(new Exact(String(value)));
}

/** Drops the fraction. */
export function decimalToInteger(value: Decimal): Integer {
  if (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return Math.trunc(value) + 0;
  return toInteger(BigInt(formatDecimal(value).split('.')[0]));
}

export function addDecimals(a: Decimal, b: Decimal): Decimal {
  const short = typeof a === 'number' && typeof b === 'number' ? shortSum(a, b) : NaN;
  return Number.isNaN(short) ? canonical(new Exact(a).plus(b)) : short;
}

export function negateDecimal(value: Decimal): Decimal {
  if (typeof value === 'number') return 0 - value;
  return value.startsWith('-') ? value.slice(1) : `-${value}`;
}

export function subtractDecimals(a: Decimal, b: Decimal): Decimal {
  return addDecimals(a, negateDecimal(b));
}

export function multiplyDecimals(a: Decimal, b: Decimal): Decimal {
  const short = typeof a === 'number' && typeof b === 'number' ? shortProduct(a, b) : NaN;
  if (!Number.isNaN(short)) return short;
  const [x, y] = [inUnits(new Exact(a)), inUnits(new Exact(b))];
  return canonical(new Exact(`${x.units * y.units}e${x.power + y.power}`));
}

/** At least 24 significant digits, and no fewer places than the dividend. Null for a zero divisor or an underflow. */
export function divideDecimals(a: Decimal, b: Decimal): Decimal | null {
  if (b === 0) return null;
  if (typeof a === 'number' && typeof b === 'number' && shortProduct(a / b, b) === a) return a / b + 0;
  const dividend = new Exact(a);
  const divisor = new Exact(b);
  const places = Math.max(QUOTIENT_DIGITS + Math.max(0, divisor.e - dividend.e), dividend.c.length - dividend.e - 1);
  if (places > MOST_PLACES) return null;
  const [x, y] = [inUnits(dividend), inUnits(divisor)];
  const shift = places + x.power - y.power;
  const scale = 10n ** BigInt(Math.abs(shift));
  const units = shift < 0 ? roundedQuotient(x.units, y.units * scale) : roundedQuotient(x.units * scale, y.units);
  return canonical(new Exact(`${units}e${-places}`));
}

export function compareDecimals(a: Decimal, b: Decimal): number {
  // Rounding to a double keeps order, so only decimals that round alike need their digits compared.
  const nearA = Number(a);
  const nearB = Number(b);
  if (nearA !== nearB) return nearA < nearB ? -1 : 1;
  return a === b ? 0 : new Exact(a).cmp(b);
}

export function floorDecimal(value: Decimal): Decimal {
  if (typeof value === 'number') return Math.floor(value);
  return canonical(new Exact(value).round(0, value.startsWith('-') ? Exact.roundUp : Exact.roundDown));
}

export function ceilDecimal(value: Decimal): Decimal {
  return negateDecimal(floorDecimal(negateDecimal(value)));
}

/** A half goes towards positive infinity, as in XPath. */
export function roundDecimal(value: Decimal): Decimal {
  return typeof value === 'number' ? Math.round(value) + 0 : floorDecimal(addDecimals(value, 0.5));
}
