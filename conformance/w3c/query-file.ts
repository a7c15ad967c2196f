// A case's query: its text, and the little that the harness must know of it, which it reads from the tokens.

import { readFileSync } from 'node:fs';
import { Cursor } from '../../src/languages/sparql/syntax/cursor.js';
import { Names } from '../../src/languages/sparql/syntax/names.js';
import { scanTokens, type Token } from '../../src/languages/sparql/syntax/scanner.js';

/** The latitude that a query's results have. */
export interface Latitude {
  /** The keys of the outermost ORDER BY: a variable, or the variables of a longer expression. */
  readonly order: readonly (string | readonly string[])[];
  readonly reduced: boolean;
  /** Variables that an expression binds. SPARQL leaves open how a number is spelled there. */
  readonly computed: ReadonlySet<string>;
}

export interface QueryFacts extends Latitude {
  readonly givesGraph: boolean;
  /** The graphs of FROM and FROM NAMED. */
  readonly dataset: readonly string[];
  readonly hasGraphPattern: boolean;
  /** The offset after the prologue. */
  readonly formAt: number;
  /** The offset at which a FROM clause can be added. */
  readonly whereAt: number;
}

/** A token outside all brackets, with the tokens inside if it opens one. */
interface Piece extends Token {
  readonly inner: Token[];
}

/** With the file's URL as its base, on the first line so that line numbers hold. */
export function readQuery(url: string): string {
  return `BASE <${url}> ${readFileSync(new URL(url), 'utf8')}`;
}

function isOneOf(...words: string[]): (token: Token) => boolean {
  return ({ text }) => words.includes(text.toUpperCase());
}

function piecesOf(tokens: readonly Token[]): Piece[] {
  const pieces: Piece[] = [];
  let depth = 0;
  for (const token of tokens) {
    if (isOneOf(')', '}')(token)) depth--;
    else if (depth === 0) pieces.push({ ...token, inner: [] });
    else pieces[pieces.length - 1].inner.push(token);
    if (isOneOf('(', '{')(token)) depth++;
  }
  return pieces;
}

function variablesIn(tokens: readonly Token[]): string[] {
  return tokens.filter(({ kind }) => kind === 'variable').map(({ text }) => text.slice(1));
}

function orderOf(pieces: readonly Piece[]): Latitude['order'] {
  const start = pieces.findIndex(isOneOf('ORDER'));
  if (start < 0) return [];
  const end = pieces.findIndex((piece, index) => index > start && isOneOf('LIMIT', 'OFFSET', 'VALUES', '')(piece));
  return pieces.slice(start, end).flatMap((piece, index, clause): Latitude['order'] => {
    if (piece.text !== '(') return variablesIn([piece]);
    const isPlain = piece.inner.length === 1 && isOneOf('BY', 'ASC', 'DESC')(clause[index - 1]);
    return isPlain ? variablesIn(piece.inner) : [variablesIn(piece.inner)];
  });
}

/** The query must be well formed. */
export function factsOf(text: string): QueryFacts {
  const source = { name: 'query', text };
  const tokens = scanTokens(source);
  const names = new Names(source);
  names.declare(new Cursor(source, tokens));
  const pieces = piecesOf(tokens);
  const after = (all: readonly Token[], ...words: string[]): Token[] =>
    all.filter((_, index) => index > 0 && isOneOf(...words)(all[index - 1]));

  const form = pieces.findIndex(isOneOf('SELECT', 'ASK', 'CONSTRUCT', 'DESCRIBE'));
  const hasTemplate = isOneOf('CONSTRUCT')(pieces[form]) && pieces[form + 1].text === '{';
  const where = pieces.slice(form + (hasTemplate ? 2 : 1)).find(isOneOf('WHERE', '{'));
  const graphs = after(pieces, 'FROM', 'NAMED').filter(({ kind }) => kind !== 'word');
  return {
    order: orderOf(pieces),
    reduced: pieces.some(isOneOf('REDUCED')),
    computed: new Set(variablesIn(after(tokens, 'AS'))),
    givesGraph: isOneOf('CONSTRUCT', 'DESCRIBE')(pieces[form]),
    dataset: graphs.map((token) => names.iri(token)),
    hasGraphPattern: tokens.some(isOneOf('GRAPH')),
    formAt: pieces[form].offset,
    whereAt: where?.offset ?? text.length,
  };
}
