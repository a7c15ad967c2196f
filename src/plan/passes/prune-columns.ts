// Drops the columns and aggregates that nothing reads, above all before an operator that would store them.

import { distinct, keep, project } from '../build.js';
import { columnsOf, namesOf } from '../columns.js';
import { namesIn } from '../expr.js';
import type { Plan } from '../plan.js';
import { exprsOf, mapInputs } from '../walk.js';

type Needed = ReadonlySet<string>;

/** The plan with just the needed ones of its columns, in their order. */
function exactly(plan: Plan, needed: Needed): Plan {
  return project(atLeast(plan, needed), keep(columnsOf(plan).filter(({ name }) => needed.has(name))));
}

function atLeast(plan: Plan, needed: Needed): Plan {
  const isNeeded = ({ name }: { readonly name: string }): boolean => needed.has(name);
  const readBy = (node: Plan): string[] => namesIn(...exprsOf(node));
  switch (plan.kind) {
    case 'scan':
      return { ...plan, columns: plan.columns.filter(isNeeded) };
    case 'filter':
    case 'unnest':
      return { ...plan, input: atLeast(plan.input, new Set([...needed, ...readBy(plan)])) };
    case 'project': {
      const kept = { ...plan, outputs: plan.outputs.filter(isNeeded) };
      return project(atLeast(plan.input, new Set(readBy(kept))), kept.outputs);
    }
    case 'aggregate': {
      const kept = { ...plan, calls: plan.calls.filter(isNeeded) };
      return { ...kept, input: exactly(plan.input, new Set(readBy(kept))) };
    }
    case 'exists': {
      // Only whether a match is there counts, so the right side need give each just once.
      const [left, right] = plan.inputs;
      if (!needed.has(plan.name)) return atLeast(left, needed);
      const read = readBy(plan);
      return {
        ...plan,
        inputs: [exactly(left, new Set([...needed, ...read])), distinct(exactly(right, new Set(read)))],
      };
    }
    case 'join':
    case 'optional':
    case 'nearest':
    case 'limit':
    case 'union':
      return mapInputs(plan, (input) => exactly(input, new Set([...needed, ...readBy(plan)])));
    default:
      return mapInputs(plan, pruneColumns);
  }
}

export function pruneColumns(plan: Plan): Plan {
  return exactly(plan, namesOf(plan));
}
