// Unfolds GROUP BY. Groups are told apart by the parts of their terms, and SPARQL's aggregates become arithmetic on
// a few that skip nulls: count, sum, min, max and concatenation.

import { extend } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { asDouble, call, column, columnsIn, constant, exprKey, namesIn, UNBOUND } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { Aggregate, AggregateCall, AggregateFunction, Plan } from '../../plan/plan.js';
import { MICROSECONDS } from '../../values/functions/time-axis.js';
import type { ValueType } from '../../values/value.js';
import { isNumeric } from '../../values/value.js';
import { GEOF } from '../../values/vocabulary.js';
import type { Branch } from './branch.js';
import { isAlwaysBound, overColumns, termOf, united, withColumn } from './branch.js';

const ZERO = constant('integer', 0);
const STANDARD = new Set<AggregateFunction>(['count', 'sum', 'avg', 'min', 'max', 'sample', 'groupConcat']);

type Options = Pick<AggregateCall, 'separator' | 'fraction' | 'order'>;

class Lowering {
  input: Branch;
  readonly calls = new Map<string, AggregateCall>();
  readonly #total: boolean;
  readonly #names: Names;
  readonly #columns = new Map<string, Expr>();

  constructor(input: Branch, total: boolean, names: Names) {
    this.input = input;
    this.#total = total;
    this.#names = names;
  }

  /** The aggregate's value, over the columns of `calls`. */
  lower(wanted: AggregateCall): Expr {
    const { fn, distinct, separator } = wanted;
    const args = wanted.args.map((arg) => overColumns(arg, this.input));
    if (fn === 'count') return this.#count(args, distinct);
    if (fn === 'collect') return this.#geometries(args[0], distinct);
    if (!STANDARD.has(fn)) return this.#statistic(wanted, args);
    const isSum = fn === 'sum' || fn === 'avg';
    // Unary plus fails on what is no number.
    const arg = this.#asColumn(isSum && !isNumeric(args[0].type) ? call('+', args[0]) : args[0]);
    if (fn === 'sample') return this.#aggregate('min', arg.type, [arg]);
    let result: Expr;
    if (isSum) result = this.#sum(fn, arg, distinct);
    else if (fn === 'groupConcat') result = this.#aggregate(fn, 'string', [arg], distinct, { separator });
    else result = this.#aggregate(fn, arg.type, [arg]);
    if (isAlwaysBound(this.input, arg)) return result;
    // One unbound value or error makes the whole aggregate one.
    return call('if', call('=', this.#count([arg], false), this.#count([], false)), result, UNBOUND);
  }

  /** For GeoSPARQL's aggregates, which skip what is unbound or no geometry. */
  #geometries(arg: Expr, distinct: boolean): Expr {
    const geometry = this.#asColumn(arg.type === 'geometry' ? arg : call(`${GEOF}asWKT`, arg));
    const order = [{ descending: false, nullsFirst: false }];
    return this.#aggregate('collect', 'geometry[]', [this.#asColumn(call('sql:array', geometry)), geometry], distinct, {
      order,
    });
  }

  /** These skip what is unbound or no number. */
  #statistic({ fn, distinct, fraction }: AggregateCall, args: readonly Expr[]): Expr {
    const isTimed = fn === 'slope' || fn === 'integral';
    const asNumber = (arg: Expr, i: number): Expr => (isTimed && i === 1 ? call(MICROSECONDS, arg) : asDouble(arg));
    const columns = (fn === 'first' || fn === 'last' ? args : args.map(asNumber)).map((arg) => this.#asColumn(arg));
    return this.#aggregate(fn, columns[0].type, columns, distinct, { fraction });
  }

  #sum(fn: 'sum' | 'avg', arg: Expr, distinct: boolean): Expr {
    const sum = this.#aggregate('sum', arg.type, [arg], distinct);
    const count = this.#count([arg], distinct);
    const result = fn === 'sum' ? sum : call('/', sum, count);
    return this.#total ? call('if', call('=', count, ZERO), ZERO, result) : result;
  }

  #count(args: readonly Expr[], distinct: boolean): Expr {
    // After `united`, a filled template is bound, and distinct, exactly where its parts are.
    const parts = args.flatMap((arg) => (arg.kind === 'fill' ? arg.args : [arg]));
    const tested = distinct ? parts : parts.filter((part) => !isAlwaysBound(this.input, part));
    const columns = tested.map((part) => this.#asColumn(part));
    return this.#aggregate('count', 'integer', columns, distinct);
  }

  #asColumn(expr: Expr): Expr {
    let made = expr.kind === 'column' ? expr : this.#columns.get(exprKey(expr));
    if (!made) {
      [this.input, made] = withColumn(this.input, expr, this.#names.fresh('value'));
      this.#columns.set(exprKey(expr), made);
    }
    return made;
  }

  #aggregate(fn: AggregateFunction, type: ValueType, args: Expr[], distinct = false, options: Options = {}): Expr {
    const key = JSON.stringify([fn, args.map(exprKey), distinct, options]);
    let made = this.calls.get(key);
    if (!made) this.calls.set(key, (made = { name: this.#names.fresh(fn), type, fn, args, distinct, ...options }));
    return column(made);
  }
}

export function unfoldAggregate({ keys, calls, total }: Aggregate, branches: readonly Branch[], names: Names): Branch {
  const needed = namesIn(...keys, ...calls.flatMap(({ args }) => args));
  const lowering = new Lowering(united(branches, needed, names), total, names);
  const results = calls.map((wanted) => ({ name: names.fresh(wanted.fn.toUpperCase()), expr: lowering.lower(wanted) }));
  const terms = new Map(keys.map(({ name }) => [name, termOf(lowering.input, name)]));
  const grouped: Plan = {
    kind: 'aggregate',
    input: lowering.input.plan,
    keys: columnsIn(...terms.values()),
    calls: [...lowering.calls.values()],
    total,
  };
  results.forEach(({ name, expr }, i) => terms.set(calls[i].name, column({ name, type: expr.type })));
  return { plan: extend(grouped, results), terms };
}
