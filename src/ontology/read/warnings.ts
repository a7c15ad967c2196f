// The warnings about one document of an ontology, whatever the queries are.

import type { Graph } from '../../languages/rdf/graph.js';
import { addTo } from '../../values/collections.js';
import type { Diagnostic } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import { intendedTerm, isMisspelt } from '../owl-vocabulary.js';
import { intendedTemporalTerm } from '../temporal/vocabulary.js';
import type { Usage } from './usage.js';
import { leftOut } from './usage.js';

/** A file with more axioms than this that are not used in full has them counted by what is left out. */
const MOST_LISTED = 10;

/** One warning for a whole file, since a published ontology has hundreds of such axioms. */
export function summariseOmissions(usages: readonly Usage[]): Diagnostic[] {
  const lacking = usages.filter(({ omissions }) => omissions.length > 0);
  if (lacking.length === 0) return [];
  const isShort = lacking.length <= MOST_LISTED;
  const byPart = new Map<string, Usage[]>();
  for (const usage of lacking) {
    const part = leftOut(usage.omissions);
    addTo(byPart, part, usage);
  }
  const lines = [...byPart].flatMap(([part, group]) =>
    isShort
      ? group.map(({ statement }) => `  line ${statement.location.line}, ${part}: ${statement.text}`)
      : `  ${part} (${group.length}, from line ${group[0].statement.location.line})`,
  );
  const count = `${lacking.length} ${lacking.length === 1 ? 'axiom' : 'axioms'}`;
  return [
    {
      message: `reasoning does not use ${count} of this file in full`,
      location: lacking[0].statement.location,
      hint: ['Not used:', ...lines].join('\n'),
    },
  ];
}

export function misspellings(graph: Graph): Diagnostic[] {
  const found = new Map<Term, Diagnostic>();
  for (const triple of graph.document.triples) {
    for (const part of ['predicate', 'object'] as const) {
      const term = triple[part];
      const ofTime = intendedTemporalTerm(term);
      if (!(ofTime ?? isMisspelt(term)) || found.has(term)) continue;
      const intended = ofTime ?? intendedTerm(term);
      found.set(term, {
        message: `${graph.spell(term)} is not a term of ${ofTime ? 'Ontide' : 'RDFS or OWL'}, so it has no effect`,
        location: graph.document.locate(triple, part),
        hint: intended && `Did you mean ${graph.spell(intended)}?`,
      });
    }
  }
  return [...found.values()];
}
