// The classes that something has to be in before a temporal axiom holds of it. If `Overheating` is said only of a
// `Sensor`, then `Overheating ⊑ Sensor` gives back what was known, and is no recursion through time.

import type { Term } from '../../values/term.js';
import type { Axiom } from '../axiom.js';
import { termsOf } from '../dependencies.js';
import { isHelper } from '../helper-terms.js';
import type { Hierarchy } from '../hierarchy.js';

export interface Guard {
  readonly type: Term;
  /** The named classes whose only definitions lead to it. A member that the data states has passed no guard. */
  readonly through: readonly Term[];
}

/** The classes of the very individual that the axiom concludes about. */
function requiredBy(axiom: Axiom): readonly Term[] {
  if (axiom.kind === 'temporal') return axiom.operands.slice(0, 1);
  return axiom.kind === 'conjunction' || axiom.kind === 'subclass' ? termsOf(axiom).premises : [];
}

export function guardsOf(temporal: Axiom, axioms: readonly Axiom[], hierarchy: Hierarchy): Guard[] {
  const guards = new Map<Term, Guard>(requiredBy(temporal).map((type) => [type, { type, through: [] }]));
  for (const { type, through } of guards.values()) {
    const givers = axioms.filter((axiom) => termsOf(axiom).conclusions.includes(type));
    const [first = [], ...others] = givers.map(requiredBy);
    const required = first.filter((term) => others.every((terms) => terms.includes(term)));
    const further = isHelper(type) ? through : [...through, type];
    const found = [
      ...[...hierarchy.aboveClass(type).classes].map((term) => ({ type: term, through })),
      ...required.map((term) => ({ type: term, through: further })),
    ];
    for (const guard of found) {
      if (guard.through.length >= (guards.get(guard.type)?.through.length ?? Infinity)) continue;
      // Put last, so that what follows from it is found again by this shorter way.
      guards.delete(guard.type);
      guards.set(guard.type, guard);
    }
  }
  return [...guards.values()];
}
