// Bags of rows as large as LUBM's answers.

import { expect, it } from 'vitest';
import { difference } from '../../conformance/compare.js';
import { iri } from '../../src/values/term.js';

const rows = Array.from({ length: 10_000 }, (_, index) => [iri(`urn:x:${index}`)]);

it('finds thousands of rows equal in any order, and notices one repeat', () => {
  expect(difference(rows, rows.toReversed())).toBeUndefined();
  expect(difference(rows, [...rows, rows[7]])).toContain('unexpected: <urn:x:7>');
});
