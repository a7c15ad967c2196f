// Makes a part of a query cheap to take a few solutions from. Without the filters above it, a part may have far more
// solutions than the query has.

import { filter, join, narrow } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { conjuncts, namesIn } from '../../plan/expr.js';
import type { Plan, SortKey } from '../../plan/plan.js';
import { inputsOf, mapInputs } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import { connected } from '../../values/collections.js';
import type { Tick } from '../../values/time.js';
import { Timing } from '../../windows/timing.js';
import type { Used } from './usage.js';

function factorsOf(plan: Plan): Plan[] {
  if (plan.kind === 'pattern') {
    const groups = connected(plan.triples, (triple) => [...namesOf({ ...plan, triples: [triple] })]);
    return groups.length > 1 ? groups.map((triples) => ({ ...plan, triples })) : [plan];
  }
  // A filter further down does not see the variables of the other inputs, so it stays where it is.
  const isPlain = plan.kind === 'join' && conjuncts(plan.condition).length === 0;
  return isPlain ? plan.inputs.flatMap(factorsOf) : [plan];
}

function isExpr(factor: Plan | Expr): factor is Expr {
  return 'type' in factor;
}

function first(plan: Plan, used: Used, count: number, order: readonly SortKey[]): Plan {
  const input = narrow(plan, used);
  return { kind: 'limit', input, partition: [], order, offset: 0, count };
}

/** So many of the plan's solutions. Of parts that nothing links, it takes so many each, and not their whole product. */
export function sample(plan: Plan, used: Used, count: number, order: readonly SortKey[] = []): Plan {
  const isJoin = plan.kind === 'join' || plan.kind === 'filter';
  const factors: (Plan | Expr)[] = isJoin
    ? [...inputsOf(plan).flatMap(factorsOf), ...conjuncts(plan.condition)]
    : factorsOf(plan);
  const groups = connected(factors, (factor) => (isExpr(factor) ? namesIn(factor) : [...namesOf(factor)]));
  if (groups.length < 2 || order.length > 0) return first(plan, used, count, order);
  const parts = groups.map((group) => {
    const whole = filter(join(group.filter((factor): factor is Plan => !isExpr(factor))), ...group.filter(isExpr));
    return first(whole, used, count, []);
  });
  return first(join(parts), used, count, []);
}

/** The plan with each window's start fixed where it is at this instant. No row leaves then, so none need be kept. */
export function pinned(plan: Plan, instant: number, tick: Tick): Plan {
  const pins = new Map<StreamWindow, StreamWindow>();
  const pin = (of: StreamWindow): StreamWindow => {
    const time = new Timing(of.window, tick).edge('start', instant);
    const window = { ...of.window, from: { kind: 'at', time }, momentary: false } as const;
    if (!pins.has(of)) pins.set(of, of.window.from.kind === 'at' ? of : { ...of, window });
    return pins.get(of) as StreamWindow;
  };
  const visit = (node: Plan): Plan => {
    // The inputs of a lasting fact read every time up to the instant.
    if (node.kind === 'lasting') return { ...node, window: node.window && pin(node.window) };
    if (node.kind !== 'pattern') return mapInputs(node, visit);
    const { windows, united } = node.scope;
    const pinnedUnited = united && { ...united, windows: united.windows.map(pin) };
    return { ...node, scope: { ...node.scope, windows: windows.map(pin), united: pinnedUnited } };
  };
  return visit(plan);
}
