import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowOrder, sorter } from '../../src/engine/sort.js';
import { batchOf, rowsOf } from '../../src/values/batch.js';
import type { Value, ValueType } from '../../src/values/value.js';

/** A type, and its value for a random whole number. */
const KINDS: readonly [ValueType, (n: number) => Value][] = [
  ['integer', () => 7],
  ['integer', (n) => (n % 3) - 1],
  ['integer', (n) => n % 5000],
  ['integer', (n) => n * 2 - 2 ** 30],
  ['integer', (n) => (n % 4) * 2 ** 40],
  ['integer', (n) => (n % 700 === 0 ? [null, 2n ** 60n][n % 3 === 0 ? 0 : 1] : n % 9)],
  ['double', (n) => [NaN, Infinity, -Infinity, 0.5, 1, -2][n % 6]],
  ['decimal', (n) => [2, 1.5, '1.00000000000000000001'][n % 3]],
  ['string', (n) => `s${n % 20}`],
];

test('an answer is in the order that comparing its rows gives, whatever its size and layout', () => {
  const column = fc.record({ kind: fc.constantFrom(...KINDS), isPacked: fc.boolean(), descending: fc.boolean() });
  const sizes = fc.array(fc.constantFrom(0, 5, 40, 1200), { minLength: 2, maxLength: 2 });
  const property = fc.property(fc.array(column, { minLength: 1, maxLength: 4 }), sizes, (shapes, answers) => {
    const columns = shapes.map(({ kind: [type] }, i) => ({ name: `c${i}`, type }));
    const keys = shapes.map(({ descending }, place) => ({ place, descending })).slice(1);
    const sort = sorter(columns, keys);
    let seed = 1;
    for (const size of answers) {
      const rows = Array.from({ length: size }, () =>
        shapes.map(({ kind }) => kind[1]((seed = (seed * 48271) % 2147483647))),
      );
      const vectors = batchOf(rows, shapes.length).vectors.map((vector, i) => {
        const canPack = shapes[i].isPacked && vector.every((value) => typeof value === 'number');
        return canPack ? Float64Array.from(vector as number[]) : vector;
      });
      expect(rowsOf(sort({ size, vectors })).join('\n')).toBe(rows.sort(rowOrder(columns, keys)).join('\n'));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([
  ['ab', 'ab', 'ba'],
  ['aa', 'aa', 'ab'],
])('the order of an answer is kept only while its first column decides it: %s, %s, %s', (...firsts) => {
  const columns = [
    { name: 'a', type: 'string' },
    { name: 'b', type: 'integer' },
  ] as const;
  const sort = sorter(columns);
  firsts.forEach((first, turn) => {
    const rows = [...first].map((letter, row): Value[] => [letter, (row + turn) % 2]);
    expect(rowsOf(sort(batchOf(rows, 2)))).toEqual(rows.sort(rowOrder(columns, [])));
  });
});
