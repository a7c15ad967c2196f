// What is asked of a solution: by the question, or by the parts of the query that have matched so far.

import { filter } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, isMissing, member, or } from '../../plan/expr.js';
import { isVisible } from '../../plan/names.js';
import type { Plan } from '../../plan/plan.js';
import type { Term } from '../../values/term.js';
import type { Wording } from './wording.js';

export interface Wanted {
  /** As it was given. */
  readonly text: string;
  /** The term that it most likely means, unless it means unbound. */
  readonly term?: Term;
  readonly test: (value: Expr) => Expr;
}

export interface Demand extends Wanted {
  readonly of: ColumnRef;
  /** What messages call the variable, whatever the plan calls it further down. */
  readonly name: string;
}

const VALUES_SHOWN = 5;
/** Long IRIs would bury the rest of a message. */
const CHARACTERS_SHOWN = 160;

export function someOf(texts: readonly string[], joiner = ', '): string {
  const shown = texts.slice(0, VALUES_SHOWN);
  while (shown.length > 1 && shown.join(joiner).length > CHARACTERS_SHOWN) shown.pop();
  return [...shown, ...(shown.length < texts.length ? ['…'] : [])].join(joiner);
}

/** That a variable can be joined with one of these terms. */
export function oneOf(of: ColumnRef, terms: readonly Term[], words: Wording): Demand {
  const spelt = someOf(terms.slice(0, VALUES_SHOWN + 1).map((term) => words.term(term)));
  const test = (value: Expr): Expr => or([isMissing(value), member(call('term', value), terms)]);
  return { of, name: of.name, text: terms.length > 1 ? `one of ${spelt}` : spelt, term: terms[0], test };
}

export function testsOf(demands: readonly Demand[]): Expr[] {
  return demands.map(({ of, test }) => test(of));
}

export function on(plan: Plan, demands: readonly Demand[]): Demand[] {
  const names = namesOf(plan);
  return demands.filter(({ of }) => names.has(of.name));
}

/** The plan's solutions that meet the demands on its variables. */
export function meeting(plan: Plan, demands: readonly Demand[]): Plan {
  return filter(plan, ...testsOf(on(plan, demands)));
}

/** As in ` with ?room = :hall`, or empty. */
export function withDemands(demands: readonly Demand[]): string {
  const texts = demands.map(({ name, text }) => `${isVisible(name) ? name : '[]'} = ${text}`);
  return texts.length === 0 ? '' : ` with ${[...new Set(texts)].join(' and ')}`;
}
