// Reads expressions, and the definitions that they may hold.

import { parseOperators } from '../../../languages/syntax/precedence.js';
import type { Infix, Prefix } from '../../../languages/syntax/precedence.js';
import { locationOf } from '../place.js';
import type { Reader } from './reader.js';
import { numbered } from './reader.js';
import { readString } from './strings.js';
import type { AliasSyntax, Argument, DefinitionSyntax, Expression, Member, Name, Statement } from './syntax.js';
import type { Kind } from './tokens.js';
import { readParameters, readType, readTypeArguments } from './types.js';

/** From the loosest to the tightest, each with its function in the module `Operators`. */
const LEVELS: readonly Readonly<Record<string, string>>[] = [
  { '||': 'or' },
  { '&&': 'and' },
  {
    ...{ '==': 'eq', '!=': 'neq', '<': 'lt', '>': 'gt', '<=': 'leq', '>=': 'geq' },
    ...{ '<.': 'flt', '>.': 'fgt', '<=.': 'fleq', '>=.': 'fgeq' },
  },
  { '|': 'bitor', '^': 'bitxor' },
  { '&': 'bitand' },
  { '<<': 'leftshift', '>>': 'rightshift' },
  { '+': 'add', '-': 'sub', '+.': 'fadd', '-.': 'fsub' },
  { '*': 'mul', '/': 'div', '%': 'mod', '*.': 'fmul', '/.': 'fdiv' },
];
const PREFIXES = { '!': 'not', '-': 'negate', '-.': 'fnegate', '~': 'bitflip' };

interface Tables {
  readonly prefix: Map<string, Prefix<Kind, Expression>>;
  readonly infix: Map<string, Infix<Kind, Expression>>;
}

const TABLES = new WeakMap<Reader, Tables>();

function tablesFor(reader: Reader): Tables {
  const known = TABLES.get(reader);
  if (known) return known;
  const tables: Tables = { prefix: new Map(), infix: new Map() };
  const { prefix, infix } = tables;
  for (const [sign, name] of Object.entries(PREFIXES)) {
    const path = `Operators.${name}`;
    prefix.set(sign, {
      power: LEVELS.length,
      build: (operand, token) => ({ kind: 'operator', at: reader.place(token), sign, path, args: [operand] }),
    });
  }
  LEVELS.forEach((level, index) => {
    for (const [sign, name] of Object.entries(level)) {
      const path = `Operators.${name}`;
      infix.set(sign, {
        power: index + 1,
        build: (left, token, right) => ({
          kind: 'operator',
          at: reader.place(token),
          sign,
          path,
          args: [left, right()],
        }),
      });
    }
  });
  TABLES.set(reader, tables);
  return tables;
}

function readExpression(reader: Reader): Expression {
  return parseOperators(reader, { ...tablesFor(reader), primary: () => withSuffixes(reader, primary(reader)) });
}

function withSuffixes(reader: Reader, of: Expression): Expression {
  const { at } = of;
  const more = (longer: Expression): Expression => reader.nested(() => withSuffixes(reader, longer));
  if (reader.sees('(')) return more({ kind: 'call', at, callee: of, args: readArguments(reader) });
  if (reader.sees('[')) return more({ kind: 'typed', at, of, types: readTypeArguments(reader) });
  return reader.accept('.') ? more({ kind: 'member', at, of, name: reader.name() }) : of;
}

export function readArguments(reader: Reader): Argument[] {
  const argument = (): Argument => {
    const name = reader.peek(1).key === '=' ? reader.name() : undefined;
    if (name) reader.next();
    return { name, value: withWhere(reader) };
  };
  return reader.enclosed('(', argument, ')');
}

function primary(reader: Reader): Expression {
  const at = reader.place();
  const { kind, key, text } = reader.peek();
  if (kind === 'string') return readString(reader, readExpression);
  if (kind === 'float') return { kind: 'literal', at, value: Number(reader.next().text) };
  if (kind === 'integer') {
    const amount = integerOf(reader.next().text);
    if (reader.peek().kind === 'name') return { kind: 'duration', at, amount, unit: reader.name() };
    return { kind: 'literal', at, value: amount };
  }
  if (text === 'fun' && seesLambda(reader, 1)) reader.next();
  else if (kind === 'name') return { kind: 'name', at, name: reader.next().text };
  if (seesLambda(reader, 0)) {
    const parameters = readParameters(reader);
    reader.expect('=>');
    return { kind: 'lambda', at, parameters, body: reader.nested(() => readExpression(reader)) };
  }
  if (key === '(') {
    const parts = reader.enclosed('(', () => withWhere(reader), ')');
    return parts.length === 1 ? parts[0] : { kind: 'record', at, members: numbered(parts) };
  }
  if (key === '{') return reader.nested(() => braces(reader));
  if (key === 'if' || key === 'static') return reader.nested(() => conditional(reader));
  if (reader.acceptAny('true', 'false')) return { kind: 'literal', at, value: key === 'true' };
  if (reader.accept('__root__')) return { kind: 'root', at };
  throw reader.expected('an expression');
}

