// A plan under construction, over which expressions are lowered and variables assigned.

import type * as Tree from 'sparqljs';
import { extend, filter, join } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, truth, UNBOUND, variable } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import type { Context } from './context.js';
import type { Environment } from './expressions.js';
import { lowerExpression } from './expressions.js';

export class Solutions {
  readonly #context: Context;
  /** To be joined. */
  #parts: Plan[] = [];
  readonly #bound = new Set<string>();
  #identity: ColumnRef | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  get plan(): Plan {
    if (this.#parts.length !== 1) this.#parts = [join(this.#parts)];
    return this.#parts[0];
  }

  /** The names of the plan's columns, in order. */
  get bound(): ReadonlySet<string> {
    return this.#bound;
  }

  join(plan: Plan): this {
    this.#parts.push(plan);
    for (const name of namesOf(plan)) this.#bound.add(name);
    this.#identity = undefined;
    return this;
  }

  filter(conditions: readonly Expr[]): void {
    this.#parts = [filter(this.plan, ...conditions.map(truth))];
  }

  assign(name: string, expr: Expr): ColumnRef {
    this.#parts = [extend(this.plan, [{ name, expr: call('term', expr) }])];
    this.#bound.add(name);
    return variable(name);
  }

  /** `expr AS ?target`. */
  bind(target: Tree.VariableTerm, expr: Expr): ColumnRef {
    const { syntax } = this.#context;
    const name = syntax.nameOf(target);
    if (this.#bound.has(name)) {
      const hint = 'AS needs a new variable. To compare with the old one, use FILTER.';
      throw syntax.fault(target, 'invalid', `${name} is already bound here`, hint);
    }
    this.#context.countAssignment(target);
    return this.assign(name, expr);
  }

  /** `place` names where the expression stands, for when it has an aggregate that cannot be there. */
  lower(node: Tree.Expression, place: string, overrides: Partial<Environment> = {}): Expr {
    const context = this.#context;
    const { syntax } = context;
    return lowerExpression(node, {
      syntax,
      variable: (term) => {
        const name = syntax.nameOf(term);
        if (this.#bound.has(name)) return variable(name);
        context.warnUnbound(syntax.tokenOf(term), `is not bound where ${place} uses it`, this.#bound);
        return UNBOUND;
      },
      aggregate: (misplaced) => {
        const hint = 'Aggregates go in SELECT and HAVING. To use the result of one elsewhere, write a subquery.';
        throw syntax.fault(misplaced, 'invalid', `aggregates cannot be used inside ${place}`, hint);
      },
      solution: () => (this.#identity ??= this.assign(context.helper().name, call('bnode'))),
      ...overrides,
    });
  }
}
