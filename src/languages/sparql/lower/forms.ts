// Lowers the four forms of a query.

import type * as Tree from 'sparqljs';
import { distinct, filter, join, project, union, UNIT } from '../../../plan/build.js';
import { namesOf } from '../../../plan/columns.js';
import { call, termConstant } from '../../../plan/expr.js';
import type { Plan, Query } from '../../../plan/plan.js';
import { unreachable } from '../../../values/errors.js';
import type { Context } from './context.js';
import { defaultScope, windowScope } from './dataset.js';
import type { Lowered } from './modifiers.js';
import { lowerQuery } from './patterns.js';
import { lowerTemplate } from './triples.js';
import { isVariable, isWildcard } from './variables.js';

/** The triples that have one of the resources as their subject, in the static data and in all of the windows. */
function describe(query: Tree.DescribeQuery, where: Lowered, context: Context): Pick<Query, 'plan' | 'form'> {
  const { syntax, dataset } = context;
  const triple = {
    subject: context.helper('subject'),
    predicate: context.helper('predicate'),
    object: context.helper('object'),
  };
  const { name } = triple.subject;
  const items: readonly object[] = query.variables;

  const wanted = new Set(items.filter(isVariable).map((item) => syntax.nameOf(item)));
  const bound = namesOf(where.plan);
  const unbound = items.filter(isVariable).filter((item) => !bound.has(syntax.nameOf(item)));
  for (const item of unbound) context.warnUnbound(syntax.tokenOf(item), 'is described but never bound', bound);
  const found = where.variables
    .filter((each) => items.some(isWildcard) || wanted.has(each.name))
    .map((expr) => project(filter(where.plan, call('bound', expr)), [{ name, expr }]));
  const named = items
    .filter((item) => !isVariable(item) && !isWildcard(item))
    .map((item) => project(UNIT, [{ name, expr: termConstant(syntax.termOf(item as Tree.IriTerm)) }]));
  const none: Plan = { kind: 'values', columns: [triple.subject], rows: [] };
  const resources = found.length + named.length > 0 ? distinct(union([...found, ...named])) : none;

  const scope = { ...defaultScope(dataset), windows: windowScope(dataset.windows).windows };
  for (const window of scope.windows) context.windowsRead.add(window);
  const plan = join([resources, { kind: 'pattern', triples: [triple], scope }]);
  return { plan, form: { kind: 'construct', template: [triple] } };
}

export function lowerForm(context: Context): Pick<Query, 'plan' | 'form' | 'order'> {
  const { query } = context.syntax;
  const modified = query.queryType === 'SELECT' ? query : { ...query, variables: undefined };
  const lowered = lowerQuery(modified, { scope: defaultScope(context.dataset) }, context, true);
  const { plan, variables, order } = lowered;
  switch (query.queryType) {
    case 'SELECT':
      return { plan, form: { kind: 'select', variables }, order: order.length > 0 ? order : undefined };
    case 'ASK':
      return { plan, form: { kind: 'ask' } };
    case 'CONSTRUCT':
      return {
        plan,
        form: { kind: 'construct', template: lowerTemplate(query.template ?? [], namesOf(plan), context) },
      };
    case 'DESCRIBE':
      return describe(query, lowered, context);
    default:
      return unreachable(query);
  }
}
