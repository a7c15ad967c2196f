// Any nest of joins, filters and projections = one projection of one join, which later passes can see whole.

import { join, keep, project } from '../build.js';
import { columnsOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { and } from '../expr.js';
import type { Output, Plan } from '../plan.js';
import { inputsOf, mapInputs } from '../walk.js';
import { canInline, inline, inlineAll } from './inline.js';

export interface Flat {
  readonly inputs: readonly Plan[];
  readonly conditions: readonly Expr[];
  readonly outputs: readonly Output[];
}

function single(plan: Plan): Flat {
  return { inputs: [plan], conditions: [], outputs: keep(columnsOf(plan)) };
}

export function assemble({ inputs, conditions, outputs }: Flat): Plan {
  return project(join(inputs, and(conditions)), outputs);
}

export function flatten(plan: Plan): Flat {
  if (plan.kind !== 'join' && plan.kind !== 'filter' && plan.kind !== 'project') {
    return single(mapInputs(plan, flattenJoins));
  }
  const parts = inputsOf(plan)
    .map(flatten)
    .map((part) => (canInline(part.outputs) ? part : single(assemble(part))));
  const inputs = parts.flatMap((part) => part.inputs);
  const conditions = parts.flatMap((part) => part.conditions);
  const outputs = parts.flatMap((part) => part.outputs);
  if (plan.kind !== 'project') return { inputs, conditions: [...conditions, inline(plan.condition, outputs)], outputs };
  return { inputs, conditions, outputs: inlineAll(plan.outputs, outputs) };
}

export function flattenJoins(plan: Plan): Plan {
  return assemble(flatten(plan));
}
