// The names that owl:sameAs gives to one individual.

import type { Expr } from '../plan/expr.js';
import { and, call, constantTerm, member, or, termConstant, TRUE } from '../plan/expr.js';
import type { TriplePattern } from '../plan/plan.js';
import { reachedFrom } from '../values/collections.js';
import type { Term } from '../values/term.js';
import { kindOf, RDF_TYPE } from '../values/term.js';
import { owl } from './owl-vocabulary.js';

export const SAME_AS = owl('sameAs');

type Place = keyof TriplePattern;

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
      const names = [...reachedFrom([first], (name) => links.get(name) ?? [])].sort();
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

  /** Whether a triple has this constant in a place, under any of its names. A class or a predicate has only one. */
  isAt(triple: Readonly<Record<Place, Expr>>, place: Place, wanted: Expr): Expr {
    const same = call('sameTerm', triple[place], wanted);
    const names = wanted.kind === 'constant' && place !== 'predicate' && this.#classOf.get(wanted.value as Term);
    if (!names) return same;
    const isIndividual =
      place === 'subject' ? TRUE : call('!', call('sameTerm', triple.predicate, termConstant(RDF_TYPE)));
    return or([same, and([isIndividual, member(call('term', triple[place]), names)])]);
  }

  /** The triple with each name of its constant subject and object. */
  underEachName(triple: TriplePattern): TriplePattern[] {
    const spellings = (slot: TriplePattern[Place]): TriplePattern[Place][] =>
      (slot.kind === 'constant' && this.#classOf.get(slot.value as Term)?.map(termConstant)) || [slot];
    const objects = constantTerm(triple.predicate) === RDF_TYPE ? [triple.object] : spellings(triple.object);
    const all = spellings(triple.subject).flatMap((subject) =>
      objects.map((object) => ({ ...triple, subject, object })),
    );
    return all.length > 1 ? all : [triple];
  }

  equals({ classes }: Equality): boolean {
    return JSON.stringify(classes) === JSON.stringify(this.classes);
  }
}
