// What counts as a solution of a query: the rows that the stream operators compare.

import { distinct, keep, project } from '../plan/build.js';
import { columnsOf, namesOf } from '../plan/columns.js';
import { columnsIn } from '../plan/expr.js';
import type { Plan, Query } from '../plan/plan.js';
import type { Term } from '../values/term.js';
import { kindOf } from '../values/term.js';

export interface Solutions {
  readonly plan: Plan;
  readonly variables: readonly string[];
}

export function solutionsOf({ plan, form }: Query): Solutions {
  if (form.kind === 'select') return { plan, variables: form.variables.map(({ name }) => name) };
  const parts = form.template.flatMap(({ subject, predicate, object }) => [subject, predicate, object]);
  const used = columnsIn(...parts);
  if (parts.some((part) => part.kind === 'constant' && kindOf(part.value as Term) === 'blank')) {
    // Each solution gets nodes of its own, so all of its variables tell it from another.
    const written = columnsOf(plan).filter(({ name }) => /^\?[^.]/.test(name));
    return { plan, variables: [...new Set([...used, ...written].map(({ name }) => name))] };
  }
  const bound = used.filter(({ name }) => namesOf(plan).has(name));
  return { plan: distinct(project(plan, keep(bound))), variables: used.map(({ name }) => name) };
}
