import { expect, it } from 'vitest';
import type { Infix, Operators } from '../../../src/languages/syntax/precedence.js';
import { parseOperators } from '../../../src/languages/syntax/precedence.js';
import type { Rule } from '../../../src/languages/syntax/scanner.js';
import { scanTokens } from '../../../src/languages/syntax/scanner.js';
import { TokenCursor } from '../../../src/languages/syntax/token-cursor.js';
import { locate } from '../../../src/values/errors.js';

type Kind = 'name' | 'symbol';

const RULES: Rule<Kind>[] = [
  { pattern: /\s+/y, skip: true },
  { pattern: /[a-z]+/y, kind: 'name' },
  { pattern: /[-*!()]/y, kind: 'symbol', key: (text) => text },
  { pattern: /\d/y, fault: 'there are no numbers' },
];

/** The text with every operation in square brackets. */
function grouped(text: string): string {
  const place = (offset: number) => locate({ name: 'text', text }, offset);
  const cursor = new TokenCursor(scanTokens(text, RULES, place), place, {});
  const binary: Infix<Kind, string>['build'] = (left, { key }, operand) => `[${left} ${key} ${operand()}]`;
  const operators: Operators<Kind, string> = {
    prefix: new Map([['-', { power: 3, build: (operand) => `[-${operand}]` }]]),
    infix: new Map([
      ['-', { power: 1, build: binary }],
      ['*', { power: 2, build: binary }],
      ['!', { power: 4, build: (left) => `[${left}!]` }],
    ]),
    primary: () =>
      cursor.peek().kind === 'name' ? cursor.next().text : cursor.bracketed(() => parseOperators(cursor, operators)),
  };
  return parseOperators(cursor, operators);
}

it.each([
  ['a - b - c', '[[a - b] - c]'],
  ['a - b * c', '[a - [b * c]]'],
  ['(a - b) * c', '[[a - b] * c]'],
  ['-a! * b', '[[-[a!]] * b]'],
])('%s groups as %s', (text, expected) => {
  expect(grouped(text)).toBe(expected);
});

it.each([
  ['a -\r\n 1', 'there are no numbers', 2, 2],
  ['a 😀', 'unexpected character 😀', 1, 3],
  ['(a - b \n', 'expected ), but found the end', 1, 7],
])('%j is a placed error', (text, message, line, column) => {
  expect(() => grouped(text)).toThrow(
    expect.objectContaining({ message, location: expect.objectContaining({ line, column }) }),
  );
});
