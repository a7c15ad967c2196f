// What counts as a solution of a query: the rows that the stream operators compare.

import { distinct, keep, project, UNIT } from '../plan/build.js';
import { columnsOf, namesOf } from '../plan/columns.js';
import { columnsIn, readsOnly, TRUE } from '../plan/expr.js';
import { isVisible } from '../plan/names.js';
import { slotsOf } from '../plan/patterns.js';
import type { Plan, Query, SortKey, TriplePattern } from '../plan/plan.js';
import type { Diagnostic } from '../values/errors.js';
import type { Term } from '../values/term.js';
import { kindOf } from '../values/term.js';

export interface Solutions {
  readonly plan: Plan;
  /** Those that leave. The plan may have more, for `order`. */
  readonly variables: readonly string[];
  /** Those of them that the query uses, if not all. The others may match implied individuals. */
  readonly used?: readonly string[];
  readonly order?: readonly SortKey[];
  readonly warnings?: readonly Diagnostic[];
}

function ofSelect({ plan, operator, order = [], locate, relational }: Query, variables: readonly string[]): Solutions {
  const hidden = order.findIndex(({ expr }) => !readsOnly(expr, new Set(variables)));
  if (relational || operator === 'rstream' || hidden < 0) return { plan, variables, order };
  // A difference is taken of the selected variables, which leaves nothing else to sort by.
  const warning = {
    message: `the rows of ${operator.toUpperCase()} are put in order only as far as ORDER BY goes by selected variables`,
    location: locate(columnsIn(order[hidden].expr)[0].name),
    hint: 'Select what they are ordered by.',
  };
  return { plan, variables, order: order.slice(0, hidden), warnings: [warning] };
}

function ofConstruct(plan: Plan, template: readonly TriplePattern[]): Solutions {
  const parts = template.flatMap(slotsOf);
  const used = columnsIn(...parts);
  if (parts.some((part) => part.kind === 'constant' && kindOf(part.value as Term) === 'blank')) {
    // Each solution gets nodes of its own, so all of its variables tell it from another.
    const written = columnsOf(plan).filter(({ name }) => isVisible(name));
    const variables = [...new Set([...used, ...written].map(({ name }) => name))];
    return { plan, variables, used: used.map(({ name }) => name) };
  }
  const bound = used.filter(({ name }) => namesOf(plan).has(name));
  return { plan: distinct(project(plan, keep(bound))), variables: used.map(({ name }) => name) };
}

export function solutionsOf(query: Query): Solutions {
  const { plan, form } = query;
  if (form.kind === 'construct') return ofConstruct(plan, form.template);
  if (form.kind === 'ask') {
    const name = '?boolean';
    return { plan: { kind: 'exists', inputs: [UNIT, project(plan, [])], condition: TRUE, name }, variables: [name] };
  }
  const variables = form.variables.map(({ name }) => name);
  return ofSelect(query, variables);
}
