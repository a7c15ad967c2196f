// A plan under construction, over which expressions are lowered and variables assigned.

import type * as Tree from 'sparqljs';
import { makesFreshValues } from '../../../plan/analyses/volatile.js';
import { extend, filter, join, keep, project } from '../../../plan/build.js';
import { columnsOf, namesOf } from '../../../plan/columns.js';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { call, column, isMissing, truth, UNBOUND, variable } from '../../../plan/expr.js';
import { isVisible } from '../../../plan/names.js';
import type { Clock, Plan } from '../../../plan/plan.js';
import type { Scope } from '../../../plan/scope.js';
import { inputsOf, perNode } from '../../../plan/walk.js';
import { threadsOf } from '../../../plan/scope.js';
import type { Context } from './context.js';
import type { Environment } from './expressions.js';
import { lowerExpression } from './expressions.js';
import type { Interval } from './intervals.js';
import { withInterval } from './intervals.js';
import type { Correlation } from './place.js';
import { bindingsOf, domainOf, valueOrAbsent } from './place.js';
import { clockOf, lowerTimestamp } from './time-functions.js';

const sizeOf: (plan: Plan) => number = perNode((plan) => inputsOf(plan).reduce((sum, each) => sum + sizeOf(each), 1));

/** Gives `name` the value of `expr`, in the rows where it has that value or none. */
export function equate(plan: Plan, name: string, expr: ColumnRef): Plan {
  const others = keep(columnsOf(plan).filter((each) => each.name !== name && each.name !== expr.name));
  if (!namesOf(plan).has(name)) return project(plan, [...others, { name, expr }]);
  const own = variable(name);
  const agrees = call('coalesce', call('sameTerm', own, expr), call('||', isMissing(own), isMissing(expr)));
  return project(filter(plan, agrees), [...others, { name, expr: call('coalesce', expr, own) }]);
}

export class Solutions {
  /** To be joined. */
  #parts: Plan[] = [];
  readonly #bound = new Set<string>();
  /** The variables that only the solutions outside an EXISTS have bound so far. */
  readonly #borrowed = new Set<string>();
  /** The plan when it last gained a variable, without what expressions have added since. */
  #source: Plan | undefined;
  readonly #clocks: Clock[] = [];
  #identity: ColumnRef | undefined;

  constructor(
    readonly context: Context,
    readonly scope: Scope,
  ) {}

  get plan(): Plan {
    if (this.#parts.length !== 1) this.#parts = [join(this.#parts)];
    return this.#parts[0];
  }

  /** The names of the plan's columns, in order. */
  get bound(): ReadonlySet<string> {
    return this.#bound;
  }

  #add(plan: Plan): void {
    this.#parts.push(plan);
    for (const name of namesOf(plan)) this.#bound.add(name);
  }

