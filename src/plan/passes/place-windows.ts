// Decides where each window keeps its state.
//
// Filters, projections and joins with static rows treat each row by itself, so f(window(S)) = window(f(S)): the
// window keeps what they leave. Below an aggregate it keeps less still, one partial result for each pane and group.
// A window that holds one pane at a time loses all of its rows together, and its groups with them. Grouping then
// moves below the window too, which keeps only the final rows.

import { isStatic, streamScans } from '../analyses/streams.js';
import { keep, project, union } from '../build.js';
import { TIME_COLUMN } from '../catalog.js';
import { columnsOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { and, call, column, constant } from '../expr.js';
import { inParts, type Fold } from '../partial-aggregates.js';
import type { AggregateCall, Plan } from '../plan.js';
import { mapInputs, nodesOf, perNode } from '../walk.js';
import type { StreamWindow, Window } from '../window.js';
import { expiresByTime, windowKey } from '../window.js';

/** Its stretches do not overlap. Without a step, they are one tick long. */
function holdsOnePane({ from, to, closed, step, pulse }: Window): boolean {
  if (from.kind !== 'ago' || to.kind !== 'ago' || (pulse && !step)) return false;
  if ([from.span, to.span, step].some((span) => span && (span.months !== 0 || span.days !== 0))) return false;
  return from.span.ticks - to.span.ticks + Number(closed === 'both') <= (step?.ticks ?? 1);
}

/** The window, if each row of the plan enters and leaves with one of its panes. Other windows need no `retain`. */
const paneByPane: (plan: Plan) => StreamWindow | undefined = perNode((plan) => {
  switch (plan.kind) {
    case 'scan':
      return plan.window && expiresByTime(plan.window.window) ? plan.window : undefined;
    case 'filter':
    case 'project':
    case 'unnest':
      return paneByPane(plan.input);
    case 'join':
    case 'optional':
    case 'exists':
      return isStatic(plan.inputs[1]) ? paneByPane(plan.inputs[0]) : undefined;
    case 'nearest':
      return plan.streaming?.window;
    case 'union': {
      const windows = plan.inputs.map(paneByPane);
      return new Set(windows.map((window) => window && windowKey(window))).size === 1 ? windows[0] : undefined;
    }
    case 'aggregate':
    case 'distinct': {
      // A total has its row even when the window has none.
      const window = plan.kind === 'aggregate' && plan.total ? undefined : paneByPane(plan.input);
      return window && holdsOnePane(window.window) ? window : undefined;
    }
    default:
      return undefined;
  }
});

/**
 * Some plans with groups are left above the window: a projection, since an answer is sorted by the columns below it,
 * and a DISTINCT of one timestamp's rows, which readers that take sets skip altogether.
 */
function staysAbove(plan: Plan, { window }: StreamWindow): boolean {
  const has = (kind: Plan['kind']): boolean => nodesOf(plan).some((node) => node.kind === kind && !isStatic(node));
  if (has('aggregate')) return plan.kind === 'project';
  return has('distinct') && (plan.kind === 'project' || window.step === undefined);
}

/** Without a step, a pane is the rows of one timestamp, which are too few to be worth folding. */
function canFold(plan: Plan): boolean {
  return paneByPane(plan)?.window.step !== undefined || (plan.kind === 'union' && plan.inputs.some(canFold));
}

/** What one row by itself adds to a partial aggregate. */
export function share({ fn, args }: AggregateCall): Expr {
  if (fn !== 'count') return args[0];
  return call('if', and(args.map((arg) => call('bound', arg))), constant('integer', 1), constant('integer', 0));
}

function folded(input: Plan, { keys, calls }: Fold): Plan {
  const window = paneByPane(input);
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
  const window = paneByPane(plan);
  if (window && !staysAbove(plan, window)) return { kind: 'retain', window, input: plan };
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
  const window = plan.kind === 'scan' || plan.kind === 'nearest' ? paneByPane(plan) : undefined;
  return window ? { kind: 'retain', window, input: plan } : mapInputs(plan, placeWindowsAtScans);
}
