// Simplifies every expression, and removes the parts of a plan that can have no rows.

import { notNullColumns } from '../analyses/not-null.js';
import { empty, filter, isEmpty, join, project, union } from '../build.js';
import { columnsOf } from '../columns.js';
import { FALSE } from '../expr.js';
import type { Output, Plan } from '../plan.js';
import { simplifyCondition, simplifyKeepingType } from '../simplify.js';
import { inputsOf, transform } from '../walk.js';
import { mergeProjections } from './inline.js';

function simplifyNode(plan: Plan): Plan {
  const nothing = empty(columnsOf(plan));
  if (plan.kind === 'union') {
    const inputs = plan.inputs.flatMap((input) =>
      input.kind === 'union' ? input.inputs : isEmpty(input) ? [] : input,
    );
    return inputs.length === 0 ? nothing : union(inputs);
  }
  const isOuter = plan.kind === 'optional' || plan.kind === 'exists' || plan.kind === 'lasting';
  const needed = isOuter ? [plan.inputs[0]] : plan.kind === 'let' ? [plan.inputs[1]] : inputsOf(plan);
  if (needed.some(isEmpty) && !(plan.kind === 'aggregate' && plan.total)) return nothing;
  if ('condition' in plan) {
    const notNull = new Set(inputsOf(plan).flatMap((input) => [...notNullColumns(input)]));
    const condition = simplifyCondition(plan.condition, notNull);
    if (isOuter) return { ...plan, condition };
    if (condition === FALSE) return nothing;
    if (plan.kind === 'nearest') return { ...plan, condition };
    return plan.kind === 'join' ? join(plan.inputs, condition) : filter(plan.input, condition);
  }
  if (plan.kind !== 'project' && plan.kind !== 'unnest') return plan;
  const notNull = notNullColumns(plan.input);
  const simplified = ({ name, expr }: Output): Output => ({ name, expr: simplifyKeepingType(expr, notNull) });
  if (plan.kind === 'unnest') return { ...plan, arrays: plan.arrays.map(simplified) };
  return project(plan.input, plan.outputs.map(simplified));
}

export function simplifyPlan(plan: Plan): Plan {
  return transform(plan, (node) => simplifyNode(mergeProjections(node)));
}
