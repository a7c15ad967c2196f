// STARQL's tokens are SPARQL's, but for a few that SPARQL's scanner cuts in the wrong place.

import { COMPARISONS } from '../../../plan/expr.js';
import type { SourceText } from '../../../values/errors.js';
import type { Cursor } from '../../sparql/syntax/cursor.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { isIri, nesting, scanTokens, tokenAt } from '../../sparql/syntax/scanner.js';

const OPERATORS = new Set([...COMPARISONS, '+', '-', '*', '/', '&&', '||']);

/** Keywords and symbols that the text lacks, placed at one of its tokens. */
export function implied(text: string, place: Token): Token[] {
  return text.split(' ').map((each) => tokenAt(/^\w/.test(each) ? 'word' : 'symbol', each, place));
}

export function bracketed(tokens: readonly Token[]): Token[] {
  return [...implied('(', tokens[0]), ...tokens, ...implied(')', tokens[tokens.length - 1])];
}

export function touches(left: Token, right: Token): boolean {
  return left.offset + left.text.length === right.offset;
}

/** Whether it goes on with an expression. The scanner takes the minus of `i -1` for a sign. */
export function isOperator(token: Token): boolean {
  return token.kind === 'number' ? /^[+-]/.test(token.text) : OPERATORS.has(token.key);
}

export function isSameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Scans a part of a token again. */
function part({ text, offset }: Token, from: number, to?: number): Token[] {
  const tokens = scanTokens({ name: '', text: text.slice(from, to) }).slice(0, -1);
  return tokens.map((token) => ({ ...token, offset: token.offset + offset + from }));
}

export function scanScript(source: SourceText): Token[] {
  const scanned = scanTokens(source);
  const tokens: Token[] = [];
  let isQuantifying = false;
  for (let i = 0; i < scanned.length; i++) {
    const token = scanned[i];
    const [dot, word, bracket] = scanned.slice(i + 1, i + 4) as (Token | undefined)[];
    if (token.kind === 'iri' && token.text.startsWith('<-[')) {
      tokens.push(...implied('<', token), ...part(token, 1));
    } else if (token.kind === 'prefixed' && isQuantifying) {
      // The colon of `IN seq:` or `?y:`.
      const colon = token.text.indexOf(':');
      tokens.push(...part(token, 0, colon), tokenAt('symbol', ':', { offset: token.offset + colon }));
      tokens.push(...part(token, colon + 1));
    } else if (token.kind === 'word' && dot?.text === '.' && word?.kind === 'word' && bracket?.text === '(') {
      // The papers call MONOTONIC:HAVING as MONOTONIC.HAVING.
      const isName = touches(token, dot) && touches(dot, word) && !/^(true|false)$/i.test(token.text);
      tokens.push(isName ? tokenAt('prefixed', `${token.text}:${word.text}`, token) : token);
      if (isName) i += 2;
    } else {
      tokens.push(token);
    }
    const last = tokens[tokens.length - 1];
    const keyword = last.key;
    const isListed = last.kind === 'word' || last.kind === 'variable' || keyword === ',' || COMPARISONS.has(keyword);
    if (keyword === 'EXISTS' || keyword === 'FORALL') isQuantifying = true;
    else if (!isListed || token.kind === 'prefixed' || ['IF', 'NOT'].includes(keyword)) isQuantifying = false;
  }
  return tokens;
}

/** An opening bracket, and all up to the one that closes it. */
export function readGroup(cursor: Cursor, open: '(' | '{'): Token[] {
  if (!cursor.sees(open)) throw cursor.expected(`'${open}'`);
  const tokens: Token[] = [];
  const closers: string[] = [];
  do {
    const token = cursor.peek();
    const closer = closers[closers.length - 1];
    if (token.kind === 'end' || (nesting(token) < 0 && token.text !== closer)) throw cursor.expected(`'${closer}'`);
    if (nesting(token) > 0) closers.push(')]}'['([{'.indexOf(token.text)]);
    else if (nesting(token) < 0) closers.pop();
    tokens.push(cursor.next());
  } while (closers.length > 0);
  return tokens;
}

/** The runs between the separators that are in no bracket, and those separators. */
export function splitAt(
  tokens: readonly Token[],
  isSeparator: (keyword: string) => boolean,
): { runs: Token[][]; separators: Token[] } {
  const runs: Token[][] = [[]];
  const separators: Token[] = [];
  let depth = 0;
  for (const token of tokens) {
    depth += nesting(token);
    if (depth === 0 && isSeparator(token.key)) {
      separators.push(token);
      runs.push([]);
    } else {
      runs[runs.length - 1].push(token);
    }
  }
  return { runs, separators };
}

/** A name with no quotes, which may have hyphens, as one token. */
export function readName(cursor: Cursor, expected: string): Token {
  const token = cursor.peek();
  if (token.kind !== 'word') throw cursor.expected(expected);
  return tokenAt('word', cursor.nextRun(), token);
}

export function readNameOrIri(cursor: Cursor, expected: string): Token {
  return isIri(cursor.peek()) ? cursor.next() : readName(cursor, expected);
}
