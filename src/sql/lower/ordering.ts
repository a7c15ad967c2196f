// ORDER BY and LIMIT. Rows have no order, so ORDER BY matters only in choosing those that a limit keeps.

import type { SortKey } from '../../plan/plan.js';
import { keep, project } from '../../plan/build.js';
import { columnsIn } from '../../plan/expr.js';
import type { Expression, Ordered } from '../parse/tree.js';
import type { Context, Named, Relation } from './context.js';
import { fault, refuseOverStream } from './context.js';
import { isMissing } from './logic.js';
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

/** The relation's last fields are the sort keys, which the result lacks. */
export function limited(context: Context, relation: Relation, { order, slice }: Ordered): Relation {
  const width = relation.fields.length - order.length;
  if (!slice) return { ...relation, fields: relation.fields.slice(0, width) };
  refuseOverStream(context, relation.plan, 'a limit on the number of rows', slice);
  const missing = relation.fields.slice(width).map((key) => ({ ...key, expr: isMissing(key.expr) }));
  const { plan: input, fields } = projected(context, { ...relation, fields: [...relation.fields, ...missing] });
  const keys = order.flatMap(({ descending, nullsFirst }, i): SortKey[] => [
    { expr: fields[width + order.length + i].expr, descending: nullsFirst },
    { expr: fields[width + i].expr, descending },
  ]);
  const kept = fields.slice(0, width);
  const plan = project(
    { kind: 'limit', input, partition: [], order: keys, offset: slice.skip, count: slice.count },
    keep(columnsIn(...kept.map(({ expr }) => expr))),
  );
  return { plan, fields: kept, single: relation.single === true || slice.count <= 1 };
}
