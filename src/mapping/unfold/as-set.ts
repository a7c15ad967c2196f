// Removes repeated solutions, as a graph and DISTINCT both demand.

import { distinct } from '../../plan/build.js';
import { FALSE, isNull } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import { sameTerm } from '../../plan/same-term.js';
import type { Branch } from './branch.js';
import { isAlwaysBound, termOf, united, variablesOf } from './branch.js';

function mayOverlap(a: Branch, b: Branch): boolean {
  return variablesOf([a, b]).every((variable) => {
    const [x, y] = [termOf(a, variable), termOf(b, variable)];
    if (!isAlwaysBound(a, x) && !isAlwaysBound(b, y)) return true;
    return !isNull(x) && !isNull(y) && sameTerm(x, y) !== FALSE;
  });
}

/** Each solution once. Only branches that may give the same one need to be put together for that. */
export function asSet(branches: readonly Branch[], names: Names): Branch[] {
  let groups: Branch[][] = [];
  for (const branch of branches) {
    const overlapping = groups.filter((group) => group.some((other) => mayOverlap(branch, other)));
    groups = [...groups.filter((group) => !overlapping.includes(group)), [...overlapping.flat(), branch]];
  }
  return groups.map((group) => {
    const { plan, terms } = united(group, variablesOf(group), names);
    return { plan: distinct(plan), terms };
  });
}
