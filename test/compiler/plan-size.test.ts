import { expect, test } from 'vitest';
import { nodesOf } from '../../src/plan/walk.js';
import { compile } from './plant.js';

const times = (count, part, between = ' ') => Array.from({ length: count }, (_, i) => part(i)).join(between);
const either = (i) => `{ ?s :limit ?a${i} } UNION { ?s :in ?b${i} }`;

test.each([
  ['joined unions', (n) => `WINDOW :w { ?o :by ?s } ${times(n, either)}`],
  ['alternatives in a path', (n) => `?a ${times(n, () => '(:feeds|^:feeds)', '/')} ?b`],
  ['nested optional unions', (n) => times(n, (i) => `${either(i)} OPTIONAL {`) + '}'.repeat(n)],
  ['nested negated unions', (n) => times(n, (i) => `${either(i)} MINUS {`) + '}'.repeat(n)],
])('a plan grows no faster than its query: %s', (_, where) => {
  const size = (n) => nodesOf(compile(`SELECT * ON keyed { ${where(n)} }`).program.plan).length;
  expect(size(24)).toBeLessThan(3 * size(12));
});
