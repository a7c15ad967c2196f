// Readies a plan for checkpoints. A window that only grows cannot be refilled from its newest rows, so all that the
// plan remembers of it must lie in operators that can be saved: an aggregate, DISTINCT or LIMIT straight over its
// rows, or else a `retain` that never lets go.

import { isStatic, streamScans, windowsRowByRow } from '../analyses/streams.js';
import type { Plan } from '../plan.js';
import { mapInputs } from '../walk.js';
import type { StreamWindow } from '../window.js';
import { onlyGrows } from '../window.js';

function growingWindowsOf(plan: Plan): StreamWindow[] {
  return streamScans(plan).flatMap(({ window }) => (window && onlyGrows(window.window) ? [window] : []));
}

/** Each of its rows comes from one row of a window that only grows. */
function grows(plan: Plan): boolean {
  const windows = windowsRowByRow(plan);
  return windows.length > 0 && windows.every(({ window }) => onlyGrows(window));
}

/** Its state stands for all the rows that windows which only grow have given it. */
export function isSummary(plan: Plan): boolean {
  if (plan.kind === 'retain') return onlyGrows(plan.window.window);
  if (plan.kind === 'aggregate' || plan.kind === 'limit') return grows(plan.input);
  if (plan.kind !== 'distinct') return false;
  // Static rows come again after a checkpoint, which does not change a set.
  const parts = plan.input.kind === 'union' ? plan.input.inputs : [plan.input];
  return parts.some(grows) && parts.every((part) => grows(part) || isStatic(part));
}

/** What the operators above do with a plan's rows. */
type Fate = 'kept' | 'forgotten' | 'folded';

/** Undefined if a checkpoint would have to keep more than the plan does. */
export function keepGrowingState(top: Plan, fateOfRows: Exclude<Fate, 'folded'>): Plan | undefined {
  if (top.kind === 'project') {
    // An answer is sorted by the columns below its projections, and must be in the same order with checkpoints.
    const input = keepGrowingState(top.input, fateOfRows);
    return input && { ...top, input };
  }
  let isPossible = true;
  const visit = (plan: Plan, fate: Fate): Plan => {
    const [window] = growingWindowsOf(plan);
    if (!window || isSummary(plan)) return plan;
    if (grows(plan)) {
      isPossible &&= fate !== 'folded';
      return fate === 'kept' ? { kind: 'retain', window, input: plan } : plan;
    }
    if (plan.kind === 'let') return { ...plan, inputs: [visit(plan.inputs[0], 'kept'), visit(plan.inputs[1], fate)] };
    const isJoin = plan.kind === 'join' || plan.kind === 'optional' || plan.kind === 'exists';
    const isLookup = isJoin && isStatic(plan.inputs[1]);
    const passesOn = isLookup || ['filter', 'project', 'unnest', 'union'].includes(plan.kind);
    const folds = plan.kind === 'aggregate' || plan.kind === 'distinct' || plan.kind === 'limit';
    return mapInputs(plan, (input) => visit(input, passesOn ? fate : folds ? 'folded' : 'kept'));
  };
  const plan = visit(top, fateOfRows);
  return isPossible ? plan : undefined;
}
