// What the rest of a query makes of each basic graph pattern: which of its variables are read, and whether it
// matters how often a solution comes.

import { namesOf } from '../../plan/columns.js';
import { isVolatile, namesIn } from '../../plan/expr.js';
import type { AggregateFunction, Pattern, Plan } from '../../plan/plan.js';
import { exprsOf, mapInputs } from '../../plan/walk.js';

export interface Use {
  readonly variables: ReadonlySet<string>;
  readonly isSet: boolean;
  /** COUNT(*) counts its solutions, which differ by any variable that the query's text has. */
  readonly isCounted?: boolean;
}

const IGNORE_REPEATS: ReadonlySet<AggregateFunction> = new Set(['min', 'max', 'sample']);

export function useOfInput(plan: Plan, index: number, use: Use): Use {
  const exprs = exprsOf(plan);
  const isSet = use.isSet && !exprs.some(isVolatile);
  const isCounted =
    plan.kind === 'aggregate'
      ? plan.calls.some(({ fn, args }) => fn === 'count' && args.length === 0)
      : use.isCounted && !(plan.kind === 'project' && plan.selects);
  const reading = (names: Iterable<string>, asSet: boolean): Use => ({
    variables: new Set(names),
    isSet: asSet,
    isCounted,
  });
  switch (plan.kind) {
    case 'project': {
      // Handing a variable on is no use of it, unless a subquery selects it.
      const read = plan.outputs.filter(
        ({ name, expr }) => plan.selects || use.variables.has(name) || expr.kind !== 'column' || expr.name !== name,
      );
      return reading(namesIn(...read.map(({ expr }) => expr)), isSet);
    }
    case 'aggregate': {
      const ignoresRepeats = plan.calls.every(({ fn, distinct }) => distinct || IGNORE_REPEATS.has(fn));
      return reading(namesIn(...exprs), ignoresRepeats && !exprs.some(isVolatile));
    }
    case 'distinct':
    case 'closure':
      return reading(namesOf(plan), true);
    case 'numbered':
    case 'lasting':
      return { variables: new Set(namesIn(...exprs)), isSet: true };
    case 'limit':
      return reading([...use.variables, ...namesIn(...exprs)], false);
    case 'join':
    case 'nearest':
    case 'optional':
    case 'exists':
    case 'minus': {
      const shared = plan.inputs.flatMap((other, i) => (i === index ? [] : [...namesOf(other)]));
      const isTested = index === 1 && (plan.kind === 'exists' || plan.kind === 'minus');
      return reading([...(isTested ? [] : use.variables), ...shared, ...namesIn(...exprs)], isSet || isTested);
    }
    default:
      return reading([...use.variables, ...namesIn(...exprs)], isSet);
  }
}

/** Changes each pattern of a plan whose rows have this use. */
export function mapPatterns(plan: Plan, use: Use, change: (pattern: Pattern, use: Use) => Plan): Plan {
  if (plan.kind === 'pattern') return change(plan, use);
  let index = 0;
  return mapInputs(plan, (input) => mapPatterns(input, useOfInput(plan, index++, use), change));
}
