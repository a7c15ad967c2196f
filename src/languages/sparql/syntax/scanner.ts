// Cuts a query into tokens. It knows SPARQL's terminals and no keyword, so every dialect can share it.

import type { SourceText } from '../../../values/errors.js';
import { locate } from '../../../values/errors.js';
import { limitOf } from '../../../values/limits.js';
import { tooDeep } from '../../../values/nesting.js';
import { shortened } from '../../../values/phrases.js';
import type { Rule, Token as Scanned } from '../../syntax/scanner.js';
import { eachToken } from '../../syntax/scanner.js';

export type Kind = 'iri' | 'prefixed' | 'variable' | 'blank' | 'string' | 'language' | 'number' | 'word' | 'symbol';

/** The key of a word is in upper case. */
export type Token = Scanned<Kind>;

const LETTER =
  String.raw`A-Za-z\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u02FF\u0370-\u037D\u037F-\u1FFF\u200C-\u200D\u2070-\u218F` +
  String.raw`\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFDCF\uFDF0-\uFFFD\u{10000}-\u{EFFFF}`;
const FIRST = `${LETTER}_0-9`;
const LATER = String.raw`\u0300-\u036F${FIRST}\u00B7\u203F-\u2040`;
const LOCAL_ESCAPE = String.raw`%[0-9A-Fa-f]{2}|\\[_~.\-!$&'()*+,;=/?#@%]`;
// The bound keeps the search for a colon from being quadratic.
const PREFIX = String.raw`[${LETTER}](?:[${LATER}.\-]{0,255}[${LATER}\-])?`;
const LOCAL = String.raw`(?:[${FIRST}:]|${LOCAL_ESCAPE})(?:\.*(?:[${LATER}:\-]|${LOCAL_ESCAPE}))*`;

function quoted(quote: string): string {
  const long = String.raw`${quote}{3}[^${quote}\\]*(?:(?:\\[^]|${quote}(?!${quote}{2}))[^${quote}\\]*)*${quote}{3}`;
  return String.raw`${long}|(?!${quote}{3})${quote}[^${quote}\\\r\n]*(?:\\.[^${quote}\\\r\n]*)*${quote}`;
}

const key = (text: string): string => text.toUpperCase();

const RULES: readonly Rule<Kind>[] = [
  { pattern: /\s+|#[^\r\n]*/y, skip: true },
  { pattern: new RegExp(`[?$][${FIRST}][${LATER}]*`, 'uy'), kind: 'variable' },
  { pattern: /<(?:[^<>"{}|^`\\\0- ]|\\u[0-9A-Fa-f]{4}|\\U[0-9A-Fa-f]{8})*>/y, kind: 'iri' },
  { pattern: new RegExp(`${quoted('"')}|${quoted("'")}`, 'y'), kind: 'string' },
  { pattern: new RegExp(String.raw`_:[${FIRST}](?:\.*[${LATER}\-])*`, 'uy'), kind: 'blank' },
  { pattern: new RegExp(`(?:${PREFIX})?:(?:${LOCAL})?`, 'uy'), kind: 'prefixed' },
  { pattern: /[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)[eE][+-]?\d+|\d*\.\d+|\d+)/y, kind: 'number' },
  { pattern: /@[A-Za-z]+(?:-[A-Za-z0-9]+)*/y, kind: 'language' },
  { pattern: /[\p{L}_][\p{L}\p{N}_]*/uy, kind: 'word', key },
  { pattern: /\^\^|&&|\|\||<<|\{\||[!<>]=|[^"']/uy, kind: 'symbol', key },
  { pattern: /["']/y, fault: 'this string is not closed', hint: 'A string over several lines needs three quotes.' },
];

/** How a token changes the depth of brackets. */
export function nesting({ kind, text }: Token): number {
  if (kind !== 'symbol') return 0;
  return '([{'.includes(text) ? 1 : ')]}'.includes(text) ? -1 : 0;
}

/** The last token is always the end. */
export function scanTokens(source: SourceText): Token[] {
  const tokens: Token[] = [];
  const deepest = limitOf(source, 'nesting');
  let depth = 0;
  for (const token of eachToken(source.text, RULES, (offset) => locate(source, offset))) {
    depth += nesting(token);
    if (depth > deepest) throw tooDeep(source, locate(source, token.offset), 'brackets are nested deeper than');
    tokens.push(token);
  }
  const last = tokens.at(-1);
  tokens.push(tokenAt('end', '', { offset: last ? last.offset + last.text.length : 0 }));
  return tokens;
}

/** A token that the text lacks, or has in another spelling. Errors about it point at `place`. */
export function tokenAt(kind: Token['kind'], text: string, place: { readonly offset: number }): Token {
  return { kind, text, key: kind === 'word' || kind === 'symbol' ? key(text) : '', offset: place.offset };
}

export function isIri({ kind }: Token): boolean {
  return kind === 'iri' || kind === 'prefixed';
}

const LONGEST_QUOTED = 60;

export function describeToken({ kind, text }: Token): string {
  if (kind === 'end') return 'the end of the query';
  const shown = shortened(text, LONGEST_QUOTED).replace(/[\r\n].*/s, '…');
  return kind === 'word' || kind === 'symbol' ? `'${shown}'` : shown;
}