  /** Puts another plan in the place of this one. */
  #become(plan: Plan): void {
    this.#parts = [];
    this.#bound.clear();
    this.#add(plan);
  }

  #gainVariables(names: Iterable<string>): void {
    for (const name of names) this.#borrowed.delete(name);
    this.#source = undefined;
    this.#identity = undefined;
  }

  join(plan: Plan): this {
    this.#add(plan);
    this.#gainVariables(namesOf(plan));
    return this;
  }

  /** Joins the values that come from outside an EXISTS. */
  borrow(outer: Correlation): void {
    const fresh = [...outer.threads.keys()].filter((name) => !this.#bound.has(name));
    this.join(bindingsOf(outer));
    for (const name of fresh) this.#borrowed.add(name);
  }

  /** Makes the solutions stand once for each graph, state or event of the scope, unless a pattern has done so. */
  thread(): this {
    if (threadsOf(this.scope).some(({ name }) => !this.#bound.has(name))) this.#add(domainOf(this.scope));
    return this;
  }

  filter(conditions: readonly Expr[]): void {
    this.#parts = [filter(this.plan, ...conditions.map(truth))];
  }

  optional(right: Plan, condition: Expr): void {
    this.#become({ kind: 'optional', inputs: [this.thread().plan, right], condition });
    this.#gainVariables(namesOf(right));
  }

  minus(right: Plan): void {
    this.#become({ kind: 'minus', inputs: [this.plan, right] });
  }

  /** Whether each solution has a match. */
  exists(right: Plan, condition: Expr): ColumnRef {
    const { name } = this.context.helper('found');
    this.#source ??= this.plan;
    this.#become({ kind: 'exists', inputs: [this.thread().plan, right], condition, name });
    return column({ name, type: 'boolean' });
  }

  /** Lets a pattern, which `node` starts, be evaluated for each distinct binding of these variables. */
  correlate(names: readonly string[], node: object): Correlation {
    const { syntax } = this.context;
    const plan = (this.#source ??= this.plan);
    syntax.checkGrowth(node, sizeOf(plan), 'copied operators', 'this nest of EXISTS makes');
    if (makesFreshValues(plan)) {
      const message = 'RAND, UUID or BNODE before an EXISTS whose inner parts use outer variables is not supported';
      throw syntax.fault(node, 'unsupported', message, 'Make the fresh value later, in SELECT.');
    }
    return { plan, threads: new Map(names.map((name) => [name, this.compute(valueOrAbsent(name))])) };
  }

  assign(name: string, expr: Expr): ColumnRef {
    this.#become(extend(this.plan, [{ name, expr: call('term', expr) }]));
    if (isVisible(name)) this.#source = undefined;
    return variable(name);
  }

  /** Holds an expression in a helper variable. */
  compute(expr: Expr): ColumnRef {
    return this.assign(this.context.helper().name, expr);
  }

  /** `expr AS ?target`. */
  bind(target: Tree.VariableTerm, expr: Expr): ColumnRef {
    const { syntax } = this.context;
    const name = syntax.nameOf(target);
    this.context.countLayer(target);
    if (!this.#bound.has(name)) return this.assign(name, expr);
    if (!this.#borrowed.has(name)) {
      const hint = 'AS needs a new variable. To compare with the old one, use FILTER.';
      throw syntax.fault(target, 'invalid', `${name} is already bound here`, hint);
    }
    const value = this.compute(expr);
    this.#become(equate(this.plan, name, value));
    this.#gainVariables([name]);
    return variable(name);
  }

  #clock(of: Clock['of']): ColumnRef {
    let clock = this.#clocks.find((each) => each.of?.window === of?.window && each.of?.edge === of?.edge);
    if (!clock) {
      this.#clocks.push((clock = { kind: 'clock', name: this.context.helper(of?.edge ?? 'now').name, of }));
      this.#add(clock);
    }
    return column(columnsOf(clock)[0]);
  }

  #interval(called: Tree.Expression): Interval {
    const { syntax } = this.context;
    const timed = withInterval(this.plan, this.context);
    if (timed) {
      this.#become(timed.plan);
      return timed;
    }
    const message = `${syntax.tokenOf(called).text}() describes a match on a stream, and there is none here`;
    const hint = this.scope.state
      ? 'Inside AT ?t, the time is ?t.'
      : 'Put it in the group that has the patterns, after them. After grouping, put it inside an aggregate.';
    throw syntax.fault(called, 'invalid', message, hint);
  }

  /** `place` names where the expression stands, for messages. */
  lower(node: Tree.Expression, place: string, overrides: Partial<Environment> = {}): Expr {
    const { context } = this;
    const { syntax } = context;
    return lowerExpression(node, {
      syntax,
      variable: (term) => this.read(term, place),
      aggregate: (misplaced) => {
        const hint = 'Aggregates go in SELECT, HAVING and ORDER BY. To use the result elsewhere, write a subquery.';
        throw syntax.fault(misplaced, 'invalid', `aggregates cannot be used inside ${place}`, hint);
      },
      exists: (pattern) => context.lowerExists(pattern, this),
      clock: (called, edge) => this.#clock(clockOf(called, edge, this.scope, context)),
      timestamp: (called, args) => lowerTimestamp(called, args, this),
      interval: (called) => this.#interval(called),
      solution: () => (this.#identity ??= this.compute(call('bnode'))),
      once: (value) => this.compute(value),
      ...overrides,
    });
  }

  /** A variable's value, unless it never has one. Inside AT ?t, ?t is the state's time. */
  find(name: string): Expr | undefined {
    if (this.#bound.has(name)) return variable(name);
    const { state } = this.scope;
    if (state?.kind !== 'column' || this.context.stateVariables.get(state.name) !== name) return undefined;
    this.thread();
    return state;
  }

  /** A variable's value, with a warning if it never has one. */
  read(term: Tree.VariableTerm, place: string): Expr {
    const { syntax } = this.context;
    const value = this.find(syntax.nameOf(term));
    if (!value) this.context.warnUnbound(syntax.tokenOf(term), `is not bound where ${place} uses it`, this.#bound);
    return value ?? UNBOUND;
  }
}
