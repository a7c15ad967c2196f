// Reading an expression through the projection below it.

import type { Expr } from '../expr.js';
import { call, constant, isCall, isVolatile, mapArgs, sizeOf } from '../expr.js';
import type { Output, Plan } from '../plan.js';

const LARGEST_INLINED = 24;

/** Copies of a volatile expression would differ, and a chain of large ones would grow exponentially. */
export function canInline(outputs: readonly Output[]): boolean {
  return outputs.every(({ expr }) => sizeOf(expr) <= LARGEST_INLINED && !isVolatile(expr));
}

/** IF and COALESCE take their type from the branches that are not null, and what reads them must see no change. */
function keepingType(changed: Expr, original: Expr): Expr {
  if (changed.type === original.type || !(isCall(original, 'if') || isCall(original, 'coalesce'))) return changed;
  return original.type === 'term' ? call('term', changed) : constant(original.type, null);
}

function through(expr: Expr, lookUp: (name: string) => Expr | undefined): Expr {
  if (expr.kind === 'column') return lookUp(expr.name) ?? expr;
  const changed = mapArgs(expr, (arg) => through(arg, lookUp));
  return keepingType(changed, expr);
}

export function inline(expr: Expr, outputs: readonly Output[]): Expr {
  return through(expr, (wanted) => outputs.find(({ name }) => name === wanted)?.expr);
}

/** As `inline`, for many expressions. A projection may have thousands of outputs. */
export function inliner(outputs: readonly Output[]): (expr: Expr) => Expr {
  const exprs = new Map(outputs.toReversed().map(({ name, expr }) => [name, expr]));
  return (expr) => through(expr, (wanted) => exprs.get(wanted));
}

export function inlineAll(outputs: readonly Output[], below: readonly Output[]): Output[] {
  const inlined = inliner(below);
  return outputs.map(({ name, expr }) => ({ name, expr: inlined(expr) }));
}

/** A projection of a projection as one, where that is safe. */
export function mergeProjections(plan: Plan): Plan {
  if (plan.kind !== 'project' || plan.input.kind !== 'project' || !canInline(plan.input.outputs)) return plan;
  const below = plan.input;
  return { kind: 'project', input: below.input, outputs: inlineAll(plan.outputs, below.outputs) };
}
