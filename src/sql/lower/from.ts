// Lowers a FROM clause: its rows, and the names that it brings into reach.

import { streamScans } from '../../plan/analyses/streams.js';
import { filter, join, UNIT } from '../../plan/build.js';
import { TIME_COLUMN } from '../../plan/catalog.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { and, column, TRUE } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import type { Alias, From, JoinedTables, Name, NamedTable, Placed, Sequence, TableFunction } from '../parse/tree.js';
import { lowerChanges, sidesOf } from './changes.js';
import type { TimeBound } from './clock.js';
import { withClock } from './clock.js';
import { unify } from './coercion.js';
import type { Context, Field, Relation, Scope } from './context.js';
import { fault, refuseOverStream } from './context.js';
import { Expressions } from './expressions.js';
import { fullJoin } from './full-join.js';
import { coalesce, compare } from './logic.js';
import { findField, isSameName, matching, named } from './names.js';
import { projected } from './relation.js';
import { lowerSequence } from './sequences.js';
import { readSource, withEventTime } from './sources.js';
import { functionsFirst, isOuter, lowerFunction } from './table-functions.js';

export interface Rows extends Scope {
  readonly plan: Plan;
}

function renamed(context: Context, fields: readonly Field[], { name, columns }: Alias): Field[] {
  const width = fields.filter(({ isHidden }) => !isHidden).length;
  if (columns.length > width) {
    throw fault(context, 'invalid', `${name.text} has no column for this name`, columns[width]);
  }
  return fields.map((field, i) => (i < columns.length ? { ...field, ...named(columns[i]) } : field));
}

function aliased(context: Context, { plan, fields }: Relation, alias?: Alias): Rows {
  if (!alias) return { plan, fields, tables: [] };
  const own = renamed(context, fields, alias);
  return { plan, fields: own, tables: [{ ...named(alias.name), fields: own }] };
}

function lowerNamed(context: Context, from: NamedTable, bounds: readonly TimeBound[]): Rows {
  const { path } = from;
  const name = path[path.length - 1];
  const alias = from.alias ?? { name, columns: [] };
  const view = path.length === 1 && !from.isOutput ? matching(context.views, name).at(0) : undefined;
  if (view) {
    const { plan, fields } = projected(context, context.lower(view.definition.query, view.context, false));
    return aliased(context, { plan, fields: renamed(context, fields, view.definition) }, alias);
  }
  const rows = aliased(context, readSource(context, from, alias.name, bounds), alias);
  return from.hasSides ? { ...rows, tables: [...rows.tables, ...sidesOf(rows.fields)] } : rows;
}

function lowerCall(context: Context, from: TableFunction, before: Rows, keepsRows?: boolean): Rows {
  const name = { text: from.call.name.toLowerCase(), quoted: false, offset: from.call.offset };
  return aliased(context, lowerFunction(context, from, before, keepsRows), from.alias ?? { name, columns: [] });
}

function checkStreams(context: Context, node: JoinedTables, kept: Plan, other: Plan): void {
  if (node.type === 'full') {
    for (const plan of [kept, other])
      refuseOverStream(context, plan, 'FULL JOIN', node, 'Join them in a view, and map that.');
  } else if (streamScans(kept).length > 0) {
    refuseOverStream(
      context,
      other,
      'a join with another stream, or with itself,',
      node,
      'Map each on its own, and join them in a query.',
    );
  } else if (node.type !== 'inner') {
    refuseOverStream(
      context,
      other,
      'an outer join that keeps the unmatched rows of a table',
      node,
      'Let it keep the rows of the stream.',
    );
  }
}

/** The fields of a join, in which each pair that USING or NATURAL equates is one, and those equalities. */
function merge(context: Context, node: JoinedTables, left: Scope, right: Scope): { fields: Field[]; equal: Expr[] } {
  const common = (): Name[] =>
    left.fields
      .filter(({ isHidden }) => !isHidden)
      .map(({ name }) => ({ text: name, quoted: false, offset: node.offset }))
      .filter((name) => matching(right.fields, name).length > 0);
  const paired = new Set<Field>();
  const merged: Field[] = [];
  const equal = (node.using === 'natural' ? common() : (node.using ?? [])).map((name) => {
    const pair = [
      findField(context, left.fields, name, 'the left of the join'),
      findField(context, right.fields, name, 'the right of the join'),
    ];
    if (paired.has(pair[0])) throw fault(context, 'invalid', `the column ${name.text} is joined on twice`, name);
    const [a, b] = unify(
      context,
      pair.map(({ expr }) => ({ expr, offset: name.offset })),
      `the join on ${name.text}`,
    );
    pair.forEach((field) => paired.add(field));
    merged.push({ ...pair[0], expr: node.type === 'right' ? b : node.type === 'full' ? coalesce(a, b) : a });
    return compare('=', a, b);
  });
  return { fields: [...merged, ...[...left.fields, ...right.fields].filter((field) => !paired.has(field))], equal };
}

