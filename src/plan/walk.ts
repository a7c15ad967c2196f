// Going through a plan's nodes.

import { spend } from '../values/effort.js';
import type { Expr } from './expr.js';
import type { Plan } from './plan.js';

export function inputsOf(plan: Plan): readonly Plan[] {
  spend(1);
  return 'inputs' in plan ? plan.inputs : 'input' in plan ? [plan.input] : [];
}

export function mapInputs(plan: Plan, change: (input: Plan) => Plan): Plan {
  spend(1);
  if ('inputs' in plan) return { ...plan, inputs: plan.inputs.map((input) => change(input)) };
  return 'input' in plan ? { ...plan, input: change(plan.input) } : plan;
}

/** Changes each node after its inputs. */
export function transform(plan: Plan, change: (node: Plan) => Plan): Plan {
  return change(mapInputs(plan, (input) => transform(input, change)));
}

export function nodesOf(plan: Plan): Plan[] {
  const nodes: Plan[] = [];
  const visit = (node: Plan): void => {
    nodes.push(node);
    inputsOf(node).forEach(visit);
  };
  visit(plan);
  return nodes;
}

/** The expressions of this node alone. */
export function exprsOf(plan: Plan): readonly Expr[] {
  if (plan.kind === 'nearest') {
    const fold = plan.streaming?.fold;
    return [
      plan.condition,
      ...plan.positions,
      ...(fold ? [fold.until, ...fold.calls.flatMap(({ args }) => args)] : []),
    ];
  }
  if (plan.kind === 'lasting') return [plan.condition, ...plan.fact];
  if (plan.kind === 'numbered') return [plan.order];
  if (plan.kind === 'unnest') return plan.arrays.map(({ expr }) => expr);
  if ('condition' in plan) return [plan.condition];
  if ('calls' in plan) return [...plan.keys, ...plan.calls.flatMap(({ args }) => args)];
  if (plan.kind === 'limit') return [...plan.partition, ...plan.order.map(({ expr }) => expr)];
  return plan.kind === 'project' ? plan.outputs.map(({ expr }) => expr) : [];
}

/** Remembers what a function gave for each node. Plans never change, so that stays true. */
export function perNode<T>(derive: (plan: Plan) => T): (plan: Plan) => T {
  const known = new WeakMap<Plan, T>();
  return (plan) => {
    if (!known.has(plan)) known.set(plan, derive(plan));
    return known.get(plan) as T;
  };
}
