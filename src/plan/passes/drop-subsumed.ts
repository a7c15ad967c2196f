// distinct(A ∪ B) = distinct(A), where A is one scan and B reads the same rows in the same way, only fewer of them.

import { groupBy } from '../../values/collections.js';
import { union } from '../build.js';
import type { Expr } from '../expr.js';
import { conjuncts, exprKey, isVolatile } from '../expr.js';
import type { Plan, Scan } from '../plan.js';
import { renameExpr } from '../rename.js';
import { transform } from '../walk.js';
import { windowKey } from '../window.js';
import type { Flat } from './flatten-joins.js';
import { flatten } from './flatten-joins.js';

/** What a branch makes of one of its scans, with columns named as in the source. */
interface Reading {
  readonly branch: number;
  readonly conditions: ReadonlySet<string>;
  /** It has no other input. */
  readonly isAlone: boolean;
}

function readingOf(scan: Scan, { inputs, conditions, outputs }: Flat, branch: number): [string, Reading] {
  const names = new Map(scan.columns.map(({ name, from }) => [name, `\0${from}`]));
  const keyOf = (expr: Expr): string => exprKey(renameExpr(expr, (name) => names.get(name) ?? name));
  const rows = [scan.source.name, scan.window && windowKey(scan.window)];
  const key = JSON.stringify([rows, outputs.map(({ name, expr }) => [name, keyOf(expr)])]);
  const isAlone = inputs.length === 1 && ![...conditions, ...outputs.map(({ expr }) => expr)].some(isVolatile);
  return [key, { branch, conditions: new Set(conditions.flatMap(conjuncts).map(keyOf)), isAlone }];
}

function withoutSubsumed(branches: readonly Plan[]): Plan[] {
  const readings = branches
    .map(flatten)
    .flatMap((flat, branch) =>
      flat.inputs.flatMap((input) => (input.kind === 'scan' ? [readingOf(input, flat, branch)] : [])),
    );
  const dropped = new Set<number>();
  for (const alike of groupBy(readings, ([key]) => key).values()) {
    for (const [, wide] of alike) {
      if (!wide.isAlone || dropped.has(wide.branch)) continue;
      const tests = [...wide.conditions];
      for (const [, { branch, conditions }] of alike) {
        if (branch !== wide.branch && tests.every((test) => conditions.has(test))) dropped.add(branch);
      }
    }
  }
  return branches.filter((_, branch) => !dropped.has(branch));
}

export function dropSubsumed(plan: Plan): Plan {
  return transform(plan, (node) =>
    node.kind === 'distinct' && node.input.kind === 'union'
      ? { ...node, input: union(withoutSubsumed(node.input.inputs)) }
      : node,
  );
}
