// owl:sameAs: the names that one thing has.

import type { Term, Triple } from './scenario.js';
import { SAME_AS } from './terms.js';

/** All the names of a thing, the given one included. */
export type Names = (term: Term) => readonly Term[];

export function namesIn(triples: readonly Triple[]): Names {
  const names = new Map<Term, Term[]>();
  const namesOf = (term: Term): Term[] => names.get(term) ?? [term];
  for (const [subject, predicate, object] of triples) {
    if (predicate !== SAME_AS) continue;
    const all = [...new Set([...namesOf(subject), ...namesOf(object)])];
    for (const name of all) names.set(name, all);
  }
  return namesOf;
}
