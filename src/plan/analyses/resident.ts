// The tables of a plan that stay in a database.

import type { Plan, Scan } from '../plan.js';
import { inputsOf, perNode } from '../walk.js';

export const residentScans: (plan: Plan) => readonly Scan[] = perNode((plan) =>
  plan.kind === 'scan' && (plan.source.residence ?? plan.source.read) ? [plan] : inputsOf(plan).flatMap(residentScans),
);

export function readsResident(plan: Plan): boolean {
  return residentScans(plan).length > 0;
}
