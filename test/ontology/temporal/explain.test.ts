// What a user is told of a query about time before it runs.

import { expect, test } from 'vitest';
import { explain } from '../../../src/compiler/explain.js';
import { changes, compiled, from, hasBeen, HOT, sub, was } from './site.js';

test('explain names the temporal axioms that a query gains, and no others', async () => {
  const gained = [sub(hasBeen(':Hot', 2), ':Over'), sub(from(':Over', ':Cool'), ':Alarm')];
  const axioms = HOT + gained.join('') + sub(':Alarm', ':C') + sub(was(':Hot', 1), ':Other');
  const sectionOf = async (where: string) =>
    explain((await compiled({ axioms, query: changes('ISTREAM', where) })).query)
      .split('\n\n')
      .find((section) => section.startsWith('Temporal axioms'));
  const lines = ['Temporal axioms that bear on it', ...gained.map((axiom) => axiom.replace(' .\n', ''))];
  expect(await sectionOf('?x a :C')).toBe(lines.join('\n  '));
  expect(await sectionOf('?x a :Hot')).toBeUndefined();
});

test.each([
  ['', '?x a :C', ['Read only what it needs: FROM STREAM <s>.']],
  ['FROM STREAM <s>', '?x a :C', []],
  ['', '?x a :Reset', []],
])('a sequence pattern is warned of a stream that it only waits for: %s %s', async (streams, second, hints) => {
  const query = `SELECT * ${streams} { { ?x a :Start } SEQ { ${second} } WITHIN PT1S }`;
  const { warnings } = (await compiled({ axioms: HOT + sub(was(':Hot', 1), ':C'), query })).query;
  expect(warnings.map(({ hint }) => hint)).toEqual(hints);
});
