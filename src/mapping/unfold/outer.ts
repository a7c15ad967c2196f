// Unfolds OPTIONAL, EXISTS and MINUS. They distribute over the left branches, but each of those must see the right
// side whole to know that nothing in it matches.

import { notNullColumns } from '../../plan/analyses/not-null.js';
import { isStatic } from '../../plan/analyses/streams.js';
import { filter, join } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, column, FALSE, isNull, isVolatile, or, substitute, TRUE, UNBOUND } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { Plan } from '../../plan/plan.js';
import { simplifyCondition } from '../../plan/simplify.js';
import { OntideError } from '../../values/errors.js';
import type { Branch } from './branch.js';
import { isAlwaysBound, termOf, united, variablesOf, withColumn } from './branch.js';
import { agreement } from './join.js';

/** What a pair of compatible solutions must also meet, over their branches' columns. */
type Demand = (left: Branch, right: Branch, merged: ReadonlyMap<string, Expr>) => Expr;

export function meeting(condition: Expr): Demand {
  return (_left, _right, merged) => substitute(condition, ({ name }) => merged.get(name) ?? UNBOUND);
}

export function matchCondition(left: Branch, right: Branch, demand: Demand): Expr {
  const { condition, terms } = agreement(left, right);
  const pairs = join([left.plan, right.plan]);
  const whole = simplifyCondition(and([condition, demand(left, right, terms)]), notNullColumns(pairs));
  if (!isVolatile(whole) || isStatic(pairs)) return whole;
  const message = 'a random value in the FILTER of an OPTIONAL or EXISTS over a window is not supported';
  throw new OntideError('unsupported', message, undefined, 'BIND the value first, and filter on its variable.');
}

/** The right branches that can match, as one. */
export function partner(left: Branch, rights: readonly Branch[], demand: Demand, names: Names): Branch | undefined {
  const possible = rights.filter((right) => matchCondition(left, right, demand) !== FALSE);
  return possible.length === 0 ? undefined : united(possible, variablesOf(possible), names);
}

export function unfoldOptional(left: Branch, rights: readonly Branch[], condition: Expr, names: Names): Branch {
  const found = partner(left, rights, meeting(condition), names);
  if (!found) return left;
  const [right, marker] = withColumn(found, TRUE, names.fresh('matched'));
  const terms = new Map(left.terms);
  for (const [variable, term] of right.terms) {
    const own = termOf(left, variable);
    // With no match the right columns are null, but a constant has none.
    const theirs = term.kind === 'constant' && !isNull(term) ? call('if', marker, term, UNBOUND) : term;
    if (!isAlwaysBound(left, own)) terms.set(variable, isNull(own) ? theirs : call('coalesce', own, theirs));
  }
  const inputs = [left.plan, right.plan];
  return { plan: { kind: 'optional', inputs, condition: matchCondition(left, right, meeting(condition)) }, terms };
}

function marked(left: Branch, rights: readonly Branch[], demand: Demand, names: Names): [Plan, Expr] {
  const right = partner(left, rights, demand, names);
  if (!right) return [left.plan, FALSE];
  const name = names.fresh('found');
  const condition = matchCondition(left, right, demand);
  return [{ kind: 'exists', inputs: [left.plan, right.plan], condition, name }, column({ name, type: 'boolean' })];
}

export function unfoldExists(
  left: Branch,
  rights: readonly Branch[],
  { condition, name }: { readonly condition: Expr; readonly name: string },
  names: Names,
): Branch {
  const [plan, found] = marked(left, rights, meeting(condition), names);
  return { plan, terms: new Map([...left.terms, [name, found]]) };
}

/** MINUS removes a solution only for one that it shares a bound variable with. */
const sharesVariable: Demand = (left, right) =>
  or([...left.terms].map(([variable, term]) => and([call('bound', term), call('bound', termOf(right, variable))])));

export function unfoldMinus(left: Branch, rights: readonly Branch[], names: Names): Branch {
  const [plan, found] = marked(left, rights, sharesVariable, names);
  return found === FALSE ? left : { plan: filter(plan, call('!', found)), terms: left.terms };
}
