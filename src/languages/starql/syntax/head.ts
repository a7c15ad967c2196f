// Reads what a stream gives: SELECT's columns or CONSTRUCT's template. Both become items of a SPARQL SELECT.

import { Cursor } from '../../sparql/syntax/cursor.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { isIri, tokenAt } from '../../sparql/syntax/scanner.js';
import { variableName } from '../../sparql/syntax/syntax.js';
import { bracketed, implied, isOperator, readGroup, splitAt, touches } from './tokens.js';

export interface WrittenHead {
  readonly token: Token;
  readonly isDistinct: boolean;
  /** As SPARQL would have them after SELECT. */
  readonly items: readonly Token[];
  /** With its braces, and a variable in the place of each aggregate. */
  readonly template?: readonly Token[];
}

function isCall(cursor: Cursor): boolean {
  const [name, bracket] = [cursor.peek(), cursor.peek(1)];
  if (bracket.key !== '(') return false;
  return name.kind === 'word' ? !/^(a|true|false)$/i.test(name.text) : isIri(name) && touches(name, bracket);
}

function readOperand(cursor: Cursor): Token[] {
  const tokens: Token[] = [];
  while (cursor.sees('-') || cursor.sees('+') || cursor.sees('!')) tokens.push(cursor.next());
  if (isCall(cursor)) tokens.push(cursor.next());
  if (cursor.sees('(')) return [...tokens, ...readGroup(cursor, '(')];
  const { kind } = cursor.peek();
  if (kind === 'symbol' || kind === 'end' || (kind === 'word' && !cursor.sees('TRUE') && !cursor.sees('FALSE'))) {
    throw cursor.expected('a variable or an expression', ['FROM']);
  }
  tokens.push(cursor.next());
  if (cursor.sees('^^')) tokens.push(cursor.next(), cursor.expectIri('a datatype'));
  else if (cursor.peek().kind === 'language') tokens.push(cursor.next());
  return tokens;
}

function readExpression(cursor: Cursor): Token[] {
  const operands = [readOperand(cursor)];
  while (isOperator(cursor.peek())) {
    const operator = cursor.next();
    operands.push([operator], operator.kind === 'number' ? [] : readOperand(cursor));
  }
  return operands.flat();
}

function assignment(expression: readonly Token[], target: Token): Token[] {
  return bracketed([...expression, ...implied('AS', target), target]);
}

/** `AVG(?v)` is `?avg_v`. */
function columnFor(expression: readonly Token[], taken: Set<string>): Token {
  const words = expression.flatMap(({ kind, text }) => {
    if (kind === 'word') return text.toLowerCase();
    return kind === 'symbol' || kind === 'string' ? [] : (text.match(/[\p{L}\p{N}_]+/gu)?.at(-1) ?? []);
  });
  const stem = `?${words.join('_') || 'value'}`;
  let text = stem;
  for (let count = 2; taken.has(text); count++) text = `${stem}_${count}`;
  taken.add(text);
  return tokenAt('variable', text, expression[0]);
}

function readItem(cursor: Cursor, taken: Set<string>): Token[] {
  const expression = readExpression(cursor);
  if (cursor.accept('AS')) {
    if (cursor.peek().kind !== 'variable') throw cursor.expected('a variable');
    return assignment(expression, cursor.next());
  }
  const isNamed =
    expression[0].text === '(' && splitAt(expression.slice(1), (keyword) => keyword === 'AS').runs.length > 1;
  if (isNamed || (expression.length === 1 && expression[0].kind === 'variable')) return expression;
  return assignment(expression, columnFor(expression, taken));
}

function readColumns(cursor: Cursor, variables: ReadonlySet<string>): Token[] {
  const isBraced = cursor.accept('{');
  const isOver = (): boolean => (isBraced ? cursor.sees('}') : cursor.sees('FROM') || cursor.sees('WHERE'));
  const items = cursor.sees('*') ? [[cursor.next()]] : [];
  const taken = new Set(variables);
  if (items.length === 0) {
    do items.push(readItem(cursor, taken));
    while (cursor.accept(',') || !(isOver() || (isBraced && cursor.sees('FROM'))));
  }
  if (isBraced) cursor.expect('}');
  if (/^<NOW>$/i.test(cursor.peek().text)) {
    throw cursor.expected('FROM', [], 'To give triples, write CONSTRUCT GRAPH NOW { … }.');
  }
  return items.flat();
}

function readTemplate(outer: Cursor): Pick<WrittenHead, 'items' | 'template'> {
  if (outer.accept('GRAPH')) outer.expect('NOW');
  const group = readGroup(outer, '{');
  const cursor = new Cursor(outer.source, [...group, tokenAt('end', '', outer.peek())]);
  const template: Token[] = [];
  const items = new Map<string, Token[]>();
  while (cursor.peek().kind !== 'end') {
    const first = cursor.peek();
    // A bracket that has a call or an operator in it is no list.
    const ahead = cursor.sees('(') ? [cursor.peek(1), cursor.peek(2)] : [];
    if (isCall(cursor) || ahead.some((token) => token.kind === 'symbol' && (isOperator(token) || token.text === '('))) {
      const target = tokenAt('variable', `?.value${items.size + 1}`, first);
      items.set(target.text, assignment(readExpression(cursor), target));
      template.push(target);
    } else {
      if (first.kind === 'variable' && !items.has(variableName(first))) items.set(variableName(first), [first]);
      template.push(cursor.next());
    }
  }
  // A SELECT cannot be empty.
  const one = assignment(implied('true', group[0]), tokenAt('variable', '?.true', group[0]));
  return { template, items: items.size > 0 ? [...items.values()].flat() : one };
}

/** `variables` are all of the script's, which a column that has no name must not take. */
export function readHead(cursor: Cursor, variables: ReadonlySet<string>): WrittenHead {
  const token = cursor.peek();
  const form = cursor.expectAny('SELECT', 'CONSTRUCT');
  const isDistinct = cursor.accept('DISTINCT');
  return {
    token,
    isDistinct,
    ...(form === 'SELECT' ? { items: readColumns(cursor, variables) } : readTemplate(cursor)),
  };
}
