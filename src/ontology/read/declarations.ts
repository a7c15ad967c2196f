// What an ontology's documents declare their terms to be, outright or by the way in which they use them.

import type { RdfDocument, Triple } from '../../languages/rdf/document.js';
import type { Term } from '../../values/term.js';
import { iri, kindOf, RDF_TYPE, textOf } from '../../values/term.js';
import { GEO, XSD } from '../../values/vocabulary.js';
import { isReserved, owl, rdf, rdfs, SHACL, SWRL } from '../owl-vocabulary.js';
import { ontide, TEMPORAL_TERMS } from '../temporal/vocabulary.js';

/** `schema` is any class, property, ontology, shape or node of an expression. */
export type Sort =
  'class' | 'property' | 'datatype' | 'dataProperty' | 'objectProperty' | 'ontology' | 'schema' | `range ${string}`;

/** The terms of each sort, going by one document. */
export type Declared = ReadonlyMap<Sort, ReadonlySet<Term>>;

const DATATYPES = new Set([
  ...['langString', 'PlainLiteral', 'XMLLiteral', 'HTML', 'JSON'].map(rdf),
  ...[rdfs('Literal'), owl('real'), owl('rational'), iri(`${GEO}wktLiteral`), iri(`${GEO}gmlLiteral`)],
]);
const XSD_TERM = iri(XSD);

const SORT_OF_TYPE = new Map<Term, Sort>([
  [rdfs('Class'), 'class'],
  [owl('Class'), 'class'],
  [rdf('Property'), 'property'],
  [rdfs('Datatype'), 'datatype'],
  [owl('DataRange'), 'datatype'],
  [owl('DatatypeProperty'), 'dataProperty'],
  [owl('ObjectProperty'), 'objectProperty'],
  [owl('Ontology'), 'ontology'],
]);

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
  ...['someValuesFrom', 'allValuesFrom', 'disjointWith', 'propertyDisjointWith', 'complementOf'].map(owl),
  ...['was', 'hasBeen', 'from', 'until'].map(ontide),
]);
const INDIVIDUAL_TYPES = new Set([owl('NamedIndividual'), owl('Thing'), owl('Nothing'), rdfs('Resource'), rdf('List')]);
const [RANGE, ON_DATATYPE] = [rdfs('range'), owl('onDatatype')];

function isBuiltInDatatype(term: Term): boolean {
  return DATATYPES.has(term) || term.startsWith(XSD_TERM);
}

/** Whether a term belongs to one of the languages in which schemas are written. */
function isSchemaTerm(term: Term): boolean {
  if (kindOf(term) !== 'iri') return false;
  const text = textOf(term);
  return isReserved(term) || TEMPORAL_TERMS.has(term) || text.startsWith(SHACL) || text.startsWith(SWRL);
}

/** Whether a triple has the form of a fact, whatever its subject is. */
export function isAssertion({ predicate, object }: Triple): boolean {
  if (predicate !== RDF_TYPE) return FACT_TERMS.has(predicate) || !isSchemaTerm(predicate);
  return kindOf(object) === 'iri' && !isSchemaTerm(object);
}

export function declaredIn({ triples }: RdfDocument): Declared {
  const declared = new Map<Sort, Set<Term>>();
  const add = (sort: Sort | undefined, term: Term): void => {
    if (sort && !declared.get(sort)?.add(term)) declared.set(sort, new Set([term]));
  };
  for (const triple of triples) {
    const { subject, predicate, object } = triple;
    if (predicate === RDF_TYPE) add(SORT_OF_TYPE.get(object), subject);
    if (predicate === ON_DATATYPE) add('datatype', subject);
    if (predicate === RANGE && isBuiltInDatatype(object)) {
      add('range of literals', subject);
      add(`range ${object}`, subject);
    }
    if (SCHEMA_LINKS.has(predicate)) add('schema', object);
    const isOfIndividual = predicate === RDF_TYPE && (INDIVIDUAL_TYPES.has(object) || kindOf(object) === 'blank');
    if (!isOfIndividual && !isAssertion(triple)) add('schema', subject);
  }
  return declared;
}

/**
 * The declarations as one document sees them. It notes what it had to ask of the others, because the document reads
 * the same among any others that give the same answers.
 */
export class Declarations {
  readonly #own: Declared;
  readonly #all: readonly Declared[];
  readonly #asked = new Map<Sort, Map<Term, boolean>>();

  constructor(own: Declared, all: readonly Declared[]) {
    this.#own = own;
    this.#all = all;
  }

  is(sort: Sort, term: Term): boolean {
    if (this.#own.get(sort)?.has(term)) return true;
    let answers = this.#asked.get(sort);
    if (!answers) this.#asked.set(sort, (answers = new Map<Term, boolean>()));
    let answer = answers.get(term);
    if (answer === undefined) answers.set(term, (answer = isIn(this.#all, sort, term)));
    return answer;
  }

  isDatatype(term: Term): boolean {
    return isBuiltInDatatype(term) || this.is('datatype', term);
  }

  hasLiteralValues(property: Term): boolean {
    if (this.is('dataProperty', property)) return true;
    return !this.is('objectProperty', property) && this.is('range of literals', property);
  }

  /** A test of whether other documents would answer what has been asked in the same way. */
  get agreement(): (all: readonly Declared[]) => boolean {
    return agreementWith(this.#asked);
  }
}

function isIn(all: readonly Declared[], sort: Sort, term: Term): boolean {
  return all.some((declared) => declared.get(sort)?.has(term));
}

function agreementWith(asked: ReadonlyMap<Sort, ReadonlyMap<Term, boolean>>): (all: readonly Declared[]) => boolean {
  return (all) => [...asked].every(([sort, of]) => [...of].every(([term, answer]) => isIn(all, sort, term) === answer));
}
