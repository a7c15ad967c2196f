// Resolves the names in an expression, and infers its type.

import { unreachable } from '../../../values/errors.js';
import { counted } from '../../../values/phrases.js';
import { choices, didYouMean } from '../../../values/suggest.js';
import type { CallSyntax, NumberSyntax, Syntax } from '../read/syntax.js';
import type { Place } from '../report.js';
import { ACCESS_METHODS, checkAccess, checkTarget, isAccess, withDefault } from './accesses.js';
import type { Expression } from './checked.js';
import type { Scope } from './scope.js';
import { FUNCTIONS, OPERATORS } from './signatures.js';
import type { Signature } from './signatures.js';
import { BOOLEAN, FLOATS, NUMBERS, SIGNED, TEXT, bitsOf, known, open, rangeOf, scalarOf, showType } from './types.js';
import { DEFAULT_HINT } from './typing.js';
import type { Typing } from './typing.js';

export function checkExpression(syntax: Syntax, scope: Scope): Expression {
  const { typing } = scope;
  const { offset } = syntax;
  typing.countExpression(syntax);
  switch (syntax.kind) {
    case 'literal':
      return { ...syntax, args: [], type: typeof syntax.value === 'string' ? TEXT : BOOLEAN };
    case 'number':
      return checkNumber(syntax, typing);
    case 'name':
      return checkName(syntax, scope);
    case 'tuple': {
      const args = syntax.items.map((item) => checkExpression(item, scope));
      const type = typing.bounded({ kind: 'tuple', items: args.map((item) => item.type) }, syntax);
      return { kind: 'operation', name: 'tuple', args, type, offset };
    }
    case 'field': {
      const { of, field } = syntax;
      const tuple = checkExpression(of, scope);
      const whole = known(tuple.type);
      if (field === 'prev' && !(whole.kind === 'tuple' && whole.names?.includes(field))) {
        return checkCall(
          { kind: 'call', name: field, isMethod: true, types: [], args: [{ value: of }], offset },
          scope,
        );
      }
      return { kind: 'field', field, args: [tuple], type: typing.field(tuple.type, field, syntax), offset };
    }
    case 'operator': {
      const { name } = syntax;
      const args = syntax.args.map((arg) => checkExpression(arg, scope));
      const role = (i: number): string => {
        if (name === 'if') return i === 0 ? 'a condition' : 'the value after else';
        return args.length === 1 ? `the operand of ${name === 'negate' ? '-' : name}` : `this side of ${name}`;
      };
      return apply(name, OPERATORS.get(name)!(), args, role, syntax, typing);
    }
    case 'call':
      return checkCall(syntax, scope);
    case 'lambda':
      throw typing.report.error('invalid', 'a function can stand only in over_instances: all(…) or fresh(…)', syntax);
    default:
      return unreachable(syntax);
  }
}

function checkNumber(syntax: NumberSyntax, typing: Typing): Expression {
  const { digits, unit, offset } = syntax;
  if (unit) {
    const hint = 'Only a pacing and the length of a window have units.';
    throw typing.report.error('invalid', `expected a plain number, but found ${digits}${unit}`, syntax, hint);
  }
  const type = open(/[.e]/i.test(digits) ? FLOATS : digits.startsWith('-') ? SIGNED : NUMBERS);
  typing.atLast(() => {
    const range = rangeOf(type, 64);
    if (range ? BigInt(digits) >= range[0] && BigInt(digits) <= range[1] : Number.isFinite(Number(digits))) return;
    throw typing.report.error(
      'invalid',
      `${digits} is out of the range of ${showType(scalarOf(type) ?? type)}`,
      syntax,
    );
  });
  return { kind: 'number', digits, args: [], type, offset };
}

function checkName(syntax: Syntax & { kind: 'name' }, scope: Scope): Expression {
  const { name, offset } = syntax;
  const parameter = scope.parameters.findLast((candidate) => candidate.name === name);
  if (parameter) return { kind: 'parameter', parameter, args: [], type: parameter.type, offset };
  const constant = scope.constants.get(name);
  if (!constant) return readNow(syntax, scope);
  const value = checkExpression(constant.value, scope);
  const type = scope.typing.read(constant.type);
  return { ...scope.typing.expect(value, type, `the constant ${name}`), type, offset };
}

function readNow(syntax: Syntax, scope: Scope): Expression {
  const target = checkTarget(syntax, scope);
  return { kind: 'access', ...target, how: { kind: 'now' }, type: target.stream.type, offset: syntax.offset };
}

