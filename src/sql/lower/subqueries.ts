// Subqueries in expressions. Each adds columns to the rows that the expression reads.

import { identifies } from '../../plan/analyses/keys.js';
import { isStatic, retracts } from '../../plan/analyses/streams.js';
import { extend, filter, join, keep, project } from '../../plan/build.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, column, constant, FALSE, isMissing, namesIn, or, TRUE } from '../../plan/expr.js';
import type { Aggregate, Plan } from '../../plan/plan.js';
import type { OntideError } from '../../values/errors.js';
import type { Placed, Subquery } from '../parse/tree.js';
import { settled, unifyCompared } from './coercion.js';
import type { Context, Operand } from './context.js';
import { fault, isView, refuseOverStream } from './context.js';
import type { Decorrelated } from './decorrelate.js';
import { freeColumns, lifted, overDomain } from './decorrelate.js';
import { choose, coalesce, compare, UNKNOWN } from './logic.js';
import { byExtremes } from './quantified.js';

/** A subquery's rows, and its select list over them. Both may read the columns of the enclosing query. */
interface Inner {
  readonly plan: Plan;
  readonly fields: readonly Operand[];
}

/** The outer rows with the columns of a subquery's one row, and whether it has that row. */
interface Attached {
  readonly plan: Plan;
  readonly present: Expr;
}

/** It has the one row of an aggregate with no GROUP BY, or else none. */
function isTotal(plan: Plan): boolean {
  if (plan.kind === 'aggregate') return plan.total;
  const keepsRow = plan.kind === 'limit' ? plan.offset === 0 && plan.count > 0 : plan.kind === 'distinct';
  return (keepsRow || plan.kind === 'filter' || plan.kind === 'project') && 'input' in plan && isTotal(plan.input);
}

