// Lowers GROUP BY and the aggregates of one query.

import type * as Tree from 'sparqljs';
import { keep, project } from '../../../plan/build.js';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { call, isVolatile, termConstant, TRUE, UNBOUND, variable } from '../../../plan/expr.js';
import type { AggregateCall, AggregateFunction, Plan } from '../../../plan/plan.js';
import { uniqueBy } from '../../../values/collections.js';
import { literal } from '../../../values/term.js';
import { XSD } from '../../../values/vocabulary.js';
import type { AggregateNode } from './aggregates.js';
import { finisherOf, lowerAggregate } from './aggregates.js';
import { domainOf } from './place.js';
import type { Solutions } from './solutions.js';
import { isVariable } from './variables.js';

interface Grouped {
  readonly plan: Plan;
  readonly results: ReadonlyMap<AggregateNode, Expr>;
}

const ZERO = termConstant(literal('0', `${XSD}integer`));

/** The rest are unbound. */
const OF_NO_ROWS = new Map<AggregateFunction, Expr>([
  ['count', ZERO],
  ['sum', ZERO],
  ['avg', ZERO],
  ['groupConcat', termConstant(literal(''))],
]);

function lowerKey({ expression, variable: target }: Tree.Grouping, input: Solutions): ColumnRef {
  const { syntax } = input.context;
  const expr = input.lower(expression, 'GROUP BY');
  const plain = isVariable(expression) ? syntax.nameOf(expression) : undefined;
  if (target && syntax.nameOf(target) !== plain) return input.bind(target, expr);
  if (plain !== undefined && input.bound.has(plain)) return variable(plain);
  input.context.countLayer(expression);
  return plain === undefined ? input.compute(expr) : input.assign(plain, expr);
}

/** Without GROUP BY there is a row for each graph, state or event of the scope, even one with no solutions. */
function totalForEach(threads: readonly ColumnRef[], calls: readonly AggregateCall[], input: Solutions): Plan {
  const size = input.context.helper('count');
  const count: AggregateCall = { name: size.name, type: 'term', fn: 'count', args: [], distinct: false };
  const groups: Plan = { kind: 'aggregate', input: input.plan, keys: threads, calls: [...calls, count], total: false };
  const results = calls.map(({ name, fn }) => ({
    name,
    expr: call('if', call('bound', size), variable(name), OF_NO_ROWS.get(fn) ?? UNBOUND),
  }));
  const all: Plan = { kind: 'optional', inputs: [domainOf(input.scope), groups], condition: TRUE };
  return project(all, [...keep(threads), ...results]);
}

/**
 * An aggregate that is written twice, as in SELECT and HAVING, is computed once. With `needsRows`, no rows make no
 * group.
 */
export function lowerGrouping(
  input: Solutions,
  threads: readonly ColumnRef[],
  groupBy: readonly Tree.Grouping[] | undefined,
  aggregates: readonly AggregateNode[],
  needsRows: boolean,
): Grouped {
  const written = (groupBy ?? []).map((grouping) => lowerKey(grouping, input));
  const keys = uniqueBy([...threads, ...written], ({ name }) => name);

  const calls: AggregateCall[] = [];
  const shared = new Map<string, ColumnRef>();
  const results = new Map<AggregateNode, Expr>();
  for (const node of aggregates) {
    const lowered = lowerAggregate(node, input);
    const key = JSON.stringify(lowered);
    let result = shared.get(key);
    if (!result) {
      result = input.context.helper(lowered.fn);
      calls.push({ name: result.name, ...lowered });
      if (!lowered.args.some(isVolatile)) shared.set(key, result);
    }
    const finisher = finisherOf(node, input.context.syntax);
    results.set(node, finisher ? call(finisher, result) : result);
  }
  if (!groupBy && threads.length > 0) return { plan: totalForEach(threads, calls, input), results };
  return { plan: { kind: 'aggregate', input: input.plan, keys, calls, total: !groupBy && !needsRows }, results };
}
