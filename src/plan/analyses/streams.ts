// Which streams a plan reads.

import type { Plan, Scan } from '../plan.js';
import { inputsOf, perNode } from '../walk.js';

export const streamScans: (plan: Plan) => readonly Scan[] = perNode((plan) =>
  plan.kind === 'scan' && plan.source.kind === 'stream' ? [plan] : inputsOf(plan).flatMap(streamScans),
);

/** Its rows are the same at every instant. */
export function isStatic(plan: Plan): boolean {
  return streamScans(plan).length === 0;
}
