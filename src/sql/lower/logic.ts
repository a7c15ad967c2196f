// Tests and choices under SQL's rules for null, over expressions that already have one type.

import type { Expr } from '../../plan/expr.js';
import { call, constant, FALSE, isNull } from '../../plan/expr.js';

export const UNKNOWN = constant('boolean', null);

export function isMissing(expr: Expr): Expr {
  return call('!', call('bound', expr));
}

export function coalesce(...args: Expr[]): Expr {
  const open = args.filter((arg) => !isNull(arg));
  return open.length > 1 ? call('coalesce', ...open) : (open.at(0) ?? args[0]);
}

/** An unknown condition counts as false. */
export function choose(condition: Expr, then: Expr, otherwise: Expr = constant(then.type, null)): Expr {
  return isNull(then) && isNull(otherwise) ? then : call('if', coalesce(condition, FALSE), then, otherwise);
}
