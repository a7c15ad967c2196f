// The plan whose rows a job writes: a program's outputs, and whatever else the engine puts its solutions in order by.

import { isInOrder, splitTop } from '../../engine/output/output.js';
import type { Program } from '../../engine/program.js';
import { identifies } from '../../plan/analyses/keys.js';
import { TIME_COLUMN } from '../../plan/catalog.js';
import { columnsOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { column, columnsIn, exprKey, isCall, isVolatile } from '../../plan/expr.js';
import type { AggregateCall, Output, Plan } from '../../plan/plan.js';
import { inputsOf, mapInputs, nodesOf } from '../../plan/walk.js';
import type { Shape } from './shape.js';
import { pack } from './shape.js';
import { whenEmpty } from './when-empty.js';

const EVENT_TIME = column({ name: 'event time', type: TIME_COLUMN.type });
const EXACT: readonly AggregateCall['fn'][] = ['count', 'min', 'max'];

/** For a plan whose rows each come from one row of its leftmost scan. */
function withEventTime(plan: Plan): Plan {
  if (plan.kind === 'scan') {
    return {
      ...plan,
      columns: [...plan.columns, { name: EVENT_TIME.name, type: EVENT_TIME.type, from: TIME_COLUMN.name }],
    };
  }
  const [first] = inputsOf(plan);
  const timed = mapInputs(plan, (input) => (input === first ? withEventTime(input) : input));
  if (timed.kind !== 'project') return timed;
  return { ...timed, outputs: [...timed.outputs, { name: EVENT_TIME.name, expr: EVENT_TIME }] };
}

/** The columns whose values may depend on the order in which rows are added up. */
function varyingColumns(plan: Plan): Set<string> {
  const varying = new Set<string>();
  const varies = (...exprs: readonly Expr[]): boolean => columnsIn(...exprs).some(({ name }) => varying.has(name));
  const nodes = nodesOf(plan).reverse();
  // A `use` comes before its `let` here, so one pass may not be enough.
  for (let known = -1; known < varying.size;) {
    known = varying.size;
    for (const node of nodes) {
      for (const { name, expr } of node.kind === 'project' ? node.outputs : []) {
        if (varies(expr) || isVolatile(expr)) varying.add(name);
      }
      for (const { name, fn, type, args } of 'calls' in node ? node.calls : []) {
        const rounds = (type === 'double' || type === 'term') && !EXACT.includes(fn);
        if (rounds || (fn !== 'count' && varies(...args))) varying.add(name);
      }
      if (node.kind !== 'let') continue;
      const shared = columnsOf(node.inputs[0]);
      for (const use of nodes.filter((each) => each.kind === 'use' && each.name === node.name)) {
        columnsOf(use).forEach(({ name }, i) => varying.has(shared[i].name) && varying.add(name));
      }
    }
  }
  return varying;
}

/** Adds an output unless there is one like it, and gives its place. */
function placeOf(outputs: Output[], name: string, expr: Expr): number {
  const place = isVolatile(expr) ? -1 : outputs.findIndex((output) => exprKey(output.expr) === exprKey(expr));
  return place >= 0 ? place : outputs.push({ name, expr }) - 1;
}

function namedApart(outputs: readonly Output[]): Output[] {
  const taken = new Set<string>();
  return outputs.map(({ name: written, expr }) => {
    const stem = written.replace(/[^\p{L}\p{N}_]+/gu, '_').replace(/^_+/, '') || 'cell';
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
    taken.add(name);
    return { name, expr };
  });
}

/** The plan's columns are the shape's cells. */
export function answerPlan(
  program: Program,
  span: Pick<Shape, 'first' | 'last' | 'began'> = {},
): { plan: Plan; shape: Shape } {
  const { name, tick, operator, template, outputs, order, windows } = program;
  const top = splitTop(program);
  const isByTime = order.length === 0 && isInOrder(program, top.plan);
  let plan = isByTime ? withEventTime(top.plan) : top.plan;
  const varying = varyingColumns(program.plan);
  // Under ORDER BY, the plan's own columns serve only to tell rows apart.
  const own = order.length === 0 || varying.size > 0 ? columnsOf(plan).map(column) : [];
  let carried: ColumnRef[] = isByTime ? [EVENT_TIME] : own;
  for (const stage of top.stages) {
    const all = [...stage.outputs];
    carried = carried.map((each, i) => ({ ...each, name: all[placeOf(all, `carried ${i}`, each)].name }));
    plan = { ...stage, input: plan, outputs: all };
  }

  // The reader makes the terms that a template needs, so a number stays one in the job.
  const all = outputs.map((output) => ({
    ...output,
    expr: template && isCall(output.expr, 'term') ? output.expr.args[0] : output.expr,
  }));
  const keys = order.map(({ expr, descending }) => ({ place: placeOf(all, 'order', expr), descending }));
  const rest = carried.map((each) => ({ place: placeOf(all, isByTime ? 'time' : 'order', each), descending: false }));
  plan = { kind: 'project', input: plan, outputs: namedApart(all) };

  const loose = varyingColumns(plan);
  const cells = columnsOf(plan).map((cell) => ({ ...cell, mayVary: loose.has(cell.name) || undefined }));
  const unmarked = whenEmpty(plan, program);
  const [first, last, began] = [span.first, span.last, span.began].map((time) =>
    Number.isFinite(time) ? time : undefined,
  );
  const shape: Shape = {
    name,
    tick,
    operator,
    outputs: outputs.map((output) => ({ name: output.name })),
    template: template as Shape['template'],
    cells,
    isKeyed: identifies(new Set(cells.filter(({ mayVary }) => !mayVary).map((cell) => cell.name)), plan),
    order: order.length > 0 ? keys : rest,
    windows: pack(windows.map(({ window }) => ({ ...window, selection: undefined }))),
    whenEmpty: unmarked && pack(unmarked),
    first,
    last,
    began,
  };
  return { plan, shape };
}
