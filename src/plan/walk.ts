// Going through a plan's nodes.

import { spend } from '../values/effort.js';
import type { Expr } from './expr.js';
import { column, substitute } from './expr.js';
import type { AggregateCall, Plan } from './plan.js';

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
  return [plan, ...inputsOf(plan).flatMap(nodesOf)];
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

type Renaming = (name: string) => string;

export function renameExpr(expr: Expr, rename: Renaming): Expr {
  return substitute(expr, ({ name, type }) => column({ name: rename(name), type }));
}

/** Renames every column of a plan that SQL has given. */
export function renameColumns(plan: Plan, rename: Renaming): Plan {
  const named = <T extends { readonly name: string }>(item: T): T => ({ ...item, name: rename(item.name) });
  const renamed = (expr: Expr): Expr => renameExpr(expr, rename);
  const renamedCall = (call: AggregateCall): AggregateCall => named({ ...call, args: call.args.map(renamed) });
  return transform(plan, (node) => {
    if (node.kind === 'scan') return { ...node, columns: node.columns.map(named) };
    if (node.kind === 'values' || node.kind === 'use') return { ...node, columns: node.columns.map(named) };
    if (node.kind === 'clock') return named(node);
    if (node.kind === 'exists') return named({ ...node, condition: renamed(node.condition) });
    if (node.kind === 'limit') {
      const order = node.order.map((key) => ({ ...key, expr: renamed(key.expr) }));
      return { ...node, partition: node.partition.map(named), order };
    }
    if (node.kind === 'nearest') {
      const [own, other] = node.positions.map(named);
      const fold = node.streaming?.fold;
      const streaming = node.streaming && {
        ...node.streaming,
        fold: fold && { until: renamed(fold.until), calls: fold.calls.map(renamedCall) },
      };
      return { ...node, positions: [own, other], condition: renamed(node.condition), streaming };
    }
    if (node.kind === 'lasting') {
      const times = node.times && { from: rename(node.times.from), until: rename(node.times.until) };
      return { ...node, fact: node.fact.map(named), condition: renamed(node.condition), times };
    }
    if (node.kind === 'unnest') {
      const arrays = node.arrays.map(({ name, expr }) => named({ name, expr: renamed(expr) }));
      return { ...node, arrays, position: node.position && rename(node.position) };
    }
    if (node.kind === 'closure') {
      return { ...node, from: named(node.from), to: named(node.to), partition: node.partition.map(named) };
    }
    if (node.kind === 'fixpoint') {
      const [subject, predicate, object] = node.triple.map(named);
      return { ...node, triple: [subject, predicate, object], partition: node.partition.map(named) };
    }
    if ('condition' in node) return { ...node, condition: renamed(node.condition) };
    if (node.kind === 'project') {
      return { ...node, outputs: node.outputs.map(({ name, expr }) => named({ name, expr: renamed(expr) })) };
    }
    if (!('calls' in node)) return node;
    return { ...node, keys: node.keys.map(named), calls: node.calls.map(renamedCall) };
  });
}

/** Remembers what a function gave for each node. Plans never change, so that stays true. */
export function perNode<T>(derive: (plan: Plan) => T): (plan: Plan) => T {
  const known = new WeakMap<Plan, T>();
  return (plan) => {
    if (!known.has(plan)) known.set(plan, derive(plan));
    return known.get(plan) as T;
  };
}
