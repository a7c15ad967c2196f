// Reading an expression through the projection below it.

import type { Expr } from '../expr.js';
import { argsOf, isVolatile, substitute } from '../expr.js';
import type { Output, Plan } from '../plan.js';

const LARGEST_INLINED = 24;

function sizeOf(expr: Expr): number {
  return argsOf(expr).reduce((size, arg) => size + sizeOf(arg), 1);
}

/** Copies of a volatile expression would differ, and a chain of large ones would grow exponentially. */
export function canInline(outputs: readonly Output[]): boolean {
  return outputs.every(({ expr }) => sizeOf(expr) <= LARGEST_INLINED && !isVolatile(expr));
}

export function inline(expr: Expr, outputs: readonly Output[]): Expr {
  return substitute(expr, (column) => outputs.find(({ name }) => name === column.name)?.expr ?? column);
}

/** A projection of a projection as one, where that is safe. */
export function mergeProjections(plan: Plan): Plan {
  if (plan.kind !== 'project' || plan.input.kind !== 'project' || !canInline(plan.input.outputs)) return plan;
  const below = plan.input;
  const outputs = plan.outputs.map(({ name, expr }) => ({ name, expr: inline(expr, below.outputs) }));
  return { kind: 'project', input: below.input, outputs };
}
