// Tests and choices under SQL's rules for null, over expressions that already have one type.

import type { Expr } from '../../plan/expr.js';
import { call, constant, FALSE, isNull } from '../../plan/expr.js';
import { EMPTY_ARRAY } from '../../values/array-text.js';
import { literal } from '../../values/term.js';
import type { Value, ValueType } from '../../values/value.js';
import { isArray, isCompound } from '../../values/value.js';

export const UNKNOWN = constant('boolean', null);

export function coalesce(...args: Expr[]): Expr {
  const open = args.filter((arg) => !isNull(arg));
  return open.length > 1 ? call('coalesce', ...open) : (open.at(0) ?? args[0]);
}

/** An unknown condition counts as false. */
export function choose(condition: Expr, then: Expr, otherwise: Expr = constant(then.type, null)): Expr {
  return isNull(then) && isNull(otherwise) ? then : call('if', coalesce(condition, FALSE), then, otherwise);
}

/** `operator` is one of SQL's six comparisons. */
export function compare(operator: string, a: Expr, b: Expr): Expr {
  if (!isCompound(a.type) && a.type !== 'geometry') return call(operator === '<>' ? '!=' : operator, a, b);
  if (operator === '=') return call('sameTerm', a, b);
  if (operator === '<>') return call('!', call('sameTerm', a, b));
  return isArray(a.type)
    ? call(operator, call('sql:array_order', a, b), constant('integer', 0))
    : compare(operator, call('str', a), call('str', b));
}

const SOME_VALUE: Partial<Record<ValueType, Value>> = {
  string: '',
  boolean: false,
  date: '1970-01-01',
  geometry: 'POINT(0 0)',
  term: literal(''),
};

/** Two values that are never null, and that are the same just where the expression's are, null or not. */
export function nullSafe(expr: Expr): Expr[] {
  const filler = SOME_VALUE[expr.type] ?? (isCompound(expr.type) ? EMPTY_ARRAY : 0);
  return [call('bound', expr), coalesce(expr, constant(expr.type, filler))];
}
