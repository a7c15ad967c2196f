// GROUP BY: gathers the keys, and the aggregates of the algebra that SQL's come to, over columns.

import { retracts, streamScans, windowsRowByRow } from '../../plan/analyses/streams.js';
import { extend } from '../../plan/build.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, column, columnsIn, exprKey, TRUE } from '../../plan/expr.js';
import type { AggregateCall, AggregateFunction, Output, Plan } from '../../plan/plan.js';
import { isWholeHistory } from '../../plan/window.js';
import type { ColumnType, ValueType } from '../../values/value.js';
import { arrayType } from '../../values/value.js';
import type { Application } from '../parse/tree.js';
import { AGGREGATES } from './aggregates.js';
import { alone } from './arrays.js';
import { settled } from './coercion.js';
import type { Context, Operand } from './context.js';
import { fault } from './context.js';
import { choose } from './logic.js';
import type { Aggregation, OrderedOperand, Settings, SqlAggregate } from './signature.js';
import { checkArity } from './signature.js';

/** Whether a sketch can stand in for state that would grow for as long as a stream runs. */
function needsSketch({ fn, distinct, sketch }: AggregateCall, rows: Plan): boolean {
  if (sketch === false || retracts(rows) || streamScans(rows).every(({ window }) => !window || isWholeHistory(window)))
    return false;
  // The order in which the rows of several streams meet depends on their batches.
  if (fn === 'topk') return windowsRowByRow(rows).length === 1;
  return distinct ? fn === 'count' : fn === 'percentile';
}

export class Grouping {
  readonly #context: Context;
  readonly #keys = new Map<string, ColumnRef>();
  readonly #computed = new Map<string, Output>();
  readonly #calls = new Map<string, AggregateCall>();

  constructor(context: Context, keys: readonly Expr[]) {
    this.#context = context;
    for (const key of keys) this.#keys.set(exprKey(key), this.#asColumn(key));
  }

  /** The column that holds an expression of the GROUP BY. */
  keyFor(expr: Expr): ColumnRef | undefined {
    return this.#keys.get(exprKey(expr));
  }

  /** The aggregate's value, over the columns that `over` gives. */
  aggregate(node: Application, args: readonly Operand[], order: readonly OrderedOperand[], filter?: Expr): Expr {
    const context = this.#context;
    const { name, offset } = node;
    const definition = AGGREGATES.get(name) as SqlAggregate;
    this.#check(definition, node);
    const distinct = (node.distinct ?? false) || (definition.distinct ?? false);
    // An aggregate skips the rows whose first argument is null.
    const of: Aggregation['of'] = (fn, type, values, more) => {
      const [first = TRUE, ...rest] = values;
      return this.#call(fn, type, filter ? [choose(filter, first), ...rest] : values, more);
    };
    const collect: Aggregation['collect'] = (value, nulls) => {
      const isValue = ({ expr }: Operand): boolean =>
        exprKey(expr) === exprKey(value) || exprKey(expr) === exprKey(args[0].expr);
      const other = distinct && order.find((key) => !isValue(key));
      if (other) throw fault(context, 'invalid', `with DISTINCT, ${name} can be ordered only by its argument`, other);
      // Ties go by value, so the result depends only on which rows there are.
      const isTotal = order.some(({ expr }) => exprKey(expr) === exprKey(value));
      const keys = isTotal ? order : [...order, { expr: value, descending: false, nullsFirst: false }];
      const values = [nulls ? alone(value) : call('sql:array', value), ...keys.map(({ expr }) => expr)];
      const directions = keys.map(({ descending, nullsFirst }) => ({ descending, nullsFirst }));
      return of('collect', arrayType(value.type as ColumnType), values, { distinct, order: directions });
    };
    const shared = (arg: Operand): Operand => {
      const expr = columnsIn(arg.expr).length === 0 ? arg.expr : this.keyFor(arg.expr);
      if (expr) return { ...arg, expr };
      throw fault(context, 'unsupported', `this argument of ${name} must be a constant, or be in GROUP BY`, arg);
    };
    return definition.lower({ context, name, offset, args, distinct, order, of, collect, shared });
  }

  over(rows: Plan): Plan {
    const input = extend(rows, [...this.#computed.values()]);
    const keys = [...this.#keys.values()];
    const calls = [...this.#calls.values()].map((each) => (needsSketch(each, rows) ? { ...each, sketch: true } : each));
    return { kind: 'aggregate', input, keys, calls, total: keys.length === 0 };
  }

  #check(definition: SqlAggregate, node: Application): void {
    const { name, within = false, order = [], distinct } = node;
    const refuse = (message: string): never => {
      throw fault(this.#context, 'invalid', `${name} ${message}`, node);
    };
    if (definition.within && !(within && order.length === 1))
      refuse('needs WITHIN GROUP (ORDER BY …), with one value to order by');
    if (within && !definition.within) refuse('takes no WITHIN GROUP');
    if (within && distinct) refuse('takes no DISTINCT');
    checkArity(this.#context, definition, node);
  }

  #asColumn(expr: Expr): ColumnRef {
    if (expr.kind === 'column') return expr;
    const output = this.#computed.get(exprKey(expr)) ?? {
      name: this.#context.names.fresh('value'),
      expr: settled(expr),
    };
    this.#computed.set(exprKey(expr), output);
    return column({ name: output.name, type: output.expr.type });
  }

  #call(fn: AggregateFunction, type: ValueType, values: readonly Expr[], more: Settings = {}): Expr {
    const args = values.map((value) => this.#asColumn(value));
    // Only a count of distinct values has a choice of a sketch to make.
    const settings = { distinct: false, ...more, sketch: more.distinct ? more.sketch : undefined };
    const key = JSON.stringify([fn, args.map(exprKey), settings]);
    const made = this.#calls.get(key) ?? { name: this.#context.names.fresh(fn), type, fn, args, ...settings };
    this.#calls.set(key, made);
    return column(made);
  }
}
