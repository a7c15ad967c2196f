// What counts as the expected result, on made-up results.

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { difference, type Row } from '../../conformance/compare.js';
import { disagreement } from '../../conformance/w3c/agreement.js';
import { factsOf } from '../../conformance/w3c/query-file.js';
import type { Results } from '../../conformance/w3c/results.js';
import { blank, literal, type Term } from '../../src/values/term.js';
import { XSD } from '../../src/values/vocabulary.js';

/** `-` is unbound, `_a` a blank node, `1^decimal` a typed literal, and any other word a string. */
function term(word: string): Term | null {
  const [text, type] = word.split('^');
  return word === '-' ? null : word.startsWith('_') ? blank(word) : literal(text, type && XSD + type);
}

const rows = (text: string): Row[] => (text === '' ? [] : text.split(', ').map((row) => row.split(' ').map(term)));

/** As in `x y: a b, c d`. */
function results(text: string): Results {
  const [variables, body] = text.split(': ');
  return { variables: variables.split(' '), rows: rows(body) };
}

describe('two bags of rows', () => {
  it.each([
    ['a, b, a', 'b, a, a'],
    ['_a _b, _b _a', '_x _y, _y _x'],
    ['_a x, _b x, _a y', '_b y, _a x, _b x'],
  ])('are the same for %s and %s', (expected, actual) => {
    expect(difference(rows(expected), rows(actual))).toBeUndefined();
  });

  it.each([
    ['a, a', 'a'],
    ['a', 'a, a'],
    ['', 'a'],
    ['a -', 'a b'],
    ['_a', 'a'],
    ['_a, _b', '_x, _x'],
    ['_a _a', '_x _y'],
    ['_a _b, _b _c, _c _d, _d _a', '_a _b, _b _a, _c _d, _d _c'],
  ])('differ for %s and %s', (expected, actual) => {
    expect(difference(rows(expected), rows(actual))).toBeDefined();
  });

  it('are told apart by their rows', () => {
    expect(difference(rows('a, b'), rows('b, c'))).toBe('expected 2 rows, got 2\nmissing: "a"\nunexpected: "c"');
  });

  it('are the same exactly when some renaming makes them equal', () => {
    const word = fc.constantFrom('_0', '_1', '_2', 'a');
    const bags = fc.array(fc.tuple(word, word), { minLength: 1, maxLength: 3 });
    const text = (bag: string[][]): string =>
      bag
        .map((row) => row.join(' '))
        .sort()
        .join(', ');
    const renamed = (bag: string[][], to: string): string =>
      text(bag.map((row) => row.map((each) => each.replace(/\d/, (digit) => to[Number(digit)]))));
    const property = fc.property(bags, bags, (a, b) => {
      const same = ['012', '021', '102', '120', '201', '210'].some((to) => renamed(a, to) === text(b));
      expect(difference(rows(text(a)), rows(text(b))) === undefined).toBe(same);
      expect(difference(rows(text(a)), rows(renamed(a, '120')))).toBeUndefined();
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('results', () => {
  const PLAIN = 'SELECT * {}';
  const COMPUTED = 'SELECT (1 + ?y AS ?x) {}';
  const REDUCED = 'SELECT REDUCED * {}';
  const BY_X = 'SELECT * {} ORDER BY ?x';
  const verdict = (query: string, expected: string, actual: string): string | undefined =>
    disagreement(results(expected), results(actual), factsOf(query));

  it.each([
    [PLAIN, 'x y: a b, c d', 'y x: d c, b a'],
    [COMPUTED, 'x: 2.50^decimal, -0.0^decimal, +01^integer', 'x: 2.5^decimal, 0^decimal, 1^integer'],
    [COMPUTED, 'x: 1.0E2^double, 0.1^float', 'x: 100^double, 0.100000001^float'],
    [REDUCED, 'x: a, a, a, b', 'x: b, a, a'],
    [BY_X, 'x y: a p, a q, b r', 'x y: a q, a p, b r'],
    [BY_X, 'x: 1^integer, 01^integer', 'x: 01^integer, 1^integer'],
    [BY_X, 'x y: _a p, _b q', 'x y: _c q, _d p'],
    ['SELECT REDUCED * {} ORDER BY ?x', 'x: a, a, b', 'x: a, b'],
    ['SELECT * { { SELECT * {} ORDER BY ?x } }', 'x: a, b', 'x: b, a'],
  ])('of %s agree for %s and %s', (query, expected, actual) => {
    expect(verdict(query, expected, actual)).toBeUndefined();
  });

  it.each([
    [PLAIN, 'x y: a -', 'x: a'],
    [PLAIN, 'x: 01^integer', 'x: 1^integer'],
    [COMPUTED, 'x: 1^decimal', 'x: 1^integer'],
    [COMPUTED, 'x: 100^integer', 'x: 1^integer'],
    [COMPUTED, 'x: 1^integer', 'x: 1.0^integer'],
    [COMPUTED, 'x: 9007199254740993^integer', 'x: 9007199254740992^integer'],
    [COMPUTED, 'x: 1^boolean', 'x: true^boolean'],
    [REDUCED, 'x: a, b', 'x: a, a, b'],
    [REDUCED, 'x: a, a, b', 'x: a, a'],
    [BY_X, 'x y: a p, a q, b r', 'x y: a p, b r, a q'],
    ['SELECT * {} ORDER BY ?x ?y', 'x y: a p, a q', 'x y: a q, a p'],
    ['SELECT ?y {} ORDER BY ?x', 'y: p, q', 'y: q, p'],
    ['SELECT * {} ORDER BY STR(?x)', 'x: 01^integer, 1^integer', 'x: 1^integer, 01^integer'],
  ])('of %s disagree for %s and %s', (query, expected, actual) => {
    expect(verdict(query, expected, actual)).toBeDefined();
  });
});
