// Subqueries in expressions. Each adds a column to the rows that the expression reads.

import { filter } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, column, FALSE, or, readsOnly, TRUE } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import { exprsOf, inputsOf, nodesOf } from '../../plan/walk.js';
import type { Placed, Subquery } from '../parse/tree.js';
import { unify } from './coercion.js';
import type { Context, Operand, Relation } from './context.js';
import { fault, refuseOverStream } from './context.js';
import { isMissing, UNKNOWN } from './logic.js';
import { projected } from './relation.js';

/** Whether each node reads only the columns of its inputs. */
function isClosed(plan: Plan): boolean {
  return nodesOf(plan).every((node) => {
    const names = new Set(inputsOf(node).flatMap((input) => [...namesOf(input)]));
    return exprsOf(node).every((expr) => readsOnly(expr, names));
  });
}

export class Subqueries {
  readonly #context: Context;
  readonly #joins: { readonly at: Placed; readonly add: (rows: Plan) => Plan }[] = [];

  constructor(context: Context) {
    this.#context = context;
  }

  /** Where the first is, of those that `addTo` has not yet added. */
  get first(): Placed | undefined {
    return this.#joins.at(0)?.at;
  }

  /** In a `test`, all that matters is whether the result is true. */
  lower(node: Subquery, args: readonly Operand[], test: boolean): Expr {
    if (node.form === 'exists') return this.#exists(node, this.#relation(node));
    if (node.form === 'scalar') return this.#scalar(node);
    const exists = (condition: (sought: Expr, value: Expr) => Expr): Expr => {
      const relation = this.#relation(node);
      const [sought, value] = unify(this.#context, [args[0], relation.fields[0]], 'IN');
      return this.#exists(node, relation, condition(sought, value));
    };
    const found = exists((sought, value) => call('=', sought, value));
    if (test) return found;
    // Two tests with no condition between the sides, since one with an OR would compare every pair of rows.
    const unsure = or([exists((_, value) => isMissing(value)), and([isMissing(args[0].expr), exists(() => TRUE)])]);
    return call('if', found, TRUE, call('if', unsure, UNKNOWN, FALSE));
  }

  /** The rows, with the columns of the subqueries that were lowered since the last call. */
  addTo(rows: Plan): Plan {
    return this.#joins.splice(0).reduce((left, { at, add }) => {
      const plan = add(left);
      if (isClosed(plan)) return plan;
      const message = 'this use of an outer column in a subquery is not supported';
      const hint =
        'Only the WHERE and the select list of a subquery with no grouping, UNION or LIMIT can read the query just around it.';
      throw fault(this.#context, 'unsupported', message, at, hint);
    }, rows);
  }

  #relation(node: Subquery): Relation {
    const context = this.#context;
    const relation = context.lower(node.query, context, true);
    refuseOverStream(context, relation.plan, 'a subquery in an expression', node);
    if (node.form === 'exists' || relation.fields.length === 1) return relation;
    throw fault(context, 'invalid', `this subquery must give 1 column, not ${relation.fields.length}`, node);
  }

  #exists(at: Placed, { plan, correlation = [] }: Relation, condition: Expr = TRUE): Expr {
    const name = this.#context.names.fresh('exists');
    const isOwn = readsOnly(condition, namesOf(plan));
    const right = isOwn ? filter(plan, condition) : plan;
    const shared = and(isOwn ? correlation : [...correlation, condition]);
    this.#joins.push({ at, add: (left) => ({ kind: 'exists', inputs: [left, right], condition: shared, name }) });
    return column({ name, type: 'boolean' });
  }

  #scalar(node: Subquery): Expr {
    const relation = this.#relation(node);
    if (!relation.single) {
      const hint = 'Use an aggregate with no GROUP BY, or LIMIT 1, or a join.';
      throw fault(
        this.#context,
        'unsupported',
        'a subquery that may give several rows is not supported as a value',
        node,
        hint,
      );
    }
    const { plan, fields } = projected(this.#context, relation);
    this.#joins.push({ at: node, add: (left) => ({ kind: 'optional', inputs: [left, plan], condition: TRUE }) });
    return fields[0].expr;
  }
}
