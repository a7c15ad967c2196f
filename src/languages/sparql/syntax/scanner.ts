// Cuts a query into tokens. It knows SPARQL's terminals and no keyword, so every dialect can share it.

import type { SourceText } from '../../../values/errors.js';
import { locate, OntideError } from '../../../values/errors.js';
import { limitOf } from '../../../values/limits.js';
import { tooDeep } from '../../../values/nesting.js';

type TokenKind =
  'iri' | 'prefixed' | 'variable' | 'blank' | 'string' | 'language' | 'number' | 'word' | 'symbol' | 'end';

export interface Token {
  readonly kind: TokenKind;
  /** As written. */
  readonly text: string;
  readonly offset: number;
}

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

const RULES: readonly (readonly [TokenKind, RegExp])[] = [
  ['variable', new RegExp(`[?$][${FIRST}][${LATER}]*`, 'uy')],
  ['iri', /<(?:[^<>"{}|^`\\\0- ]|\\u[0-9A-Fa-f]{4}|\\U[0-9A-Fa-f]{8})*>/y],
  ['string', new RegExp(`${quoted('"')}|${quoted("'")}`, 'y')],
  ['blank', new RegExp(String.raw`_:[${FIRST}](?:\.*[${LATER}\-])*`, 'uy')],
  ['prefixed', new RegExp(`(?:${PREFIX})?:(?:${LOCAL})?`, 'uy')],
  ['number', /[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)[eE][+-]?\d+|\d*\.\d+|\d+)/y],
  ['language', /@[A-Za-z]+(?:-[A-Za-z0-9]+)*/y],
  ['word', /[\p{L}_][\p{L}\p{N}_]*/uy],
  ['symbol', /\^\^|&&|\|\||<<|\{\||[!<>]=|[^"']/uy],
];

const GAP = /\s+|#[^\r\n]*/y;

function tokenAt(source: SourceText, offset: number): Token {
  for (const [kind, pattern] of RULES) {
    pattern.lastIndex = offset;
    const match = pattern.exec(source.text);
    if (match) return { kind, text: match[0], offset };
  }
  const hint = 'A string over several lines needs three quotes.';
  throw new OntideError('syntax', 'this string is not closed', locate(source, offset), hint);
}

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
  let end = 0;
  for (let offset = 0; offset < source.text.length;) {
    GAP.lastIndex = offset;
    if (GAP.test(source.text)) {
      offset = GAP.lastIndex;
      continue;
    }
    const token = tokenAt(source, offset);
    depth += nesting(token);
    if (depth > deepest) throw tooDeep(source, locate(source, offset), 'brackets are nested deeper than');
    tokens.push(token);
    end = offset += token.text.length;
  }
  tokens.push({ kind: 'end', text: '', offset: end });
  return tokens;
}

/** A keyword in upper case, or a symbol; empty for any other token. */
export function keywordOf({ kind, text }: Token): string {
  return kind === 'word' || kind === 'symbol' ? text.toUpperCase() : '';
}

export function isIri({ kind }: Token): boolean {
  return kind === 'iri' || kind === 'prefixed';
}

const LONGEST_QUOTED = 60;

export function describeToken({ kind, text }: Token): string {
  if (kind === 'end') return 'the end of the query';
  const [line] = text.slice(0, LONGEST_QUOTED).split(/[\r\n]/);
  const shown = line === text ? text : `${line}…`;
  return kind === 'word' || kind === 'symbol' ? `'${shown}'` : shown;
}