export class Subqueries {
  readonly #context: Context;
  /** Each gives the rows more columns, in this order. */
  readonly #additions = new Map<(rows: Plan) => Plan, Placed>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Where the first is, of those that `addTo` has not yet added. */
  get first(): Placed | undefined {
    return [...this.#additions.values()].at(0);
  }

  /** An addition that is there already moves to the end. */
  add(at: Placed, addition: (rows: Plan) => Plan): void {
    this.#additions.delete(addition);
    this.#additions.set(addition, at);
  }

  /** In a `test`, all that matters is whether the result is true. */
  lower(node: Subquery, args: readonly Operand[], test: boolean): Expr {
    if (node.form === 'exists') return this.#exists(node, this.#inner(node).plan);
    if (node.form === 'scalar') return this.#scalar(node);
    const all = node.form === 'all';
    if (node.operator !== (all ? '<>' : '=')) return this.#quantified(node, args, test);
    return all ? call('!', this.#among(node, args, false)) : this.#among(node, args, test);
  }

  /** The rows, with the columns of the subqueries that were lowered since the last call. */
  addTo(rows: Plan): Plan {
    const additions = [...this.#additions];
    this.#additions.clear();
    // What reads a query further out is left for that one.
    const fields = this.#context.scopes
      .slice(1)
      .flatMap((scope) => [scope, ...scope.tables].flatMap((each) => each.fields));
    const further = new Set(namesIn(...fields.map(({ expr }) => expr)));
    return additions.reduce((left, [add, at]) => {
      const plan = add(left);
      if (freeColumns(plan).every(({ name }) => further.has(name))) return plan;
      throw this.#tooCorrelated(at, 'Over groups, a subquery can read only the plain columns of GROUP BY.');
    }, rows);
  }

  #tooCorrelated(at: Placed, hint: string): OntideError {
    return fault(this.#context, 'unsupported', 'this use of an outer column in a subquery is not supported', at, hint);
  }

  #inner(node: Subquery): Inner {
    const context = this.#context;
    const { plan, fields, correlation = [] } = context.lower(node.query, context, node.form !== 'scalar');
    refuseOverStream(context, plan, 'a subquery in an expression', node);
    const width = Math.max(1, node.args.length);
    if (node.form === 'exists' || fields.length === width) return { plan: filter(plan, ...correlation), fields };
    const message = `this subquery must give ${width} column${width > 1 ? 's' : ''}, not ${fields.length}`;
    throw fault(context, 'invalid', message, node);
  }

  /** What is compared with the subquery's rows, each with the value that it meets there. */
  #pairs(node: Subquery, args: readonly Operand[]): { plan: Plan; pairs: Expr[][] } {
    const { plan, fields } = this.#inner(node);
    const user = node.operator === '=' && node.form === 'any' ? 'IN' : `${node.operator} ${node.form.toUpperCase()}`;
    return { plan, pairs: args.map((arg, i) => unifyCompared(this.#context, [arg, fields[i]], user).map(settled)) };
  }

  #decorrelated(at: Placed, plan: Plan, left: Plan): Decorrelated {
    const context = this.#context;
    const simple = lifted(plan, context.names);
    if (simple) return simple;
    if (!isStatic(left) && !(isView(context) && retracts(left))) {
      const remedy = isView(context) ? 'Give the stream a window, such as [NOW].' : 'Do this in a view.';
      throw this.#tooCorrelated(
        at,
        `Over a stream, a subquery that groups, limits or unnests can only equate outer columns. ${remedy}`,
      );
    }
    const general = overDomain(plan, left, context.names);
    if (general) return general;
    throw this.#tooCorrelated(at, 'Write it as a join.');
  }

  /** A column that is worked out once the rows are known. */
  #column(at: Placed, type: Expr['type'], build: (left: Plan) => [Plan, Expr]): Expr {
    const name = this.#context.names.fresh('subquery');
    this.add(at, (left) => {
      const [plan, expr] = build(left);
      return project(plan, [...keep(columnsOf(left)), { name, expr }]);
    });
    return column({ name, type });
  }

  #exists(at: Placed, rows: Plan, condition: Expr = TRUE): Expr {
    if (isTotal(rows) && freeColumns(rows).length > 0) {
      return this.#column(at, 'boolean', (left) => {
        const { plan, present } = this.#attach(at, left, rows);
        return [plan, coalesce(and([present, condition]), FALSE)];
      });
    }
    const name = this.#context.names.fresh('exists');
    this.add(at, (left) => {
      const { plan, conditions } = this.#decorrelated(at, filter(rows, condition), left);
      return { kind: 'exists', inputs: [left, plan], condition: and(conditions), name };
    });
    return column({ name, type: 'boolean' });
  }

  /** No test has an OR between the sides where it could meet many pairs of rows, since it would compare them all. */
  #among(node: Subquery, args: readonly Operand[], test: boolean): Expr {
    const exists = (condition: (pairs: Expr[][]) => Expr[]): Expr => {
      const { plan, pairs } = this.#pairs(node, args);
      return this.#exists(node, plan, and(condition(pairs)));
    };
    const found = exists((pairs) => pairs.map(([sought, value]) => compare('=', sought, value)));
    if (test) return found;
    const lacks = (pairs: Expr[][], side: 0 | 1): Expr => or(pairs.map((pair) => isMissing(pair[side])));
    const mayMatch = (pairs: Expr[][]): Expr[] =>
      pairs.length > 1 ? pairs.map(([sought, value]) => coalesce(compare('=', sought, value), TRUE)) : [];
    const unsure = or([
      exists((pairs) => [lacks(pairs, 1), ...mayMatch(pairs)]),
      args.length === 1
        ? and([isMissing(args[0].expr), exists(() => [])])
        : exists((pairs) => [call('sameTerm', lacks(pairs, 0), call('!', lacks(pairs, 1))), ...mayMatch(pairs)]),
    ]);
    return call('if', found, TRUE, call('if', unsure, UNKNOWN, FALSE));
  }

  #quantified(node: Subquery, args: readonly Operand[], test: boolean): Expr {
    const context = this.#context;
    const [operator, all] = [node.operator as string, node.form === 'all'];
    if (args.length > 1) {
      throw fault(
        context,
        'unsupported',
        `a row before ${operator} ${node.form.toUpperCase()} is not supported`,
        node,
        'Use IN or EXISTS.',
      );
    }
    const {
      plan: rows,
      pairs: [[sought, value]],
    } = this.#pairs(node, args);
    if (value.type === 'geometry') throw fault(context, 'unsupported', 'comparing geometries is not supported', node);
    const { plan, result } = byExtremes(rows, { operator, all, sought, value }, context.names);
    // Terms have an order in which they do not compare.
    if (value.type !== 'term' && lifted(plan, context.names)) {
      return this.#column(node, 'boolean', (left) => [this.#attach(node, left, plan).plan, result]);
    }
    const exists = (condition: (comparison: Expr) => Expr): Expr => {
      const {
        plan: own,
        pairs: [[a, b]],
      } = this.#pairs(node, args);
      return this.#exists(node, own, condition(compare(operator, a, b)));
    };
    const decided = exists((comparison) => (all ? call('!', comparison) : comparison));
    if (test && !all) return decided;
    return call('if', decided, all ? FALSE : TRUE, call('if', exists(isMissing), UNKNOWN, all ? TRUE : FALSE));
  }

  /** Several rows give null, where a database would stop with an error. */
  #scalar(node: Subquery): Expr {
    const { names } = this.#context;
    const inner = this.#inner(node);
    let [rows, value] = [inner.plan, settled(inner.fields[0].expr)];
    const { type } = value;
    if (!isTotal(rows) && !identifies(new Set(), rows)) {
      const arg = column({ name: names.fresh('value'), type });
      const count = { name: names.fresh('count'), type: 'integer', fn: 'count', args: [], distinct: false } as const;
      const only = { name: names.fresh('min'), type, fn: 'min', args: [arg], distinct: false } as const;
      const input = project(rows, [{ name: arg.name, expr: value }]);
      rows = { kind: 'aggregate', input, keys: [], calls: [count, only], total: true };
      value = choose(call('=', column(count), constant('integer', 1)), column(only));
    }
    return this.#column(node, type, (left) => {
      const { plan, present } = this.#attach(node, left, rows);
      return [plan, present === TRUE ? value : choose(present, value)];
    });
  }

  /** For a plan with at most one row for each outer row. */
  #attach(at: Placed, left: Plan, plan: Plan): Attached {
    if (plan.kind === 'aggregate' && plan.total) return { plan: this.#attachTotal(at, left, plan), present: TRUE };
    if (!isTotal(plan) || !('input' in plan)) {
      const mark = { name: this.#context.names.fresh('found'), expr: TRUE };
      const { plan: rows, conditions } = this.#decorrelated(at, extend(plan, [mark]), left);
      const joined: Plan = { kind: 'optional', inputs: [left, rows], condition: and(conditions) };
      return { plan: joined, present: call('bound', column({ name: mark.name, type: 'boolean' })) };
    }
    const below = this.#attach(at, left, plan.input);
    if (plan.kind === 'filter') return { ...below, present: and([below.present, plan.condition]) };
    const outputs = plan.kind === 'project' ? plan.outputs.filter(({ name }) => !namesOf(below.plan).has(name)) : [];
    return { ...below, plan: extend(below.plan, outputs) };
  }

  /** An outer row that no group goes with gets the results for no rows. */
  #attachTotal(at: Placed, left: Plan, total: Aggregate): Plan {
    if (freeColumns(total).length === 0) return join([left, total]);
    const rename = this.#context.names.renaming();
    const calls = total.calls.map((each) => ({ ...each, name: rename(each.name) }));
    const { plan, conditions } = this.#decorrelated(at, { ...total, calls }, left);
    const results = total.calls.map(({ name, fn, type }, i) => ({
      name,
      expr: fn === 'count' || fn === 'sum' ? coalesce(column(calls[i]), constant(type, 0)) : column(calls[i]),
    }));
    return extend({ kind: 'optional', inputs: [left, plan], condition: and(conditions) }, results);
  }
}
