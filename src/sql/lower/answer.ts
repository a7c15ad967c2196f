// The outermost query of a view: the names of its columns, and the order in which its rows are given.

import { keep, project } from '../../plan/build.js';
import { TIME_COLUMN } from '../../plan/catalog.js';
import { columnsIn, isMissing } from '../../plan/expr.js';
import type { Plan, SortKey } from '../../plan/plan.js';
import type { Name, OrderKey, Query } from '../parse/tree.js';
import type { Context, Continuous, Field, Relation } from './context.js';
import { fault } from './context.js';
import { timingScans } from './flow.js';
import { checkDistinctNames, named } from './names.js';
import { firstLike, sliced } from './ordering.js';
import { lowerWithKeys, withViews } from './queries.js';
import { projected } from './relation.js';

export interface Answer {
  readonly plan: Plan;
  readonly fields: readonly Field[];
  readonly order: readonly SortKey[];
  readonly isEventTime: (field: Field) => boolean;
}

/** `columns` are those after the view's name. */
export function withOwnNames(context: Context, fields: readonly Field[], columns: readonly Name[]): Field[] {
  if (columns.length > fields.length) {
    throw fault(context, 'invalid', 'the view has no column for this name', columns[fields.length]);
  }
  const own = fields.map((field, i) =>
    i < columns.length ? { ...field, ...named(columns[i]), offset: columns[i].offset } : field,
  );
  checkDistinctNames(context, own);
  return own;
}

/** The relation's last fields are the sort keys. */
function ordered(context: Context, query: Query): { relation: Relation; order: readonly OrderKey[] } {
  if (query.kind === 'with') return ordered(withViews(context, query), query.query);
  if (query.kind !== 'ordered') return { relation: context.lower(query, context, false), order: [] };
  return { relation: sliced(context, lowerWithKeys(context, query, false), query), order: query.order };
}

export function answerOf(context: Context, { body, warnings }: Continuous): Answer {
  const { relation, order } = ordered(context, body.query);
  const width = relation.fields.length - order.length;
  const places = order.map((_, i) => firstLike(relation.fields, width + i));
  const { plan, fields: all } = projected(context, relation);
  const fields = withOwnNames(context, all.slice(0, width), body.columns);
  let keys = places.map((place) => all[place]);
  const hidden = places.findIndex((place) => place >= width);
  if (hidden >= 0 && body.operator && body.operator !== 'rstream') {
    // A difference is taken of the select list, which leaves nothing else to sort by.
    const message = `the rows of ${body.operator.toUpperCase()} are put in order only as far as ORDER BY goes by selected columns`;
    warnings.add(keys[hidden], message, 'Select what they are ordered by.');
    keys = keys.slice(0, hidden);
  }
  const times = timingScans(plan).flatMap(({ columns }) => columns.filter(({ from }) => from === TIME_COLUMN.name));
  return {
    plan: project(plan, keep(columnsIn(...[...fields, ...keys].map(({ expr }) => expr)))),
    fields,
    order: keys.flatMap(({ expr }, i) => [
      { expr: isMissing(expr), descending: order[i].nullsFirst },
      { expr, descending: order[i].descending },
    ]),
    isEventTime: ({ expr }) => expr.kind === 'column' && times.some(({ name }) => name === expr.name),
  };
}
