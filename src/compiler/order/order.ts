// Rewrites joins on the order of states, so that their cost does not grow with the square of the window. This comes
// before unfolding, while the two readings of one pattern can still be seen to be the same.

import type { Use } from '../../ontology/rewrite/uses.js';
import { useOfInput } from '../../ontology/rewrite/uses.js';
import { join } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { and, conjuncts, isVolatile } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import { mapInputs } from '../../plan/walk.js';
import { withAdjacentStates } from './adjacent.js';
import { flattened } from './block.js';
import { withExtremeStates } from './extremes.js';

/** For a plan whose rows count as a set, and must also meet `around`. */
function rewriteBlock(plan: Plan, used: ReadonlySet<string>, around: readonly Expr[]): Plan {
  const flat = flattened(plan);
  let block = { inputs: flat.inputs, conditions: [...flat.conditions, ...around], used };
  if (block.conditions.some(isVolatile)) return plan;
  for (let inputs; (inputs = withAdjacentStates(block));) block = { ...block, inputs };
  const inputs = withExtremeStates(block);
  return inputs.every((input, i) => input === flat.inputs[i]) ? plan : join(inputs, and(flat.conditions));
}

function rewritten(given: Plan, use: Use): Plan {
  let plan = use.isSet ? rewriteBlock(given, use.variables, []) : given;
  if (plan.kind === 'exists') {
    const [left, right] = plan.inputs;
    plan = { ...plan, inputs: [left, rewriteBlock(right, namesOf(left), conjuncts(plan.condition))] };
  }
  let index = 0;
  return mapInputs(plan, (input) => rewritten(input, useOfInput(plan, index++, use)));
}

/** `variables` are those that are read from the plan's rows. */
export function rewriteOrder(plan: Plan, variables: readonly string[]): Plan {
  return rewritten(plan, { variables: new Set(variables), isSet: false });
}
