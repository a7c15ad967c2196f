// R ⋈ R = R, where the join equates R's key. A star pattern over a keyed stream becomes one scan.

import { join, project } from '../build.js';
import { columnsOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { column, conjuncts, exprKey, isCall } from '../expr.js';
import type { Join, Output, Plan, Scan } from '../plan.js';
import { transform } from '../walk.js';
import { windowKey } from '../window.js';
import { inline } from './inline.js';

/** Gives each expression the name of its class under the condition's equalities. */
function equalityClasses(condition: Expr): (expr: Expr) => string {
  const parents = new Map<string, string>();
  const root = (key: string): string => (parents.has(key) ? root(parents.get(key) as string) : key);
  for (const conjunct of conjuncts(condition)) {
    if (!isCall(conjunct, 'sameTerm')) continue;
    const [a, b] = conjunct.args.map((arg) => root(exprKey(arg)));
    if (a !== b) parents.set(a, b);
  }
  return (expr) => root(exprKey(expr));
}

/** Equal for scans that read the same row in every result of the join. */
function rowIdentity({ source, window, columns }: Scan, classOf: (expr: Expr) => string): string | undefined {
  const key = source.key?.map((part) => columns.find(({ from }) => from === part));
  if (!key?.every((part) => part !== undefined)) return undefined;
  return JSON.stringify([source.name, window && windowKey(window), key.map((part) => classOf(column(part)))]);
}

function merge(plan: Join): Plan {
  const classOf = equalityClasses(plan.condition);
  const firsts = new Map<string, Scan>();
  const replaced: Output[] = [];
  const inputs = plan.inputs.filter((input) => {
    const identity = input.kind === 'scan' ? rowIdentity(input, classOf) : undefined;
    if (input.kind !== 'scan' || identity === undefined) return true;
    const first = firsts.get(identity);
    if (!first) return !!firsts.set(identity, input);
    // Columns are pruned later, so both scans still have all of their source's.
    input.columns.forEach(({ name }, i) => replaced.push({ name, expr: column(first.columns[i]) }));
    return false;
  });
  if (replaced.length === 0) return plan;
  const merged = join(inputs, inline(plan.condition, replaced));
  const outputs = columnsOf(plan).map((kept) => ({ name: kept.name, expr: inline(column(kept), replaced) }));
  // One merge can equate the keys of another pair.
  return project(merged.kind === 'join' ? merge(merged) : merged, outputs);
}

export function mergeSelfJoins(plan: Plan): Plan {
  return transform(plan, (node) => (node.kind === 'join' ? merge(node) : node));
}
