// Lowers whole queries: WITH, set operations and ORDER BY around SELECT.

import { isStatic } from '../../plan/analyses/streams.js';
import { filter, project, union } from '../../plan/build.js';
import { column } from '../../plan/expr.js';
import { unreachable } from '../../values/errors.js';
import { outgrown, roomFor } from '../../values/growth.js';
import type { Ordered, Query, SetOperation, Union, With } from '../parse/tree.js';
import { settled, unify } from './coercion.js';
import type { Context, Relation } from './context.js';
import { fault, refuseOverStream } from './context.js';
import { isSameName, named } from './names.js';
import { limited, outputFor } from './ordering.js';
import { withoutDuplicates } from './relation.js';
import { lowerSelect } from './select.js';
import { lowerSetOperation } from './set-operations.js';

export function withViews(outer: Context, { definitions }: With): Context {
  return definitions.reduce((context, definition, i) => {
    const name = named(definition.name);
    if (context.views.slice(0, i).some((view) => isSameName(view, name))) {
      throw fault(context, 'invalid', `WITH defines ${name.name} twice`, definition.name);
    }
    return { ...context, views: [{ ...name, definition, context }, ...context.views] };
  }, outer);
}

/** Gives all arms the names of the first, and the same types. */
function aligned(context: Context, node: Union | SetOperation, arms: readonly Relation[]): Relation[] {
  const operation = node.kind === 'union' ? 'a UNION' : `an ${node.operator}`;
  const { fields } = arms[0];
  const odd = arms.find((arm) => arm.fields.length !== fields.length);
  if (odd) {
    const message = `the arms of ${operation} have ${fields.length} and ${odd.fields.length} columns`;
    throw fault(context, 'invalid', message, odd.fields.at(0) ?? node);
  }
  const columns = fields.map(({ name }, i) =>
    unify(
      context,
      arms.map((arm) => arm.fields[i]),
      `the column ${name} of ${operation}`,
    ),
  );
  return arms.map((arm, a) => ({ ...arm, fields: fields.map((field, i) => ({ ...field, expr: columns[i][a] })) }));
}

function united(context: Context, node: Union, arms: readonly Relation[]): Relation {
  const fields = arms[0].fields.map((field) => {
    return { ...field, expr: column({ name: context.names.fresh(field.name), type: settled(field.expr).type }) };
  });
  const inputs = arms.map(({ plan, fields: own, correlation = [] }) => {
    refuseOverStream(
      context,
      plan,
      'UNION in an inner query',
      node,
      'Put the UNION outermost, where each arm can read its own stream.',
    );
    const outputs = own.map(({ expr }, i) => ({ name: fields[i].expr.name, expr: settled(expr) }));
    return project(filter(plan, ...correlation), outputs);
  });
  const relation = { plan: union(inputs), fields };
  return node.distinct ? withoutDuplicates(context, relation) : relation;
}

/** The relation's last fields are the sort keys. */
export function lowerWithKeys(context: Context, node: Ordered, asSet: boolean): Relation {
  const keys = node.order.map(({ value }) => value);
  const isSet = asSet && !node.slice;
  if (node.query.kind === 'select') return lowerSelect(context, node.query, isSet, keys);
  return withSortKeys(context, context.lower(node.query, context, isSet), node);
}

function withSortKeys(context: Context, relation: Relation, { order }: Ordered): Relation {
  const keys = order.map(({ value }) => {
    const field = outputFor(context, value, relation.fields);
    if (!field)
      throw fault(context, 'invalid', 'here ORDER BY needs the name or the position of a column of the result', value);
    return field;
  });
  return { ...relation, fields: [...relation.fields, ...keys] };
}

function lowerQuery(query: Query, context: Context, asSet: boolean): Relation {
  switch (query.kind) {
    case 'select':
      return lowerSelect(context, query, asSet);
    case 'with':
      return context.lower(query.query, withViews(context, query), asSet);
    case 'ordered':
      return limited(context, lowerWithKeys(context, query, asSet), query);
    case 'union': {
      const arms = query.arms.map((arm) => context.lower(arm, context, asSet));
      return united(context, query, aligned(context, query, arms));
    }
    case 'set operation': {
      const arms = query.arms.map((arm) => context.lower(arm, context, query.distinct));
      return lowerSetOperation(context, query, aligned(context, query, arms), asSet);
    }
    default:
      return unreachable(query);
  }
}

/** What WITH names is lowered anew at each use, so a short text can stand for a huge plan. */
export function budgetedLowering(): Context['lower'] {
  let queries = 0;
  return (query, context, asSet) => {
    if (++queries > roomFor(context.catalog, 'queries')) {
      const remedy = 'Make a view of what is read many times';
      throw outgrown(context.catalog, 'queries', 'this expands to', remedy, context.locate(query.offset));
    }
    return lowerQuery(query, context, asSet);
  };
}

/** The outermost query, as relations whose rows together are its rows, taken as a set where it reads a stream. */
export function lowerArms(query: Query, context: Context): Relation[] {
  if (query.kind === 'with') return lowerArms(query.query, withViews(context, query));
  if (query.kind === 'ordered' && query.query.kind === 'union' && !query.slice) {
    return lowerArms(query.query, context).map((arm) => limited(context, withSortKeys(context, arm, query), query));
  }
  if (query.kind !== 'union') return [context.lower(query, context, true)];
  const arms = aligned(
    context,
    query,
    query.arms.flatMap((arm) => lowerArms(arm, context)),
  );
  return query.distinct && arms.every(({ plan }) => isStatic(plan)) ? [united(context, query, arms)] : arms;
}
