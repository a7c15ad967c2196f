// An OPTIONAL or EXISTS whose right side can only be a row that the left has read already needs no join: it is a
// test of that row. `?o :by ?s OPTIONAL { ?o :value ?v }` over a keyed stream becomes one scan.

import { columnsOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { and, call, constant, FALSE, TRUE } from '../expr.js';
import type { Exists, Optional, Output, Plan, Scan } from '../plan.js';
import { transform } from '../walk.js';
import { equalityClasses, readFrom, rowIdentity } from './equalities.js';
import { assemble, flatten } from './flatten-joins.js';
import { canInline, inline } from './inline.js';

function merge(plan: Optional | Exists): Plan {
  const [left, right] = plan.inputs.map(flatten);
  const [scan] = right.inputs;
  const outputs = [...left.outputs, ...right.outputs];
  if (right.inputs.length > 1 || scan.kind !== 'scan' || !canInline(outputs)) return plan;
  const matches = and([...right.conditions, inline(plan.condition, outputs)]);
  const classOf = equalityClasses(and([...left.conditions, matches]));
  const identity = rowIdentity(scan, classOf);
  const same = left.inputs.find(
    (input): input is Scan => input.kind === 'scan' && rowIdentity(input, classOf) === identity,
  );
  if (identity === undefined || !same) return plan;

  const ofSameRow = (expr: Expr): Expr => inline(expr, readFrom(same, scan));
  const whenMatched = ({ name, expr }: Output): Output => ({
    name,
    expr: call('if', ofSameRow(matches), ofSameRow(expr), constant(expr.type, null)),
  });
  const extra =
    plan.kind === 'optional'
      ? right.outputs.map(whenMatched)
      : [{ name: plan.name, expr: call('coalesce', call('if', ofSameRow(matches), TRUE, FALSE), FALSE) }];
  const merged = assemble({ ...left, outputs: [...left.outputs, ...extra] });
  // A column that is always null has no type for IF to keep.
  return columnsOf(merged).every(({ type }, i) => type === columnsOf(plan)[i].type) ? merged : plan;
}

export function mergeSameRow(plan: Plan): Plan {
  return transform(plan, (node) => (node.kind === 'optional' || node.kind === 'exists' ? merge(node) : node));
}
