// RTLola's tokens. No word is reserved, so a word's key is itself, unless it spells an operator.

import { scanTokens } from '../../../languages/syntax/scanner.js';
import type { Rule, Token } from '../../../languages/syntax/scanner.js';
import { TokenCursor } from '../../../languages/syntax/token-cursor.js';
import type { Report } from '../report.js';

export type Kind = 'word' | 'number' | 'string' | 'symbol';
export type Cursor = TokenCursor<Kind>;

const SPELLINGS = new Map(
  Object.entries({
    '&&': ['and', '∧'],
    '||': ['or', '∨'],
    '!': ['not', '¬'],
    '->': ['implies', '→'],
    '==': ['='],
    '!=': ['≠'],
    '<=': ['≤'],
    '>=': ['≥'],
    true: ['⊤'],
    false: ['⊥'],
  }).flatMap(([key, spellings]) => spellings.map((spelling) => [spelling, key])),
);

const key = (text: string): string => SPELLINGS.get(text) ?? text;

const RULES: readonly Rule<Kind>[] = [
  { pattern: /\s+|\/\/.*|\/\*[^]*?\*\//y, skip: true },
  { pattern: /\/\*/y, fault: 'this comment has no end' },
  { pattern: /r(#*)"[^]*?"\1|"(?:[^"\\]|\\[^])*"/y, kind: 'string' },
  { pattern: /r#*"|"/y, fault: 'this string has no end' },
  // In `pair.0.1`, the digits are two fields.
  { pattern: /(?<=\.)\d+|\d+(?:\.(?![\p{L}_])\d*)?(?:[eE][+-]?\d+)?\p{L}*/uy, kind: 'number' },
  { pattern: /[\p{L}_](?:[\p{L}\d_²]|::)*/uy, kind: 'word', key },
  { pattern: /:=|=>|->|\*\*|&&|\|\||<<|>>|[<>=!]=|[-+*/%&|^~!<>=()[\]{},.:@#?∧∨¬→≠≤≥⊤⊥∫∀∃]/y, kind: 'symbol', key },
];

export function cursorOver(text: string, report: Report): Cursor {
  const locate = (offset: number): ReturnType<Report['locate']> => report.locate({ offset });
  return new TokenCursor(scanTokens(text, RULES, locate), locate, report.source);
}

/** A backslash stays, as patterns need it, unless it stands before a quote. */
export function stringOf({ text }: Token<Kind>): string {
  const inner = text.slice(text.indexOf('"') + 1, text.lastIndexOf('"'));
  return text.startsWith('r') ? inner : inner.replace(/\\[^]/g, (pair) => (pair === '\\"' ? '"' : pair));
}
