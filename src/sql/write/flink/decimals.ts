// Exact decimals. Flink's own arithmetic drops places without a word, so we give it only whole numbers of up to 38
// digits, and count the places ourselves. An overflow makes those null, which `decimalOf` turns into a failure.

import { lexical } from '../../../values/lexical.js';
import type { Operand, Scaled } from './held.js';
import { decline } from './held.js';
import { asText, cases, cast, complaint, present, replaced } from './phrases.js';

type Count = Scaled['places'];

const MOST_DIGITS = 38;
const OVERFLOW = `a decimal needs more than ${MOST_DIGITS} digits`;
const UNITS = `DECIMAL(${MOST_DIGITS}, 0)`;
/** As in `divideDecimals`. */
const QUOTIENT_DIGITS = 24;
/** Flink divides two of these to `STEP` places, rounding a half away from zero. */
const DIVISOR = 'DECIMAL(25, 0)';
const STEP = 13;

/** Flink must think that they can be null, or it would drop the test for an overflow. */
export function unitsOf(digits: string): string {
  return `TRY_CAST(${digits} AS ${UNITS})`;
}

function sum(a: Count, b: Count, sign: 1 | -1 = 1): Count {
  if (typeof a === 'number' && typeof b === 'number') return a + sign * b;
  return b === 0 ? a : a === 0 && sign > 0 ? b : `(${a} ${sign > 0 ? '+' : '-'} ${b})`;
}

function greatest(a: Count, b: Count): Count {
  return typeof a === 'number' && typeof b === 'number' ? Math.max(a, b) : `GREATEST(${a}, ${b})`;
}

function shifted(units: string, by: Count): string {
  return by === 0 ? units : `(${units} * ${unitsOf(typeof by === 'number' ? `'1E${by}'` : `'1E' || ${asText(by)}`)})`;
}

/** Of an integer or a decimal. */
export function scaledOf(number: Operand): Scaled {
  const { text, type, value, scaled } = number;
  if (scaled) return scaled;
  if (value !== undefined && value !== null) {
    const [whole, fraction = ''] = lexical(type, value).split('.');
    const units = String(BigInt(whole + fraction));
    if (units.replace('-', '').length > MOST_DIGITS) decline(`on a decimal of more than ${MOST_DIGITS} digits`);
    return { units: cast(`'${units}'`, UNITS), places: fraction.length, needs: [] };
  }
  const needs = present(number);
  if (type === 'integer') return { units: unitsOf(asText(text)), places: 0, needs };
  return { units: unitsOf(`REPLACE(${text}, '.', '')`), places: `CHAR_LENGTH(${replaced(text, '^[^.]*\\.?')})`, needs };
}

/** A test for null would write the units twice. Bad JSON fails the job too, and its first word is reported. */
function digitsOf(units: string): string {
  const json = `COALESCE('["' || ${asText(units)} || '"]', '${`Ontide ${OVERFLOW}`.replaceAll(' ', '_')}')`;
  return `JSON_VALUE(${json}, 'strict $[0]' ERROR ON EMPTY ERROR ON ERROR)`;
}

/** The canonical form of a numeral that has a point. */
export function withoutZeros(numeral: string): string {
  return replaced(numeral, String.raw`(?<![\d.])0+(?=\d)|\.?0*$`);
}

export function decimalOf(scaled: Scaled): Operand {
  const { units, places, needs } = scaled;
  let text = digitsOf(units);
  if (places !== 0) {
    const [zeros, point] =
      typeof places === 'number'
        ? [`'${'0'.repeat(places)}'`, `'(?=\\d{${places}}$)'`]
        : [`REPEAT('0', ${places})`, `'(?=\\d{' || ${asText(places)} || '}$)'`];
    text = withoutZeros(`REGEXP_REPLACE(REGEXP_REPLACE(${text}, '(?<!\\d)(?=\\d)', ${zeros}), ${point}, '.')`);
  }
  return { text: cases([needs, text]), type: 'decimal', scaled };
}

export function signOf({ units, needs }: Scaled): string {
  const near = cast(`COALESCE(${asText(units)}, ${complaint(OVERFLOW)})`, 'DOUBLE');
  return cases([needs, cast(`SIGN(${near})`, 'INT')]);
}

