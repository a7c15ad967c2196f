// The functions and operators on arrays. As in PostgreSQL, those that build one take a null array as an empty one.

import type { Expr } from '../../plan/expr.js';
import { call, constant, isNull, or } from '../../plan/expr.js';
import { arrayOf, elementsOf } from '../../values/array.js';
import { EMPTY_ARRAY } from '../../values/array-text.js';
import type { ColumnType } from '../../values/value.js';
import { arrayType, isArray, isCompound } from '../../values/value.js';
import { asElement, cast, coerce, describeType, isStringLiteral, unify } from './coercion.js';
import type { Context, Operand } from './context.js';
import { fault } from './context.js';
import { BOXES_MEET } from './geometry.js';
import { choose, coalesce } from './logic.js';
import { isAmong } from './operators.js';
import type { Invocation, SqlFunction, SqlFunctions } from './signature.js';

const [ZERO, ONE] = [constant('integer', 0), constant('integer', 1)];

export function asArray(context: Context, operand: Operand, user: string): Expr {
  if (isArray(operand.expr.type)) return operand.expr;
  const hint =
    operand.expr.type === 'string' || operand.expr.type === 'term'
      ? 'Convert it with a cast, such as ::text[].'
      : undefined;
  throw fault(
    context,
    'invalid',
    `${user} needs an array, but this is ${describeType(operand.expr.type)}`,
    operand,
    hint,
  );
}

/** The array of just this element, even if it is null. */
export function alone(element: Expr): Expr {
  const type = element.type as ColumnType;
  return coalesce(call('sql:array', element), constant(arrayType(type), arrayOf(type, [null])));
}

function construct({ context, name, args, offset }: Invocation): Expr {
  if (args.length === 0) {
    throw fault(context, 'invalid', 'an empty array needs a type', { offset }, 'Write it like ARRAY[]::integer[].');
  }
  const elements = unify(context, args, name).map((expr, i) => asElement(context, { ...args[i], expr }, 'an array'));
  const [{ type }] = elements;
  const values = elements.flatMap((each: Expr) => (each.kind === 'constant' ? [each.value] : []));
  if (values.length === elements.length) return constant(arrayType(type), arrayOf(type, values));
  return call('sql:array_cat', ...elements.map(alone));
}

/** An array and a value, in types that fit each other. A string literal or NULL may stand for either. */
function withElement(context: Context, array: Operand, element: Operand, user: string): [Expr, Expr] {
  if (isStringLiteral(array.expr) || (isNull(array.expr) && !isArray(array.expr.type))) {
    const value = asElement(context, element, user);
    return [cast(context, array, arrayType(value.type)), value];
  }
  const first = { ...array, expr: call('sql:element', asArray(context, array, user), ONE) };
  const [, value] = unify(context, [first, element], user);
  return [cast(context, array, arrayType(value.type as ColumnType)), value];
}

/** The arrays that each result of `joined` is made of. It reads each twice, so a chain of it must not nest. */
const joinedParts = new WeakMap<Expr, readonly Expr[]>();

function joined(...operands: Expr[]): Expr {
  const parts = operands.flatMap((operand) => joinedParts.get(operand) ?? operand);
  const all = call('sql:array_cat', ...parts.map((part) => coalesce(part, constant(part.type, EMPTY_ARRAY))));
  const result = choose(or(parts.map((part) => call('bound', part))), all);
  joinedParts.set(result, parts);
  return result;
}

function arrays({ context, name, args }: Invocation): Expr[] {
  return unify(context, args, name).map((expr, i) => asArray(context, { ...args[i], expr }, name));
}

function append({ context, name, args }: Invocation): Expr {
  const [array, element] = withElement(context, args[0], args[1], name);
  return joined(array, alone(element));
}

function prepend({ context, name, args }: Invocation): Expr {
  const [array, element] = withElement(context, args[1], args[0], name);
  return joined(alone(element), array);
}

/** Next to an array, a string literal or NULL is an array too. */
function concatenate(invocation: Invocation): Expr {
  const { context, args } = invocation;
  if (!args.some(({ expr }) => isArray(expr.type)))
    return call('concat', ...args.map((arg) => cast(context, arg, 'string')));
  const [left, right] = args.map(
    ({ expr }) => isArray(expr.type) || isStringLiteral(expr) || (isNull(expr) && expr.type === 'term'),
  );
  return left && right ? joined(...arrays(invocation)) : left ? append(invocation) : prepend(invocation);
}

