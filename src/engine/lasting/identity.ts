// Tells when two `lasting` nodes have the same facts, whatever they call their columns.

import type { Plan } from '../../plan/plan.js';
import type { Lasting } from '../../plan/temporal.js';
import { perNode } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import { windowKey } from '../../plan/window.js';
import { planText } from '../fingerprint.js';

/** Equal where the same facts hold at the same times. */
export const factsKey: (plan: Plan) => string = perNode((plan) => {
  const names = new Map<unknown, number>();
  return planText({ ...plan, window: undefined, times: undefined }, (holder, key, value) => {
    if (key === 'source' || key === 'template') return planText(value);
    if (key !== 'name' || ('kind' in holder && holder.kind === 'call')) return value;
    if (!names.has(value)) names.set(value, names.size);
    return names.get(value);
  });
});

/** Equal where the rows are. */
export function rowsKey(plan: Lasting): string {
  return [windowKey(plan.window as StreamWindow), plan.times !== undefined, factsKey(plan)].join();
}
