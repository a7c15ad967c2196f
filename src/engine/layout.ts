// Operators find columns by place, where plans name them.

import { notNullColumns } from '../plan/analyses/not-null.js';
import { columnsOf } from '../plan/columns.js';
import type { Plan } from '../plan/plan.js';
import type { Column } from '../values/value.js';

/** The columns of some rows, and those of them that are never null. */
export interface Layout {
  readonly columns: readonly Column[];
  readonly notNull: ReadonlySet<string>;
}

export function layoutOf(plan: Plan): Layout {
  return { columns: columnsOf(plan), notNull: notNullColumns(plan) };
}

export function sideBySide(a: Layout, b: Layout): Layout {
  return { columns: [...a.columns, ...b.columns], notNull: new Set([...a.notNull, ...b.notNull]) };
}

export function placesIn(plan: Plan, wanted: readonly Column[]): number[] {
  const names = columnsOf(plan).map(({ name }) => name);
  return wanted.map(({ name }) => names.indexOf(name));
}
