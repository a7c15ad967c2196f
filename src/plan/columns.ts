// The columns that a plan gives, in order.

import { unreachable } from '../values/errors.js';
import type { Column } from '../values/value.js';
import { columnsIn } from './expr.js';
import type { Plan } from './plan.js';

const known = new WeakMap<Plan, readonly Column[]>();

export function columnsOf(plan: Plan): readonly Column[] {
  let columns = known.get(plan);
  if (!columns) known.set(plan, (columns = derive(plan)));
  return columns;
}

export function namesOf(plan: Plan): Set<string> {
  return new Set(columnsOf(plan).map(({ name }) => name));
}

function eachOnce(columns: readonly Column[]): Column[] {
  return [...new Map(columns.map((column) => [column.name, column])).values()];
}

function derive(plan: Plan): readonly Column[] {
  switch (plan.kind) {
    case 'pattern':
      return columnsIn(...plan.triples.flatMap(({ subject, predicate, object }) => [subject, predicate, object]));
    case 'scan':
    case 'values':
      return plan.columns;
    case 'filter':
    case 'distinct':
    case 'retain':
      return columnsOf(plan.input);
    case 'project':
      return plan.outputs.map(({ name, expr }) => ({ name, type: expr.type }));
    case 'join':
    case 'union':
      return eachOnce(plan.inputs.flatMap(columnsOf));
    case 'aggregate':
    case 'panes':
      return [...plan.keys, ...plan.calls];
    default:
      return unreachable(plan);
  }
}
