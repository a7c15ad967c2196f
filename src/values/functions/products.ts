// A product or a quotient can double a number's length, so a few dozen of them would outgrow any memory and time.

import { divideDecimals, multiplyDecimals } from '../decimal.js';
import { spend } from '../effort.js';
import { OntideError } from '../errors.js';
import { multiplyIntegers } from '../integer.js';
import type { Decimal, Integer } from '../value.js';

const MOST_DIGITS = 300_000;
/** From here on, the work on one number is worth telling of. */
const LONG_DIGITS = 1000;
const LEAST_LONG = 10n ** BigInt(LONG_DIGITS);
let leastTooLong: bigint | undefined;

function tooLong(): OntideError {
  const message = `a product or a quotient has more than ${MOST_DIGITS} digits, the most that an exact one may have`;
  return new OntideError('limit', message, undefined, 'Round what is multiplied again and again, or make it a double.');
}

function checkInteger(value: bigint): void {
  const size = value < 0n ? -value : value;
  if (size < LEAST_LONG) return;
  if (size >= (leastTooLong ??= 10n ** BigInt(MOST_DIGITS))) throw tooLong();
  spend(size.toString(16).length);
}

function checkDecimal(value: string): void {
  if (value.length < LONG_DIGITS) return;
  if (value.length - Number(value.startsWith('-')) - Number(value.includes('.')) > MOST_DIGITS) throw tooLong();
  spend(value.length);
}

export function integerProduct(a: Integer, b: Integer): Integer {
  const product = multiplyIntegers(a, b);
  if (typeof product === 'bigint') checkInteger(product);
  return product;
}

export function decimalProduct(a: Decimal, b: Decimal): Decimal {
  const product = multiplyDecimals(a, b);
  if (typeof product === 'string') checkDecimal(product);
  return product;
}

export function decimalQuotient(a: Decimal, b: Decimal): Decimal | null {
  const quotient = divideDecimals(a, b);
  if (typeof quotient === 'string') checkDecimal(quotient);
  return quotient;
}
