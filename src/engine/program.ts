// A query as the engine takes it.

import type { Output, Plan, StreamOperator, TriplePattern } from '../plan/plan.js';
import type { StreamWindow } from '../plan/window.js';
import type { Tick } from '../values/time.js';

export interface Program {
  /** Its rows are the solutions, one for one, though terms are still in their parts. */
  readonly plan: Plan;
  readonly operator: StreamOperator;
  /** The variables of a solution that leaves, from the plan's columns. */
  readonly outputs: readonly Output[];
  /** For CONSTRUCT, over `outputs`. */
  readonly template?: readonly TriplePattern[];
  readonly windows: readonly StreamWindow[];
  readonly tick: Tick;
}
