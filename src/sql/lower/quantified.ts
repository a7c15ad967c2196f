// `x < ALL (…)` and its like, from the least and the greatest of the values, and whether any is null.

import { extend } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, column, FALSE, isMissing, or, TRUE } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { AggregateCall, Output, Plan } from '../../plan/plan.js';
import { choose, compare, UNKNOWN } from './logic.js';

export interface Quantified {
  readonly operator: string;
  readonly all: boolean;
  readonly sought: Expr;
  /** Over the subquery's rows. */
  readonly value: Expr;
}

/** The one row that sums the subquery's up, and the comparison's result over it. */
export function byExtremes(
  rows: Plan,
  { operator, all, sought, value }: Quantified,
  names: Names,
): { plan: Plan; result: Expr } {
  const outputs: Output[] = [];
  const calls: AggregateCall[] = [];
  const of = (fn: 'min' | 'max', expr: Expr): Expr => {
    const [{ type }, name] = [expr, names.fresh('value')];
    outputs.push({ name, expr });
    calls.push({ name: names.fresh(fn), type, fn, args: [column({ name, type })], distinct: false });
    return column(calls[calls.length - 1]);
  };
  // NaN is the greatest double and compares with nothing: it spoils ALL, and must not hide the greatest number from ANY.
  const isDouble = value.type === 'double';
  const bounds = (): Expr[] => {
    if (operator === '=' || operator === '<>' || (all && isDouble)) return [of('min', value), of('max', value)];
    if (operator.startsWith('<') === all) return [of('min', value)];
    return [isDouble ? call('-', of('min', call('-', value))) : of('max', value)];
  };
  const tests = bounds().map((bound) => compare(operator, sought, bound));
  // Unlike a count, this seldom changes. It is null for no rows.
  const hasNull = of('max', isMissing(value));
  const held = (all ? and : or)([...tests, choose(hasNull, UNKNOWN, all ? TRUE : FALSE)]);
  const result = all ? or([isMissing(hasNull), held]) : and([call('bound', hasNull), held]);
  return { plan: { kind: 'aggregate', input: extend(rows, outputs), keys: [], calls, total: true }, result };
}
