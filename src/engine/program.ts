// A query as the engine takes it.

import type { Output, Plan, SortKey, StreamOperator, TriplePattern } from '../plan/plan.js';
import type { StreamWindow } from '../plan/window.js';
import type { Batch } from '../values/batch.js';
import type { Limits } from '../values/limits.js';
import type { Tick } from '../values/time.js';

/** By their sources' names. */
export type Tables = ReadonlyMap<string, Batch>;

/** By a window's key, the plan of its selection: the place of each event that matches, then its partition's key. */
export type Selections = ReadonlyMap<string, Plan>;

export interface Program {
  /** Keeps its blank nodes apart from those of other queries. */
  readonly name: string;
  /** Its rows are the solutions, one for one, though terms are still in their parts. */
  readonly plan: Plan;
  readonly operator: StreamOperator;
  /** The variables of a solution that leaves, from the plan's columns. */
  readonly outputs: readonly Output[];
  /** Over the plan's columns. */
  readonly order: readonly SortKey[];
  /** For CONSTRUCT, over `outputs`. */
  readonly template?: readonly TriplePattern[];
  readonly windows: readonly StreamWindow[];
  /** Those that bring rows to its lasting facts, and give no instants. They depend on the ontology. */
  readonly feeding: readonly StreamWindow[];
  readonly selections: Selections;
  /** The streams that are other queries' outputs. */
  readonly derived: readonly string[];
  /** The static rows that it was compiled against. */
  readonly tables: Tables;
  readonly tick: Tick;
  readonly limits: Limits;
}

/** All the windows that need rows. */
export function windowsRead({ windows, feeding }: Program): StreamWindow[] {
  return [...windows, ...feeding];
}
