// The rules that temporal axioms compile to. Their bodies have a `lasting` node, which the reader gives a window.

import type { Plan } from '../plan/plan.js';
import type { Lasting } from '../plan/temporal.js';
import { inputsOf, mapInputs, perNode } from '../plan/walk.js';

export const hasLasting: (plan: Plan) => boolean = perNode(
  (plan) => plan.kind === 'lasting' || inputsOf(plan).some(hasLasting),
);

/** Only joins stand above that node, so its times come out of the body. */
export function seenThrough(body: Plan, view: Pick<Lasting, 'window' | 'times'>): Plan {
  if (body.kind === 'lasting') return { ...body, ...view };
  return hasLasting(body) ? mapInputs(body, (input) => seenThrough(input, view)) : body;
}
