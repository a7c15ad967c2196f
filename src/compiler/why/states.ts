// The parts of a plan that STARQL's formulas become, which are not worded as the SPARQL that they resemble.

import { patternsIn } from '../../plan/patterns.js';
import type { Plan } from '../../plan/plan.js';
import { nodesOf } from '../../plan/walk.js';

/** It only counts states. Their numbers start anywhere, so they would mislead. */
export function isOfPositions(plan: Plan): boolean {
  return nodesOf(plan).some(({ kind }) => kind === 'numbered') && patternsIn(plan).every(({ triples }) => !triples[0]);
}

/** As the right side of an `exists`, it is a quantifier or a negation, and not the match of its patterns together. */
export function isFormula(plan: Plan): boolean {
  return patternsIn(plan).some(({ scope: { state } }) => state?.kind === 'column' && state.name.startsWith('#'));
}

/** In words, a variable that lowering has made for the time of a state. */
export function spellTime(name: string): string | undefined {
  const index = /^#(.*)\.time$/.exec(name)?.[1];
  return index === undefined ? undefined : `time of ${/^\??\w+$/.test(index) ? index : 'a state'}`;
}
