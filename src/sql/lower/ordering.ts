// ORDER BY and LIMIT. Within a query rows have no order, so ORDER BY matters only in choosing those that a limit keeps.

import { exprKey, isMissing } from '../../plan/expr.js';
import type { SortKey } from '../../plan/plan.js';
import type { Expression, Ordered } from '../parse/tree.js';
import type { Context, Field, Named, Relation } from './context.js';
import { fault, refuseOverStream } from './context.js';
import { matching } from './names.js';
import { projected } from './relation.js';

/** The column of a select list that a position or a bare name stands for. */
export function outputFor<Item extends Named>(
  context: Context,
  node: Expression,
  items: readonly Item[],
): Item | undefined {
  if (node.kind === 'column' && !node.table) return matching(items, node.name).at(0);
  if (node.kind !== 'literal' || node.constant.type !== 'integer') return undefined;
  const position = Number(node.constant.value);
  if (position >= 1 && position <= items.length) return items[position - 1];
  throw fault(context, 'invalid', `the select list has no column ${position}`, node);
}

/** The place of the first field that has the same expression as this one. */
export function firstLike(fields: readonly Field[], place: number): number {
  const key = exprKey(fields[place].expr);
  return fields.findIndex(({ expr }) => exprKey(expr) === key);
}

/** The relation's last fields are the sort keys, and so are the result's. */
export function sliced(context: Context, relation: Relation, { order, slice }: Ordered): Relation {
  if (!slice) return relation;
  const width = relation.fields.length - order.length;
  refuseOverStream(context, relation.plan, 'a limit on the number of rows', slice);
  const missing = relation.fields.slice(width).map((key) => ({ ...key, expr: isMissing(key.expr) }));
  const all = [...relation.fields, ...missing];
  const { plan: input, fields: own } = projected(context, { ...relation, fields: all });
  // A sort key that is also in the select list is worked out once.
  const fields = own.map((field, i) => (i < width ? field : own[firstLike(all, i)]));
  const keys = order.flatMap(({ descending, nullsFirst }, i): SortKey[] => [
    { expr: fields[width + order.length + i].expr, descending: nullsFirst },
    { expr: fields[width + i].expr, descending },
  ]);
  return {
    plan: { kind: 'limit', input, partition: [], order: keys, offset: slice.skip, count: slice.count },
    fields: fields.slice(0, relation.fields.length),
  };
}

/** The same, but the result lacks the sort keys. */
export function limited(context: Context, relation: Relation, node: Ordered): Relation {
  const rows = sliced(context, relation, node);
  const kept = { ...rows, fields: rows.fields.slice(0, rows.fields.length - node.order.length) };
  return node.slice ? projected(context, kept) : kept;
}
