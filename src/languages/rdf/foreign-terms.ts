// Gives the terms of the RDF/XML and JSON-LD parsers the blank node labels and relative IRIs that Turtle's have.

import type * as RDF from '@rdfjs/types';
import { DataFactory } from 'rdf-data-factory';
import { fromRdfjs } from '../../values/rdfjs.js';
import type { Term } from '../../values/term.js';
import { blank, iri } from '../../values/term.js';

/** Without a base, one parser refuses relative IRIs and the other drops their triples. This one is taken off again. */
export const NO_BASE = 'http://relative.invalid/';

export class ForeignTerms {
  /** A label that it makes up holds a space, as no written one can. */
  readonly factory = new DataFactory({ blankNodePrefix: ' ' });
  readonly #blankPrefix: string;

  constructor(blankPrefix: string) {
    this.#blankPrefix = blankPrefix;
  }

  term(term: RDF.Term): Term {
    const { termType, value } = term;
    if (termType === 'NamedNode' && value.startsWith(NO_BASE)) return iri(value.slice(NO_BASE.length));
    if (termType !== 'BlankNode') return fromRdfjs(term);
    return blank(this.#blankPrefix + (value.startsWith(' ') ? `-${value.slice(1)}` : `_${value}`));
  }

  graph({ graph }: RDF.Quad): Term | undefined {
    return graph.termType === 'DefaultGraph' ? undefined : this.term(graph);
  }
}
