// Parses RTLola's expressions and types.

import { parseOperators } from '../../../languages/syntax/precedence.js';
import type { Infix, Operators, Prefix } from '../../../languages/syntax/precedence.js';
import { isUnit } from './periods.js';
import type { Argument, Name, NumberSyntax, ParameterSyntax, Syntax, TypeSyntax } from './syntax.js';
import { stringOf } from './tokens.js';
import type { Cursor, Kind } from './tokens.js';

/** From the loosest to the tightest. */
const LEVELS = ['->', '||', '&&', '|', '^', '&', '== !=', '< <= > >=', '<< >>', '+ -', '* / %', '**'];
const GROUPS_RIGHT = new Set(['->', '**']);
const PREFIX = LEVELS.length + 1;
const POSTFIX = PREFIX + 1;

/** Where one of these stands for a value, the value was left out. */
const NO_NAMES = new Set(['then', 'else', 'when', 'with', 'input', 'output', 'trigger', 'constant', '&&', '||', '->']);

export function parseName(cursor: Cursor, what: string): Name {
  const { kind, key, text, offset } = cursor.peek();
  if (kind !== 'word' || key !== text || NO_NAMES.has(key)) throw cursor.expected(what);
  cursor.next();
  return { text, offset };
}

/** Items between brackets, of which there may be none. */
function parseItems<Item>(cursor: Cursor, item: () => Item): Item[] {
  return cursor.bracketed(() => (cursor.sees(')') ? [] : cursor.list(item)));
}

export function parseType(cursor: Cursor): TypeSyntax {
  const { offset } = cursor.peek();
  const items = cursor.sees('(') ? parseItems(cursor, () => parseType(cursor)) : undefined;
  const type: TypeSyntax = items
    ? items.length === 1
      ? items[0]
      : { kind: 'tuple', items, offset }
    : { kind: 'named', name: parseName(cursor, 'a type').text, offset };
  return cursor.accept('?') ? { kind: 'optional', of: type, offset } : type;
}

function parseParameter(cursor: Cursor): ParameterSyntax {
  return { name: parseName(cursor, 'a parameter'), type: cursor.accept(':') ? parseType(cursor) : undefined };
}

export function parseParameters(cursor: Cursor): ParameterSyntax[] {
  return parseItems(cursor, () => parseParameter(cursor));
}

/** How far ahead the token is that follows a list of parameters, or 0 if there is no such list here. */
export function beyondParameters(cursor: Cursor): number {
  if (!cursor.sees('(')) return 0;
  for (let ahead = 1, depth = 1; ; ahead++) {
    const { kind, key } = cursor.peek(ahead);
    if (key === '(') depth++;
    else if (key === ')') depth--;
    else if (kind !== 'word' && ![',', ':', '?'].includes(key)) return 0;
    if (depth === 0) return ahead + 1;
  }
}

export function parseNumber(cursor: Cursor): NumberSyntax {
  const { text, offset } = cursor.next();
  const digits = text.replace(/(?<!\p{L})\p{L}+$/u, '');
  const isApart = digits === text && cursor.peek().kind === 'word' && isUnit(cursor.peek().text);
  return {
    kind: 'number',
    digits,
    unit: isApart ? cursor.next().text : text.slice(digits.length) || undefined,
    offset,
  };
}

function negated(operand: Syntax, offset: number): Syntax {
  return operand.kind === 'number' && !operand.digits.startsWith('-')
    ? { ...operand, digits: `-${operand.digits}`, offset }
    : { kind: 'operator', name: 'negate', args: [operand], offset };
}

const PREFIXES = new Map<string, Prefix<Kind, Syntax>>([
  ['+', { power: PREFIX, build: (operand) => operand }],
  ['-', { power: PREFIX, build: (operand, { offset }) => negated(operand, offset) }],
  ...['!', '~'].map((name): [string, Prefix<Kind, Syntax>] => [
    name,
    { power: PREFIX, build: (operand, { offset }) => ({ kind: 'operator', name, args: [operand], offset }) },
  ]),
]);

export class ExpressionParser {
  readonly #cursor: Cursor;
  readonly #operators: Operators<Kind, Syntax>;

