// Joins unfolded parts. A join distributes over branches, and most pairs fall away since their templates never meet.

import { join } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, isMissing, isNull, or } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import { spend } from '../../values/effort.js';
import type { Branch } from './branch.js';
import { isAlwaysBound, restricted, variablesOf } from './branch.js';
import { withinBudget } from './budget.js';

/** More for a term that later steps can decide more about. */
function specificity(term: Expr): number {
  return term.kind === 'constant' ? 2 : term.kind === 'fill' || term.type !== 'term' ? 1 : 0;
}

export interface Agreement {
  /** SPARQL's compatibility of two solutions. */
  readonly condition: Expr;
  /** Of their merge. */
  readonly terms: ReadonlyMap<string, Expr>;
}

export function agreement(left: Branch, right: Branch): Agreement {
  const terms = new Map(left.terms);
  const conditions: Expr[] = [];
  for (const [variable, b] of right.terms) {
    const a = left.terms.get(variable);
    if (a === undefined || isNull(a) || isNull(b)) {
      terms.set(variable, a === undefined || isNull(a) ? b : a);
      continue;
    }
    const sure = [...(isAlwaysBound(left, a) ? [a] : []), ...(isAlwaysBound(right, b) ? [b] : [])];
    const unsure = [a, b].filter((term) => !sure.includes(term));
    conditions.push(or([...unsure.map(isMissing), call('sameTerm', a, b)]));
    terms.set(variable, sure.sort((x, y) => specificity(y) - specificity(x))[0] ?? call('coalesce', a, b));
  }
  return { condition: and(conditions), terms };
}

function pairs(left: readonly Branch[], right: readonly Branch[], names: Names): Branch[] {
  return left.flatMap((a) =>
    right.flatMap((b) => {
      const { condition, terms } = agreement(a, b);
      return restricted({ plan: join([a.plan, b.plan]), terms }, condition, names);
    }),
  );
}

/** Takes the parts in an order that prunes early: those with few branches that share a variable with the rest. */
export function joinAll(parts: readonly (readonly Branch[])[], unit: Branch, names: Names): readonly Branch[] {
  const open = parts
    .map((branches) => ({ branches, variables: variablesOf(branches) }))
    .sort((a, b) => a.branches.length - b.branches.length);
  let joined = open.shift()?.branches ?? [unit];
  while (open.length > 0 && joined.length > 0) {
    spend(parts.length);
    const known = new Set(variablesOf(joined));
    const connected = open.findIndex(({ variables }) => variables.some((variable) => known.has(variable)));
    const [next] = open.splice(Math.max(0, connected), 1);
    joined = withinBudget(joined, next.branches, (left, right) => pairs(left, right, names), names);
  }
  return joined;
}
