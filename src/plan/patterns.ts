// Making and finding basic graph patterns, which a plan has until it is unfolded.

import { RDF_TYPE } from '../values/term.js';
import { termConstant } from './expr.js';
import type { Pattern, Plan, Query, Slot, TimedTriple, TriplePattern } from './plan.js';
import type { Scope } from './scope.js';
import { nodesOf } from './walk.js';

/** `a`, as the predicate of a pattern or rule. */
export const TYPE_SLOT = termConstant(RDF_TYPE);

export function pattern(triples: readonly TriplePattern[], scope: Scope): Pattern {
  return { kind: 'pattern', triples, scope };
}

export function patternsIn(plan: Plan): Pattern[] {
  return nodesOf(plan).filter((node) => node.kind === 'pattern');
}

export function triplesIn(plan: Plan): TimedTriple[] {
  return patternsIn(plan).flatMap(({ triples }) => triples);
}

export function slotsOf({ subject, predicate, object }: TriplePattern): Slot[] {
  return [subject, predicate, object];
}

/** Those of a query, with those that select its windows' events. */
export function patternsOf({ plan, windows }: Query): Pattern[] {
  const plans = [plan, ...windows.flatMap(({ window }) => window.selection?.plan ?? [])];
  return plans.flatMap(patternsIn);
}
