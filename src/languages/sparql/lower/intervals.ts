// The interval of a match, from the earliest to the latest time of the events that gave its triples.
//
// Times travel in helper variables, which joins, unions and OPTIONAL pass on like any other. Their names say whether
// each is a triple's time, or the start or the end of a part. A time is unbound where static data gave the match.

import type * as Tree from 'sparqljs';
import { keep, project } from '../../../plan/build.js';
import { columnsOf } from '../../../plan/columns.js';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { call, column, constant } from '../../../plan/expr.js';
import type { Plan } from '../../../plan/plan.js';
import { multiplyDecimals } from '../../../values/decimal.js';
import type { Duration } from '../../../values/duration.js';
import { durationOf } from '../../../values/duration.js';
import { MICROSECONDS } from '../../../values/functions/time-axis.js';
import { MICROS_PER_SECOND } from '../../../values/time.js';
import { INTERVAL_FUNCTIONS } from '../syntax/keywords.js';
import type { Syntax } from '../syntax/syntax.js';
import type { Context } from './context.js';
import { findIn } from './variables.js';

export interface Interval {
  readonly start: ColumnRef;
  readonly end: ColumnRef;
}

export interface Timed extends Interval {
  readonly plan: Plan;
}

type Role = 'at' | 'begins' | 'ends';

export function timeVariable(context: Context, role: Role = 'at'): ColumnRef {
  return column({ name: context.helper(role).name, type: 'timestamp' });
}

function timesIn(plan: Plan, ...roles: Role[]): ColumnRef[] {
  const pattern = new RegExp(String.raw`^\?\.(${roles.join('|')})\d`);
  return columnsOf(plan).flatMap(({ name }) => (pattern.test(name) ? [column({ name, type: 'timestamp' })] : []));
}

/** The least or the greatest of those that are bound. */
function extreme(operator: '<' | '>', times: readonly Expr[]): Expr {
  if (times.length === 1) return times[0];
  const half = times.length >> 1;
  const [a, b] = [times.slice(0, half), times.slice(half)].map((part) => extreme(operator, part));
  return call('coalesce', call('if', call(operator, a, b), a, b), a, b);
}

/** The plan with this interval in place of all its times. */
export function spanning(plan: Plan, from: Expr, to: Expr, context: Context): Timed {
  const [start, end] = [timeVariable(context, 'begins'), timeVariable(context, 'ends')];
  const times = timesIn(plan, 'at', 'begins', 'ends').map(({ name }) => name);
  const others = keep(columnsOf(plan).filter(({ name }) => !times.includes(name)));
  const outputs = [...others, { name: start.name, expr: from }, { name: end.name, expr: to }];
  return { plan: project(plan, outputs), start, end };
}

/** Undefined if no pattern in it reads a stream. */
export function withInterval(plan: Plan, context: Context): Timed | undefined {
  const [starts, ends] = [timesIn(plan, 'at', 'begins'), timesIn(plan, 'at', 'ends')];
  if (starts.length === 0) return undefined;
  if (starts.length === 1) return { plan, start: starts[0], end: ends[0] };
  return spanning(plan, extreme('<', starts), extreme('>', ends), context);
}

/** Compares how long it is from one time to another, without building a duration for each row. */
export function compareLength(operator: string, { start, end }: Interval, micros: number): Expr {
  return call(operator, call('-', call(MICROSECONDS, end), call(MICROSECONDS, start)), constant('double', micros));
}

export function isIntervalCall(node: Tree.Expression): node is Tree.OperationExpression {
  return 'operator' in node && INTERVAL_FUNCTIONS.has(node.operator.toUpperCase());
}

/** Whether one of these expressions describes the match that it stands over. */
export function readsInterval(expressions: readonly Tree.Expression[]): boolean {
  const isAggregate = (node: Tree.Expression): node is Tree.AggregateExpression => 'aggregation' in node;
  const aggregated = findIn(expressions, isAggregate).map(({ expression }) => expression as Tree.Expression);
  return findIn([...expressions, ...aggregated], isIntervalCall).length > 0;
}

const MIRRORED = new Map(Object.entries({ '<': '>', '<=': '>=', '>': '<', '>=': '<=', '=': '=', '!=': '!=' }));

export interface DurationTest {
  readonly call: Tree.OperationExpression;
  /** With the call on its left. */
  readonly operator: string;
  readonly duration: Duration;
  /** Of the duration, its months aside. */
  readonly micros: number;
}

/** If the expression compares getDURATION() with a literal. */
export function durationTest(node: Tree.Expression, syntax: Syntax): DurationTest | undefined {
  if (!('operator' in node) || !MIRRORED.has(node.operator)) return undefined;
  const args = node.args as Tree.Expression[];
  const side = args.findIndex((arg) => isIntervalCall(arg) && arg.operator === 'getduration' && arg.args.length === 0);
  const other = args[1 - side] as Partial<Tree.Term> | undefined;
  if (other?.termType !== 'Literal') return undefined;
  const duration = durationOf(syntax.termOf(other as Tree.LiteralTerm));
  if (!duration) {
    const hint = 'Write it like "P30D"^^xsd:duration. Hours, minutes and seconds come after a T: "PT1H".';
    throw syntax.fault(other, 'invalid', `${syntax.tokenOf(other).text} is not a duration`, hint);
  }
  const operator = side === 0 ? node.operator : (MIRRORED.get(node.operator) as string);
  const micros = Number(multiplyDecimals(duration.seconds, MICROS_PER_SECOND));
  return { call: args[side] as Tree.OperationExpression, operator, duration, micros };
}
