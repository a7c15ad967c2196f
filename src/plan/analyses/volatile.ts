// Whether a plan gives other values each time that it is worked out, so that a copy of it would not give the same rows.

import { isVolatile } from '../expr.js';
import type { Plan } from '../plan.js';
import { exprsOf, inputsOf, perNode } from '../walk.js';

export const makesFreshValues: (plan: Plan) => boolean = perNode(
  (plan) => exprsOf(plan).some(isVolatile) || inputsOf(plan).some(makesFreshValues),
);
