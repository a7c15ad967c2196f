// Tests each condition as early as its columns are there, so that less reaches an operator with state.

import { filter, join } from '../build.js';
import { namesOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { and, conjuncts, readsOnly } from '../expr.js';
import type { Plan } from '../plan.js';
import { mapInputs } from '../walk.js';
import { canInline, inline } from './inline.js';

function push(plan: Plan, conditions: readonly Expr[]): Plan {
  switch (plan.kind) {
    case 'filter':
      return push(plan.input, [...conjuncts(plan.condition), ...conditions]);
    case 'union':
    case 'distinct':
      return mapInputs(plan, (input) => push(input, conditions));
    case 'join': {
      let open = [...conjuncts(plan.condition), ...conditions];
      const inputs = plan.inputs.map((input) => {
        const own = open.filter((condition) => readsOnly(condition, namesOf(input)));
        open = open.filter((condition) => !own.includes(condition));
        return push(input, own);
      });
      return join(inputs, and(open));
    }
    case 'aggregate': {
      const keys = new Set(plan.keys.map(({ name }) => name));
      const early = plan.total ? [] : conditions.filter((condition) => readsOnly(condition, keys));
      const late = conditions.filter((condition) => !early.includes(condition));
      return filter({ ...plan, input: push(plan.input, early) }, ...late);
    }
    case 'project':
      if (canInline(plan.outputs)) {
        const below = conditions.map((condition) => inline(condition, plan.outputs));
        return { ...plan, input: push(plan.input, below) };
      }
  }
  return filter(mapInputs(plan, pushFilters), ...conditions);
}

export function pushFilters(plan: Plan): Plan {
  return push(plan, []);
}
