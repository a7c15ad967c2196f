// The changes of a relation: for each group that an instant changes, its old row beside its new one.

import { keep, project, union } from '../../plan/build.js';
import { column, constant } from '../../plan/expr.js';
import type { AggregateCall, Plan } from '../../plan/plan.js';
import type { Changes, Name } from '../parse/tree.js';
import type { Context, Continuous, Field, Relation, ScopeTable } from './context.js';
import { fault } from './context.js';
import { momentary } from './flow.js';
import { findSource } from './names.js';
import { readSource } from './sources.js';

const SIDES = ['old', 'new'];

/** A group has at most one row on each side, so the least value on a side is that row's. */
export function lowerChanges(context: Context, { view, removed, added }: Changes): Relation {
  const { names } = context;
  const source = (context.continuous as Continuous).settle(findSource(context, [view]), view);
  if (source.view?.fault) throw source.view.fault;
  const identity = source.view?.isRelation ? source.view.identity : undefined;
  if (!identity) {
    const what = source.view?.isRelation ? 'nothing tells its rows apart' : 'it is a stream';
    const hint =
      'They are for a view that aggregates, and selects all that it groups by. Name the columns of any other as they are.';
    throw fault(context, 'invalid', `${source.name} has no old and new rows, since ${what}`, view, hint);
  }
  const fresh = source.columns.map(({ name, type }) => ({ name: names.fresh(name), type }));
  const keys = fresh.filter((_, i) => identity.includes(source.columns[i].name));
  const sides = SIDES.map(() => source.columns.map(({ name, type }) => ({ name: names.fresh(name), type })));
  const inputs = [removed, added].map((part: Name, own): Plan => {
    const { plan, fields } = readSource(context, { kind: 'named', path: [part] }, part, []);
    const values = sides.flatMap((side, s) =>
      side.map(({ name, type }, i) => ({ name, expr: s === own ? fields[i].expr : constant(type, null) })),
    );
    const outputs = fresh.map(({ name }, i) => ({ name, expr: fields[i].expr }));
    return project(project(momentary(plan), [...outputs, ...values]), keep([...keys, ...sides.flat()]));
  });
  const calls = sides.flat().map((each): AggregateCall => {
    return { name: names.fresh('min'), type: each.type, fn: 'min', args: [column(each)], distinct: false };
  });
  const titles = SIDES.flatMap((side) => source.columns.map(({ name }) => `${side}.${name}`));
  return {
    plan: { kind: 'aggregate', input: union(inputs), keys: keys.map(column), calls, total: false },
    fields: calls.map((call, i) => ({ name: titles[i], quoted: true, expr: column(call), offset: view.offset })),
  };
}

/** From the columns of a stream of changes. */
export function sidesOf(fields: readonly Field[]): ScopeTable[] {
  return SIDES.map((side) => {
    const own = fields.filter(({ name }) => name.startsWith(`${side}.`));
    return {
      name: side,
      quoted: false,
      fields: own.map((field) => ({ ...field, name: field.name.slice(side.length + 1) })),
    };
  });
}
