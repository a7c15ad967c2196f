import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toTerm } from '../../src/values/lexical.js';
import { comparatorFor } from '../../src/values/order.js';
import { blank, iri, literal } from '../../src/values/term.js';
import { COLUMN_TYPES } from '../../src/values/value.js';
import { XSD } from '../../src/values/vocabulary.js';
import { SEED, VALUES, terms } from './arbitraries.js';

const compare = comparatorFor('term');

describe('the order of terms', () => {
  it('goes by kind, then by value', () => {
    const ascending = [
      null,
      blank('z'),
      iri('http://example.org/a'),
      literal('-INF', `${XSD}double`),
      literal('2', `${XSD}byte`),
      literal('10', `${XSD}integer`),
      literal('10.00000000000000000001', `${XSD}decimal`),
      literal('NaN', `${XSD}double`),
      literal('\uFFFD'),
      literal('😀'),
      literal('2026-01-01T12:00:00+05:00', `${XSD}dateTime`),
      literal('2026-01-01T08:00:00Z', `${XSD}dateTime`),
      literal('one', `${XSD}integer`),
    ];
    expect(ascending.toReversed().sort(compare)).toEqual(ascending);
  });

  it('is total', () => {
    const property = fc.property(fc.uniqueArray(terms, { minLength: 20, maxLength: 40 }), (distinct) => {
      const sorted = distinct.toSorted(compare);
      return sorted.every((a, i) => sorted.every((b, j) => Math.sign(compare(a, b)) === Math.sign(i - j)));
    });
    fc.assert(property, { seed: SEED });
  });

  it.each(COLUMN_TYPES)('is the same for a typed %s', (type) => {
    const property = fc.property(VALUES[type], VALUES[type], (a, b) => {
      expect(Math.sign(comparatorFor(type)(a, b))).toBe(Math.sign(compare(toTerm(type, a), toTerm(type, b))));
    });
    fc.assert(property, { seed: SEED, numRuns: 300 });
  });
});
