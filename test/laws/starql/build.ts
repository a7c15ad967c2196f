// Short ways to put a formula together.

import type { Comparison, Expression, Formula, Test, Variable } from '../../reference/starql/query.js';

export const COMPARISONS = ['<', '<=', '=', '!=', '>=', '>'] as const;

export const test = (left: Expression, operator: Comparison, right: Expression): Test => ({
  kind: 'test',
  operator,
  left,
  right,
});
export const plus = (left: Expression, amount: number): Expression => ({
  operator: amount < 0 ? '-' : '+',
  left,
  right: Math.abs(amount),
});
export const and = (parts: readonly Formula[]): Formula => (parts.length === 1 ? parts[0] : { kind: 'AND', parts });
export const not = (body: Formula): Formula => ({ kind: 'NOT', parts: [body] });

export function exists(variables: readonly Variable[], parts: readonly Formula[]): Formula {
  return { kind: 'EXISTS', variables, parts: [and(parts)] };
}

export function forall(variables: readonly Variable[], premises: readonly Formula[], conclusion: Formula): Formula {
  const body: Formula = premises.length > 0 ? { kind: 'IF', parts: [and(premises), conclusion] } : conclusion;
  return { kind: 'FORALL', variables, parts: [body] };
}
