// Readies a plan for checkpoints. A window that only grows cannot be refilled from its newest rows, so all that the
// plan remembers of it must lie in operators that can be saved: an aggregate or DISTINCT straight over its rows, or
// else a `retain` that never lets go.

import { isStatic, streamScans } from '../analyses/streams.js';
import type { Plan } from '../plan.js';
import { mapInputs, perNode } from '../walk.js';
import type { StreamWindow } from '../window.js';
import { onlyGrows } from '../window.js';

function growingWindowsOf(plan: Plan): StreamWindow[] {
  return streamScans(plan).flatMap(({ window }) => (window && onlyGrows(window.window) ? [window] : []));
}

/** Each of its rows comes from one row of a window that only grows. */
const grows: (plan: Plan) => boolean = perNode((plan) => {
  switch (plan.kind) {
    case 'scan':
      return growingWindowsOf(plan).length > 0;
    case 'filter':
    case 'project':
      return grows(plan.input);
    case 'join':
    case 'optional':
    case 'exists':
      return isStatic(plan.inputs[1]) && grows(plan.inputs[0]);
    case 'union':
      return plan.inputs.every(grows);
    default:
      return false;
  }
});

/** Its state stands for all the rows that windows which only grow have given it. */
export function isSummary(plan: Plan): boolean {
  if (plan.kind === 'retain') return onlyGrows(plan.window.window);
  if (plan.kind === 'aggregate') return grows(plan.input);
  if (plan.kind !== 'distinct') return false;
  // Static rows come again after a checkpoint, which does not change a set.
  const parts = plan.input.kind === 'union' ? plan.input.inputs : [plan.input];
  return parts.some(grows) && parts.every((part) => grows(part) || isStatic(part));
}

/** What the operators above do with a plan's rows. */
type Fate = 'kept' | 'forgotten' | 'folded';

/** Undefined if a checkpoint would have to keep more than the plan does. */
export function keepGrowingState(top: Plan, fateOfRows: Exclude<Fate, 'folded'>): Plan | undefined {
  let isPossible = true;
  const visit = (plan: Plan, fate: Fate): Plan => {
    const [window] = growingWindowsOf(plan);
    if (!window || isSummary(plan)) return plan;
    if (grows(plan)) {
      isPossible &&= fate !== 'folded';
      return fate === 'kept' ? { kind: 'retain', window, input: plan } : plan;
    }
    const isLookup = 'condition' in plan && 'inputs' in plan && isStatic(plan.inputs[1]);
    const passesOn = isLookup || plan.kind === 'filter' || plan.kind === 'project' || plan.kind === 'union';
    const folds = plan.kind === 'aggregate' || plan.kind === 'distinct' || plan.kind === 'limit';
    return mapInputs(plan, (input) => visit(input, passesOn ? fate : folds ? 'folded' : 'kept'));
  };
  const plan = visit(top, fateOfRows);
  return isPossible ? plan : undefined;
}
