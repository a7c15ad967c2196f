// Whether a view is a stream: each of its rows comes of one row of a stream, at that row's time, and stays for good.

import type { Plan, Scan } from '../../plan/plan.js';
import { nodesOf, transform } from '../../plan/walk.js';
import { NOW_WINDOW } from '../../plan/window.js';
import { isUnbounded } from './windows.js';

function isWholeStream(plan: Plan): plan is Scan & Required<Pick<Scan, 'window'>> {
  return plan.kind === 'scan' && plan.window !== undefined && isUnbounded(plan.window.window);
}

/** A transform may also read [NOW], and look its rows up in a relation that changes. */
export function flows(plan: Plan, isTransform: boolean): boolean {
  const isSource = (node: Plan): boolean =>
    isWholeStream(node) || (isTransform && node.kind === 'scan' && node.window?.window.momentary === true);
  const changes = (node: Plan): boolean => node.kind === 'use' || (node.kind === 'scan' && node.window !== undefined);
  const isLookedUp = (input: Plan): boolean => !nodesOf(input).some(isTransform ? isSource : changes);
  switch (plan.kind) {
    case 'filter':
    case 'project':
    case 'unnest':
      return flows(plan.input, isTransform);
    case 'join': {
      const others = plan.inputs.filter((input) => !isLookedUp(input));
      return others.length === 1 && flows(others[0], isTransform);
    }
    case 'optional':
    case 'exists':
      return isLookedUp(plan.inputs[1]) && flows(plan.inputs[0], isTransform);
    case 'union':
      return plan.inputs.every((input) => flows(input, isTransform));
    default:
      return isSource(plan);
  }
}

/** For a plan that flows: ISTREAM(f(S [UNBOUNDED])) = RSTREAM(f(S [NOW])), and that keeps no state. */
export function momentary(plan: Plan): Plan {
  return transform(plan, (node) =>
    isWholeStream(node) ? { ...node, window: { ...node.window, window: NOW_WINDOW } } : node,
  );
}