export function added(a: Scaled, b: Scaled, operator: string): Scaled {
  const places = a.places === 0 ? b.places : b.places === 0 ? a.places : greatest(a.places, b.places);
  const [x, y] = [a, b].map((each) => shifted(each.units, each.places === places ? 0 : sum(places, each.places, -1)));
  const units = operator === '%' ? `MOD(${x}, ${y})` : `(${x} ${operator} ${y})`;
  return { units, places, needs: [...a.needs, ...b.needs], isLong: a.isLong || b.isLong };
}

export function multiplied(a: Scaled, b: Scaled): Scaled {
  if (a.isLong && b.isLong) decline('of two exact quotients');
  const needs = [...a.needs, ...b.needs];
  return { units: `(${a.units} * ${b.units})`, places: sum(a.places, b.places), needs, isLong: a.isLong || b.isLong };
}

export function nonZero({ text, type, value }: Operand): string[] {
  return value === undefined ? [`${text} <> ${type === 'decimal' ? "'0'" : 0}`] : value ? [] : ['FALSE'];
}

/** One more than the exponent of its first digit. */
function magnitudeOf(number: Operand): Count {
  const { text, type, value } = number;
  if (value !== undefined && value !== null) {
    const [whole, fraction = ''] = lexical(type, value).replace('-', '').split('.');
    return String(BigInt(whole + fraction)).length - fraction.length;
  }
  if (type === 'integer') return `CHAR_LENGTH(REPLACE(${asText(text)}, '-', ''))`;
  const { units, places } = scaledOf(number);
  return sum(`CHAR_LENGTH(${asText(`ABS(${units})`)})`, places, -1);
}

/** The decimal that is one over a constant, if it has few places. */
function reciprocalOf({ type, value }: Operand): Scaled | undefined {
  if (value === undefined || value === null || value === 0) return undefined;
  const [whole, fraction = ''] = lexical(type, value).split('.');
  const units = BigInt(whole + fraction);
  for (let places = 0; places <= STEP; places++) {
    const one = 10n ** BigInt(places + fraction.length);
    if (one % units === 0n) return { units: cast(`'${one / units}'`, UNITS), places, needs: [] };
  }
  return undefined;
}

/** Long division in two steps, to the digits that `divideDecimals` gives. */
export function divided(dividend: Operand, divisor: Operand): Scaled {
  const [a, b] = [scaledOf(dividend), scaledOf(divisor)];
  if (b.isLong) decline('by an exact quotient');
  const reciprocal = reciprocalOf(divisor);
  const product = reciprocal && multiplied(a, reciprocal);
  if (product && typeof product.places === 'number' && product.places <= QUOTIENT_DIGITS) return product;

  const least = sum(QUOTIENT_DIGITS, greatest(0, sum(magnitudeOf(divisor), magnitudeOf(dividend), -1)));
  const isShort = typeof a.places === 'number' && a.places <= QUOTIENT_DIGITS - STEP;
  const places = isShort ? least : greatest(least, a.places);
  const shift = sum(places, sum(sum(STEP, a.places), b.places, -1), -1);
  const above = shifted(a.units, isShort ? shift : greatest(shift, 0));
  const below = cast(isShort ? b.units : shifted(b.units, greatest(sum(0, shift, -1), 0)), DIVISOR);
  const rest = `MOD(${above}, ${below})`;
  const whole = cast(`(${above} - ${rest}) / ${below}`, UNITS);
  const fraction = unitsOf(`REPLACE(${asText(`${rest} / ${below}`)}, '.', '')`);
  // Ours is the even neighbour of a half. This is 1 or -1 where that lies towards zero.
  const tie = `CASE MOD(${shifted(rest, STEP)}, ${below} * 2) * 2 WHEN ${below} THEN 1 WHEN -${below} THEN -1 ELSE 0 END`;
  const units = `(${shifted(whole, STEP)} + ${fraction} - ${tie})`;
  return { units, places, needs: [...a.needs, ...b.needs, ...nonZero(divisor)], isLong: true };
}

/** `round` is given a DECIMAL that has the first `places + 1` places, and one more if there are any others. */
export function rounded(number: Operand, places: number, round: (decimal: string) => string): Operand {
  const cut = replaced(number.text, `(?<=\\.\\d{${places + 1}})\\d+`, '1');
  const result = asText(round(`TRY_CAST(${cut} AS DECIMAL(${MOST_DIGITS - 2}, ${places + 2}))`));
  const units = unitsOf(places === 0 ? result : `REPLACE(${result}, '.', '')`);
  return decimalOf({ units, places, needs: present(number) });
}
