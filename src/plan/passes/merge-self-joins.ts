// R ⋈ R = R, where the join equates R's key. A star pattern over a keyed stream becomes one scan.

import { join, keep, project } from '../build.js';
import { columnsOf } from '../columns.js';
import type { Join, Output, Plan, Scan } from '../plan.js';
import { transform } from '../walk.js';
import { equalityClasses, readFrom, rowIdentity } from './equalities.js';
import { inline, inlineAll } from './inline.js';

function merge(plan: Join): Plan {
  const classOf = equalityClasses(plan.condition);
  const firsts = new Map<string, Scan>();
  const replaced: Output[] = [];
  const inputs = plan.inputs.filter((input) => {
    const identity = input.kind === 'scan' ? rowIdentity(input, classOf) : undefined;
    if (input.kind !== 'scan' || identity === undefined) return true;
    const first = firsts.get(identity);
    if (!first) return !!firsts.set(identity, input);
    replaced.push(...readFrom(first, input));
    return false;
  });
  if (replaced.length === 0) return plan;
  const merged = join(inputs, inline(plan.condition, replaced));
  const outputs = inlineAll(keep(columnsOf(plan)), replaced);
  // One merge can equate the keys of another pair.
  return project(merged.kind === 'join' ? merge(merged) : merged, outputs);
}

export function mergeSelfJoins(plan: Plan): Plan {
  return transform(plan, (node) => (node.kind === 'join' ? merge(node) : node));
}
