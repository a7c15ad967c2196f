// A set of triples, indexed by predicate and by either end, in which each derived one knows what it rests on.

import { spend } from '../../values/effort.js';
import type { Term } from '../../values/term.js';
import { Items } from '../../values/weight.js';

export interface Fact {
  readonly subject: Term;
  readonly predicate: Term;
  readonly object: Term;
  isStated: boolean;
  /** The premises of the one derivation that brought it in, all older than it. None if it came in by being stated. */
  support: readonly Fact[] | undefined;
  /** The facts that have it in their support. */
  dependents: Set<Fact> | undefined;
}

type Index = Map<Term, Map<Term, Fact>>;

function enter(index: Index, first: Term, second: Term, fact: Fact): void {
  if (!index.get(first)?.set(second, fact)) index.set(first, new Map<Term, Fact>().set(second, fact));
}

function leave(index: Index, first: Term, second: Term): void {
  const inner = index.get(first);
  if (inner?.delete(second) && inner.size === 0) index.delete(first);
}

/** With its support, and its places in the indexes. */
const FACT_BYTES = 350;
const NONE: readonly Fact[] = [];

export class FactSet {
  readonly #predicates = new Map<Term, { readonly bySubject: Index; readonly byObject: Index }>();
  #size = 0;

  find(subject: Term, predicate: Term, object: Term): Fact | undefined {
    return this.#predicates.get(predicate)?.bySubject.get(subject)?.get(object);
  }

  /** Undefined stands for any. */
  matching(subject: Term | undefined, predicate: Term, object: Term | undefined): Iterable<Fact> {
    const indexes = this.#predicates.get(predicate);
    if (!indexes) return NONE;
    if (subject !== undefined) {
      const objects = indexes.bySubject.get(subject);
      if (object === undefined) return objects?.values() ?? NONE;
      const fact = objects?.get(object);
      return fact ? [fact] : NONE;
    }
    if (object !== undefined) return indexes.byObject.get(object)?.values() ?? NONE;
    return [...indexes.bySubject.values()].flatMap((objects) => [...objects.values()]);
  }

  add(fact: Fact): void {
    const { subject, predicate, object } = fact;
    let indexes = this.#predicates.get(predicate);
    if (!indexes) this.#predicates.set(predicate, (indexes = { bySubject: new Map(), byObject: new Map() }));
    if (!indexes.bySubject.get(subject)?.has(object)) this.#size++;
    spend(4);
    enter(indexes.bySubject, subject, object, fact);
    enter(indexes.byObject, object, subject, fact);
  }

  delete({ subject, predicate, object }: Fact): void {
    const indexes = this.#predicates.get(predicate);
    if (!indexes?.bySubject.get(subject)?.has(object)) return;
    this.#size--;
    leave(indexes.bySubject, subject, object);
    leave(indexes.byObject, object, subject);
    if (indexes.bySubject.size === 0) this.#predicates.delete(predicate);
  }

  held(): unknown {
    return new Items(this.#size, FACT_BYTES);
  }
}
