// Lowers what follows a query's WHERE clause, in SPARQL's order: grouping, HAVING, VALUES, the SELECT clause, ORDER BY.

import type * as Tree from 'sparqljs';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { UNBOUND, variable } from '../../../plan/expr.js';
import { isVisible } from '../../../plan/names.js';
import type { Output, Plan, SortKey } from '../../../plan/plan.js';
import { fault } from '../syntax/cursor.js';
import type { Syntax } from '../syntax/syntax.js';
import type { AggregateNode } from './aggregates.js';
import { isAggregate } from './aggregates.js';
import { nearVariable } from './context.js';
import type { Environment } from './expressions.js';
import { lowerGrouping } from './grouping.js';
import { lowerSequence } from './sequence.js';
import { Solutions } from './solutions.js';
import { findIn, isVariable } from './variables.js';

/** A query of any form, since the grammar gives them all the same modifiers. Only a SELECT has `variables` here. */
export type Modified = Omit<Partial<Tree.SelectQuery>, 'queryType'>;

export interface Lowered {
  readonly plan: Plan;
  /** Those that are selected; without a SELECT clause, all that are in scope. */
  readonly variables: readonly ColumnRef[];
  readonly order: readonly SortKey[];
}

type Selected = Tree.SelectQuery['variables'][number];
type Overrides = Pick<Environment, 'variable' | 'aggregate'> | undefined;

export function lowerValues(rows: readonly Tree.ValuePatternRow[], syntax: Syntax): Plan {
  const header = syntax.headerOf(rows);
  const names = new Set<string>();
  for (const { name, token } of header) {
    if (names.has(name)) throw fault(syntax.source, token, 'invalid', `VALUES names ${name} twice`);
    names.add(name);
  }
  const cell = (term: Tree.Term | undefined): string | null =>
    term ? syntax.termOf(term as Tree.IriTerm | Tree.LiteralTerm) : null;
  return {
    kind: 'values',
    columns: [...names].map((name) => ({ name, type: 'term' })),
    rows: rows.map((row) => header.map(({ key }) => cell(row[key]))),
  };
}

function isAssignment(item: Selected): item is Tree.VariableExpression {
  return 'expression' in item;
}

function assignmentsOf({ variables = [] }: Modified): Tree.VariableExpression[] {
  return (variables as Selected[]).filter(isAssignment);
}

/** Those of its SELECT, HAVING and ORDER BY. */
export function expressionsOf(query: Modified): Tree.Expression[] {
  const { having = [], order = [] } = query;
  return [...assignmentsOf(query).map((item) => item.expression), ...having, ...order.map((key) => key.expression)];
}

/** After grouping, only keys and aggregates have a value. */
function groupedEnvironment(
  groups: Solutions,
  rows: Solutions,
  results: ReadonlyMap<AggregateNode, Expr>,
  syntax: Syntax,
): Overrides {
  return {
    aggregate: (node) => results.get(node) ?? UNBOUND,
    variable: (node) => {
      const name = syntax.nameOf(node);
      const value = groups.find(name);
      if (value) return value;
      const near = rows.bound.has(name) ? undefined : nearVariable(name, [...groups.bound, ...rows.bound]);
      const hint = near ?? `Add it to GROUP BY, or use an aggregate such as SAMPLE(${name}).`;
      throw syntax.fault(node, 'invalid', `${name} is neither grouped nor aggregated`, hint);
    },
  };
}

function everyVariable({ bound }: Solutions): Output[] {
  return [...bound].filter(isVisible).map((name) => ({ name, expr: variable(name) }));
}

function lowerSelect(query: Modified, solutions: Solutions, grouped: Overrides): Output[] {
  const { context } = solutions;
  const { syntax } = context;
  const outputs = new Map<string, Output>();
  for (const item of (query.variables ?? []) as Selected[]) {
    if (isAssignment(item)) {
      const name = syntax.nameOf(item.variable);
      if (outputs.has(name)) throw syntax.fault(item.variable, 'invalid', `${name} is selected twice`);
      const expr = solutions.bind(item.variable, solutions.lower(item.expression, 'SELECT', grouped));
      outputs.set(name, { name, expr });
    } else if (isVariable(item)) {
      const name = syntax.nameOf(item);
      const expr = grouped?.variable(item) ?? solutions.find(name) ?? UNBOUND;
      if (expr === UNBOUND) context.warnUnbound(syntax.tokenOf(item), 'is selected but never bound', solutions.bound);
      outputs.set(name, { name, expr });
    } else if (grouped) {
      throw syntax.fault(query, 'invalid', 'SELECT * cannot be used with grouping', 'List the keys and aggregates.');
    }
  }
  return outputs.size > 0 ? [...outputs.values()] : everyVariable(solutions);
}

function lowerOrder(order: readonly Tree.Ordering[], solutions: Solutions, grouped: Overrides): SortKey[] {
  return order.flatMap(({ expression, descending = false }) => {
    const expr = solutions.lower(expression, 'ORDER BY', grouped);
    if (expr.kind === 'constant') return [];
    if (expr.kind === 'column' && expr.type === 'term') return [{ expr, descending }];
    solutions.context.countLayer(expression);
    return [{ expr: solutions.compute(expr), descending }];
  });
}

/** `rows` are the solutions of the WHERE clause. `isOutermost` tells a SELECT that its order shows. */
export function lowerModifiers(
  query: Modified,
  rows: Solutions,
  threads: readonly ColumnRef[],
  isOutermost: boolean,
): Lowered {
  const { context, scope } = rows;
  const { syntax } = context;
  const { having = [], order: orderings = [] } = query;
  const assignments = assignmentsOf(query);
  const isCall = (node: Tree.Expression): node is AggregateNode => isAggregate(node, syntax);
  const aggregates = findIn(expressionsOf(query), isCall);

  // With no window, there is an answer only when a match ends.
  const needsRows = isOutermost && context.dataset.isWindowless === true;
  const isGrouped = query.group !== undefined || aggregates.length > 0;
  const groups = isGrouped ? lowerGrouping(rows, threads, query.group, aggregates, needsRows) : undefined;
  const solutions = groups ? new Solutions(context, scope).join(groups.plan) : rows;
  const grouped = groups && groupedEnvironment(solutions, rows, groups.results, syntax);

  // By the standard, HAVING cannot see the names that SELECT gives, so a condition on one would drop every group.
  // Such a condition waits until they are bound, as it does in Jena.
  const aliases = new Set(assignments.map((item) => syntax.nameOf(item.variable)));
  const waits = (condition: Tree.Expression): boolean =>
    findIn([condition], isVariable, isCall).some((node) => aliases.has(syntax.nameOf(node)));
  const keepGroups = (conditions: readonly Tree.Expression[]): void =>
    solutions.filter(conditions.map((condition) => solutions.lower(condition, 'HAVING', grouped)));

  keepGroups(having.filter((condition) => !waits(condition)));
  if (query.values) solutions.join(lowerValues(query.values, syntax));
  const outputs = lowerSelect(query, solutions, grouped);
  keepGroups(having.filter(waits));
  const order = lowerOrder(orderings, solutions, grouped);

  const showsOrder = isOutermost && query.variables !== undefined;
  const plan = lowerSequence(solutions.plan, {
    outputs,
    threads,
    order,
    isDistinct: query.distinct ?? query.reduced ?? false,
    offset: query.offset === undefined ? 0 : syntax.countOf(query.offset),
    count: query.limit === undefined ? Infinity : syntax.countOf(query.limit),
    showsOrder,
  });
  return { plan, variables: outputs.map(({ name }) => variable(name)), order: showsOrder ? order : [] };
}
