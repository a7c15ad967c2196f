// Other names for a plan's columns.

import type { Expr } from './expr.js';
import { column, substitute } from './expr.js';
import type { AggregateCall, Plan } from './plan.js';
import { transform } from './walk.js';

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
