// Reads what a stream gives: SELECT's columns or CONSTRUCT's template. Both become items of a SPARQL SELECT.

import { Cursor } from '../../sparql/syntax/cursor.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { isIri, keywordOf } from '../../sparql/syntax/scanner.js';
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
  if (keywordOf(bracket) !== '(') return false;
  return name.kind === 'word' ? !/^(a|true|false)$/i.test(name.text) : isIri(name) && touches(name, bracket);
}

function readOperand(cursor: Cursor): Token[] {
  const tokens: Token[] = [];
  while (cursor.at('-') || cursor.at('+') || cursor.at('!')) tokens.push(cursor.next());
  if (isCall(cursor)) tokens.push(cursor.next());
  if (cursor.at('(')) return [...tokens, ...readGroup(cursor, '(')];
  const { kind } = cursor.peek();
  if (kind === 'symbol' || kind === 'end' || (kind === 'word' && !cursor.at('TRUE') && !cursor.at('FALSE'))) {
    throw cursor.unexpected('a variable or an expression', ['FROM']);
  }
  tokens.push(cursor.next());
  if (cursor.at('^^')) tokens.push(cursor.next(), cursor.expectIri('a datatype'));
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
  return { kind: 'variable', text, offset: expression[0].offset };
}

function readItem(cursor: Cursor, taken: Set<string>): Token[] {
  const expression = readExpression(cursor);
  if (cursor.accept('AS')) {
    if (cursor.peek().kind !== 'variable') throw cursor.unexpected('a variable');
    return assignment(expression, cursor.next());
  }
  const isNamed =
    expression[0].text === '(' && splitAt(expression.slice(1), (keyword) => keyword === 'AS').runs.length > 1;
  if (isNamed || (expression.length === 1 && expression[0].kind === 'variable')) return expression;
  return assignment(expression, columnFor(expression, taken));
}

function readColumns(cursor: Cursor, variables: ReadonlySet<string>): Token[] {
  const isBraced = cursor.accept('{');
  const isOver = (): boolean => (isBraced ? cursor.at('}') : cursor.at('FROM') || cursor.at('WHERE'));
  const items = cursor.at('*') ? [[cursor.next()]] : [];
  const taken = new Set(variables);
  if (items.length === 0) {
    do items.push(readItem(cursor, taken));
    while (cursor.accept(',') || !(isOver() || (isBraced && cursor.at('FROM'))));
  }
  if (isBraced) cursor.expect('}');
  if (/^<NOW>$/i.test(cursor.peek().text)) {
    throw cursor.unexpected('FROM', [], 'To give triples, write CONSTRUCT GRAPH NOW { … }.');
  }
  return items.flat();
}

function readTemplate(outer: Cursor): Pick<WrittenHead, 'items' | 'template'> {
  if (outer.accept('GRAPH')) outer.expect('NOW');
  const group = readGroup(outer, '{');
  const cursor = new Cursor(outer.source, [...group, { ...outer.peek(), kind: 'end' }]);
  const template: Token[] = [];
  const items = new Map<string, Token[]>();
  while (cursor.peek().kind !== 'end') {
    const first = cursor.peek();
    // A bracket that has a call or an operator in it is no list.
    const ahead = cursor.at('(') ? [cursor.peek(1), cursor.peek(2)] : [];
    if (isCall(cursor) || ahead.some((token) => token.kind === 'symbol' && (isOperator(token) || token.text === '('))) {
      const target: Token = { kind: 'variable', text: `?.value${items.size + 1}`, offset: first.offset };
      items.set(target.text, assignment(readExpression(cursor), target));
      template.push(target);
    } else {
      if (first.kind === 'variable' && !items.has(variableName(first))) items.set(variableName(first), [first]);
      template.push(cursor.next());
    }
  }
  // A SELECT cannot be empty.
  const one = assignment(implied('true', group[0]), { ...group[0], kind: 'variable', text: '?.true' });
  return { template, items: items.size > 0 ? [...items.values()].flat() : one };
}

/** `variables` are all of the script's, which a column that has no name must not take. */
export function readHead(cursor: Cursor, variables: ReadonlySet<string>): WrittenHead {
  const token = cursor.peek();
  const form = cursor.expect('SELECT', 'CONSTRUCT');
  const isDistinct = cursor.accept('DISTINCT');
  return {
    token,
    isDistinct,
    ...(form === 'SELECT' ? { items: readColumns(cursor, variables) } : readTemplate(cursor)),
  };
}
