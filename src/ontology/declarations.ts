// What an ontology's files declare their terms to be, which tells facts about individuals from annotations.

import type { Triple } from '../languages/rdf/document.js';
import type { Graph } from '../languages/rdf/graph.js';
import type { Term } from '../values/term.js';
import { iri, kindOf, RDF_TYPE, textOf } from '../values/term.js';
import { GEO, XSD } from '../values/vocabulary.js';
import { isReserved, owl, rdf, rdfs } from './owl-vocabulary.js';

export const SHACL = 'http://www.w3.org/ns/shacl#';
export const SWRL = 'http://www.w3.org/2003/11/swrl#';

const DATATYPES = [
  ...['langString', 'PlainLiteral', 'XMLLiteral', 'HTML', 'JSON'].map(rdf),
  ...[rdfs('Literal'), owl('real'), owl('rational'), iri(`${GEO}wktLiteral`), iri(`${GEO}gmlLiteral`)],
];

/** Reserved terms that say something of an individual, not of the vocabulary. */
const FACT_TERMS = new Set([
  ...['label', 'comment', 'seeAlso', 'isDefinedBy', 'member'].map(rdfs),
  ...['value', 'first', 'rest'].map(rdf),
  ...['sameAs', 'differentFrom', 'deprecated', 'versionInfo'].map(owl),
]);
/** Properties whose values are classes or properties. */
const SCHEMA_LINKS = new Set([
  ...['subClassOf', 'subPropertyOf', 'domain', 'range'].map(rdfs),
  ...['equivalentClass', 'equivalentProperty', 'inverseOf', 'onProperty', 'onClass'].map(owl),
  ...['someValuesFrom', 'allValuesFrom', 'disjointWith'].map(owl),
]);
const INDIVIDUAL_TYPES = new Set([owl('NamedIndividual'), owl('Thing'), rdfs('Resource'), rdf('List')]);

/** Whether a term belongs to one of the languages in which schemas are written. */
function isSchemaTerm(term: Term): boolean {
  if (kindOf(term) !== 'iri') return false;
  const text = textOf(term);
  return isReserved(term) || text.startsWith(SHACL) || text.startsWith(SWRL);
}

function isAssertion({ predicate, object }: Triple): boolean {
  if (predicate === RDF_TYPE) return kindOf(object) === 'iri' && !isSchemaTerm(object);
  return FACT_TERMS.has(predicate) || !isSchemaTerm(predicate);
}

export class Declarations {
  readonly #datatypes = new Set(DATATYPES);
  readonly #dataProperties = new Set<Term>();
  readonly #objectProperties = new Set<Term>();
  readonly #ontologies = new Set<Term>();
  /** Classes, properties, ontologies, shapes and the nodes of expressions. */
  readonly #schema = new Set<Term>();

  constructor(graphs: readonly Graph[]) {
    const byType = new Map([
      [rdfs('Datatype'), this.#datatypes],
      [owl('DataRange'), this.#datatypes],
      [owl('DatatypeProperty'), this.#dataProperties],
      [owl('ObjectProperty'), this.#objectProperties],
      [owl('Ontology'), this.#ontologies],
    ]);
    for (const triple of graphs.flatMap(({ document }) => document.triples)) {
      const { subject, predicate, object } = triple;
      if (predicate === RDF_TYPE) byType.get(object)?.add(subject);
      if (predicate === owl('onDatatype')) this.#datatypes.add(subject);
      if (SCHEMA_LINKS.has(predicate)) this.#schema.add(object);
      const isOfIndividual = predicate === RDF_TYPE && (INDIVIDUAL_TYPES.has(object) || kindOf(object) === 'blank');
      if (!isOfIndividual && !isAssertion(triple)) this.#schema.add(subject);
    }
  }

  isDatatype(term: Term): boolean {
    return this.#datatypes.has(term) || textOf(term).startsWith(XSD);
  }

  isDataProperty(term: Term): boolean {
    return this.#dataProperties.has(term);
  }

  /** A class or property counts as an individual too where it is given a class, or a value for a declared property. */
  factsIn(graph: Graph): Triple[] {
    const isFact = (triple: Triple): boolean => {
      const { subject, predicate } = triple;
      if (!isAssertion(triple) || this.#ontologies.has(subject)) return false;
      if (!this.#schema.has(subject)) return true;
      const isDeclared = this.#objectProperties.has(predicate) || this.#dataProperties.has(predicate);
      return kindOf(subject) === 'iri' && (isDeclared || predicate === RDF_TYPE);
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
}
