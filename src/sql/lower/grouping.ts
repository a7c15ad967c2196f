// GROUP BY. SQL's aggregates become arithmetic on count, sum, min and max, over columns.

import { extend } from '../../plan/build.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, column, constant, exprKey, TRUE } from '../../plan/expr.js';
import type { AggregateCall, AggregateFunction, Output, Plan } from '../../plan/plan.js';
import type { Application, Expression } from '../parse/tree.js';
import { coerce, settled, unifyNumbers } from './coercion.js';
import type { Context, Operand } from './context.js';
import { fault } from './context.js';
import { choose } from './logic.js';

export const AGGREGATE_NAMES = new Set(['COUNT', 'SUM', 'AVG', 'MIN', 'MAX', 'BOOL_AND', 'EVERY', 'BOOL_OR']);

export function isAggregate(node: Expression): boolean {
  return node.kind === 'apply' && AGGREGATE_NAMES.has(node.name);
}

/** Does not look into the queries of subqueries. */
export function contains(node: Expression, test: (node: Expression) => boolean): boolean {
  return test(node) || ('args' in node && node.args.some((arg) => contains(arg, test)));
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
  aggregate(node: Application, args: readonly Operand[], filter?: Expr): Expr {
    const context = this.#context;
    const { name, distinct = false } = node;
    if (name !== 'COUNT' && args.length !== 1)
      throw fault(context, 'invalid', `${name} takes 1 argument, not ${args.length}`, node);
    if (args.length > 1 && !distinct)
      throw fault(context, 'invalid', `COUNT takes 1 argument, not ${args.length}`, node);
    const of = (fn: AggregateFunction, ...values: Expr[]): Expr => {
      const columns = values.map((value) => this.#asColumn(filter ? choose(filter, value) : value));
      return this.#call(fn, columns, distinct && (fn === 'count' || fn === 'sum'));
    };
    switch (name) {
      case 'COUNT':
        return args.length === 0 && filter ? of('count', TRUE) : of('count', ...args.map(({ expr }) => settled(expr)));
      case 'MIN':
      case 'MAX':
        return of(name === 'MIN' ? 'min' : 'max', settled(args[0].expr));
      case 'SUM':
      case 'AVG': {
        const [value] = unifyNumbers(context, args, name);
        const [sum, count] = [of('sum', value), of('count', value)];
        return choose(call('>', count, constant('integer', 0)), name === 'SUM' ? sum : call('/', sum, count));
      }
      default:
        return of(name === 'BOOL_OR' ? 'max' : 'min', coerce(context, args[0], 'boolean', name));
    }
  }

  over(rows: Plan): Plan {
    const input = extend(rows, [...this.#computed.values()]);
    const keys = [...this.#keys.values()];
    return { kind: 'aggregate', input, keys, calls: [...this.#calls.values()], total: keys.length === 0 };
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

  #call(fn: AggregateFunction, args: readonly ColumnRef[], distinct: boolean): Expr {
    const key = JSON.stringify([fn, args.map(exprKey), distinct]);
    const type = fn === 'count' ? 'integer' : args[0].type;
    const made = this.#calls.get(key) ?? { name: this.#context.names.fresh(fn), type, fn, args, distinct };
    this.#calls.set(key, made);
    return column(made);
  }
}
