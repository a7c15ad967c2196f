// From an unfolded plan to one that the engine runs. Each pass keeps the plan's rows and its columns.

import { dropSubsumed } from './passes/drop-subsumed.js';
import { flattenJoins } from './passes/flatten-joins.js';
import { groupStars } from './passes/group-stars.js';
import { mergeSameRow } from './passes/merge-same-row.js';
import { mergeSelfJoins } from './passes/merge-self-joins.js';
import { orderJoins } from './passes/order-joins.js';
import { placeWindows, placeWindowsAtScans } from './passes/place-windows.js';
import { pruneColumns } from './passes/prune-columns.js';
import { pushFilters } from './passes/push-filters.js';
import { removeDistinct } from './passes/remove-distinct.js';
import { simplifyPlan } from './passes/simplify-plan.js';
import type { Plan } from './plan.js';

const PASSES = [
  simplifyPlan,
  dropSubsumed,
  removeDistinct,
  flattenJoins,
  simplifyPlan,
  mergeSelfJoins,
  mergeSameRow,
  flattenJoins,
  simplifyPlan,
  removeDistinct,
  pushFilters,
  simplifyPlan,
  groupStars,
  orderJoins,
  pruneColumns,
  simplifyPlan,
  placeWindows,
];

export function optimise(plan: Plan): Plan {
  return PASSES.reduce((current, pass) => pass(current), plan);
}

/** Only what the engine cannot do without. Tests compare the two. */
export function makeRunnable(plan: Plan): Plan {
  return placeWindowsAtScans(orderJoins(plan));
}
