// The SQL front end: from the text of a mapping's query to plans over the project's streams and tables.

import type { Locate } from '../languages/syntax/scanner.js';
import type { Catalog } from '../plan/catalog.js';
import { columnsIn } from '../plan/expr.js';
import { Names } from '../plan/names.js';
import type { Plan } from '../plan/plan.js';
import type { Column } from '../values/value.js';
import type { Context, Field } from './lower/context.js';
import { fault } from './lower/context.js';
import { isSameName } from './lower/names.js';
import { lowerArms, lowerQuery } from './lower/queries.js';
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

/** A view is lowered anew at each use, so a short text can stand for a huge plan. */
const MOST_QUERIES = 5000;

function newContext(catalog: Catalog, locate: Locate): Context {
  let queries = 0;
  const lower: Context['lower'] = (query, context, asSet) => {
    if (++queries > MOST_QUERIES) throw fault(context, 'limit', `this expands to over ${MOST_QUERIES} queries`, query);
    return lowerQuery(query, context, asSet);
  };
  return { catalog, locate, names: new Names(), scopes: [], views: [], lower };
}

function checkDistinctNames(context: Context, fields: readonly Field[]): void {
  const twice = fields.find((field, i) => fields.slice(0, i).some((other) => isSameName(field, other)));
  if (twice) {
    throw fault(
      context,
      'invalid',
      `the result has two columns called ${twice.name}`,
      twice,
      'Rename one with AS, or leave it out.',
    );
  }
}

/**
 * One table, or one for each arm of an outermost UNION ALL, so that each may read its own stream. An outermost UNION
 * that reads a stream is taken as UNION ALL, since triples are a set.
 */
export function lowerSql(text: string, catalog: Catalog, locate: Locate): SqlTable[] {
  const context = newContext(catalog, locate);
  const arms = lowerArms(parseSql(text, locate), context);
  checkDistinctNames(context, arms[0].fields);
  return arms.map((arm) => {
    const { plan, fields } = projected(context, arm);
    return { plan, columns: fields.map(({ name, quoted, expr }) => ({ name, quoted, column: columnsIn(expr)[0] })) };
  });
}
