// What a condition's equalities say about the rows of scans.

import type { Expr } from '../expr.js';
import { column, conjuncts, exprKey, isCall } from '../expr.js';
import type { Output, Scan } from '../plan.js';
import { windowKey } from '../window.js';

/** Equal for expressions that the condition makes equal. */
export type ClassOf = (expr: Expr) => string;

export function equalityClasses(condition: Expr): ClassOf {
  const parents = new Map<string, string>();
  const root = (key: string): string => (parents.has(key) ? root(parents.get(key) as string) : key);
  for (const conjunct of conjuncts(condition)) {
    if (!isCall(conjunct, 'sameTerm')) continue;
    const [a, b] = conjunct.args.map((arg) => root(exprKey(arg)));
    if (a !== b) parents.set(a, b);
  }
  return (expr) => root(exprKey(expr));
}

/** Equal for scans that read the same row wherever the condition holds. */
export function rowIdentity({ source, window, columns }: Scan, classOf: ClassOf): string | undefined {
  const key = source.key?.map((part) => columns.find(({ from }) => from === part));
  if (!key?.every((part) => part !== undefined)) return undefined;
  return JSON.stringify([source.name, window && windowKey(window), key.map((part) => classOf(column(part)))]);
}

/** One scan's columns as those of another of the same row. Pruning comes later, so both have all of their source's. */
export function readFrom(kept: Scan, dropped: Scan): Output[] {
  return dropped.columns.map(({ name }, i) => ({ name, expr: column(kept.columns[i]) }));
}
