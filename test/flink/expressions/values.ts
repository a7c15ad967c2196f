// Columns whose values are those on which Flink, Java and we might differ.

import type { ColumnRef } from '../../../src/plan/expr.js';
import { column } from '../../../src/plan/expr.js';
import { blank, iri, languageLiteral, literal } from '../../../src/values/term.js';
import type { Value, ValueType } from '../../../src/values/value.js';
import { XSD } from '../../../src/values/vocabulary.js';
import type { Dice } from '../../laws/generate/dice.js';

export const typed = (name: string, ...texts: string[]) => texts.map((text) => literal(text, XSD + name));

const STRINGS = [
  ...['', 'a', 'A', 'a ', ' a', 'ab', 'abab', 'a,b,,c', 'á', 'ß', 'İ', 'ΑΣ', 'K', '\u{FF5E}', '😀', 'a😀b', 'a\nb\n'],
  ...[`'"\\%_`, '$1', 'NULL', '*~+ /?#%41', '\0', '\u0085\u00A0', '\uE000\uFDD0\uFFFD', '\u{1FFFE}\u{E0001}\u{E1000}'],
  ...['en', 'en-GB', 'http://e/a', 'true', '1', ' 12 ', '-0', '+01.50', '.5', '1e3', 'INF', '2024-02-29', '2023-02-29'],
  ...['2024-02-29T23:59:59.5+01:30', '2024-02-29T00:00:00'],
];
const NUMBER_TERMS = [
  ...typed('integer', '0', '1', '-7', '+01', 'x'),
  ...typed('decimal', '1', '1.0', '-2.5', '0.125'),
  ...typed('double', '1', '1.0E0', '-2.5', '0', 'NaN', 'INF', '1e'),
];
const TEXT_TERMS = [
  ...['', 'a', 'ab', '1', '😀'].map((text) => literal(text)),
  ...[languageLiteral('a', 'en'), languageLiteral('ab', 'en'), languageLiteral('a', 'de-at')],
];
const TIME_TERMS = [
  ...typed('dateTime', '2024-02-29T23:30:00Z', '2024-03-01T01:00:00+01:30', '1969-12-31T23:59:59.25-00:00'),
  ...typed('dateTime', '2024-02-29T23:30:00', '2023-02-29T00:00:00Z', 'soon'),
  ...typed('date', '2024-02-29', '1969-12-31', '2023-02-29'),
  ...typed('dayTimeDuration', 'PT0S', 'PT90M', 'PT1H30M', '-P1DT0.5S', 'P'),
];
const OTHER_TERMS = [
  ...[iri('http://e/a'), iri('http://e/1/a%20b'), iri('http://e/01/a'), iri('http://e/-2/%41'), iri('http://e/3/é')],
  iri("http://e/'$1\\1970-01-01T00%3A00%3A01Z#."),
  ...[blank('b'), literal('a', 'http://e/type'), ...typed('boolean', 'true', '0', 'no')],
];

export interface Pool extends ColumnRef {
  readonly values: readonly Value[];
  /** The writer is told the facts that hold of its values. */
  readonly isKnown: boolean;
}

export const POOLS: Pool[] = [];

function pair(name: string, type: ValueType, values: readonly Value[], isKnown = false): Pool[] {
  const pools = [1, 2].map((i) => ({ ...column({ name: name + i, type }), values, isKnown }));
  POOLS.push(...pools);
  return pools;
}

export const TEXT = pair('text', 'string', STRINGS);
export const SMALL = pair('small', 'integer', [0, 1, -1, 2, 3, -3, 7, 12, 32], true);
export const INTEGER = pair('integer', 'integer', [
  ...[0, 1, -1, 3, -10, 2 ** 31, -(2 ** 31), 999_999_937, 2 ** 53 - 1],
  ...[2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n)],
]);
export const DECIMAL = pair('decimal', 'decimal', [
  ...[0, 1, -1, 0.5, -0.5, 2.5, -2.5, 0.1, 0.3, 10, 100.05, -0.045, 0.000001, 99.995, 33554432],
  ...['12345678901234567.123456789', '0.333333333333333333333333'],
]);
export const SHORT_DECIMAL = pair('short', 'decimal', [0, 1, -1, 0.5, -2.5, 0.1, 0.3, 10, 100.05, -0.045]);
export const DOUBLE = pair('double', 'double', [
  ...[0, 1, -1, 0.5, -0.5, 2.5, -2.5, 0.1, 0.49999999999999994, 1.005, 100, 1e7, 123456.789, 1e-4, 1.5e-7],
  ...[2 ** 53, 1e20, 1e21, -1.5e300, 5e-324, NaN, Infinity, -Infinity],
]);
/** Their sums need no rounding. */
export const DYADIC = pair('dyadic', 'double', [0, 1, -1.5, 0.25, 2, 7, 1024.5], true);
export const BOOLEAN = pair('boolean', 'boolean', [true, false]);
export const TIME = pair('time', 'timestamp', [
  ...[0, 1, -1, 1_706_745_599_999_999, 1_709_164_800_000_000, 1_798_761_610_500_000],
  ...[-12_219_292_800_000_001n, -62_135_596_800_000_000n, 253_402_300_799_000_000n],
]);
export const DATE = pair('date', 'date', ['1970-01-01', '1969-12-31', '2024-02-29', '1582-10-10', '0001-01-01']);
export const NUMBER_TERM = pair('numberTerm', 'term', [...NUMBER_TERMS, ...typed('byte', '1', '300')], true);
export const TEXT_TERM = pair('textTerm', 'term', TEXT_TERMS, true);
export const TIME_TERM = pair('timeTerm', 'term', TIME_TERMS, true);
export const TERM = pair('term', 'term', [...NUMBER_TERMS, ...TEXT_TERMS, ...TIME_TERMS, ...OTHER_TERMS]);

export function randomRows(dice: Dice, size: number): Value[][] {
  return dice.list(size, size, () => POOLS.map(({ values }) => (dice.chance(0.08) ? null : dice.pick(values))));
}
