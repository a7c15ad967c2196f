// Between packed terms and RDF/JS terms, at the edges of the system.

import type * as RDF from '@rdfjs/types';
import { DataFactory } from 'rdf-data-factory';
import { OntideError } from './errors.js';
import type { Term } from './term.js';
import { blank, datatypeOf, iri, kindOf, languageLiteral, languageOf, literal, textOf } from './term.js';

const factory = new DataFactory();

export function toRdfjs(term: Term): RDF.NamedNode | RDF.BlankNode | RDF.Literal {
  const text = textOf(term);
  const datatype = datatypeOf(term);
  if (datatype !== undefined) return factory.literal(text, languageOf(term) || factory.namedNode(datatype));
  return kindOf(term) === 'iri' ? factory.namedNode(text) : factory.blankNode(text);
}

function fromLiteral({ value, language, direction, datatype }: RDF.Literal): Term {
  if (direction) throw new OntideError('unsupported', 'literals with a base direction (RDF 1.2) are not supported');
  // A space ends the head of a packed term.
  if (language.includes(' ')) throw new OntideError('invalid', `"${language}" is not a language tag`);
  if (datatype.value.includes(' ')) throw new OntideError('invalid', `the datatype <${datatype.value}> is not an IRI`);
  return language ? languageLiteral(value, language) : literal(value, datatype.value);
}

export function fromRdfjs(term: RDF.Term): Term {
  switch (term.termType) {
    case 'NamedNode':
      return iri(term.value);
    case 'BlankNode':
      return blank(term.value);
    case 'Literal':
      return fromLiteral(term);
    case 'Quad':
      throw new OntideError('unsupported', 'triple terms (RDF-star) are not supported');
    case 'Variable':
    case 'DefaultGraph':
      throw new OntideError('invalid', `expected an IRI, a blank node or a literal, but found a ${term.termType}`);
  }
}
