// Applies the axioms to a graph until nothing new follows.

import type { Axiom, Term, Triple } from './scenario.js';
import { TYPE, isLiteral } from './terms.js';

function consequences({ kind, left, right }: Axiom, [subject, predicate, object]: Triple): Triple[] {
  const forwards = (rule: (from: Term, to: Term) => Triple[]): Triple[] => rule(left, right);
  const bothWays = (rule: (from: Term, to: Term) => Triple[]): Triple[] => [...rule(left, right), ...rule(right, left)];
  const subclass = (from: Term, to: Term): Triple[] =>
    predicate === TYPE && object === from ? [[subject, TYPE, to]] : [];
  const subproperty = (from: Term, to: Term): Triple[] => (predicate === from ? [[subject, to, object]] : []);
  const inverse = (from: Term, to: Term): Triple[] => (predicate === from ? [[object, to, subject]] : []);

  switch (kind) {
    case 'subClassOf':
      return forwards(subclass);
    case 'equivalentClass':
      return bothWays(subclass);
    case 'subPropertyOf':
      return forwards(subproperty);
    case 'equivalentProperty':
      return bothWays(subproperty);
    case 'inverseOf':
      return bothWays(inverse);
    case 'domain':
    case 'some':
      return predicate === left ? [[subject, TYPE, right]] : [];
    case 'range':
    case 'someInverse':
      return predicate === left ? [[object, TYPE, right]] : [];
  }
}

/** A literal may be a subject on the way to a fact, but never in the graph that results. */
export function saturate(triples: readonly Triple[], axioms: readonly Axiom[]): Triple[] {
  const graph = new Map(triples.map((triple) => [triple.join(' '), triple]));
  // A Map's iterator also visits the entries added on the way.
  for (const triple of graph.values()) {
    for (const axiom of axioms) {
      for (const implied of consequences(axiom, triple)) graph.set(implied.join(' '), implied);
    }
  }
  return [...graph.values()].filter(([subject]) => !isLiteral(subject));
}
