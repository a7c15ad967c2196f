// Decides where each window keeps its state.
//
// Filters, projections and joins with static rows treat each row by itself, so f(window(S)) = window(f(S)): the
// window keeps what they leave. Below an aggregate it keeps less still, one partial result for each pane and group.

import { isStatic, streamScans } from '../analyses/streams.js';
import { keep, project, union } from '../build.js';
import { TIME_COLUMN } from '../catalog.js';
import { columnsOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { and, call, column, columnsIn, constant } from '../expr.js';
import type { Aggregate, AggregateCall, Panes, Plan } from '../plan.js';
import { DIVISIBLE } from '../plan.js';
import { mapInputs, perNode, transform } from '../walk.js';
import type { StreamWindow } from '../window.js';
import { expiresByTime, windowKey } from '../window.js';

/** The window, if each row of the plan comes from one of its rows and lasts as long. Other windows need no `retain`. */
const rowByRow: (plan: Plan) => StreamWindow | undefined = perNode((plan) => {
  switch (plan.kind) {
    case 'scan':
      return plan.window && expiresByTime(plan.window.window) ? plan.window : undefined;
    case 'filter':
    case 'project':
      return rowByRow(plan.input);
    case 'join':
    case 'optional':
    case 'exists':
      return isStatic(plan.inputs[1]) ? rowByRow(plan.inputs[0]) : undefined;
    case 'union': {
      const windows = plan.inputs.map(rowByRow);
      return new Set(windows.map((window) => window && windowKey(window))).size === 1 ? windows[0] : undefined;
    }
    default:
      return undefined;
  }
});

type Fold = Pick<Panes, 'keys' | 'calls'>;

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

function inPanes(plan: Aggregate): Plan {
  const partOf = (whole: AggregateCall): AggregateCall => ({ ...whole, name: `partial ${whole.name}` });
  // An aggregate of distinct values needs those values themselves.
  const keys = columnsIn(...plan.keys, ...plan.calls.flatMap(({ distinct, args }) => (distinct ? args : [])));
  const parts = plan.calls.filter(({ distinct }) => !distinct).map(partOf);
  const calls = plan.calls.map((whole): AggregateCall => {
    return whole.distinct
      ? whole
      : { ...whole, fn: whole.fn === 'count' ? 'sum' : whole.fn, args: [column(partOf(whole))] };
  });
  return { ...plan, calls, input: folded(plan.input, { keys, calls: parts }) };
}

/** Rows that carry their time seldom repeat, so folding them would save nothing. */
function readsTime(plan: Plan): boolean {
  return streamScans(plan).some(({ source, columns }) =>
    columns.some(({ from }) => from === source.time || from === TIME_COLUMN.name),
  );
}

export function placeWindows(plan: Plan): Plan {
  const window = rowByRow(plan);
  if (window) return { kind: 'retain', window, input: plan };
  if (plan.kind === 'aggregate' && canFold(plan.input)) {
    if (plan.calls.every(({ fn, distinct }) => distinct || DIVISIBLE.has(fn))) return inPanes(plan);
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
