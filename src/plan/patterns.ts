// The basic graph patterns in a plan, before it is unfolded.

import type { Pattern, Plan, Query, TimedTriple, TriplePattern } from './plan.js';
import { nodesOf } from './walk.js';

export function patternsIn(plan: Plan): Pattern[] {
  return nodesOf(plan).filter((node) => node.kind === 'pattern');
}

export function triplesIn(plan: Plan): TimedTriple[] {
  return patternsIn(plan).flatMap(({ triples }) => triples);
}

export function slotsOf({ subject, predicate, object }: TriplePattern): TriplePattern['subject'][] {
  return [subject, predicate, object];
}

/** Those of a query, with those that select its windows' events. */
export function patternsOf({ plan, windows }: Query): Pattern[] {
  const plans = [plan, ...windows.flatMap(({ window }) => window.selection?.plan ?? [])];
  return plans.flatMap(patternsIn);
}
