// Constructors for plans, which leave out a node that would do nothing.

import type { Source } from './catalog.js';
import { readableColumns } from './catalog.js';
import { columnsOf } from './columns.js';
import type { Expr } from './expr.js';
import { and, column, conjuncts, TRUE } from './expr.js';
import type { Output, Plan, Scan, Values } from './plan.js';
import type { Column } from '../values/value.js';

/** One row with no columns: what a join of nothing gives. */
export const UNIT: Values = { kind: 'values', columns: [], rows: [[]] };

export function empty(columns: readonly Column[]): Values {
  return { kind: 'values', columns: columns.map(({ name, type }) => ({ name, type })), rows: [] };
}

export function isEmpty(plan: Plan): boolean {
  return plan.kind === 'values' && plan.rows.length === 0;
}

function isUnit(plan: Plan): boolean {
  return plan.kind === 'values' && plan.rows.length === 1 && plan.columns.length === 0;
}

/** All of a source's columns, each named `alias.column`. */
export function scan(source: Source, alias: string): Scan {
  // A time column may itself be called _time.
  const readable = new Map(readableColumns(source).map(({ name, type }) => [name, type]));
  const columns = Array.from(readable, ([name, type]) => ({ name: `${alias}.${name}`, type, from: name }));
  return { kind: 'scan', source, columns };
}

export function filter(input: Plan, ...conditions: Expr[]): Plan {
  const parts = conditions.flatMap(conjuncts);
  if (parts.length === 0) return input;
  if (input.kind !== 'filter' && input.kind !== 'join') return { kind: 'filter', input, condition: and(parts) };
  return { ...input, condition: and([...conjuncts(input.condition), ...parts]) };
}

export function keep(columns: readonly Column[]): Output[] {
  return columns.map((kept) => ({ name: kept.name, expr: column(kept) }));
}

export function project(input: Plan, outputs: readonly Output[]): Plan {
  const columns = columnsOf(input);
  const unchanged =
    outputs.length === columns.length &&
    outputs.every(({ name, expr }, i) => expr.kind === 'column' && expr.name === name && columns[i].name === name);
  return unchanged ? input : { kind: 'project', input, outputs };
}

/** The input's columns and some more. */
export function extend(input: Plan, outputs: readonly Output[]): Plan {
  return project(input, [...keep(columnsOf(input)), ...outputs]);
}

/** Those of the input's columns that have these names. */
export function narrow(input: Plan, names: ReadonlySet<string>): Plan {
  return project(input, keep(columnsOf(input).filter(({ name }) => names.has(name))));
}

export function join(inputs: readonly Plan[], condition: Expr = TRUE): Plan {
  const real = inputs.filter((input) => !isUnit(input));
  return real.length > 1 ? { kind: 'join', inputs: real, condition } : filter(real[0] ?? UNIT, condition);
}

export function union(inputs: readonly Plan[]): Plan {
  return inputs.length === 1 ? inputs[0] : { kind: 'union', inputs };
}

export function distinct(input: Plan): Plan {
  return input.kind === 'distinct' ? input : { kind: 'distinct', input };
}
