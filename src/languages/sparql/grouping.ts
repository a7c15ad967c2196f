// Lowers GROUP BY and the aggregates of one query.

import type * as Tree from 'sparqljs';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, termConstant, UNBOUND, variable } from '../../plan/expr.js';
import type { AggregateCall, Plan } from '../../plan/plan.js';
import { blank } from '../../values/term.js';
import type { Context } from './context.js';
import { isVisible } from './context.js';
import { AGGREGATES } from './keywords.js';
import type { Solutions } from './solutions.js';

/** The parts of these expressions that pass a test, in the order written. It does not look inside an aggregate. */
export function findIn<Found extends Tree.Expression>(
  roots: readonly Tree.Expression[],
  test: (node: Tree.Expression) => node is Found,
): Found[] {
  const found: Found[] = [];
  const pending = roots.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (test(node)) found.push(node);
    const children = Array.isArray(node) ? node : 'args' in node ? (node.args as Tree.Expression[]) : [];
    for (const child of children.toReversed()) pending.push(child);
  }
  return found;
}

export function isAggregate(node: Tree.Expression): node is Tree.AggregateExpression {
  return 'aggregation' in node;
}

export function isVariable(node: object): node is Tree.VariableTerm {
  return 'termType' in node && node.termType === 'Variable';
}

export interface Grouped {
  readonly plan: Plan;
  readonly results: ReadonlyMap<Tree.AggregateExpression, Expr>;
}

function lowerKey({ expression, variable: target }: Tree.Grouping, input: Solutions, context: Context): ColumnRef {
  const { syntax } = context;
  const expr = input.lower(expression, 'GROUP BY');
  const plain = isVariable(expression) ? syntax.nameOf(expression) : undefined;
  if (target && syntax.nameOf(target) !== plain) return input.bind(target, expr);
  if (plain !== undefined && input.bound.has(plain)) return variable(plain);
  context.countAssignment(expression);
  return plain === undefined ? input.assign(context.helper().name, expr) : input.assign(plain, UNBOUND);
}

/** COUNT(DISTINCT *) must not skip a solution for an unbound variable. No document or mapping makes this node. */
const ABSENT = termConstant(blank('\0'));

function lowerCall(node: Tree.AggregateExpression, input: Solutions, context: Context): Omit<AggregateCall, 'name'> {
  const { expression, aggregation, separator = ' ' } = node;
  const fn = AGGREGATES.get(aggregation.toUpperCase());
  if (!fn) throw new Error(`no aggregate ${aggregation}`);
  const distinct = node.distinct ?? false;
  if ('termType' in expression && expression.termType === 'Wildcard') {
    const visible = distinct ? [...input.bound].filter(isVisible) : [];
    return { type: 'term', fn, distinct, args: visible.map((name) => call('coalesce', variable(name), ABSENT)) };
  }
  const args = [input.lower(expression, 'an aggregate')];
  if (fn !== 'groupConcat') return { type: 'term', fn, distinct, args };
  return { type: 'term', fn, distinct, args, separator: separator === ' ' ? ' ' : context.syntax.textOf(separator) };
}

const VOLATILE = /"name":"(rand|uuid|struuid|bnode)"/;

/** An aggregate that is written twice, as in SELECT and HAVING, is computed once. */
export function lowerGrouping(
  input: Solutions,
  groupBy: readonly Tree.Grouping[] | undefined,
  aggregates: readonly Tree.AggregateExpression[],
  context: Context,
): Grouped {
  const written = (groupBy ?? []).map((grouping) => lowerKey(grouping, input, context));
  const keys = [...new Map(written.map((key) => [key.name, key])).values()];

  const calls: AggregateCall[] = [];
  const shared = new Map<string, ColumnRef>();
  const results = new Map<Tree.AggregateExpression, Expr>();
  for (const node of aggregates) {
    const lowered = lowerCall(node, input, context);
    const key = JSON.stringify(lowered);
    let result = shared.get(key);
    if (!result) {
      result = context.helper();
      calls.push({ name: result.name, ...lowered });
      if (!VOLATILE.test(key)) shared.set(key, result);
    }
    results.set(node, result);
  }
  return { plan: { kind: 'aggregate', input: input.plan, keys, calls, total: groupBy === undefined }, results };
}
