// Lowers what follows a query's WHERE clause, in SPARQL's order: grouping, HAVING, VALUES, then the SELECT clause.

import type * as Tree from 'sparqljs';
import { distinct, project } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { UNBOUND, variable } from '../../plan/expr.js';
import type { Output, Plan } from '../../plan/plan.js';
import { didYouMean } from '../../values/suggest.js';
import type { Context } from './context.js';
import { isVisible } from './context.js';
import { fault } from './cursor.js';
import type { Environment } from './expressions.js';
import { findIn, isAggregate, isVariable, lowerGrouping } from './grouping.js';
import { Solutions } from './solutions.js';
import type { Syntax } from './syntax.js';
import { variableName } from './syntax.js';

/** A SELECT or a CONSTRUCT, to which the grammar gives the same modifiers. */
export type Modified = Pick<Tree.SelectQuery, 'group' | 'having' | 'values' | 'distinct' | 'reduced'> &
  Partial<Pick<Tree.SelectQuery, 'variables'>>;

type Selected = Tree.SelectQuery['variables'][number];

export function lowerValues(rows: readonly Tree.ValuePatternRow[], syntax: Syntax): Plan {
  const header = syntax.headerOf(rows);
  const names = new Set<string>();
  for (const { token } of header) {
    const name = variableName(token);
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

/** After grouping, only keys and aggregates have a value. */
function groupedEnvironment(
  groups: Solutions,
  rows: Solutions,
  results: ReadonlyMap<Tree.AggregateExpression, Expr>,
  syntax: Syntax,
): Pick<Environment, 'variable' | 'aggregate'> {
  return {
    aggregate: (node) => results.get(node) ?? UNBOUND,
    variable: (node) => {
      const name = syntax.nameOf(node);
      if (groups.bound.has(name)) return variable(name);
      const known = [...groups.bound, ...rows.bound].filter(isVisible);
      const near = rows.bound.has(name) ? undefined : didYouMean(name, known);
      const hint = near ?? `Add it to GROUP BY, or use an aggregate such as SAMPLE(${name}).`;
      throw syntax.fault(node, 'invalid', `${name} is neither grouped nor aggregated`, hint);
    },
  };
}

export function lowerModifiers(query: Modified, where: Plan, context: Context): Plan {
  const { syntax } = context;
  const selected: readonly Selected[] = query.variables ?? [];
  const assignments = selected.filter(isAssignment);
  const having = query.having ?? [];
  const aggregates = findIn([...assignments.map(({ expression }) => expression), ...having], isAggregate);

  const rows = new Solutions(context).join(where);
  const grouped =
    query.group || aggregates.length > 0 ? lowerGrouping(rows, query.group, aggregates, context) : undefined;
  const solutions = grouped ? new Solutions(context).join(grouped.plan) : rows;
  const environment = grouped && groupedEnvironment(solutions, rows, grouped.results, syntax);

  // By the standard, HAVING cannot see the names that SELECT gives, so a condition on one would drop every group.
  // Such a condition waits until they are bound, as it does in Jena.
  const aliases = new Set(assignments.map((item) => syntax.nameOf(item.variable)));
  const waits = (condition: Tree.Expression): boolean =>
    findIn([condition], isVariable).some((node) => aliases.has(syntax.nameOf(node)));
  const keepGroups = (conditions: readonly Tree.Expression[]): void =>
    solutions.filter(conditions.map((condition) => solutions.lower(condition, 'HAVING', environment)));

  keepGroups(having.filter((condition) => !waits(condition)));
  if (query.values) solutions.join(lowerValues(query.values, syntax));

  const outputs = new Map<string, Output>();
  for (const item of selected) {
    if (isAssignment(item)) {
      const name = syntax.nameOf(item.variable);
      if (outputs.has(name)) throw syntax.fault(item.variable, 'invalid', `${name} is selected twice`);
      outputs.set(name, {
        name,
        expr: solutions.bind(item.variable, solutions.lower(item.expression, 'SELECT', environment)),
      });
    } else if (isVariable(item)) {
      const name = syntax.nameOf(item);
      const expr = environment?.variable(item) ?? (solutions.bound.has(name) ? variable(name) : UNBOUND);
      if (expr === UNBOUND) context.warnUnbound(syntax.tokenOf(item), 'is selected but never bound', solutions.bound);
      outputs.set(name, { name, expr });
    } else if (grouped) {
      throw syntax.fault(query, 'invalid', 'SELECT * cannot be used with grouping', 'List the keys and aggregates.');
    } else {
      for (const name of [...solutions.bound].filter(isVisible)) outputs.set(name, { name, expr: variable(name) });
    }
  }
  keepGroups(having.filter(waits));

  if (!query.variables) return solutions.plan;
  const projected = project(solutions.plan, [...outputs.values()]);
  return query.distinct || query.reduced ? distinct(projected) : projected;
}
