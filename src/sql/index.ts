// The SQL front end: from the text of a mapping's query to plans over the project's streams and tables.

import type { Locate } from '../languages/syntax/scanner.js';
import type { Catalog } from '../plan/catalog.js';
import { columnsIn } from '../plan/expr.js';
import { Names } from '../plan/names.js';
import type { Plan } from '../plan/plan.js';
import { withinStack } from '../values/nesting.js';
import type { Column } from '../values/value.js';
import type { Context } from './lower/context.js';
import { checkDistinctNames } from './lower/names.js';
import { budgetedLowering, lowerArms } from './lower/queries.js';
import { projected } from './lower/relation.js';
import { parseSql } from './parse/queries.js';

export interface SqlColumn {
  readonly name: string;
  /** Its case is fixed: it was written in quotes, or comes from a source by `*`. */
  readonly quoted: boolean;
  /** The plan's column, which two of the select list may share. */
  readonly column: Column;
}

export interface SqlTable {
  readonly plan: Plan;
  /** The select list, in order. */
  readonly columns: SqlColumn[];
}

/**
 * One table, or one for each arm of an outermost UNION ALL, so that each may read its own stream. An outermost UNION
 * that reads a stream is taken as UNION ALL, since triples are a set.
 */
export function lowerSql(text: string, catalog: Catalog, locate: Locate): SqlTable[] {
  const context: Context = { catalog, locate, names: new Names(), scopes: [], views: [], lower: budgetedLowering() };
  const arms = withinStack(
    catalog,
    () => lowerArms(parseSql(text, locate, catalog), context),
    () => locate(0),
  );
  checkDistinctNames(context, arms[0].fields);
  return arms.map((arm) => {
    const { plan, fields } = projected(context, arm);
    return { plan, columns: fields.map(({ name, quoted, expr }) => ({ name, quoted, column: columnsIn(expr)[0] })) };
  });
}
