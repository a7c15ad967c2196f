// Short numerals, read in place without allocating. Longer ones are left to each type's general parser.

/** A double tells apart all numerals of this many digits. */
export const EXACT_DIGITS = 15;

export const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

const ZERO = 48;
const POINT = 46;
const MINUS = 45;

/** The numeral from `from` to the end, if it is at most 15 digits with an optional minus and point; otherwise NaN. */
export function readShortNumeral(text: string, from: number, pointAllowed: boolean): number {
  const negative = text.charCodeAt(from) === MINUS;
  let units = 0;
  let digits = 0;
  let point = -1;
  for (let at = negative ? from + 1 : from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) {
      units = units * 10 + (code - ZERO);
      digits++;
    } else if (code === POINT && pointAllowed && point < 0) point = digits;
    else return NaN;
  }
  if (digits === 0 || digits > EXACT_DIGITS) return NaN;
  const size = point < 0 ? units : units / POWERS_OF_TEN[digits - point];
  return negative ? 0 - size : size;
}

/** The number that `count` digits spell at `from`, or NaN. */
export function readDigits(text: string, from: number, count: number): number {
  let value = 0;
  for (let at = from; at < from + count; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (!(digit >= 0 && digit <= 9)) return NaN;
    value = value * 10 + digit;
  }
  return value;
}
