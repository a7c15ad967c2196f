// Distributing a join over branches copies its other side. That keeps terms in parts, but repeated it grows a plan
// exponentially, so past a budget the branches are united instead.

import { makesFreshValues } from '../../plan/analyses/volatile.js';
import type { Names } from '../../plan/names.js';
import type { Plan } from '../../plan/plan.js';
import { inputsOf, perNode } from '../../plan/walk.js';
import type { Branch } from './branch.js';
import { united, variablesOf } from './branch.js';

/** How many scans a step may leave, if it copies any. */
const MOST_SCANS = 64;

const leavesIn: (plan: Plan) => number = perNode((plan) => Math.max(1, sumOf(inputsOf(plan))));

function sumOf(plans: readonly Plan[]): number {
  return plans.reduce((sum, plan) => sum + leavesIn(plan), 0);
}

function drawsValues({ plan }: Branch): boolean {
  return makesFreshValues(plan);
}

/** `combine` of the two sides as they are, or if that copies too much, of each as one branch. */
export function withinBudget(
  left: readonly Branch[],
  right: readonly Branch[],
  combine: (left: readonly Branch[], right: readonly Branch[]) => Branch[],
  names: Names,
): Branch[] {
  const size = (branches: readonly Branch[]): number => sumOf(branches.map(({ plan }) => plan));
  const combined = combine(left, right);
  // Each copy of RAND or BNODE would draw a value of its own.
  const copiesChance = (right.length > 1 && left.some(drawsValues)) || (left.length > 1 && right.some(drawsValues));
  if (!copiesChance && size(combined) <= Math.max(MOST_SCANS, size(left) + size(right))) return combined;
  const [a, b] = [left, right].map((branches) => united(branches, variablesOf(branches), names));
  return combine([a], [b]);
}
