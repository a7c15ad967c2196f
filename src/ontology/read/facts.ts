// Tells an ontology's facts about individuals from its axioms and annotations.

import type { Triple } from '../../languages/rdf/document.js';
import type { Graph } from '../../languages/rdf/graph.js';
import { kindOf, RDF_TYPE } from '../../values/term.js';
import { THING } from '../axiom.js';
import type { Declarations } from './declarations.js';
import { isAssertion } from './declarations.js';

/** A class or property counts as an individual too where it is given a class, or a value for a declared property. */
export function factsIn(graph: Graph, declarations: Declarations): Triple[] {
  const isFact = (triple: Triple): boolean => {
    const { subject, predicate, object } = triple;
    const isThing = predicate === RDF_TYPE && object === THING;
    if (!(isThing || isAssertion(triple)) || declarations.is('ontology', subject)) return false;
    if (!declarations.is('schema', subject)) return true;
    if (kindOf(subject) !== 'iri') return false;
    return (
      predicate === RDF_TYPE ||
      declarations.is('objectProperty', predicate) ||
      declarations.is('dataProperty', predicate)
    );
  };
  const { triples } = graph.document;

  // Blank nodes that hang from an axiom or an annotation are part of it.
  const parts = new Set(
    triples.filter((triple) => kindOf(triple.object) === 'blank' && !isFact(triple)).map(({ object }) => object),
  );
  for (const part of parts) {
    for (const { object } of graph.about(part)) if (kindOf(object) === 'blank') parts.add(object);
  }
  return triples.filter((triple) => !parts.has(triple.subject) && isFact(triple));
}
