// Reads a formula's logic. Its triples and tests stay tokens, for macros to substitute in and SPARQL's grammar to read.

import { COMPARISONS } from '../../../plan/expr.js';
import { locate } from '../../../values/errors.js';
import { limitOf } from '../../../values/limits.js';
import { tooDeep } from '../../../values/nesting.js';
import type { Cursor } from '../../sparql/syntax/cursor.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { nesting } from '../../sparql/syntax/scanner.js';
import type { UnaryTemporal } from '../formula.js';
import { isOperator, readGroup, readName, splitAt } from './tokens.js';

export interface WrittenGraph {
  readonly kind: 'graph';
  /** Empty for the current state. */
  readonly index: readonly Token[];
  readonly window?: Token;
  /** With its braces. */
  readonly triples: readonly Token[];
}

export interface WrittenQuantifier {
  readonly kind: 'exists' | 'forall';
  /** Those that are listed before an IN have its sequence. */
  readonly variables: readonly { readonly token: Token; readonly sequence?: Token }[];
  readonly body: WrittenFormula;
}

/** A call of a macro is a test until macros are expanded. */
export type WrittenFormula = { readonly token: Token } & (
  | WrittenGraph
  | WrittenQuantifier
  | { readonly kind: 'test'; readonly tokens: readonly Token[] }
  | { readonly kind: 'and' | 'or' | 'if' | 'since' | 'until'; readonly parts: readonly WrittenFormula[] }
  | { readonly kind: 'not' | UnaryTemporal; readonly body: WrittenFormula }
);

/** Lists on both sides of a comparison multiply. */
const MOST_COMPARED = 128;

const UNARY = ['not', 'previous', 'once', 'historically', 'next', 'eventually', 'always'] as const;
const ENDS_A_TEST = new Set(
  'AND OR THEN ELSE SINCE UNTIL GRAPH EXISTS FORALL GROUP HAVING ORDER LIMIT CREATE PREFIX WHERE ; {'.split(' '),
);

function all(kind: 'and' | 'or', parts: readonly WrittenFormula[]): WrittenFormula {
  return parts.length === 1 ? parts[0] : { kind, token: parts[0].token, parts };
}

function test(tokens: readonly Token[]): WrittenFormula {
  return { kind: 'test', token: tokens[0], tokens };
}

/** `i < j < k` and `i, j < k` are each two comparisons. */
function comparisons(tokens: readonly Token[]): WrittenFormula {
  const { runs, separators } = splitAt(tokens, (keyword) => COMPARISONS.has(keyword));
  const sides = runs.map((run) => splitAt(run, (keyword) => keyword === ',').runs);
  const isPlain = splitAt(tokens, (keyword) => keyword === '&&' || keyword === '||').runs.length > 1;
  const operands = sides.flat();
  if (isPlain || runs.length === 1 || operands.length > MOST_COMPARED || operands.some((run) => run.length === 0)) {
    return test(tokens);
  }
  const pairs = separators.flatMap((operator, i) =>
    sides[i].flatMap((left) => sides[i + 1].map((right) => test([...left, operator, ...right]))),
  );
  return all('and', pairs);
}

/** The order in `FORALL i < j` belongs to the premise. */
function restricted(kind: 'exists' | 'forall', order: readonly WrittenFormula[], body: WrittenFormula): WrittenFormula {
  if (order.length === 0) return body;
  if (kind === 'exists') return all('and', [...order, body]);
  const [premises, conclusion] = body.kind === 'if' ? [[...order, body.parts[0]], body.parts[1]] : [order, body];
  return { kind: 'if', token: body.token, parts: [all('and', premises), conclusion] };
}

class FormulaReader {
  readonly #cursor: Cursor;
  #depth = 0;

  constructor(cursor: Cursor) {
    this.#cursor = cursor;
  }

  formula(): WrittenFormula {
    return this.#list('or', () => this.#list('and', () => this.#binary()));
  }

  #list(kind: 'and' | 'or', part: () => WrittenFormula): WrittenFormula {
    const parts = [part()];
    while (this.#cursor.accept(kind.toUpperCase())) parts.push(part());
    return all(kind, parts);
  }

  #nested(read: () => WrittenFormula): WrittenFormula {
    const { source } = this.#cursor;
    if (++this.#depth > limitOf(source, 'nesting')) throw tooDeep(source, locate(source, this.#cursor.peek().offset));
    const formula = read();
    this.#depth--;
    return formula;
  }

