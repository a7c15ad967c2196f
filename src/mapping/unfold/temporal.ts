// Unfolds the nodes that order rows in time.

import { distinct, project } from '../../plan/build.js';
import type { ColumnRef } from '../../plan/expr.js';
import { column, columnsIn, TRUE } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { Lasting, Nearest, Numbered } from '../../plan/temporal.js';
import type { Branch } from './branch.js';
import { termOf, united, variablesOf, withColumn } from './branch.js';
import { withinBudget } from './budget.js';
import { agreement } from './join.js';
import { matchCondition, meeting, partner } from './outer.js';

function asColumn(branch: Branch, { name }: ColumnRef, names: Names): [Branch, ColumnRef] {
  const term = termOf(branch, name);
  const [extended, made] = term.kind === 'column' ? [branch, term] : withColumn(branch, term, names.fresh(name));
  return [extended, made as ColumnRef];
}

/** It distributes over the left branches, but each must see the right side whole to know what is nearest. */
export function unfoldNearest(
  plan: Nearest,
  lefts: readonly Branch[],
  rights: readonly Branch[],
  names: Names,
): Branch[] {
  const demand = meeting(plan.condition);
  const one = (branch: Branch, all: readonly Branch[]): Branch[] => {
    const found = partner(branch, all, demand, names);
    if (!found) return [];
    const [left, own] = asColumn(branch, plan.positions[0], names);
    const [right, other] = asColumn(found, plan.positions[1], names);
    const condition = matchCondition(left, right, demand);
    const joined: Nearest = { ...plan, inputs: [left.plan, right.plan], condition, positions: [own, other] };
    return [{ plan: joined, terms: agreement(left, right).terms }];
  };
  return withinBudget(lefts, rights, (each, all) => each.flatMap((left) => one(left, all)), names);
}

export function unfoldNumbered(plan: Numbered, branches: readonly Branch[], names: Names): Branch[] {
  if (branches.length === 0) return [];
  const whole = united(branches, [plan.order.name], names);
  const expr = termOf(whole, plan.order.name);
  const order = column({ name: names.fresh('state'), type: expr.type });
  const name = names.fresh('number');
  const input = distinct(project(whole.plan, [{ name: order.name, expr }]));
  const terms = new Map([
    [plan.order.name, order],
    [plan.name, column({ name, type: 'integer' })],
  ]);
  return [{ plan: { kind: 'numbered', input, order, name }, terms }];
}

export function unfoldLasting(plan: Lasting, inputs: readonly (readonly Branch[])[], names: Names): Branch[] {
  const [starts, ends = []] = inputs;
  if (starts.length === 0) return [];
  const variables = variablesOf(starts).filter((variable) => plan.fact.some(({ name }) => name === variable));
  const start = united(starts, variables, names);
  const demand = meeting(plan.condition);
  const end = partner(start, ends, demand, names);
  const terms = new Map(start.terms);
  const timeColumn = (variable: string, stem: string): string => {
    const name = names.fresh(stem);
    terms.set(variable, column({ name, type: 'timestamp' }));
    return name;
  };
  const lasting: Lasting = {
    ...plan,
    inputs: end ? [start.plan, end.plan] : [start.plan],
    fact: columnsIn(...start.terms.values()),
    condition: end ? matchCondition(start, end, demand) : TRUE,
    times: plan.times && { from: timeColumn(plan.times.from, 'from'), until: timeColumn(plan.times.until, 'until') },
  };
  return [{ plan: lasting, terms }];
}