/** An array, and then some integers. */
function indexed(count: number, build: (array: Expr, ...numbers: Expr[]) => Expr): SqlFunction {
  return {
    arity: [1 + count, 1 + count],
    lower: ({ context, name, args: [array, ...numbers] }) =>
      build(asArray(context, array, name), ...numbers.map((each) => coerce(context, each, 'integer', name))),
  };
}

/** An empty array has no dimension, and any other has one. */
function bound(of: (length: Expr) => Expr): SqlFunction {
  return indexed(1, (array, dimension) => {
    const length = call('sql:cardinality', array);
    return choose(call('&&', call('=', dimension, ONE), call('>', length, ZERO)), of(length));
  });
}

function position({ context, name, args }: Invocation): Expr {
  const [array, element] = withElement(context, args[0], args[1], name);
  return call(
    'sql:array_position',
    array,
    alone(element),
    args.length > 2 ? coerce(context, args[2], 'integer', name) : ONE,
  );
}

function remove({ context, name, args }: Invocation): Expr {
  const [array, element] = withElement(context, args[0], args[1], name);
  return call('sql:array_remove', array, alone(element));
}

function toText({ context, name, args: [array, ...rest] }: Invocation): Expr {
  const texts = cast(context, { ...array, expr: asArray(context, array, name) }, 'string[]');
  const [separator, ...forNull] = rest.map((each) => coerce(context, each, 'string', name));
  return coalesce(
    ...forNull.map((text) => call('sql:array_to_string', texts, separator, text)),
    call('sql:array_to_string', texts, separator),
  );
}

function quantified(operator: string, all: boolean): SqlFunction {
  return {
    arity: [2, 2],
    lower({ context, name, args }) {
      const [array, value] = withElement(context, args[1], args[0], name);
      if (operator === '=' && !all && array.kind === 'constant' && array.value !== null && value.type !== 'geometry') {
        const elements = elementsOf(value.type as ColumnType, array.value as string);
        return isAmong([value, ...elements.map((element) => constant(value.type, element))]);
      }
      const result = constant('boolean', all);
      const tested = call('sql:quantified', value, array, constant('string', operator), result);
      // Even a null compares with all of no elements.
      return coalesce(tested, choose(call('=', call('sql:cardinality', array), ZERO), result));
    },
  };
}

export function ranking(target: string): SqlFunction {
  return {
    arity: [1, 1],
    lower({ context, name, args: [arg] }) {
      const { type } = arg.expr;
      if (isCompound(type) && !isArray(type)) return call(target, arg.expr);
      throw fault(context, 'invalid', `${name} needs a result of TOPK_AGG, but this is ${describeType(type)}`, arg);
    },
  };
}

const QUANTIFIED = ['=', '<>', '<', '<=', '>', '>='].flatMap((operator): [string, SqlFunction][] => [
  [`${operator} ANY`, quantified(operator, false)],
  [`${operator} ALL`, quantified(operator, true)],
]);

export const ARRAY_FUNCTIONS: SqlFunctions = {
  ARRAY: { arity: [0, Infinity], lower: construct },
  'a subscript': indexed(1, (array, place) => call('sql:element', array, place)),
  'a slice': indexed(2, (array, first, last) => call('sql:slice', array, first, last)),
  '||': { arity: [2, 2], lower: concatenate },
  '@>': { arity: [2, 2], lower: (invocation) => call('sql:array_contains', ...arrays(invocation)) },
  '<@': { arity: [2, 2], lower: (invocation) => call('sql:array_contains', ...arrays(invocation).reverse()) },
  '&&': {
    arity: [2, 2],
    lower: (invocation) =>
      invocation.args.some(({ expr }) => expr.type === 'geometry')
        ? BOXES_MEET.lower(invocation)
        : call('sql:array_overlaps', ...arrays(invocation)),
  },
  ...Object.fromEntries(QUANTIFIED),
  'CARDINALITY, SET_CARDINALITY': indexed(0, (array) => call('sql:cardinality', array)),
  'ARRAY_LENGTH, ARRAY_UPPER': bound((length) => length),
  ARRAY_LOWER: bound(() => ONE),
  ARRAY_POSITION: { arity: [2, 3], lower: position },
  ARRAY_APPEND: { arity: [2, 2], lower: append },
  ARRAY_PREPEND: { arity: [2, 2], lower: prepend },
  ARRAY_CAT: { arity: [2, 2], lower: (invocation) => joined(...arrays(invocation)) },
  ARRAY_REMOVE: { arity: [2, 2], lower: remove },
  ARRAY_TO_STRING: { arity: [2, 3], lower: toText },
  TOPK_VALUES: ranking('sql:topk_values'),
  TOPK_FREQS: ranking('sql:topk_freqs'),
};
