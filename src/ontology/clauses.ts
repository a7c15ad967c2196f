// Inference axioms as clauses over triple patterns, found by what they can conclude under the hierarchy.

import { constantTerm, termConstant, variable } from '../plan/expr.js';
import { TYPE_SLOT } from '../plan/patterns.js';
import type { Slot, TriplePattern } from '../plan/plan.js';
import { addTo } from '../values/collections.js';
import type { Term } from '../values/term.js';
import { kindOf, RDF_TYPE } from '../values/term.js';
import type { Axiom, Role } from './axiom.js';
import { forward, inverted, THING } from './axiom.js';
import { isTransitivity } from './completion.js';
import { entailment } from './entailment.js';
import type { Hierarchy } from './hierarchy.js';
import { isInRange } from './thresholds.js';

export interface Clause {
  readonly body: readonly TriplePattern[];
  /**
   * The clause feeds itself, in a way that one closure settles: `body` holds too with its first pattern repeated any
   * number of times, and then no pattern of it needs this clause again.
   */
  readonly repeated?: readonly TriplePattern[];
}

/** Something that holds wherever a clause's body matches. */
export interface Conclusion {
  readonly clause: Clause;
  readonly head: TriplePattern;
}

const [X, Y, Z] = ['x', 'y', 'z'].map((name) => variable(`?.${name}`));

export function typed(subject: Slot, type: Term): TriplePattern {
  return { subject, predicate: TYPE_SLOT, object: termConstant(type) };
}

export function linked(from: Slot, { property, inverse }: Role, to: Slot): TriplePattern {
  return { subject: inverse ? to : from, predicate: termConstant(property), object: inverse ? from : to };
}

/** The class or property that a pattern asks for, unless that varies. */
export function namedBy({ predicate, object }: TriplePattern): Term | undefined {
  return constantTerm(constantTerm(predicate) === RDF_TYPE ? object : predicate);
}

/** Tells a class from a property of the same name. */
export function relationOf(triple: TriplePattern): string | undefined {
  const term = namedBy(triple);
  return term && (constantTerm(triple.predicate) === RDF_TYPE ? `a${term}` : term);
}

function clauseOf(axiom: Axiom, hierarchy: Hierarchy): Conclusion | undefined {
  switch (axiom.kind) {
    case 'conjunction':
      return { clause: { body: axiom.classes.map((term) => typed(X, term)) }, head: typed(X, axiom.sup) };
    case 'qualified': {
      const body = [linked(X, axiom.role, Y), typed(Y, axiom.filler)];
      const feedsItself = hierarchy.aboveClass(axiom.sup).classes.has(axiom.filler);
      return { clause: { body, repeated: feedsItself ? body : undefined }, head: typed(X, axiom.sup) };
    }
    case 'ifValue':
      return { clause: { body: [linked(X, axiom.role, termConstant(axiom.value))] }, head: typed(X, axiom.sup) };
    case 'thenValue':
      return { clause: { body: [typed(X, axiom.sub)] }, head: linked(X, axiom.role, termConstant(axiom.value)) };
    case 'chain': {
      const head = linked(X, axiom.sup, Z);
      const body = [linked(X, axiom.first, Y), linked(Y, axiom.second, Z)];
      return { clause: { body, repeated: isTransitivity(axiom) ? [head] : undefined }, head };
    }
    default:
      return undefined;
  }
}

function isLiteral(slot: Slot): boolean {
  return slot.kind === 'constant' && kindOf(slot.value as Term) === 'literal';
}

/** The fact, and all that the hierarchy makes of it. */
function consequences(fact: TriplePattern, hierarchy: Hierarchy): TriplePattern[] {
  const { subject, object } = fact;
  const term = namedBy(fact) as Term;
  const memberships = (slot: Slot, classes: Iterable<Term>): TriplePattern[] =>
    [...classes].map((each) => typed(slot, each));
  if (constantTerm(fact.predicate) === RDF_TYPE) return memberships(subject, hierarchy.aboveClass(term).classes);

  const role = forward(term);
  const above = hierarchy.aboveRole(role);
  // A fixed value is an individual of the graph from then on.
  const ofValue = [subject, object]
    .filter(({ kind }) => kind === 'constant')
    .flatMap((value) => [
      ...memberships(value, hierarchy.aboveClass(THING).classes),
      ...[...hierarchy.reflexive].map((property) => linked(value, forward(property), value)),
    ]);
  return [
    ...[...above.forward].map((property) => linked(subject, forward(property), object)),
    ...[...above.backward].map((property) => linked(object, forward(property), subject)),
    ...memberships(subject, hierarchy.aboveHolder(role).classes),
    ...memberships(object, hierarchy.aboveHolder(inverted(role)).classes),
    ...ofValue,
    ...hierarchy.typedDomains
      .filter((test) => above.forward.has(test.property) && isInRange(constantTerm(object) ?? THING, test))
      .flatMap(({ sup }) => memberships(subject, hierarchy.aboveClass(sup).classes)),
  ].filter((triple) => !isLiteral(triple.subject));
}

export class Clauses {
  readonly #byRelation = new Map<string, Conclusion[]>();
  readonly #hierarchy: Hierarchy;

  constructor(axioms: readonly Axiom[], hierarchy: Hierarchy) {
    this.#hierarchy = hierarchy;
    for (const { clause, head: own } of axioms.flatMap((axiom) => clauseOf(axiom, hierarchy) ?? [])) {
      for (const head of consequences(own, hierarchy)) {
        // Half of every class definition concludes only what its body says already.
        if (clause.body.some((given) => entailment(given, head, hierarchy))) continue;
        const relation = relationOf(head) as string;
        addTo(this.#byRelation, relation, { clause, head });
      }
    }
  }

  /** Those that may match the pattern. */
  concluding(triple: TriplePattern): readonly Conclusion[] {
    const relation = relationOf(triple);
    const named = namedBy(triple);
    const parts = named && this.#hierarchy.partsOf(named);
    if (parts) {
      const all = parts.flatMap((part) => this.concluding(typed(triple.subject, part)));
      return all.map(({ clause, head }) => ({ clause, head: typed(head.subject, named) }));
    }
    const candidates = relation ? (this.#byRelation.get(relation) ?? []) : [...this.#byRelation.values()].flat();
    const fits = (a: Slot, b: Slot): boolean => a.kind === 'column' || b.kind === 'column' || a.value === b.value;
    return candidates.filter(
      ({ head }) =>
        fits(head.predicate, triple.predicate) &&
        (constantTerm(head.predicate) !== RDF_TYPE || fits(head.object, triple.object)),
    );
  }
}
