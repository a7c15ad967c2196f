import { expect, test } from 'vitest';
import { EQUALITY_KEY } from '../../../src/values/functions/comparison.js';
import { resolveFunction } from '../../../src/values/functions/registry.js';
import { iri, languageLiteral, literal } from '../../../src/values/term.js';
import { XSD } from '../../../src/values/vocabulary.js';

const SPELLINGS = {
  integer: ['1', '01', '0', '-0', '16777217', '9007199254740993', 'x'],
  byte: ['1', '300'],
  decimal: ['1.0', '0.1', '0.10', '9007199254740993.0'],
  float: ['1', '0.1', '16777216', 'INF', 'NaN'],
  double: ['1e0', '0.1', '-0', '9007199254740992', 'INF', 'NaN'],
  boolean: ['true', '1', 'false'],
  string: ['1', 'a'],
  dateTime: ['2026-01-01T00:00:00Z', '2026-01-01T01:00:00.0+01:00', '2025-12-31T24:00:00', '2026-01-01T00:00:00.5Z'],
  date: ['2026-01-01Z', '2026-01-01+00:00'],
  duration: ['P1D', 'PT24H'],
  dayTimeDuration: ['PT1440M'],
  unknown: ['1', '01'],
};

test('terms that are equal have the same key, so a hash join on = loses no pair', () => {
  const typed = Object.entries(SPELLINGS).flatMap(([type, texts]) => texts.map((text) => literal(text, XSD + type)));
  const terms = [...typed, iri('a'), languageLiteral('a', 'en')];
  const [equal, key] = [resolveFunction('=', ['term', 'term']).apply, resolveFunction(EQUALITY_KEY, ['term']).apply];
  const pairs = terms.flatMap((a) => terms.filter((b) => a !== b && equal(a, b)).map((b) => [a, b]));
  expect(pairs.length).toBeGreaterThan(50);
  expect(pairs.filter(([a, b]) => key(a) !== key(b))).toEqual([]);
});
