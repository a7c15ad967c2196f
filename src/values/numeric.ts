// Numeric terms: their place in SPARQL's type promotion, and their values. Short ones are read in place.

import { formatDecimal, integerToDecimal, parseDecimal } from './decimal.js';
import { formatDouble, parseDouble, shortestFloat } from './double.js';
import { parseInteger } from './integer.js';
import type { Term } from './term.js';
import { DECIMAL_HEAD, DOUBLE_HEAD, INTEGER_HEAD, datatypeHead, headLength, headOf, withHead } from './term.js';
import type { Decimal, Integer } from './value.js';
import { XSD } from './vocabulary.js';

export const INTEGER = 1;
export const DECIMAL = 2;
export const FLOAT = 3;
export const DOUBLE = 4;

/** An operation takes place at the higher rank of its operands. */
export type Rank = typeof INTEGER | typeof DECIMAL | typeof FLOAT | typeof DOUBLE;

/** An `Integer`, a `Decimal` or a number, as its rank says. */
export type Numeric = Integer | Decimal;

type Range = readonly [least: Integer, greatest: Integer];

/** The datatypes derived from xsd:integer, by local name. */
export const INTEGER_RANGES: ReadonlyMap<string, Range> = new Map<string, Range>([
  ['long', [-(2n ** 63n), 2n ** 63n - 1n]],
  ['int', [-(2 ** 31), 2 ** 31 - 1]],
  ['short', [-32_768, 32_767]],
  ['byte', [-128, 127]],
  ['unsignedLong', [0, 2n ** 64n - 1n]],
  ['unsignedInt', [0, 2 ** 32 - 1]],
  ['unsignedShort', [0, 65_535]],
  ['unsignedByte', [0, 255]],
  ['nonNegativeInteger', [0, Infinity]],
  ['positiveInteger', [1, Infinity]],
  ['nonPositiveInteger', [-Infinity, 0]],
  ['negativeInteger', [-Infinity, -1]],
]);

const RANGES_BY_HEAD = new Map([...INTEGER_RANGES].map(([name, range]) => [datatypeHead(XSD + name), range]));
const FLOAT_HEAD = datatypeHead(`${XSD}float`);

// These heads are one character long.
const INTEGER_CODE = INTEGER_HEAD.charCodeAt(0);
const DECIMAL_CODE = DECIMAL_HEAD.charCodeAt(0);
const DOUBLE_CODE = DOUBLE_HEAD.charCodeAt(0);

/** Undefined unless the term has a numeric datatype. It may still be ill-formed. */
export function rankOf(term: Term): Rank | undefined {
  const code = term.charCodeAt(0);
  if (code === DOUBLE_CODE) return DOUBLE;
  if (code === INTEGER_CODE) return INTEGER;
  if (code === DECIMAL_CODE) return DECIMAL;
  if (headLength(term) === 1) return undefined;
  const head = headOf(term);
  return head === FLOAT_HEAD ? FLOAT : RANGES_BY_HEAD.has(head) ? INTEGER : undefined;
}

export function higherRank(a: Rank, b: Rank): Rank {
  return a > b ? a : b;
}

/** `to` is no lower than `from`. */
export function promote(value: Numeric, from: Rank, to: Rank): Numeric {
  if (from === to) return value;
  if (to === DECIMAL) return integerToDecimal(value as Integer);
  return (to === FLOAT ? Math.fround(Number(value)) : Number(value)) + 0;
}

/** A float or a double becomes the decimal that it is spelled as, or null if it is not finite. */
export function numberToDecimal(value: Numeric, rank: Rank): Decimal | null {
  if (rank === INTEGER) return integerToDecimal(value as Integer);
  if (rank === DECIMAL) return value as Decimal;
  if (!Number.isFinite(value)) return null;
  return rank === FLOAT ? shortestFloat(value as number) : (value as number);
}

/** The value of a term of that rank, or undefined if it is ill-formed. */
export function numericOf(term: Term, rank: Rank): Numeric | undefined {
  const from = headLength(term);
  switch (rank) {
    case DOUBLE:
      return parseDouble(term, from);
    case DECIMAL:
      return parseDecimal(term, from);
    case FLOAT: {
      const value = parseDouble(term, from);
      return value === undefined ? undefined : Math.fround(value) + 0;
    }
    case INTEGER: {
      const value = parseInteger(term, from);
      const range = from === 1 ? undefined : RANGES_BY_HEAD.get(headOf(term));
      return value !== undefined && range && (value < range[0] || value > range[1]) ? undefined : value;
    }
  }
}

/** The canonical term. A float is rounded to single precision here. */
export function numericTerm(value: Numeric, rank: Rank): Term {
  switch (rank) {
    case INTEGER:
      return withHead(INTEGER_HEAD, String(value));
    case DECIMAL:
      return withHead(DECIMAL_HEAD, formatDecimal(value as Decimal));
    case FLOAT:
      return withHead(FLOAT_HEAD, formatDouble(shortestFloat(value as number)));
    case DOUBLE:
      return withHead(DOUBLE_HEAD, formatDouble(value as number));
  }
}
