// FULL JOIN: a left join, and also each right row that has no match, with nulls for the left.

import { filter, keep, project, union } from '../../plan/build.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { call, column, constant } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import { nodesOf } from '../../plan/walk.js';
import { outgrown, roomFor } from '../../values/growth.js';
import type { Placed } from '../parse/tree.js';
import type { Context } from './context.js';

export function fullJoin(context: Context, at: Placed, [left, right]: readonly Plan[], condition: Expr): Plan {
  const matched: Plan = { kind: 'optional', inputs: [left, right], condition };
  // Each side is read twice, so a chain of these doubles its plan at each link.
  if (nodesOf(matched).length > roomFor(context.catalog, 'copied operators')) {
    const what = 'this chain of full joins makes';
    throw outgrown(
      context.catalog,
      'copied operators',
      what,
      'Make a view of its first part',
      context.locate(at.offset),
    );
  }
  const found = column({ name: context.names.fresh('found'), type: 'boolean' });
  const alone = filter({ kind: 'exists', inputs: [right, left], condition, name: found.name }, call('!', found));
  const own = namesOf(right);
  const outputs = keep(columnsOf(matched)).map(({ name, expr }) => ({
    name,
    expr: own.has(name) ? expr : constant(expr.type, null),
  }));
  return union([matched, project(alone, outputs)]);
}
