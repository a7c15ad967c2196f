// SQL's tokens, and its names in the styles of PostgreSQL, MySQL and SQL Server.

import { CONTROL_ESCAPES } from '../../languages/syntax/lexemes.js';
import type { Locate, Rule, Token } from '../../languages/syntax/scanner.js';
import { scanTokens } from '../../languages/syntax/scanner.js';
import { TokenCursor } from '../../languages/syntax/token-cursor.js';
import { OntideError } from '../../values/errors.js';
import type { Limited } from '../../values/limits.js';
import type { Name } from './tree.js';

export type Kind = 'word' | 'quoted' | 'string' | 'number' | 'length' | 'symbol';
export type Cursor = TokenCursor<Kind>;

const RULES: readonly Rule<Kind>[] = [
  { pattern: /\s+|--[^\r\n]*|\/\*[^]*?\*\//y, skip: true },
  { pattern: /\/\*/y, fault: 'this comment is never closed' },
  { pattern: /[eE]'[^'\\]*(?:(?:''|\\[^])[^'\\]*)*'(?!')/y, kind: 'string' },
  { pattern: /[nN]?'[^']*(?:''[^']*)*'(?!')/y, kind: 'string' },
  { pattern: /\$([a-zA-Z_]\w*|)\$[^]*?\$\1\$/y, kind: 'string' },
  { pattern: /'|\$(?:[a-zA-Z_]\w*)?\$/y, fault: 'this string is never closed' },
  // Right after a value, a square bracket opens a subscript and not one of SQL Server's names.
  {
    pattern: /(?<=[\p{L}\p{N}_)[\]"]|\bARRAY\s+)(?<!\b(?:SELECT|FROM|JOIN|AS|ON|BY|WHERE|AND|OR))\[|\]/iuy,
    kind: 'symbol',
    key: (text) => text,
  },
  { pattern: /"[^"]*(?:""[^"]*)*"|`[^`]*(?:``[^`]*)*`|\[[^\]]*(?:\]\][^\]]*)*\]/y, kind: 'quoted' },
  { pattern: /["`[]/y, fault: 'this quoted name is never closed' },
  { pattern: /(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?(?![\p{L}\d_.])/uy, kind: 'number' },
  {
    pattern: /\{(?<=\b(?:NEXT|FOLD)\s*\{)/iy,
    fault: 'NEXT and FOLD are not supported in a mapping: map a view that has them',
  },
  { pattern: /\d/y, fault: 'this is neither a number nor a name' },
  { pattern: /[\p{L}_][\p{L}\p{M}\p{N}_$]*/uy, kind: 'word', key: (text) => text.toUpperCase() },
  { pattern: /<->|<>|!=|<=|>=|\|\||::|->>?|@>|<@|&&|!?~\*?|[-+*/%^=<>(),.;:&|]/y, kind: 'symbol', key: (text) => text },
];

/** In a view, square brackets hold a window or an index, and quote no name. `90s` is a length of time. */
const VIEW_RULES: readonly Rule<Kind>[] = [
  { pattern: /[[\]{}]/y, kind: 'symbol', key: (text) => text },
  { pattern: /(?:\d+(?:\.\d*)?|\.\d+)(?![eE][+-]?\d)\p{L}+/uy, kind: 'length' },
  { pattern: /\$[\d.]/y, fault: '$1, $2 and $ are not supported: name the operands of NEXT and FOLD by their aliases' },
  ...RULES,
];

/** Words that are names only in quotes, or after a dot or AS. */
const RESERVED = new Set(
  `ALL AND AS BETWEEN CASE CROSS DISTINCT ELSE EXCEPT FETCH FOR FROM FULL GROUP HAVING ILIKE IN INNER INTERSECT INTO IS
   JOIN LEFT LIKE LIMIT NATURAL NOT NULL ON OR ORDER OUTER RIGHT SELECT THEN UNION USING WHEN WHERE WITH`.split(/\s+/),
);

/** Words that can name a column, but start a clause where an alias could stand. */
const CLAUSE_WORDS = new Set(['OFFSET', 'WINDOW', 'MINUS', 'TABLESAMPLE', 'QUALIFY']);

export function openCursor(text: string, locate: Locate, within: Limited): Cursor {
  return new TokenCursor(scanTokens(text, RULES, locate), locate, within);
}

/** With a fault, the tokens are those before it. */
export function scanScript(text: string, locate: Locate): { tokens: Token<Kind>[]; fault?: OntideError } {
  let end = 0;
  try {
    return { tokens: scanTokens(text, VIEW_RULES, (offset) => locate((end = offset))) };
  } catch (error) {
    if (!(error instanceof OntideError)) throw error;
    return { tokens: scanTokens(text.slice(0, end), VIEW_RULES, locate), fault: error };
  }
}

/** As in PostgreSQL's E'…', where a number stands for a code point. */
function unescaped(text: string): string {
  return text.replace(
    /''|\\(?:([0-7]{1,3})|(x[\da-fA-F]{1,2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([^]))/g,
    (_, octal?: string, hex?: string, other: string = "'") => {
      if (octal) return String.fromCodePoint(parseInt(octal, 8));
      return hex ? String.fromCodePoint(parseInt(hex.slice(1), 16)) : (CONTROL_ESCAPES.get(other) ?? other);
    },
  );
}

/** The content of a string or of a quoted name. */
export function unquoted({ text }: Token<Kind>): string {
  if (/^e/i.test(text)) return unescaped(text.slice(2, -1));
  if (text.startsWith('$')) return text.slice(text.indexOf('$', 1) + 1, -text.indexOf('$', 1) - 1);
  const close = text[text.length - 1];
  return text.slice(/^n/i.test(text) ? 2 : 1, -1).replaceAll(close + close, close);
}

export function isName({ kind, key }: Token<Kind>): boolean {
  return kind === 'quoted' || (kind === 'word' && !RESERVED.has(key));
}

/** Takes a reserved word too. */
export function parseLabel(cursor: Cursor): Name {
  const token = cursor.peek();
  if (token.kind !== 'word' && token.kind !== 'quoted') throw cursor.expected('a name');
  cursor.next();
  const quoted = token.kind === 'quoted';
  return { text: quoted ? unquoted(token) : token.text, quoted, offset: token.offset };
}

export function parseName(cursor: Cursor): Name {
  if (!isName(cursor.peek())) throw cursor.expected('a name');
  return parseLabel(cursor);
}

/** Names with dots between them. It stops before `.*`. */
export function parsePath(cursor: Cursor): Name[] {
  const path = [parseName(cursor)];
  while (!cursor.sees('.', '*') && cursor.accept('.')) path.push(parseLabel(cursor));
  return path;
}

/** In brackets, or none. */
export function parseNames(cursor: Cursor): Name[] {
  return cursor.sees('(') ? cursor.bracketed(() => cursor.list(() => parseName(cursor))) : [];
}

/** Whether NEXT or FOLD comes next, and is no alias. */
export function seesSequence(cursor: Cursor): boolean {
  const after = cursor.peek(1);
  const isOperand = isName(after) && !CLAUSE_WORDS.has(after.key) && cursor.peek(2).key !== '{';
  return (cursor.sees('NEXT') || cursor.sees('FOLD')) && (after.key === '{' || isOperand);
}

export function parseAliasName(cursor: Cursor): Name | undefined {
  if (!cursor.accept('AS')) {
    const isAlias = isName(cursor.peek()) && !CLAUSE_WORDS.has(cursor.peek().key) && !seesSequence(cursor);
    return isAlias ? parseName(cursor) : undefined;
  }
  if (cursor.peek().kind !== 'string') return parseLabel(cursor);
  const token = cursor.next();
  return { text: unquoted(token), quoted: true, offset: token.offset };
}

export function parseCount(cursor: Cursor): number {
  if (!/^\d+$/.test(cursor.peek().text)) throw cursor.expected('a whole number');
  return Number(cursor.next().text);
}

/** Refuses each of these features, which is named by the keywords that start it. */
export function refuse(cursor: Cursor, ...features: string[]): void {
  const seen = features.find((feature) => cursor.sees(...feature.split(' ')));
  if (seen) throw cursor.unsupported(seen);
}
