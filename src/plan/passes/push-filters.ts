// Tests each condition as early as its columns are there, so that less reaches an operator with state.

import { toTerm } from '../../values/lexical.js';
import { filter, join, keep, project } from '../build.js';
import { columnsOf, namesOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { and, conjuncts, isCall, readsOnly } from '../expr.js';
import type { Closure, Plan } from '../plan.js';
import { mapInputs } from '../walk.js';
import { canInline, inline } from './inline.js';

/** Those that read only these columns, and the others. */
function split(conditions: readonly Expr[], names: ReadonlySet<string>): Expr[][] {
  return [true, false].map((side) => conditions.filter((condition) => readsOnly(condition, names) === side));
}

/** A path with a known end is followed from there alone, backwards if need be. */
function started(plan: Closure, conditions: readonly Expr[]): Plan {
  for (const condition of conditions) {
    const [end, start] = isCall(condition, 'sameTerm') ? condition.args : [];
    if (end?.kind !== 'column' || start.kind !== 'constant') continue;
    if (plan.partition.some(({ name }) => name === end.name)) continue;
    const [from, to] = end.name === plan.from.name ? [plan.from, plan.to] : [plan.to, plan.from];
    const value = start.type === from.type ? start.value : toTerm(start.type, start.value);
    return project({ ...plan, from, to, start: value }, keep(columnsOf(plan)));
  }
  return plan;
}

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
        const [own, others] = split(open, namesOf(input));
        open = others;
        return push(input, own);
      });
      return join(inputs, and(open));
    }
    case 'optional':
    case 'exists':
    case 'nearest': {
      const [left, right] = plan.inputs;
      const [early, late] = split(conditions, namesOf(left));
      const [ofRight, ofPair] = split(conjuncts(plan.condition), namesOf(right));
      return filter({ ...plan, inputs: [push(left, early), push(right, ofRight)], condition: and(ofPair) }, ...late);
    }
    case 'unnest': {
      const [early, late] = split(conditions, namesOf(plan.input));
      return filter({ ...plan, input: push(plan.input, early) }, ...late);
    }
    case 'closure':
      return filter(started({ ...plan, input: pushFilters(plan.input) }, conditions), ...conditions);
    case 'aggregate': {
      const [early, late] = plan.total
        ? [[], conditions]
        : split(conditions, new Set(plan.keys.map(({ name }) => name)));
      return filter({ ...plan, input: push(plan.input, early) }, ...late);
    }
    default: {
      if (plan.kind !== 'project' || !canInline(plan.outputs))
        return filter(mapInputs(plan, pushFilters), ...conditions);
      const below = conditions.map((condition) => inline(condition, plan.outputs));
      return { ...plan, input: push(plan.input, below) };
    }
  }
}

export function pushFilters(plan: Plan): Plan {
  return push(plan, []);
}
