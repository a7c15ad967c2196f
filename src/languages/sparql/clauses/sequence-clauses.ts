// `{ A } SEQ { B } [WITHIN duration]` and its kin. The grammar reads each as a block with a name and two groups, and
// the duration is set aside here.

import type { SourceText } from '../../../values/errors.js';
import { ONTIDE } from '../../../values/vocabulary.js';
import { Cursor } from '../syntax/cursor.js';
import { BLOCKS, INTERVAL_FUNCTIONS, SEQUENCE_OPERATORS } from '../syntax/keywords.js';
import type { Token } from '../syntax/scanner.js';
import { nesting, tokenAt } from '../syntax/scanner.js';
import { Copier } from './copier.js';
import type { WrittenSpan } from './duration.js';
import { readSpan } from './duration.js';

export interface SequenceClauses {
  /** The first operator or function of a sequence, if the query has any. */
  readonly first?: Token;
  /** By their operators. */
  readonly within: ReadonlyMap<Token, WrittenSpan>;
  /** An operator that has a UNION beside it, with no braces to say which comes first. */
  readonly besideUnion?: Token;
}

/** A chain is as deep as it is long, and later stages recurse over it. */
const MOST_OPERATORS = 64;
const NO_OPERANDS = ['OPTIONAL', 'MINUS', 'EXISTS'];
const CONTINUATIONS = [...SEQUENCE_OPERATORS, 'NOT', 'AND', 'UNION', 'OPTIONAL', 'MINUS', 'FILTER', 'BIND'];
const MODIFIERS = ['GROUP', 'HAVING', 'ORDER', 'LIMIT', 'OFFSET', 'VALUES'];

export function startsSequence(cursor: Cursor): boolean {
  const keyword = cursor.peek().key;
  const isCall = INTERVAL_FUNCTIONS.has(keyword) && cursor.peek(1).text === '(';
  return isCall || SEQUENCE_OPERATORS.has(keyword) || cursor.sees('NOT', 'FOLLOWED');
}

/** EP-SPARQL leaves out the braces around the whole of WHERE. */
function withOuterBraces(tokens: readonly Token[]): readonly Token[] {
  let depth = 0;
  const outermost = tokens.flatMap((token, index) => {
    const before = depth;
    depth += nesting(token);
    return before === 0 ? [index] : [];
  });
  const hasTemplate = tokens[0].key === 'CONSTRUCT' && tokens[1].text === '{';
  const open = outermost.find((index) => tokens[index].text === '{' && (index > 1 || !hasTemplate));
  const later = outermost.filter((index) => open !== undefined && index > open);
  if (later.length === 0 || !CONTINUATIONS.includes(tokens[later[0]].key)) return tokens;
  const close = later.find((index) => MODIFIERS.includes(tokens[index].key)) ?? tokens.length - 1;
  const where = tokens.slice(open, close);
  return [
    ...tokens.slice(0, open),
    tokenAt('symbol', '{', where[0]),
    ...where,
    tokenAt('symbol', '}', tokens[close]),
    ...tokens.slice(close),
  ];
}

class Reader extends Copier {
  readonly within = new Map<Token, WrittenSpan>();
  besideUnion: Token | undefined;
  #operators = 0;

  protected copyNext(): number {
    const { cursor, tokens } = this;
    const token = cursor.peek();
    if (cursor.sees('WITHIN')) {
      const hint = 'Write { … } SEQ { … } WITHIN PT5M.';
      throw cursor.fault('syntax', 'WITHIN follows no sequence operator and its pattern', token, hint);
    }
    if (SEQUENCE_OPERATORS.has(token.key) || cursor.sees('NOT', 'FOLLOWED')) {
      this.#clause();
      return 0;
    }
    // EP-SPARQL's word for a join.
    const isJoin = cursor.sees('AND', '{') && tokens.at(-1)?.text === '}';
    cursor.next();
    if (!isJoin) tokens.push(token);
    return nesting(token);
  }

