import fc from 'fast-check';
import { expect, it } from 'vitest';
import { arrayOf, elementsOf } from '../../src/values/array.js';
import { fromTerm, parseValue, toTerm } from '../../src/values/lexical.js';
import { comparatorFor } from '../../src/values/order.js';
import { SEED } from './arbitraries.js';

const text = fc.string({
  unit: fc.constantFrom('a', 'null', ',', ' ', '\n', '\u00a0', '"', '\\', '{', '}', '😀'),
  maxLength: 4,
});

it('an array gives its elements back, also by way of a term', () => {
  const property = fc.property(fc.array(fc.option(text)), (elements) => {
    const array = arrayOf('string', elements);
    // The elements of the last array are remembered.
    arrayOf('integer', [0]);
    expect(elementsOf('string', array)).toEqual(elements);
    expect(fromTerm(toTerm('string[]', array))).toEqual({ type: 'string[]', value: array });
  });
  fc.assert(property, { seed: SEED, numRuns: 500 });
});

it.each(['', '1', '{', '{1', '{1,}', '{,}', '{1}}', '{{1}}', '{"1}', '{"1"2}', '{1"2"}', '{1\\}', '{1} 2'])(
  '%j is no array',
  (written) => expect(parseValue('string[]', written)).toBeUndefined(),
);

it('arrays come in the order of their elements, as values and as terms', () => {
  const ordered = ['{}', '{-1,7}', '{9}', '{9,1}', '{9,NULL}', '{10}', '{NULL}'];
  const terms = ordered.map((array) => toTerm('integer[]', array));
  expect(ordered.toReversed().sort(comparatorFor('integer[]'))).toEqual(ordered);
  expect(terms.toReversed().sort(comparatorFor('term'))).toEqual(terms);
});
