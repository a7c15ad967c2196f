// Turns the fields of a relation into columns of its plan.

import { distinct, filter, project } from '../../plan/build.js';
import { column } from '../../plan/expr.js';
import { settled } from './coercion.js';
import type { Context, Relation } from './context.js';

/** The same rows, by a plan that has just the fields' columns. A column that is passed on keeps its name. */
export function projected(context: Context, { plan, fields, correlation = [] }: Relation): Relation {
  const names = fields.map(({ name, expr }) => (expr.kind === 'column' ? expr.name : context.names.fresh(name)));
  const outputs = new Map(fields.map(({ expr }, i) => [names[i], { name: names[i], expr: settled(expr) }]));
  return {
    plan: project(filter(plan, ...correlation), [...outputs.values()]),
    fields: fields.map((field, i) => ({ ...field, expr: column({ name: names[i], type: settled(field.expr).type }) })),
  };
}

export function withoutDuplicates(context: Context, relation: Relation): Relation {
  const { plan, fields } = projected(context, relation);
  return { plan: distinct(plan), fields };
}
