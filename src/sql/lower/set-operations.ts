// EXCEPT and INTERSECT, in which two nulls are the same.

import { isStatic } from '../../plan/analyses/streams.js';
import { distinct, filter, keep, project, union } from '../../plan/build.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { and, call, column, constant } from '../../plan/expr.js';
import type { AggregateCall, Plan } from '../../plan/plan.js';
import type { SetOperation } from '../parse/tree.js';
import { settled } from './coercion.js';
import type { Context, Relation } from './context.js';
import { refuseOverStream } from './context.js';
import { choose, nullSafe } from './logic.js';

function integer(value: number): Expr {
  return constant('integer', value);
}

function freshColumns({ names }: Context, { fields }: Relation): ColumnRef[] {
  return fields.map(({ name, expr }) => column({ name: names.fresh(name), type: settled(expr).type }));
}

/** The arm's rows under these columns, whose last may stand for `more`. */
function under(columns: readonly ColumnRef[], { plan, fields, correlation = [] }: Relation, ...more: Expr[]): Plan {
  const exprs = [...fields.map(({ expr }) => settled(expr)), ...more];
  const outputs = columns.map(({ name }, i) => ({ name, expr: exprs[i] }));
  return project(filter(plan, ...correlation), outputs);
}

/** The left rows that are among the right ones, or that are not. */
function tested(
  context: Context,
  node: SetOperation,
  columns: readonly ColumnRef[],
  left: Plan,
  right: Relation,
): Plan {
  const others = freshColumns(context, right);
  const same = columns.flatMap((own, i) => {
    const parts = nullSafe(others[i]);
    return nullSafe(own).map((part, place) => call('sameTerm', part, parts[place]));
  });
  const found = column({ name: context.names.fresh('found'), type: 'boolean' });
  const plan: Plan = { kind: 'exists', inputs: [left, under(others, right)], condition: and(same), name: found.name };
  return filter(plan, node.operator === 'EXCEPT' ? call('!', found) : found);
}

/** Counts each row on both sides, and repeats it as often as the counts say. */
function counted(context: Context, node: SetOperation, keys: readonly ColumnRef[], arms: readonly Relation[]): Plan {
  const { names } = context;
  const marks = arms.map(() => column({ name: names.fresh('side'), type: 'integer' }));
  const marked = arms.map((arm, side) => under([...keys, ...marks], arm, integer(1 - side), integer(side)));
  const calls = ['left', 'right'].map((stem, i): AggregateCall => ({
    name: names.fresh(stem),
    type: 'integer',
    fn: 'sum',
    args: [marks[i]],
    distinct: false,
  }));
  const [left, right] = calls.map(column);
  const copies = node.operator === 'EXCEPT' ? call('-', left, right) : choose(call('<', left, right), left, right);
  const input: Plan = { kind: 'aggregate', input: union(marked), keys, calls, total: false };
  return { kind: 'unnest', input, arrays: [{ name: names.fresh('copy'), expr: call('sql:places', copies) }] };
}

/** The arms have the same types. `asSet` if duplicates make no difference. */
export function lowerSetOperation(
  context: Context,
  node: SetOperation,
  arms: readonly Relation[],
  asSet: boolean,
): Relation {
  const columns = freshColumns(context, arms[0]);
  const fields = arms[0].fields.map((field, i) => ({ ...field, expr: columns[i] }));
  // A mapping can test each row of a stream against tables, if it need not know which rows came before.
  const isSwapped = node.operator === 'INTERSECT' && isStatic(arms[0].plan) && !isStatic(arms[1].plan);
  const [left, right] = isSwapped ? arms.toReversed() : arms;
  const isRowByRow = asSet && node.distinct && !context.continuous && !isStatic(left.plan);
  const feature = node.distinct ? node.operator : `${node.operator} ALL`;
  for (const { plan } of isRowByRow ? [right] : arms)
    refuseOverStream(context, plan, feature, node, 'Do this in a view, and map that.');
  if (!node.distinct) return { plan: project(counted(context, node, columns, arms), keep(columns)), fields };
  const rows = under(columns, left);
  return {
    plan: project(tested(context, node, columns, isRowByRow ? rows : distinct(rows), right), keep(columns)),
    fields,
  };
}