function tablesOf(context: Context, at: Placed, left: Scope, right: Scope): Scope['tables'] {
  const twice = right.tables.find((table) => left.tables.some((other) => isSameName(table, other)));
  if (twice) throw fault(context, 'invalid', `FROM has two tables called ${twice.name}`, at, 'Give one an alias.');
  return [...left.tables, ...right.tables];
}

/** A subquery has left its event time behind, but as an operand it is known. */
function withTime(rows: Rows, time: ColumnRef, { offset }: Placed): Rows {
  const isTime = ({ name }: Field): boolean => name === TIME_COLUMN.name;
  if (rows.tables.length !== 1 || rows.fields.some(isTime)) return rows;
  const fields = withEventTime([...rows.fields, { name: TIME_COLUMN.name, quoted: true, expr: time, offset }]);
  return { ...rows, fields, tables: [{ ...rows.tables[0], fields }] };
}

function lowerInSequence(context: Context, node: Sequence): Rows {
  const operands = [node.left, node.right].map((operand) => lowerFrom(context, operand, []));
  const time = (): ColumnRef => column({ name: context.names.fresh('time'), type: 'timestamp' });
  const positions = [time(), time()] as const;
  const [left, right] = operands.map((rows, i) => withTime(rows, positions[i], node));
  const scope = { tables: tablesOf(context, node, left, right), fields: [...left.fields, ...right.fields] };
  const { plan, fields } = lowerSequence(context, node, [left.plan, right.plan], positions, scope);
  return { ...scope, plan, fields: [...scope.fields, ...fields] };
}

function lowerJoin(context: Context, node: JoinedTables, bounds: readonly TimeBound[]): Rows {
  const left = lowerFrom(context, node.left, bounds);
  const lateral = node.right.kind === 'function' ? node.right : undefined;
  const right = lateral
    ? lowerCall(context, lateral, left, isOuter(context, node))
    : lowerFrom(context, node.right, bounds);
  const tables = tablesOf(context, node, left, right);
  const inputs = node.type === 'right' ? [right.plan, left.plan] : [left.plan, right.plan];
  if (!lateral) checkStreams(context, node, inputs[0], inputs[1]);

  const { fields, equal } = merge(context, node, left, right);
  const scope = { tables, fields };
  const expressions = new Expressions({ ...context, scopes: [scope, ...context.scopes] });
  const on = context.continuous ? withClock(node.on) : node.on;
  const condition = on ? expressions.condition(on, 'ON') : and(equal);
  const { subqueries } = expressions;
  if (lateral) return { ...scope, plan: filter(subqueries.addTo(right.plan), condition) };
  if (node.type === 'inner') return { ...scope, plan: filter(subqueries.addTo(join(inputs, TRUE)), condition) };
  if (subqueries.first) {
    const hint = 'Filter the table in a derived table first.';
    throw fault(
      context,
      'unsupported',
      'a subquery in the ON of an outer join is not supported',
      subqueries.first,
      hint,
    );
  }
  if (node.type === 'full') return { ...scope, plan: fullJoin(context, node, inputs, condition) };
  return { ...scope, plan: { kind: 'optional', inputs, condition } };
}

/** A stream with no window takes one from `bounds`, if one of them is on its event time. */
export function lowerFrom(context: Context, from: From, bounds: readonly TimeBound[]): Rows {
  if (from.kind === 'clock') {
    const name = context.names.fresh('now');
    const now = { name: 'now', quoted: false, expr: column({ name, type: 'timestamp' }), offset: from.offset };
    return { plan: { kind: 'clock', name }, fields: [now], tables: [] };
  }
  if (from.kind === 'join') return lowerJoin(context, functionsFirst(from), bounds);
  if (from.kind === 'sequence') return lowerInSequence(context, from);
  if (from.kind === 'function') return lowerCall(context, from, { plan: UNIT, tables: [], fields: [] });
  if (from.kind === 'changes') return aliased(context, lowerChanges(context, from));
  if (from.kind === 'named') return lowerNamed(context, from, bounds);
  return aliased(context, projected(context, context.lower(from.query, context, false)), from.alias);
}
