// Foresees the keys that a join will ask for, from the rows that have yet to enter their windows. It is only a guess,
// which lets one look-up serve many instants.

import { filter } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { conjuncts, readsOnly } from '../../plan/expr.js';
import { keysOver } from '../../plan/join-keys.js';
import { canInline, inline } from '../../plan/passes/inline.js';
import type { Plan, Scan } from '../../plan/plan.js';
import { inputsOf } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import type { Batch } from '../../values/batch.js';
import type { Tick } from '../../values/time.js';
import { compilePipeline } from '../codegen/pipeline.js';
import { layoutOf } from '../layout.js';
import type { WindowFeed } from '../windows/feed.js';
import { scanReader } from '../windows/scan.js';

/** The keys, and the tests that rows must pass, over the columns of one window. */
interface Origin {
  readonly scan: Scan;
  readonly window: StreamWindow;
  readonly keys: readonly Expr[];
  readonly tests: readonly Expr[];
}

function originsOf(plan: Plan, keys: readonly Expr[], above: readonly Expr[]): Origin[] {
  const names = namesOf(plan);
  if (!keys.every((key) => readsOnly(key, names))) return [];
  const tests = [...above, ...(plan.kind === 'filter' ? conjuncts(plan.condition) : [])].filter((test) =>
    readsOnly(test, names),
  );
  if (plan.kind === 'scan') return plan.window ? [{ scan: plan, window: plan.window, keys, tests }] : [];
  if (plan.kind === 'lasting') return [];
  if (plan.kind !== 'project') return inputsOf(plan).flatMap((input) => originsOf(input, keys, tests));
  const below = (exprs: readonly Expr[]): Expr[] => exprs.map((expr) => inline(expr, plan.outputs));
  return canInline(plan.outputs) ? originsOf(plan.input, below(keys), below(tests)) : [];
}

/** Gives a function for the keys of about so many rows. */
export function lookahead(
  left: Plan,
  keys: readonly Expr[],
  feedOf: (window: StreamWindow) => WindowFeed,
  tick: Tick,
): (most: number) => Batch[] {
  const batches: Batch[] = [];
  const readers = originsOf(left, keys, []).map(({ scan, window, keys: own, tests }) => {
    const plan = keysOver(filter(scan, ...tests), own);
    const stages = plan.input.kind === 'filter' ? [plan.input, plan] : [plan];
    const pipeline = compilePipeline(layoutOf(scan), stages, layoutOf(plan), (rows) => batches.push(rows));
    return { feed: feedOf(window), read: scanReader(scan, tick, pipeline) };
  });
  return (most) => {
    for (const { feed, read } of readers) for (const rows of feed.upcoming(most)) read(rows, 1);
    return batches.splice(0);
  };
}
