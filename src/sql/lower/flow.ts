// Whether a view is a stream: each of its rows comes of one row of a stream, at that row's time, and stays for good.

import { streamScans } from '../../plan/analyses/streams.js';
import { extend, keep } from '../../plan/build.js';
import { TIME_COLUMN } from '../../plan/catalog.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { column } from '../../plan/expr.js';
import type { Plan, Scan, ScanColumn } from '../../plan/plan.js';
import { inputsOf, mapInputs, nodesOf } from '../../plan/walk.js';
import type { Window } from '../../plan/window.js';
import { ago, NOW_WINDOW, THE_INSTANT, ticks } from '../../plan/window.js';
import { isUnbounded } from './windows.js';

function isWholeStream(plan: Plan): plan is Scan & Required<Pick<Scan, 'window'>> {
  return plan.kind === 'scan' && plan.window !== undefined && isUnbounded(plan.window.window);
}

/** A transform may also read [NOW], and look its rows up in a relation that changes. */
export function flows(plan: Plan, isTransform: boolean): boolean {
  const isSource = (node: Plan): boolean =>
    isWholeStream(node) || (isTransform && node.kind === 'scan' && node.window?.window.momentary === true);
  const changes = (node: Plan): boolean => node.kind === 'use' || (node.kind === 'scan' && node.window !== undefined);
  const isLookedUp = (input: Plan): boolean => !nodesOf(input).some(isTransform ? isSource : changes);
  switch (plan.kind) {
    case 'filter':
    case 'project':
    case 'unnest':
      return flows(plan.input, isTransform);
    case 'join': {
      const others = plan.inputs.filter((input) => !isLookedUp(input));
      return others.length === 1 && flows(others[0], isTransform);
    }
    case 'optional':
    case 'exists':
      return isLookedUp(plan.inputs[1]) && flows(plan.inputs[0], isTransform);
    case 'union':
      return plan.inputs.every((input) => flows(input, isTransform));
    case 'nearest':
      return plan.streaming !== undefined;
    default:
      return isSource(plan);
  }
}

/** For a plan that flows: gives it a column with the time of each row. */
export function stamped(plan: Plan, time: ColumnRef): Plan {
  const withTime = (expr: Expr): Plan => extend(plan, [{ name: time.name, expr }]);
  switch (plan.kind) {
    case 'scan':
      return withTime(column(plan.columns.find(({ from }) => from === TIME_COLUMN.name) as ScanColumn));
    case 'nearest':
      return withTime(plan.positions[1]);
    case 'project':
      return { ...plan, input: stamped(plan.input, time), outputs: [...plan.outputs, ...keep([time])] };
    default:
      return mapInputs(plan, (input) => (streamScans(input).length > 0 ? stamped(input, time) : input));
  }
}

/** The scans whose rows give a plan's rows their times. A sequence has the time of the row that completes it. */
export function timingScans(plan: Plan): readonly Scan[] {
  if (plan.kind === 'scan') return streamScans(plan);
  return (plan.kind === 'nearest' ? [plan.inputs[1]] : inputsOf(plan)).flatMap(timingScans);
}

/**
 * For a plan that flows: ISTREAM(f(S [UNBOUNDED])) = RSTREAM(f(S [NOW])), and that keeps no state. The sequences above
 * a scan need its rows from as far `back` as their bounds add up to.
 */
export function momentary(plan: Plan, back = 0): Plan {
  if (isWholeStream(plan)) {
    const window: Window = back === 0 ? NOW_WINDOW : { from: ago(ticks(back)), to: THE_INSTANT, closed: 'both' };
    return { ...plan, window: { ...plan.window, window } };
  }
  if (plan.kind !== 'nearest' || !plan.streaming) return mapInputs(plan, (input) => momentary(input, back));
  const further = Math.min(back + plan.streaming.within, Number.MAX_SAFE_INTEGER);
  const window = back === 0 ? { stream: timingScans(plan)[0].source.name, window: NOW_WINDOW } : undefined;
  const inputs = plan.inputs.map((input) => momentary(input, further));
  return { ...plan, inputs, streaming: { ...plan.streaming, window } };
}
