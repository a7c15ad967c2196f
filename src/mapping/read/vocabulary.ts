// The vocabularies of R2RML, of RML as rml.io had it, and of RML-Core. A name means the same in all three.

import type { Triple } from '../../languages/rdf/document.js';
import type { Graph } from '../../languages/rdf/graph.js';
import { OntideError } from '../../values/errors.js';
import { nearest } from '../../values/suggest.js';
import type { Term } from '../../values/term.js';
import { iri, kindOf, RDF_TYPE, textOf } from '../../values/term.js';

export const RR = 'http://www.w3.org/ns/r2rml#';
export const OLD_RML = 'http://semweb.mmlab.be/ns/rml#';
export const RML = 'http://w3id.org/rml/';

const VALUE_MAP = ['constant', 'column', 'reference', 'template'] as const;
const TERM_MAP = [...VALUE_MAP, 'termType', 'inverseExpression'] as const;
const SQL = ['tableName', 'sqlQuery', 'sqlVersion'] as const;

/** What each part of a mapping can have. */
export const PROPERTIES = {
  'triples map': ['logicalTable', 'logicalSource', 'subjectMap', 'subject', 'predicateObjectMap', 'baseIRI'],
  'logical table': SQL,
  'logical source': [...SQL, 'query', 'source', 'referenceFormulation', 'iterator', 'null'],
  source: ['path', 'root', 'null', 'encoding', 'compression'],
  'subject map': [...TERM_MAP, 'class', 'graph', 'graphMap'],
  'predicate-object map': ['predicateMap', 'predicate', 'objectMap', 'object', 'graph', 'graphMap'],
  'predicate map': TERM_MAP,
  'object map': [...TERM_MAP, 'datatype', 'datatypeMap', 'language', 'languageMap'],
  'graph map': TERM_MAP,
  'datatype map': TERM_MAP,
  'language map': TERM_MAP,
  'referencing object map': ['parentTriplesMap', 'joinCondition', 'termType'],
  'join condition': ['child', 'childMap', 'parent', 'parentMap'],
  'child or parent map': TERM_MAP,
} as const;

export type Part = keyof typeof PROPERTIES;
export type Property = (typeof PROPERTIES)[Part][number];

const ALL_PROPERTIES: readonly Property[] = [...new Set(Object.values(PROPERTIES).flat())];

const ADDED_BY_RML: readonly Property[] = [
  ...PROPERTIES.source,
  ...(['logicalSource', 'source', 'referenceFormulation', 'iterator', 'query', 'reference', 'baseIRI'] as const),
  ...(['datatypeMap', 'languageMap', 'childMap', 'parentMap'] as const),
];

const R2RML_PROPERTIES = ALL_PROPERTIES.filter((name) => !ADDED_BY_RML.includes(name));
const R2RML_TERMS = (
  'TriplesMap LogicalTable BaseTableOrView R2RMLView TermMap SubjectMap PredicateMap ObjectMap GraphMap ' +
  'PredicateObjectMap RefObjectMap Join IRI BlankNode Literal SQL2008 defaultGraph'
).split(' ');

/** RML's other modules, each by the properties that give it away. */
const EXTENSIONS: readonly (readonly [string, RegExp])[] = [
  [
    'a function',
    /^http:\/\/(semweb\.mmlab\.be\/ns\/fnml#|w3id\.org\/rml\/(function|return|input|parameter|condition))/,
  ],
  ['a collection or container', /^http:\/\/w3id\.org\/rml\/(gather|strategy|allowEmpty)/],
  ['a logical view', /^http:\/\/w3id\.org\/rml\/(viewOn|field|leftJoin|innerJoin|parentLogicalView)/],
  ['a quoted triple', /^http:\/\/(semweb\.mmlab\.be\/ns\/rml#|w3id\.org\/rml\/)quotedTriplesMap/],
  ['a logical target', /^http:\/\/(semweb\.mmlab\.be\/ns\/rml#|w3id\.org\/rml\/)(logicalTarget|target|serialization)/],
  ['XPath', /^http:\/\/w3id\.org\/rml\/namespace/],
];

export function namespaceOf(term: Term): string | undefined {
  return kindOf(term) === 'iri' ? [RR, OLD_RML, RML].find((each) => textOf(term).startsWith(each)) : undefined;
}

/** A term's name, if it is in one of the three namespaces. */
export function localName(term: Term): string | undefined {
  const namespace = namespaceOf(term);
  return namespace && textOf(term).slice(namespace.length);
}

/** Which namespaces a mapping uses, so that messages can speak as it does. */
export type Dialect = 'r2rml' | 'old rml' | 'rml';

export function dialectOf({ document }: Graph): Dialect {
  const used = new Set(document.triples.map(({ predicate }) => namespaceOf(predicate)));
  return used.has(RML) ? 'rml' : used.has(OLD_RML) ? 'old rml' : 'r2rml';
}

function spellProperty(dialect: Dialect, property: Property): string {
  return `${dialect === 'rml' || ADDED_BY_RML.includes(property) ? 'rml' : 'rr'}:${property}`;
}

/** Leaves out those that the dialect lacks. */
export function spellChoice(dialect: Dialect, properties: readonly Property[]): string {
  const lacking: readonly Property[] = dialect === 'r2rml' ? ADDED_BY_RML : ['column', 'logicalTable'];
  const offered = properties.filter((property) => !lacking.includes(property));
  return (offered.length > 0 ? offered : properties).map((each) => spellProperty(dialect, each)).join(' or ');
}

/** Refuses RML's extensions, and any misspelt term, since each would otherwise be passed over. */
export function checkVocabulary(graph: Graph): void {
  const { triples, locate } = graph.document;
  const check = (triple: Triple, part: keyof Triple, known: readonly string[]): void => {
    const term = triple[part];
    const name = localName(term);
    if (name === undefined || known.includes(name)) return;
    const namespace = namespaceOf(term) ?? RR;
    const near = nearest(name, known) ?? known.find((each) => name.startsWith(each));
    const language = namespace === RR ? 'R2RML' : 'RML';
    const message = `${language} has no ${part === 'predicate' ? 'property' : 'term'} ${graph.spell(term)}`;
    const hint = ADDED_BY_RML.some((each) => each === name)
      ? `Did you mean rml:${name}?`
      : near && `Did you mean ${graph.spell(iri(namespace + near))}?`;
    throw new OntideError('unknown', message, locate(triple, part), hint);
  };
  for (const triple of triples) {
    const { predicate, object } = triple;
    const extension = EXTENSIONS.find(([, pattern]) => pattern.test(textOf(predicate)));
    if (extension) {
      const message = `${extension[0]} in RML (${graph.spell(predicate)}) is not supported`;
      throw new OntideError('unsupported', message, locate(triple, 'predicate'));
    }
    check(triple, 'predicate', namespaceOf(predicate) === RR ? R2RML_PROPERTIES : ALL_PROPERTIES);
    const namesTerm = predicate === RDF_TYPE || localName(predicate) === 'termType';
    if (namesTerm && namespaceOf(object) === RR) check(triple, 'object', R2RML_TERMS);
  }
}
