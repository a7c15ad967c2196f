// The terms of RDF, RDFS and OWL, and the near miss for one that is not among them.

import { nearest } from '../values/suggest.js';
import type { Term } from '../values/term.js';
import { iri, kindOf, textOf } from '../values/term.js';
import { OWL, RDF, RDFS } from '../values/vocabulary.js';

/** Gives the same string each time, which a map or a switch then finds without building and hashing it again. */
function namespace(base: string): (name: string) => Term {
  const terms = new Map<string, Term>();
  return (name) => {
    let term = terms.get(name);
    if (!term) terms.set(name, (term = iri(base + name)));
    return term;
  };
}

export const rdf = namespace(RDF);
export const rdfs = namespace(RDFS);
export const owl = namespace(OWL);

export const SHACL = 'http://www.w3.org/ns/shacl#';
export const SWRL = 'http://www.w3.org/2003/11/swrl#';
export const shacl = namespace(SHACL);
export const swrl = namespace(SWRL);

const RDF_NAMES =
  'type first rest nil value subject predicate object Property Statement List Seq Bag Alt langString PlainLiteral ' +
  'XMLLiteral HTML JSON langRange CompoundLiteral language direction dirLangString reifies';
const RDFS_NAMES =
  'subClassOf subPropertyOf domain range label comment seeAlso isDefinedBy member Class Resource Literal Datatype ' +
  'Container ContainerMembershipProperty';
const OWL_NAMES =
  'AllDifferent AllDisjointClasses AllDisjointProperties Annotation AnnotationProperty AsymmetricProperty Axiom Class ' +
  'DataRange DatatypeProperty DeprecatedClass DeprecatedProperty FunctionalProperty InverseFunctionalProperty ' +
  'IrreflexiveProperty NamedIndividual NegativePropertyAssertion Nothing ObjectProperty Ontology OntologyProperty ' +
  'ReflexiveProperty Restriction SymmetricProperty Thing TransitiveProperty allValuesFrom annotatedProperty ' +
  'annotatedSource annotatedTarget assertionProperty backwardCompatibleWith bottomDataProperty bottomObjectProperty ' +
  'cardinality complementOf datatypeComplementOf deprecated differentFrom disjointUnionOf disjointWith ' +
  'distinctMembers equivalentClass equivalentProperty hasKey hasSelf hasValue imports incompatibleWith ' +
  'intersectionOf inverseOf maxCardinality maxQualifiedCardinality members minCardinality minQualifiedCardinality ' +
  'onClass onDataRange onDatatype oneOf onProperties onProperty priorVersion propertyChainAxiom ' +
  'propertyDisjointWith qualifiedCardinality rational real sameAs someValuesFrom sourceIndividual targetIndividual ' +
  'targetValue topDataProperty topObjectProperty unionOf versionInfo versionIRI withRestrictions';

const TERMS: ReadonlySet<Term> = new Set([
  ...RDF_NAMES.split(' ').map(rdf),
  ...RDFS_NAMES.split(' ').map(rdfs),
  ...OWL_NAMES.split(' ').map(owl),
]);

/** Also with `https` or without the `#`: slips that would otherwise turn every axiom into a mere fact. */
const RESERVED = /^https?:\/\/www\.w3\.org\/(1999\/02\/22-rdf-syntax-ns|2000\/01\/rdf-schema|2002\/07\/owl)#?(?=\w)/;

export function isReserved(term: Term): boolean {
  return kindOf(term) === 'iri' && RESERVED.test(textOf(term));
}

function localName(term: Term): string {
  return textOf(term).replace(RESERVED, '');
}

export function isMisspelt(term: Term): boolean {
  return !TERMS.has(term) && isReserved(term) && !/^_\d+$/.test(localName(term));
}

/** The right name may be in another of the namespaces, as with `owl:subClassOf`. */
export function intendedTerm(term: Term): Term | undefined {
  const byName = new Map([...TERMS].map((known) => [localName(known), known]));
  const name = localName(term);
  return byName.get(name) ?? byName.get(nearest(name, byName.keys()) ?? '');
}