  /** They group to the right. */
  #binary(): WrittenFormula {
    const left = this.#nested(() => this.#unary());
    const token = this.#cursor.peek();
    const kind = (['since', 'until'] as const).find((each) => this.#cursor.accept(each.toUpperCase()));
    return kind ? { kind, token, parts: [left, this.#nested(() => this.#binary())] } : left;
  }

  #unary(): WrittenFormula {
    const cursor = this.#cursor;
    const token = cursor.peek();
    const kind = UNARY.find((each) => cursor.accept(each.toUpperCase()));
    if (kind) return { kind, token, body: this.#nested(() => this.#unary()) };
    if (cursor.accept('EXISTS')) return this.#quantified('exists', token);
    if (cursor.accept('FORALL')) return this.#quantified('forall', token);
    if (cursor.accept('GRAPH')) return this.#graph(token);
    if (cursor.sees('IF') && !this.#isIfFunction()) return this.#implication(cursor.next());
    return this.#isBracketedFormula() ? this.#bracketed() : this.#test();
  }

  /** Of the bracket that opens so far ahead: its commas, and whether an expression goes on after it. */
  #survey(from: number): { commas: number; goesOn: boolean } {
    const cursor = this.#cursor;
    let [ahead, depth, commas] = [from, 0, 0];
    do {
      const token = cursor.peek(ahead++);
      depth = token.kind === 'end' ? 0 : depth + nesting(token);
      if (depth === 1 && token.key === ',') commas++;
    } while (depth > 0);
    const [next, second] = [cursor.peek(ahead), cursor.peek(ahead + 1)];
    return { commas, goesOn: isOperator(next) || (next.key === 'NOT' ? second : next).key === 'IN' };
  }

  #isIfFunction(): boolean {
    if (!this.#cursor.sees('IF', '(')) return false;
    const { commas, goesOn } = this.#survey(1);
    return commas === 2 && goesOn;
  }

  #isBracketedFormula(): boolean {
    return this.#cursor.sees('(') && !this.#survey(0).goesOn;
  }

  #bracketed(): WrittenFormula {
    const cursor = this.#cursor;
    cursor.expect('(');
    const formula = this.formula();
    if (!cursor.accept(')')) throw cursor.expected("AND, OR or ')'", ['AND', 'OR', 'SINCE', 'UNTIL']);
    return formula;
  }

  #implication(token: Token): WrittenFormula {
    const cursor = this.#cursor;
    const premise = this.formula();
    cursor.expect('THEN');
    const conclusion = this.formula();
    if (cursor.sees('ELSE')) {
      throw cursor.unsupported('ELSE', cursor.peek(), 'Write (IF p THEN q) AND (IF NOT p THEN r).');
    }
    return { kind: 'if', token, parts: [premise, conclusion] };
  }

  #variable(): Token {
    const cursor = this.#cursor;
    const token = cursor.peek();
    const isWord = token.kind === 'word' && !ENDS_A_TEST.has(token.key) && !/^(in|if|max)$/i.test(token.text);
    if (token.kind !== 'variable' && !isWord) throw cursor.expected('an index such as i, or a variable,');
    return cursor.next();
  }

  #quantified(kind: 'exists' | 'forall', token: Token): WrittenFormula {
    const cursor = this.#cursor;
    const variables: WrittenQuantifier['variables'][number][] = [];
    const order: WrittenFormula[] = [];
    let listed: Token[] = [];
    do {
      listed.push(this.#variable());
      while (COMPARISONS.has(cursor.peek().key)) {
        const comparison = [listed[listed.length - 1], cursor.next(), this.#variable()];
        order.push(test(comparison));
        listed.push(comparison[2]);
      }
      if (cursor.accept('IN')) {
        const sequence = readName(cursor, 'the name of the sequence');
        variables.push(...listed.map((each) => ({ token: each, sequence })));
        listed = [];
      }
    } while (cursor.accept(',') || (cursor.peek().kind === 'variable' && !isOperator(cursor.peek(1))));
    variables.push(...listed.map((each) => ({ token: each })));
    const body = !cursor.accept(':') && this.#isBracketedFormula() ? this.#bracketed() : this.formula();
    return { kind, token, variables, body: restricted(kind, order, body) };
  }

  #graph(token: Token): WrittenFormula {
    const cursor = this.#cursor;
    if (cursor.sees('NOW')) {
      const hint = 'The last state is GRAPH max { … }.';
      throw cursor.fault('invalid', 'NOW is no state: GRAPH NOW belongs to CONSTRUCT', cursor.peek(), hint);
    }
    const index = this.#run('IN');
    const window = cursor.accept('IN') ? readName(cursor, 'the name of a window') : undefined;
    return { kind: 'graph', token, index, window, triples: readGroup(cursor, '{') };
  }

  #test(): WrittenFormula {
    const cursor = this.#cursor;
    const tokens = this.#run();
    if (tokens.length > 0 && !cursor.sees('{')) return comparisons(tokens);
    const hint = cursor.sees('{') ? 'Triples go in GRAPH i { … }.' : undefined;
    throw cursor.expected(tokens.length > 0 ? 'an operator' : 'a formula', [], hint);
  }

  /** The tokens of an expression. */
  #run(stop?: string): Token[] {
    const cursor = this.#cursor;
    const tokens: Token[] = [];
    for (let token = cursor.peek(); ; token = cursor.peek()) {
      const keyword = token.key;
      if (token.kind === 'end' || nesting(token) < 0 || keyword === stop || ENDS_A_TEST.has(keyword)) break;
      for (const each of keyword === '(' ? readGroup(cursor, '(') : [cursor.next()]) tokens.push(each);
    }
    const last = tokens.at(-1);
    if (last?.kind === 'symbol' && isOperator(last)) throw cursor.expected('an expression');
    return tokens;
  }
}

export function readFormula(cursor: Cursor): WrittenFormula {
  return new FormulaReader(cursor).formula();
}
