// A function in FROM. It can read the tables before it, and adds its columns to their rows.

import { extend } from '../../plan/build.js';
import { column } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import type { From, JoinedTables, TableFunction } from '../parse/tree.js';
import { withClock } from './clock.js';
import { settled } from './coercion.js';
import type { Context, Field, Relation, Scope } from './context.js';
import { fault, isView } from './context.js';
import { Expressions } from './expressions.js';
import { elementColumn, SET_FUNCTIONS } from './set-functions.js';

function startsWithFunction(from: From): boolean {
  return from.kind === 'function' || (from.kind === 'join' && startsWithFunction(from.left));
}

/** `a, f(a.x) JOIN b` as `(a, f(a.x)) JOIN b`, so that the function has its table before it. */
export function functionsFirst(node: JoinedTables): JoinedTables {
  const { right } = node;
  const isProduct = node.type === 'inner' && !node.on && !node.using;
  if (!isProduct || right.kind !== 'join' || !startsWithFunction(right) || !['inner', 'left'].includes(right.type))
    return node;
  return { ...right, left: { ...node, right: right.left } };
}

/** Whether the join keeps a row for which the function gives none. */
export function isOuter(context: Context, { type, on, offset }: JoinedTables): boolean {
  if (type === 'inner') return false;
  if (type === 'left' && on?.kind === 'literal' && on.constant.value === true) return true;
  const hint = 'Write LEFT JOIN … ON TRUE, or put the function in a derived table.';
  throw fault(context, 'unsupported', 'this outer join with a function is not supported', { offset }, hint);
}

/** The plan has the columns of `before` too. The fields are the function's own. */
export function lowerFunction(
  outer: Context,
  node: TableFunction,
  before: Scope & { readonly plan: Plan },
  keepsRows = false,
): Relation {
  const context = { ...outer, scopes: [before, ...outer.scopes] };
  const expressions = new Expressions(context);
  const call = isView(context) ? withClock(node.call) : node.call;
  const definition = SET_FUNCTIONS.get(call.name);
  const own = { name: call.name.toLowerCase(), quoted: false, offset: call.offset };
  // As in PostgreSQL, an alias also names the function's only column.
  const only = node.alias ? { ...own, name: node.alias.name.text, quoted: node.alias.name.quoted } : own;
  if (!definition) {
    if (node.ordinality)
      throw fault(context, 'invalid', `${call.name} gives one row, so it takes no WITH ORDINALITY`, call);
    const output = { name: context.names.fresh(only.name), expr: settled(expressions.operand(call).expr) };
    const plan = extend(expressions.subqueries.addTo(before.plan), [output]);
    return { plan, fields: [{ ...only, expr: column({ name: output.name, type: output.expr.type }) }] };
  }
  const exprs = expressions.arraysOf(call, definition);
  const names = exprs.map((_, i) =>
    exprs.length === 1 && !definition.columns ? only : { ...own, name: definition.columns?.[i] ?? own.name },
  );
  const arrays = exprs.map((expr, i) => ({ name: context.names.fresh(names[i].name), expr }));
  const fields = arrays.map((array, i): Field => ({ ...names[i], expr: elementColumn(array) }));
  const position = node.ordinality ? context.names.fresh('ordinality') : undefined;
  if (position) fields.push({ ...own, name: 'ordinality', expr: column({ name: position, type: 'integer' }) });
  const input = expressions.subqueries.addTo(before.plan);
  return { plan: { kind: 'unnest', input, arrays, position, outer: keepsRows }, fields };
}
