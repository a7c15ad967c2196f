// SQL's types: what converts by itself, and what CAST converts. NULL and a string literal take the type asked of them.

import type { Expr } from '../../plan/expr.js';
import { call, constant, isNull, overloadOf } from '../../plan/expr.js';
import { castSteps } from '../../values/functions/sql-casts.js';
import type { ColumnType, ValueType } from '../../values/value.js';
import { elementType, isArray, isCompound, isNumeric } from '../../values/value.js';
import type { Context, Operand } from './context.js';
import { fault } from './context.js';

/** In each, a type converts by itself to those after it. */
const WIDENINGS: readonly (readonly ValueType[])[] = [
  ['integer', 'decimal', 'double'],
  ['date', 'timestamp'],
];

function widens(from: ValueType, to: ValueType): boolean {
  if (isArray(from) && isArray(to)) return widens(elementType(from), elementType(to));
  return from === to || WIDENINGS.some((types) => types.includes(from) && types.indexOf(from) < types.indexOf(to));
}

export function describeType(type: ValueType): string {
  if (isCompound(type)) return isArray(type) ? `an array (${type})` : 'a result of TOPK_AGG';
  return type === 'term' ? 'an RDF term' : type === 'integer' ? 'an integer' : `a ${type}`;
}

export function isStringLiteral(expr: Expr): boolean {
  return expr.kind === 'constant' && expr.type === 'string';
}

function isUntypedNull(expr: Expr): boolean {
  return isNull(expr) && expr.type === 'term';
}

/** A call of one argument, worked out now if that is a constant. */
function folded(name: string, arg: Expr): Expr {
  const result = call(name, arg);
  if (arg.kind !== 'constant') return result;
  return constant(result.type, isNull(arg) ? null : overloadOf({ name, args: [arg] }).apply(arg.value as never));
}

function conversion(expr: Expr, to: ValueType): Expr | undefined {
  if (expr.type === 'boolean' && isNumeric(to)) {
    return convert(call('if', expr, constant('integer', 1), constant('integer', 0)), to);
  }
  return castSteps(expr.type, to)?.reduce((value, name) => folded(name, value), expr);
}

function convert(expr: Expr, to: ValueType): Expr | undefined {
  if (isNull(expr)) return constant(to, null);
  return expr.type === to ? expr : to === 'term' ? call('term', expr) : conversion(expr, to);
}

/** A value that does not convert becomes null, but a literal that does not is an error. */
export function cast(context: Context, operand: Operand, to: ValueType): Expr {
  const { expr } = operand;
  const result = convert(expr, to);
  if (!result)
    throw fault(context, 'invalid', `${describeType(expr.type)} cannot be cast to ${describeType(to)}`, operand);
  if (expr.kind === 'constant' && !isNull(expr) && isNull(result)) {
    throw fault(context, 'invalid', `'${String(expr.value)}' is not ${describeType(to)}`, operand);
  }
  return result;
}

function fits(expr: Expr, type: ValueType): boolean {
  // MySQL and SQL Server write truth as 0 and 1.
  const isBit = expr.kind === 'constant' && expr.type === 'integer' && (expr.value === 0 || expr.value === 1);
  return widens(expr.type, type) || isUntypedNull(expr) || isStringLiteral(expr) || (isBit && type === 'boolean');
}

/** `user` is how a message calls what needs this type. */
export function coerce(context: Context, operand: Operand, type: ValueType, user: string): Expr {
  if (fits(operand.expr, type)) return cast(context, operand, type);
  const message = `${user} needs ${describeType(type)}, but this is ${describeType(operand.expr.type)}`;
  throw fault(context, 'invalid', message, operand, type === 'boolean' ? undefined : 'Convert it with CAST.');
}

/** All in one type, which is that of NULL if they are all NULL. */
export function unify(context: Context, operands: readonly Operand[], user: string): Expr[] {
  const typed = operands.filter(({ expr }) => !isUntypedNull(expr));
  const firm = typed.filter(({ expr }) => !isStringLiteral(expr));
  let type = typed.length > 0 ? (firm.at(0) ?? typed[0]).expr.type : 'term';
  firm.forEach((operand, i) => {
    const other = operand.expr.type;
    if (fits(operand.expr, type)) return;
    if (!firm.slice(0, i).every(({ expr }) => fits(expr, other))) {
      const message = `${user} cannot take both ${describeType(type)} and ${describeType(other)}`;
      throw fault(context, 'invalid', message, operand, 'Convert one with CAST.');
    }
    type = other;
  });
  return operands.map((operand) => cast(context, operand, type));
}

/**
 * The same for a comparison. An RDF term meets a number by its value, and a string literal by its text: as a term, the
 * literal would never equal an IRI or a string with a language.
 */
export function unifyCompared(context: Context, operands: readonly Operand[], user: string): Expr[] {
  const others = operands.filter(({ expr }) => expr.type !== 'term');
  const hasTerm = operands.some(({ expr }) => expr.type === 'term' && !isNull(expr));
  if (!hasTerm || others.length === 0) return unify(context, operands, user);
  if (others.every(({ expr }) => isNumeric(expr.type))) return operands.map((each) => cast(context, each, 'term'));
  if (!others.every(({ expr }) => isStringLiteral(expr))) return unify(context, operands, user);
  const vague = others.find(({ expr }) => expr.kind === 'constant' && /^-?\d/.test(String(expr.value)));
  if (vague && /^[<>]=?$/.test(user)) {
    const message = `${user} cannot tell whether to take an RDF term as text, a number or a time`;
    throw fault(context, 'invalid', message, vague, 'Convert the term with CAST.');
  }
  return operands.map((each) => cast(context, each, 'string'));
}

/** All in one numeric type. */
export function unifyNumbers(context: Context, operands: readonly Operand[], user: string): Expr[] {
  const wrong = operands.find(({ expr }) => !fits(expr, 'double'));
  if (wrong) {
    const message = `${user} needs a number, but this is ${describeType(wrong.expr.type)}`;
    throw fault(context, 'invalid', message, wrong, 'Convert it with CAST.');
  }
  if (operands.some(({ expr }) => isNumeric(expr.type))) return unify(context, operands, user);
  return operands.map((operand) => cast(context, operand, isNull(operand.expr) ? 'integer' : 'decimal'));
}

/** A NULL that nothing has given a type is a string. */
export function settled(expr: Expr): Expr {
  return isUntypedNull(expr) ? constant('string', null) : expr;
}

/** A value that can be in an array, which holds no terms and no arrays. */
export function asElement(context: Context, operand: Operand, user: string): Expr & { readonly type: ColumnType } {
  const expr = settled(operand.expr);
  if (expr.type !== 'term' && !isCompound(expr.type)) return expr as Expr & { type: ColumnType };
  const hint = expr.type === 'term' ? 'Convert it with CAST.' : undefined;
  throw fault(context, 'unsupported', `${user} of ${describeType(expr.type)} is not supported`, operand, hint);
}
