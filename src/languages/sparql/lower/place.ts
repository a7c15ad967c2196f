// Where a pattern stands: the graphs that it is matched in, and the solutions of an EXISTS around it.
//
// A group under GRAPH ?g or AT ?t is evaluated once for each graph or state, and one under EXISTS once for each outer
// solution. All of those are done in one plan, whose rows carry helper variables that say which they belong to.
// These threads are never unbound, and joins, groupings and limits keep their values apart.

import { distinct, project } from '../../../plan/build.js';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { call, termConstant, variable } from '../../../plan/expr.js';
import type { Plan } from '../../../plan/plan.js';
import type { Scope } from '../../../plan/scope.js';
import { blank } from '../../../values/term.js';

/** The variables that a pattern takes from the solutions outside it. */
export interface Correlation {
  readonly plan: Plan;
  /** For each variable, the thread that has its outer value, or ABSENT. */
  readonly threads: ReadonlyMap<string, ColumnRef>;
}

export interface Place {
  readonly scope: Scope;
  readonly outer?: Correlation;
  /** Something reads the interval of its matches, so each triple on a stream binds its time. */
  readonly isTimed?: boolean;
  /** With no window: only the matches that end at the instant, or by then, can have a part in the answer. */
  readonly ends?: 'now' | 'by now';
}

/** Stands for no value where unbound would be skipped or match anything. No document or mapping makes this node. */
export const ABSENT = termConstant(blank('\0'));

export function valueOrAbsent(name: string): Expr {
  return call('coalesce', variable(name), ABSENT);
}

/** A row for each of the scope's graphs, states or events. */
export function domainOf(scope: Scope): Plan {
  return { kind: 'pattern', triples: [], scope };
}

/** Undefined if none of these variables comes from outside. */
export function restrict(outer: Correlation | undefined, names: ReadonlySet<string>): Correlation | undefined {
  const threads = new Map([...(outer?.threads ?? [])].filter(([name]) => names.has(name)));
  return outer && threads.size > 0 ? { plan: outer.plan, threads } : undefined;
}

/** The distinct outer values, with their threads. */
export function bindingsOf({ plan, threads }: Correlation): Plan {
  const outputs = [...threads].flatMap(([name, thread]) => [
    { name, expr: variable(name) },
    { name: thread.name, expr: valueOrAbsent(name) },
  ]);
  return distinct(project(plan, outputs));
}
