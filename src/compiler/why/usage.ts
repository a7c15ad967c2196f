// Which variables a part of a query must give. A variable that nothing uses may match an implied individual, so a
// probe of that part must select just these.

import { useOfInput } from '../../ontology/rewrite/uses.js';
import { namesOf } from '../../plan/columns.js';
import type { Plan } from '../../plan/plan.js';
import { inputsOf } from '../../plan/walk.js';

export type Used = ReadonlySet<string>;

/** Those of a node's inputs, given those that are used of the node itself. */
export function usedInside(plan: Plan, variables: Used): Used {
  const names = inputsOf(plan).flatMap((input, i) => {
    const use = useOfInput(plan, i, { variables, isSet: false });
    return [...namesOf(input)].filter((name) => use.variables.has(name));
  });
  return new Set(names);
}
