// What a plan gives while all its windows are empty. Flink has no row to give it for, so the engine works it out.

import { Dataflow } from '../../engine/dataflow.js';
import type { Program } from '../../engine/program.js';
import { readsClock } from '../../plan/analyses/clock.js';
import { needsRows } from '../../plan/analyses/needs-rows.js';
import { empty, isEmpty } from '../../plan/build.js';
import { columnsOf } from '../../plan/columns.js';
import { column } from '../../plan/expr.js';
import type { Let, Plan } from '../../plan/plan.js';
import { mapInputs, transform } from '../../plan/walk.js';
import type { Batch } from '../../values/batch.js';
import { rowsOf } from '../../values/batch.js';
import type { Tick } from '../../values/time.js';

type Context = Pick<Program, 'tables' | 'tick'>;

/** Gives the plan's rows at one instant after another, with no row in any window. */
function unfed(plan: Plan, { tables, tick }: Context): (instant: number) => Batch {
  const dataflow = new Dataflow(tables, tick);
  const holder = dataflow.hold(plan);
  return (instant) => {
    dataflow.open(instant);
    dataflow.close(instant);
    return holder.contents();
  };
}

function inlined({ name, inputs: [shared, rest] }: Let): Plan {
  const columns = columnsOf(shared);
  return transform(rest, (node) => {
    if (node.kind !== 'use' || node.name !== name) return node;
    const outputs = node.columns.map((own, i) => ({ name: own.name, expr: column(columns[i]) }));
    return { kind: 'project', input: shared, outputs };
  });
}

function folded(plan: Plan, context: Context): Plan {
  const nothing = empty(columnsOf(plan));
  if (needsRows(plan)) return nothing;
  if (readsClock(plan)) return mapInputs(plan, (input) => folded(input, context));
  return { ...nothing, rows: rowsOf(unfed(plan, context)(0)) };
}

/** A plan that reads nothing but the clock. Undefined if it would never have a row. */
export function whenEmpty(plan: Plan, context: Context): Plan | undefined {
  const flat = transform(plan, (node) => (node.kind === 'let' ? inlined(node) : node));
  const left = folded(flat, context);
  return isEmpty(left) ? undefined : left;
}

/** For a plan from `whenEmpty`. The instants must come in order. */
export function rowsWhenEmpty(plan: Plan, tick: Tick): (instant: number) => Batch {
  return unfed(plan, { tables: new Map(), tick });
}