  constructor(cursor: Cursor) {
    this.#cursor = cursor;
    const infix = new Map<string, Infix<Kind, Syntax>>([
      ['.', { power: POSTFIX, build: (left) => this.#member(left) }],
      ['[', { power: POSTFIX, build: (left, { offset }) => this.#index(left, offset) }],
    ]);
    LEVELS.forEach((level, below) => {
      for (const name of level.split(' ')) {
        const build: Infix<Kind, Syntax>['build'] = (left, { offset }, operand) => {
          const right = GROUPS_RIGHT.has(name) ? this.expression(below) : operand();
          return { kind: 'operator', name, args: [left, right], offset };
        };
        infix.set(name, { power: below + 1, build });
      }
    });
    this.#operators = { prefix: PREFIXES, infix, primary: () => this.#primary() };
  }

  expression(above = 0): Syntax {
    return this.#cursor.nested(() => parseOperators(this.#cursor, this.#operators, above));
  }

  #primary(): Syntax {
    const cursor = this.#cursor;
    const { kind, key, offset } = cursor.peek();
    if (kind === 'number') return parseNumber(cursor);
    if (kind === 'string') return { kind: 'literal', value: stringOf(cursor.next()), offset };
    if (key === 'true' || key === 'false') return { kind: 'literal', value: cursor.next().key === 'true', offset };
    if (key === '(') {
      const items = parseItems(cursor, () => this.expression());
      return items.length === 1 ? items[0] : { kind: 'tuple', items, offset };
    }
    if (key === 'if') {
      const args = ['if', 'then', 'else'].map((word) => {
        cursor.expect(word);
        return this.expression();
      });
      return { kind: 'operator', name: 'if', args, offset };
    }
    const name = parseName(cursor, 'a value');
    return this.#call(name) ?? { kind: 'name', name: name.text, offset };
  }

  #call({ text: name, offset }: Name, receiver?: Syntax): Syntax | undefined {
    const cursor = this.#cursor;
    const types = this.#typeArguments();
    if (!cursor.sees('(')) return undefined;
    const args = [...(receiver ? [{ value: receiver }] : []), ...parseItems(cursor, () => this.#argument())];
    return { kind: 'call', name, isMethod: receiver !== undefined, types, args, offset };
  }

  /** A `<` opens these only if names and commas lead from it to `>(`. */
  #typeArguments(): TypeSyntax[] {
    const cursor = this.#cursor;
    if (!cursor.sees('<')) return [];
    let ahead = 1;
    while (cursor.peek(ahead).kind === 'word' && cursor.peek(ahead + 1).key === ',') ahead += 2;
    const [last, closer, opener] = [0, 1, 2].map((further) => cursor.peek(ahead + further));
    if (last.kind !== 'word' || closer.key !== '>' || opener.key !== '(') return [];
    cursor.next();
    const types = cursor.list(() => parseType(cursor));
    cursor.next();
    return types;
  }

  #argument(): Argument {
    const cursor = this.#cursor;
    const label = cursor.peek().kind === 'word' && cursor.peek(1).key === ':' ? cursor.next().text : undefined;
    if (label !== undefined) cursor.next();
    const { kind, text, offset } = cursor.peek();
    // An aggregation may be spelt as a symbol.
    if (label === 'using' && kind === 'symbol' && text !== ')') {
      return { label, value: { kind: 'name', name: cursor.next().text, offset } };
    }
    const listed = beyondParameters(cursor);
    if (cursor.peek(listed || 1).key !== '=>') return { label, value: this.expression() };
    const parameters = listed ? parseParameters(cursor) : [parseParameter(cursor)];
    cursor.expect('=>');
    return { label, value: { kind: 'lambda', parameters, body: this.expression(), offset } };
  }

  #member(of: Syntax): Syntax {
    const cursor = this.#cursor;
    const { kind, text, offset } = cursor.peek();
    if (kind !== 'number' && kind !== 'word') throw cursor.expected('a method or a field');
    cursor.next();
    return (kind === 'word' && this.#call({ text, offset }, of)) || { kind: 'field', of, field: text, offset };
  }

  /** `x[-1]`, and Lola's `x[-1, 0]` with a default. */
  #index(of: Syntax, offset: number): Syntax {
    const args: Argument[] = [{ value: of }, { label: 'by', value: this.expression() }];
    if (this.#cursor.accept(',')) args.push({ label: 'or', value: this.expression() });
    this.#cursor.expect(']');
    return { kind: 'call', name: 'offset', isMethod: true, types: [], args, offset };
  }
}
