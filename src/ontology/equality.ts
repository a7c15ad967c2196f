// The names that owl:sameAs gives to one individual.

import type { Term } from '../values/term.js';
import { kindOf } from '../values/term.js';
import { owl } from './owl-vocabulary.js';

export const SAME_AS = owl('sameAs');

export class Equality {
  /** For each individual with several names, those names in order. */
  readonly classes: readonly (readonly Term[])[];
  /** All that are in a class. */
  readonly names: ReadonlySet<Term>;
  readonly #classOf = new Map<Term, readonly Term[]>();

  constructor(pairs: Iterable<readonly [Term, Term]> = []) {
    const links = new Map<Term, Term[]>();
    const link = (from: Term, to: Term): unknown => links.get(from)?.push(to) ?? links.set(from, [to]);
    for (const [a, b] of pairs) {
      if (a === b || kindOf(a) === 'literal' || kindOf(b) === 'literal') continue;
      link(a, b);
      link(b, a);
    }
    const classes: Term[][] = [];
    for (const first of [...links.keys()].sort()) {
      if (this.#classOf.has(first)) continue;
      const found = new Set([first]);
      for (const name of found) for (const other of links.get(name) ?? []) found.add(other);
      const names = [...found].sort();
      for (const name of names) this.#classOf.set(name, names);
      classes.push(names);
    }
    this.classes = classes;
    this.names = new Set(links.keys());
  }

  /** The term itself is among them. Equal individuals have the same first name. */
  namesOf(term: Term): readonly Term[] {
    return this.#classOf.get(term) ?? [term];
  }

  equals({ classes }: Equality): boolean {
    return JSON.stringify(classes) === JSON.stringify(this.classes);
  }
}