  #operator(): Token {
    const { cursor } = this;
    const token = cursor.next();
    if (++this.#operators > MOST_OPERATORS) {
      throw cursor.fault('limit', `the query has more than ${MOST_OPERATORS} sequence operators`, token);
    }
    if (token.key !== 'NOT') return tokenAt('word', token.key, token);
    cursor.next();
    cursor.expect('BY');
    return tokenAt('word', 'NOT FOLLOWED BY', token);
  }

  #clause(): void {
    const { cursor, tokens } = this;
    const operator = this.#operator();
    const [open, close] = ['{', '}'].map((text) => tokenAt('symbol', text, operator));
    const name = tokenAt('iri', `<${ONTIDE}sequence>`, operator);
    const start = this.#leftStart(tokens.length, operator);
    const isGroup = tokens[start].text === '{' && this.#opening(tokens.length) === start;
    if (!isGroup) tokens.push(close);
    tokens.splice(start, 0, operator, name, open, ...(isGroup ? [] : [open]));
    this.#right(operator);
    tokens.push(close);
    if (cursor.accept('WITHIN')) this.within.set(operator, readSpan(cursor));
  }

  /** Where the bracket opens that closes just before `end`. */
  #opening(end: number): number {
    let index = end - 1;
    for (let depth = 1; depth > 0 && index > 0;) depth -= nesting(this.tokens[--index]);
    return index;
  }

  /** Where the group, union or block starts that has been copied up to `end`. */
  #leftStart(end: number, operator: Token): number {
    const { tokens, cursor } = this;
    const open = tokens[end - 1].text === '}' ? this.#opening(end) : 0;
    const before = (places: number): string => (open >= places ? tokens[open - places].key : '');
    if (open === 0 || NO_OPERANDS.includes(before(1))) {
      const hint = `Write { … } ${operator.text} { … }, with any FILTER or OPTIONAL in the braces or after both.`;
      throw cursor.fault('syntax', `${operator.text} needs a pattern in braces before it`, operator, hint);
    }
    if (before(1) === 'UNION') {
      this.besideUnion ??= operator;
      return this.#leftStart(open - 1, operator);
    }
    if (before(2) === '^^' && before(4) === 'AT') return open - 4;
    return BLOCKS.has(before(2)) && tokens[open - 1].kind !== 'symbol' ? open - 2 : open;
  }

  /** Copies a group, a union or a block, as one group. */
  #right(operator: Token): void {
    const { cursor, tokens } = this;
    const start = tokens.length;
    if (BLOCKS.has(cursor.peek().key) && !startsSequence(cursor)) {
      while (!cursor.sees('{') && cursor.peek().kind !== 'end') tokens.push(cursor.next());
    }
    let isGroup = tokens.length === start;
    const shape = `Write { … } ${operator.text} { … }.`;
    for (this.copyGroup(shape); cursor.sees('UNION'); this.copyGroup(shape)) {
      this.besideUnion ??= operator;
      tokens.push(cursor.next());
      isGroup = false;
    }
    if (isGroup) return;
    tokens.splice(start, 0, tokenAt('symbol', '{', tokens[start]));
    tokens.push(tokenAt('symbol', '}', operator));
  }
}

/** `written` is what the stream clauses leave of a query. */
export function readSequenceClauses(
  source: SourceText,
  written: readonly Token[],
): { tokens: readonly Token[]; clauses: SequenceClauses } {
  const search = new Cursor(source, written);
  while (search.peek().kind !== 'end' && !startsSequence(search)) search.next();
  if (search.peek().kind === 'end') return { tokens: written, clauses: { within: new Map() } };

  const reader = new Reader(new Cursor(source, withOuterBraces(written)));
  const tokens = reader.copyAll();
  const { within, besideUnion } = reader;
  return { tokens, clauses: { first: search.peek(), within, besideUnion } };
}
