// Random values of each type, weighted towards the edges of their representations.

import fc from 'fast-check';
import { parseDecimal } from '../../src/values/decimal.js';
import { toInteger } from '../../src/values/integer.js';
import { toTerm } from '../../src/values/lexical.js';
import type { Term } from '../../src/values/term.js';
import { blank, iri, languageLiteral, literal } from '../../src/values/term.js';
import type { ColumnType, Decimal, Integer, Value } from '../../src/values/value.js';
import { COLUMN_TYPES } from '../../src/values/value.js';
import { XSD } from '../../src/values/vocabulary.js';

export const SEED = 20260301;

export const integers: fc.Arbitrary<Integer> = fc
  .oneof(
    fc.bigInt(-5n, 5n),
    fc.bigInt(-(10n ** 9n), 10n ** 9n),
    fc.bigInt(2n ** 53n - 3n, 2n ** 53n + 3n),
    fc.bigInt(-(10n ** 30n), 10n ** 30n),
  )
  .map(toInteger);

/** `units / 10 ** places`, in plain notation. */
export function numeral(units: bigint, places: number): string {
  const digits = String(units < 0n ? -units : units).padStart(places + 1, '0');
  const point = digits.length - places;
  return `${units < 0n ? '-' : ''}${digits.slice(0, point)}.${digits.slice(point)}`;
}

export const decimals: fc.Arbitrary<Decimal> = fc
  .tuple(integers, fc.oneof(fc.nat(2), fc.nat(30)))
  .map(([units, places]) => parseDecimal(numeral(BigInt(units), places))!);

export const VALUES: Record<ColumnType, fc.Arbitrary<Value>> = {
  string: fc.oneof(
    fc.constantFrom('', 'i', ' 12 ', '1.50', '1e3', 'true', 'en', 'en-GB', '*', '(a)|b', '$1', 'PT1S', '2026-03-01'),
    fc.string({ unit: fc.constantFrom('a', 'b', 'ß', '\uFFFD', '😀'), maxLength: 3 }),
  ),
  integer: integers,
  decimal: decimals,
  double: fc
    .oneof(
      fc.double(),
      fc.integer({ min: -9, max: 9 }).map((n) => n / 4),
      fc.constantFrom(NaN, Infinity, -Infinity),
    )
    .map((value) => value + 0),
  boolean: fc.boolean(),
  timestamp: fc.oneof(fc.bigInt(-2n, 2n), fc.bigInt(-(10n ** 17n), 10n ** 18n)).map(toInteger),
  date: fc.constantFrom('0001-01-01', '1969-12-31', '2024-02-29', '2026-03-01', '9999-12-31'),
  geometry: fc.constantFrom('POINT(1 2)', 'LINESTRING(1 2,3 4)'),
};

export const typedValues = fc
  .constantFrom(...COLUMN_TYPES)
  .chain((type) => VALUES[type].map((value) => ({ type, value })));

export const terms: fc.Arbitrary<Term> = fc.oneof(
  typedValues.map(({ type, value }) => toTerm(type, value)),
  fc.constantFrom(
    iri('http://example.org/a'),
    blank('a'),
    languageLiteral('a', 'en'),
    literal('a', 'http://example.org/type'),
    ...[
      ['01', 'integer'],
      ['one', 'integer'],
      ['1', 'byte'],
      ['300', 'byte'],
      ['0.1', 'float'],
      ['1.0', 'decimal'],
      ['1', 'boolean'],
      ['1970-01-01T01:00:00+01:00', 'dateTime'],
      ['1970-01-01T00:00:00', 'dateTime'],
      ['2026-03-01Z', 'date'],
      ['12:00:00', 'time'],
      ['P1M', 'yearMonthDuration'],
      ['P30D', 'dayTimeDuration'],
      ['-P1Y1DT0.5S', 'duration'],
    ].map(([text, name]) => literal(text, XSD + name)),
  ),
);
