// The lexical forms of xsd:double and xsd:float. Zero has one sign.

import { readShortNumeral } from './digits.js';

const FINITE = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const SPECIAL = new Map([
  ['INF', Infinity],
  ['+INF', Infinity],
  ['-INF', -Infinity],
  ['NaN', NaN],
]);
const LONGEST_FLOAT = 9;

/** Reads the text from `from` to its end. */
export function parseDouble(text: string, from = 0): number | undefined {
  const short = readShortNumeral(text, from, true);
  if (!Number.isNaN(short)) return short;
  const numeral = text.slice(from);
  return FINITE.test(numeral) ? Number(numeral) + 0 : SPECIAL.get(numeral);
}

export function formatDouble(value: number): string {
  return value === Infinity ? 'INF' : value === -Infinity ? '-INF' : String(value);
}

/** The double with the fewest digits that rounds to the same float as `value`. */
export function shortestFloat(value: number): number {
  const float = Math.fround(value);
  for (let digits = 1; digits <= LONGEST_FLOAT; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return short;
  }
  return float;
}