function apply(
  name: string,
  { parameters, result }: Signature,
  args: readonly Expression[],
  role: (place: number) => string,
  { offset }: Place,
  typing: Typing,
): Expression {
  // Of numbers in different widths, the widest gives the type.
  const places = args.map((_, i) => i);
  if (args.every((arg) => bitsOf(arg.type) > 0 || arg.type === BOOLEAN)) {
    places.sort((a, b) => bitsOf(args[b].type) - bitsOf(args[a].type));
  }
  for (const i of places) {
    const arg = args[i];
    if (name !== 'if' && known(arg.type).kind === 'optional') {
      const message = `${role(i)} cannot be optional, but this is ${showType(arg.type)}`;
      throw typing.report.error('invalid', message, arg, DEFAULT_HINT);
    }
    typing.expect(arg, parameters[i], role(i));
  }
  return { kind: 'operation', name, args, type: result, offset };
}

function checkCall(call: CallSyntax, scope: Scope): Expression {
  const { typing, streams } = scope;
  const { name, offset } = call;
  const stream = call.isMethod ? undefined : streams.get(name);
  if (stream && (stream.parameters.length > 0 || !(FUNCTIONS.has(name) || name === 'delta')))
    return readNow(call, scope);
  if (isAccess(call)) return checkAccess(call, scope);
  if (name === 'format') return checkFormat(call, scope);

  const labels = call.args.map(({ label }) => label ?? '').join();
  if (name === 'defaults') {
    if (labels !== ',to') throw typing.report.error('invalid', 'expected .defaults(to: VALUE)', call);
    const value = checkExpression(call.args[0].value, scope);
    if (known(value.type).kind !== 'optional')
      typing.report.warn('this always has a value, and needs no default', call);
    return withDefault(value, call.args[1].value, scope);
  }
  if (name === 'delta') {
    if (!/^,(or|dft|default)$/.test(labels))
      throw typing.report.error('invalid', 'expected delta(STREAM, or: VALUE)', call);
    const [{ value }, otherwise] = call.args;
    const last: Syntax = { ...call, name: 'last', isMethod: true, args: [{ value }, { ...otherwise, label: 'or' }] };
    return checkExpression({ kind: 'operator', name: '-', args: [value, last], offset }, scope);
  }
  return checkFunction(call, scope);
}

function checkFunction(call: CallSyntax, scope: Scope): Expression {
  const { typing } = scope;
  const { report } = typing;
  const { name, types } = call;
  const signature = FUNCTIONS.get(name)?.();
  if (!signature) {
    if (name === 'prob' || name === 'at')
      throw report.error('unsupported', `the function ${name} is not supported`, call);
    const functions = [...FUNCTIONS.keys(), 'delta', 'format'];
    const hint = call.isMethod
      ? choices('Methods', name, [...ACCESS_METHODS, 'defaults', ...functions])
      : didYouMean(name, [...scope.streams.keys(), ...functions]);
    throw report.error('unknown', `unknown ${call.isMethod ? 'method' : 'function or stream'} ${name}`, call, hint);
  }
  const { length } = signature.parameters;
  if (call.args.length !== length) {
    const message = `${name} takes ${counted(length, 'argument')}, but has ${call.args.length}`;
    throw report.error('invalid', message, call);
  }
  const labelled = call.args.find(({ label }, i) => label && !(name === 'matches' && i === 1 && label === 'regex'));
  if (labelled) throw report.error('invalid', `${name} has no argument ${labelled.label}`, labelled.value);
  const generics = name === 'widen' && types.length === 1 ? signature.generics.slice(1) : signature.generics;
  if (types.length > generics.length)
    throw report.error('invalid', `${name} has too many types`, types[generics.length]);
  types.forEach((type, i) =>
    typing.expect({ type: typing.read(type), offset: type.offset }, generics[i], `the type for ${name}`),
  );

  const args = call.args.map(({ value }) => checkExpression(value, scope));
  const applied = apply(name, signature, args, () => `the argument of ${name}`, call, typing);
  if (name === 'widen') {
    typing.atLast(() => {
      const [from, to] = [scalarOf(args[0].type)!, scalarOf(applied.type)!];
      if (from.family === to.family && (from.bits! <= to.bits! || known(args[0].type).kind === 'open')) return;
      throw report.error('invalid', `${showType(from)} cannot be widened to ${showType(to)}`, call, 'Use cast.');
    });
  }
  return applied;
}

/** Its arguments are the pieces of the text, with the values between them. */
function checkFormat(call: CallSyntax, scope: Scope): Expression {
  const { report } = scope.typing;
  const [pattern, ...values] = call.args.map(({ value }) => checkExpression(value, scope)) as (
    Expression | undefined
  )[];
  if (pattern?.kind !== 'literal' || typeof pattern.value !== 'string') {
    throw report.error('invalid', 'format needs a string that is written out, or a constant', pattern ?? call);
  }
  const pieces = pattern.value.split(/\{\{\}\}|\{\}/);
  const places = pieces.length - 1;
  if (places !== values.length) {
    const message = `the text has ${counted(places, 'place')} for values, but is given ${values.length}`;
    throw report.error('invalid', message, call);
  }
  const args = pieces.flatMap((value, i) => [{ ...pattern, value }, values[i] ?? []].flat());
  return { kind: 'operation', name: 'format', args, type: TEXT, offset: pattern.offset };
}
