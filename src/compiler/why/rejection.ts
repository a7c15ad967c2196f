// Says why a FILTER or HAVING rejects the solutions that reach it.

import { filter, project, UNIT } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { columnsIn, namesIn, termConstant, UNBOUND } from '../../plan/expr.js';
import type { Aggregate, Plan } from '../../plan/plan.js';
import type { Finding } from '../warnings/finding.js';
import { clauseLike } from './clauses.js';
import { someOf } from './demand.js';
import type { Inquiry, Probe, Solution } from './probe.js';
import { findingsIn } from './probe.js';
import type { Reason } from './report.js';
import { rowsIn } from './report.js';
import type { Support } from './support.js';
import type { Used } from './usage.js';

export interface Rejection {
  readonly input: Plan;
  readonly test: Expr;
  /** The solutions of the input that reach the test, and one of them. */
  readonly reaching: Plan;
  readonly solution: Solution;
  readonly used: Used;
}

/** The grouping that a HAVING stands over. */
export function groupingBelow(plan: Plan): Aggregate | undefined {
  if (plan.kind === 'aggregate') return plan;
  return plan.kind === 'project' || plan.kind === 'filter' ? groupingBelow(plan.input) : undefined;
}

export function mismatchesIn(inquiry: Inquiry, plan: Plan): Finding[] {
  return findingsIn(inquiry, plan).filter(({ code }) => code === 'type-mismatch');
}

/** By what the mappings give its variables, or else by the values that they have. */
function mismatchOf(inquiry: Inquiry, { input, test, solution }: Rejection, isHaving: boolean): Finding | undefined {
  const below = mismatchesIn(inquiry, input);
  const own = mismatchesIn(inquiry, filter(input, test)).find(({ message }) =>
    below.every((other) => other.message !== message),
  );
  const read = columnsIn(test);
  if (own ?? read.some(({ type }) => type !== 'term')) return own;
  const values = read.map(({ name }) => {
    const term = solution.get(name);
    return { name, expr: term ? termConstant(term) : UNBOUND };
  });
  return mismatchesIn(inquiry, filter(project(UNIT, values), test)).at(0) ?? (isHaving ? below.at(0) : undefined);
}

export async function rejectionReason(probe: Probe, support: Support, rejection: Rejection): Promise<Reason> {
  const { words, inquiry } = probe;
  const { input, test, reaching, solution, used } = rejection;
  const names = namesIn(test);
  const isHaving = groupingBelow(input) !== undefined;
  const keyword = isHaving ? 'HAVING' : 'FILTER';
  const values = (await probe.someValues(reaching, names, used)).map((each) => words.values(each)).filter(Boolean);
  const message = `${keyword} (${words.expr(test)}) rejects ${someOf(values, '; ') || 'every solution'}`;
  const location = clauseLike(inquiry.query.source, [keyword], words.expr(test)) ?? words.locate(test);
  const rows = rowsIn(await support.of(input, solution));

  const mismatch = mismatchOf(inquiry, rejection, isHaving);
  if (mismatch) return { ...mismatch, message: `${mismatch.message}: ${message}`, location, rows };
  const unbound = names.filter((name) => solution.get(name) === null).map((name) => words.variable(name));
  const hint =
    unbound.length > 0
      ? `A test of ${unbound.join(' or ')} fails where it is unbound. Use BOUND or COALESCE.`
      : 'Change the condition, or ask about an instant with other values.';
  return { code: isHaving ? 'having' : 'filter', message, location, hint, rows };
}
