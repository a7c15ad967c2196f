// Lowers NEXT and FOLD to a `nearest` over two streams.

import { lengthOf } from '../../languages/sparql/lower/window.js';
import { retracts, streamScans } from '../../plan/analyses/streams.js';
import { empty, extend } from '../../plan/build.js';
import { columnsOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { column } from '../../plan/expr.js';
import { inline } from '../../plan/passes/inline.js';
import type { Aggregate, Plan } from '../../plan/plan.js';
import { simplifyCondition, simplifyKeepingType } from '../../plan/simplify.js';
import type { Nearest } from '../../plan/temporal.js';
import { DEFAULT_TICK } from '../../values/time.js';
import type { Expression, Sequence } from '../parse/tree.js';
import { contains } from '../parse/tree.js';
import { withClock } from './clock.js';
import { settled } from './coercion.js';
import type { Context, Continuous, Field, Relation, Scope } from './context.js';
import { fault } from './context.js';
import { Expressions } from './expressions.js';
import { flows, stamped } from './flow.js';
import { isAggregate } from './functions.js';
import { Grouping } from './grouping.js';
import { checkDistinctNames, named } from './names.js';
import { warnIfBare } from './windows.js';

function checkOperand(context: Context, node: Sequence, plan: Plan, side: 'before' | 'after'): void {
  if (flows(plan, false) && !retracts(plan)) return;
  const hint = (context.continuous as Continuous).body.slidingWindow
    ? `Make the ${node.operator} a view, and put sw on another that reads it.`
    : streamScans(plan).length === 0 && !retracts(plan)
      ? 'Join a table with JOIN.'
      : 'Leave out any window, since WITHIN bounds the state. ISTREAM(query) makes a stream of any other query.';
  throw fault(context, 'invalid', `what stands ${side} ${node.operator} is not a stream`, node, hint);
}

function withinOf(context: Context, node: Sequence): number {
  const view = context.continuous as Continuous;
  const { tick } = context.catalog;
  if (tick % DEFAULT_TICK !== 0) {
    const message = `${node.operator} is not supported under a tick that is not a whole number of microseconds`;
    throw fault(context, 'unsupported', message, node);
  }
  warnIfBare(context, view, node.within);
  return lengthOf(node.within, { source: view.source, warnings: view.warnings, tick, tickIsSet: true });
}

/** What stands in the braces sees one pair of rows, and nothing else. */
function checkPlain(context: Context, { operator }: Sequence, expressions: Expressions): void {
  const { first } = expressions.subqueries;
  if (!first) return;
  const message = `a subquery, now() or a function that gives rows is not supported in the braces of ${operator}`;
  throw fault(context, 'unsupported', message, first, 'Put it in WHERE, or in a subquery that is an operand.');
}

/** The plan's columns are the sequence's, and then those that the fields stand for. */
function withAggregates(context: Context, node: Sequence, pairs: Nearest, rows: Expressions, until: Expr): Relation {
  const [scope] = context.scopes;
  // Outside an aggregate, a column is that of the pair which is given.
  const keys = [scope, ...scope.tables].flatMap(({ fields }) => fields.map(({ expr }) => expr));
  const grouping = new Grouping(context, keys);
  const groups = new Expressions(context, { grouping, rows });
  const values = node.aggregates.map(({ value }) => settled(groups.operand(withClock(value)).expr));
  checkPlain(context, node, groups);
  const { input, calls } = grouping.over(empty(columnsOf(pairs))) as Aggregate;
  const ofPair = (expr: Expr): Expr =>
    simplifyKeepingType(input.kind === 'project' ? inline(expr, input.outputs) : expr, new Set());
  const fold = {
    until: simplifyCondition(until, new Set()),
    calls: calls.map((call) => ({ ...call, args: call.args.map(ofPair) })),
  };
  const outputs = node.aggregates.map(({ name }, i) => ({
    name: context.names.fresh(name.text),
    expr: ofPair(values[i]),
  }));
  const fields = node.aggregates.map(({ name }, i): Field => {
    return { ...named(name), offset: name.offset, expr: column({ name: outputs[i].name, type: values[i].type }) };
  });
  checkDistinctNames(context, fields);
  return { plan: extend({ ...pairs, streaming: pairs.streaming && { ...pairs.streaming, fold } }, outputs), fields };
}

/** `positions` are for the operands' times, and `scope` has their names. The fields are a fold's aggregates. */
export function lowerSequence(
  outer: Context,
  node: Sequence,
  operands: readonly Plan[],
  positions: Nearest['positions'],
  scope: Scope,
): Relation {
  const context = { ...outer, scopes: [scope, ...outer.scopes] };
  operands.forEach((plan, i) => checkOperand(context, node, plan, i === 0 ? 'before' : 'after'));
  const rows = new Expressions(context);
  const test = (written: Expression): Expr => {
    if (contains(written, isAggregate)) {
      const hint = 'A condition sees one pair of rows. Test an aggregate of FOLD by its name, in WHERE.';
      throw fault(
        context,
        'unsupported',
        `an aggregate in a condition of ${node.operator} is not supported`,
        written,
        hint,
      );
    }
    return rows.condition(withClock(written), node.operator);
  };
  const pairs: Nearest = {
    kind: 'nearest',
    inputs: operands.map((plan, i) => stamped(plan, positions[i])),
    condition: test(node.condition),
    positions,
    side: 'later',
    streaming: { within: withinOf(context, node) },
  };
  const relation = node.done
    ? withAggregates(context, node, pairs, rows, test(node.done))
    : { plan: pairs, fields: [] };
  checkPlain(context, node, rows);
  return relation;
}
