// RDF maps to itself: static RDF is a table of triples and an RDF stream gives rows of them, so both are unfolded
// and reasoned over like any other source.

import { scan } from '../plan/build.js';
import type { Catalog } from '../plan/catalog.js';
import { STATIC_TRIPLES } from '../plan/catalog.js';
import { column } from '../plan/expr.js';
import type { Batch } from '../values/batch.js';
import type { Term } from '../values/term.js';
import { kindOf, RDF_TYPE } from '../values/term.js';
import type { Rule } from './rule.js';

/** No rule where there are no triples. */
export function staticRules(triples: Batch | undefined): Rule[] {
  if (!triples || triples.size === 0) return [];
  const [, predicates, objects] = triples.vectors as Term[][];
  const vocabulary = new Set(predicates.slice(0, triples.size));
  // Any IRI may be a class, since the ontology can put a property under rdf:type.
  for (let row = 0; row < triples.size; row++) {
    if (predicates[row] === RDF_TYPE || kindOf(objects[row]) !== 'literal') vocabulary.add(objects[row]);
  }
  const body = scan(STATIC_TRIPLES, 'data');
  const [subject, predicate, object, graph] = body.columns.map(column);
  return [{ body, subject, predicate, object, graph, vocabulary }];
}

export function rdfStreamRules({ sources }: Catalog): Rule[] {
  return sources
    .filter(({ rdf }) => rdf)
    .map((source) => {
      const body = scan(source, source.name);
      const [subject, predicate, object] = body.columns.map(column);
      return { body, subject, predicate, object };
    });
}