/** The digits of every script lie in runs of ten, from zero up. */
function integerOf(text: string): bigint {
  const digit = (character: string): string => {
    const code = character.codePointAt(0) ?? 0;
    let first = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
    return String((code - first) % 10);
  };
  return BigInt(text.replace(/[^\w]/gu, digit));
}

function seesLambda(reader: Reader, from: number): boolean {
  if (reader.peek(from).key !== '(') return false;
  if (reader.peek(from + 2).key === ':' && reader.peek(from + 1).kind === 'name') return true;
  // One whose parameters lack types is still known for a lambda, so that the error can say so.
  let ahead = from + 1;
  while (reader.peek(ahead).kind === 'name' || reader.peek(ahead).key === ',') ahead++;
  return reader.peek(ahead).key === ')' && reader.peek(ahead + 1).key === '=>';
}

function conditional(reader: Reader): Expression {
  const at = reader.place();
  const isStatic = reader.accept('static');
  reader.expect('if');
  const test = readExpression(reader);
  reader.expect('then');
  const then = readExpression(reader);
  if (isStatic) reader.expect('else');
  else if (!reader.accept('else')) {
    return { kind: 'operator', at, sign: 'if', path: 'Operators.ifThen', args: [test, then] };
  }
  const otherwise = readExpression(reader);
  if (isStatic) return { kind: 'static', at, test, then, otherwise };
  return { kind: 'operator', at, sign: 'if', path: 'Operators.ite', args: [test, then, otherwise] };
}

/** A record or a block. */
function braces(reader: Reader): Expression {
  const at = reader.place();
  const [first, second] = [reader.peek(1), reader.peek(2)];
  // `{x}` is a block. The record is `{x,}`, or in the older spelling `${x}`.
  const isRecord = first.key === '}' || (first.kind === 'name' && ['=', ':', ','].includes(second.key));
  if (isRecord || reader.peek().text === '${') {
    return { kind: 'record', at, members: reader.enclosed('{', () => member(reader), '}') };
  }
  reader.expect('{');
  const definitions = localDefinitions(reader);
  const location = reader.sees('return') && locationOf(reader.place(reader.next()));
  if (location) reader.warnings.push({ message: '`return` is deprecated', location, hint: 'Leave it out.' });
  const body = withWhere(reader);
  reader.skipBreaks();
  reader.expect('}');
  return { kind: 'block', at, definitions, body };
}

function member(reader: Reader): Member<Expression> {
  const name = reader.name();
  const value: Expression = reader.acceptAny('=', ':')
    ? readExpression(reader)
    : { kind: 'name', at: name.at, name: name.text };
  return { name, value };
}

function localDefinitions(reader: Reader): Statement[] {
  const definitions: Statement[] = [];
  for (reader.skipBreaks(); ; reader.skipBreaks()) {
    if (reader.sees('def') || reader.sees('liftable')) definitions.push(readDefinition(reader));
    else if (reader.sees('type')) definitions.push(readAlias(reader));
    else return definitions;
  }
}

export function withWhere(reader: Reader): Expression {
  const body = readExpression(reader);
  if (!reader.accept('where')) return body;
  reader.expect('{');
  const definitions = reader.nested(() => localDefinitions(reader));
  reader.expect('}');
  return { kind: 'block', at: body.at, definitions, body };
}

/** A string with nothing inserted. */
export function readPlainString(reader: Reader, what: string): string {
  if (reader.peek().kind !== 'string') throw reader.expected(`${what} in quotes`);
  const string = readString(reader, readExpression);
  if (string.kind === 'literal') return String(string.value);
  throw reader.fault('syntax', `nothing can be inserted into ${what}`, string.at);
}

function typeParameters(reader: Reader): Name[] {
  return reader.sees('[') ? reader.enclosed('[', () => reader.name(), ']') : [];
}

function externName(reader: Reader): string {
  return reader.bracketed(() => readPlainString(reader, 'the name of an extern'));
}

function expectEquals(reader: Reader): void {
  if (!reader.acceptAny('=', ':=')) throw reader.expected('= or :=');
}

export function readDefinition(reader: Reader): DefinitionSyntax {
  const isLiftable = reader.accept('liftable');
  reader.skipBreaks();
  reader.expect('def');
  const head = {
    name: reader.name(),
    typeParameters: typeParameters(reader),
    parameters: reader.sees('(') ? readParameters(reader) : undefined,
    type: reader.accept(':') ? readType(reader) : undefined,
  };
  expectEquals(reader);
  const at = reader.place();
  const body: Expression = reader.accept('extern')
    ? { kind: 'extern', at, name: externName(reader) }
    : withWhere(reader);
  return { kind: 'def', isLiftable, ...head, body };
}

export function readAlias(reader: Reader): AliasSyntax {
  reader.expect('type');
  const name = reader.name();
  const parameters = typeParameters(reader);
  expectEquals(reader);
  const at = reader.place();
  if (!reader.accept('extern')) return { kind: 'type', name, parameters, body: readType(reader) };
  const named = (path: Name[]): AliasSyntax['body'] => ({ kind: 'named', at, path, args: [] });
  const path = [
    { text: 'Types', at },
    { text: externName(reader), at },
  ];
  return { kind: 'type', name, parameters, body: { kind: 'named', at, path, args: parameters.map((p) => named([p])) } };
}
