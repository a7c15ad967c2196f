// Decides where each window keeps its state.
//
// Filters, projections and joins with static rows treat each row by itself, so f(window(S)) = window(f(S)): the
// window keeps what they leave. Below an aggregate it keeps less still, one partial result for each pane and group.

import { streamScans, windowsRowByRow } from '../analyses/streams.js';
import { keep, project, union } from '../build.js';
import { TIME_COLUMN } from '../catalog.js';
import { columnsOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { and, call, column, constant } from '../expr.js';
import { inParts, type Fold } from '../partial-aggregates.js';
import type { AggregateCall, Plan } from '../plan.js';
import { mapInputs, perNode, transform } from '../walk.js';
import type { StreamWindow } from '../window.js';
import { expiresByTime, windowKey } from '../window.js';

/** The window, if each row of the plan comes from one of its rows and lasts as long. Other windows need no `retain`. */
const rowByRow: (plan: Plan) => StreamWindow | undefined = perNode((plan) => {
  const windows = windowsRowByRow(plan);
  return new Set(windows.map(windowKey)).size === 1 && expiresByTime(windows[0].window) ? windows[0] : undefined;
});

/** Without a step, a pane is the rows of one timestamp, which are too few to be worth folding. */
function canFold(plan: Plan): boolean {
  return rowByRow(plan)?.window.step !== undefined || (plan.kind === 'union' && plan.inputs.some(canFold));
}

/** What one row by itself adds to a partial aggregate. */
function share({ fn, args }: AggregateCall): Expr {
  if (fn !== 'count') return args[0];
  return call('if', and(args.map((arg) => call('bound', arg))), constant('integer', 1), constant('integer', 0));
}

function folded(input: Plan, { keys, calls }: Fold): Plan {
  const window = rowByRow(input);
  if (window) return { kind: 'retain', window, input: { kind: 'panes', input, keys, calls } };
  if (input.kind === 'union') return union(input.inputs.map((part) => folded(part, { keys, calls })));
  return project(placeWindows(input), [
    ...keep(keys),
    ...calls.map((part) => ({ name: part.name, expr: share(part) })),
  ]);
}

/** Rows that carry their time, and more, seldom repeat, so folding them would save nothing. */
function readsTime(plan: Plan): boolean {
  if (columnsOf(plan).length === 1) return false;
  return streamScans(plan).some(({ source, columns }) =>
    columns.some(({ from }) => from === source.time || from === TIME_COLUMN.name),
  );
}

export function placeWindows(plan: Plan): Plan {
  const window = rowByRow(plan);
  if (window) return { kind: 'retain', window, input: plan };
  if (plan.kind === 'aggregate' && canFold(plan.input)) {
    const parts = inParts(plan);
    if (parts) return { ...plan, calls: parts.calls, input: folded(plan.input, parts.fold) };
  }
  if (plan.kind === 'distinct' && canFold(plan.input) && !readsTime(plan.input)) {
    return { ...plan, input: folded(plan.input, { keys: columnsOf(plan).map(column), calls: [] }) };
  }
  return mapInputs(plan, placeWindows);
}

/** The plain placement, that the other is tested against: each window keeps its rows. */
export function placeWindowsAtScans(plan: Plan): Plan {
  return transform(plan, (node) => {
    const window = node.kind === 'scan' ? rowByRow(node) : undefined;
    return window ? { kind: 'retain', window, input: node } : node;
  });
}
