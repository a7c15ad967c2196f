// Reads and checks the term maps of R2RML and RML.

import type { Triple } from '../../languages/rdf/document.js';
import { DEFAULT_GRAPH } from '../../plan/catalog.js';
import { isAbsoluteIri } from '../../values/iri.js';
import type { Head, Term, TermKind } from '../../values/term.js';
import { datatypeHead, headOf, iri, kindOf, languageHead, STRING_HEAD, textOf, withHead } from '../../values/term.js';
import { RDF } from '../../values/vocabulary.js';
import type { MappingNode } from './mapping-node.js';
import { parseTemplate } from './template.js';
import { constantMap, isLanguageTag } from './term-map.js';
import type { TermMap, ValueMap } from './triples-map.js';
import type { Part } from './vocabulary.js';
import { localName } from './vocabulary.js';

type TermType = Pick<TermMap, 'kind' | 'encoding'>;
type LiteralTag = Pick<TermMap, 'head' | 'datatype' | 'language'>;

const TERM_TYPES = new Map<string | undefined, TermType>([
  ['IRI', { kind: 'iri' }],
  ['URI', { kind: 'iri', encoding: 'uri' }],
  ['UnsafeIRI', { kind: 'iri', encoding: 'none' }],
  ['UnsafeURI', { kind: 'iri', encoding: 'none' }],
  ['BlankNode', { kind: 'blank' }],
  ['Literal', { kind: 'literal' }],
]);

function mayGive(part: Part, kind: TermKind): boolean {
  return kind === 'iri' || part === 'object map' || (part === 'subject map' && kind === 'blank');
}

function statedType(map: MappingNode): TermType | undefined {
  const stated = map.optional('termType');
  if (!stated) return undefined;
  const type = TERM_TYPES.get(localName(stated.object));
  if (!type) throw map.fault(stated, 'invalid', `${map.spell('termType')} must be IRI, BlankNode or Literal`);
  if (mayGive(map.part, type.kind)) return type;
  throw map.fault(stated, 'invalid', `a ${map.part} cannot have the term type ${map.graph.spell(stated.object)}`);
}

export function readValueMap(map: MappingNode): ValueMap {
  const triple = map.one('constant', 'column', 'reference', 'template');
  const location = map.locate(triple);
  const property = localName(triple.predicate);
  if (property === 'constant') return { kind: 'constant', term: triple.object, location };
  if (property === 'template') return parseTemplate(map.text(triple), location);
  return { kind: 'reference', name: map.text(triple), location };
}

function fixedDatatype(map: MappingNode, triple: Triple, datatype: Term): Head {
  if (textOf(datatype) !== `${RDF}langString`) return datatypeHead(textOf(datatype));
  throw map.fault(triple, 'invalid', 'rdf:langString needs a language', `Use ${map.spell('language')}.`);
}

function fixedLanguage(map: MappingNode, triple: Triple, language: string): Head {
  if (isLanguageTag(language)) return languageHead(language);
  throw map.fault(triple, 'invalid', `"${language}" is not a language tag`, 'Tags are as in BCP 47: "en", "de-CH".');
}

/** The datatype or language of an object map. */
function literalTag(map: MappingNode, kind: TermKind | undefined, base: string | undefined): LiteralTag | undefined {
  const tag = map.part === 'object map' && map.optional('datatype', 'datatypeMap', 'language', 'languageMap');
  if (!tag) return undefined;
  if (kind !== undefined && kind !== 'literal') {
    throw map.fault(tag, 'invalid', `only a literal can have ${map.graph.spell(tag.predicate)}`);
  }
  const property = localName(tag.predicate);
  if (property === 'datatype') return { head: fixedDatatype(map, tag, map.iri(tag)) };
  if (property === 'language') return { head: fixedLanguage(map, tag, map.text(tag)) };
  if (property === 'datatypeMap') {
    const datatype = readTermMap(map.child(tag, 'datatype map'), base);
    return datatype.value.kind === 'constant' ? { head: fixedDatatype(map, tag, datatype.value.term) } : { datatype };
  }
  const language = readValueMap(map.child(tag, 'language map'));
  return language.kind === 'constant' ? { head: fixedLanguage(map, tag, textOf(language.term)) } : { language };
}

/** The value of `rr:constant` or of a shortcut for it. */
export function readConstant(node: MappingNode, triple: Triple, mayBeLiteral = false): TermMap {
  const term = mayBeLiteral && kindOf(triple.object) === 'literal' ? triple.object : node.iri(triple);
  return constantMap(localName(term) === 'defaultGraph' ? DEFAULT_GRAPH : term, node.locate(triple));
}

/** YARRRML writes every constant as a string, and leaves its kind to the term type or to its place. */
function readStringConstant(map: MappingNode, triple: Triple, base = ''): TermMap {
  const text = textOf(triple.object);
  const absolute = [text, base + text].find(isAbsoluteIri);
  if (absolute === undefined) throw map.fault(triple, 'invalid', `"${text}" is not an absolute IRI`);
  warnOfPrefix(map, text);
  return constantMap(iri(absolute), map.locate(triple));
}

/** In a string, `ex:room` is an IRI whose scheme is `ex`. */
function warnOfPrefix(map: MappingNode, start: string): void {
  const prefix = /^([\w.-]+):(?!\/\/)/.exec(start)?.[1] ?? '';
  const { prefixes } = map.graph.document;
  if (prefix === '' || !Object.hasOwn(prefixes, prefix) || prefixes[prefix].startsWith(`${prefix}:`)) return;
  map.file.warnings.push({
    message: `the prefix ${prefix}: is not expanded inside a string`,
    location: map.locate(map.one('constant', 'template')),
    hint: `Write ${prefixes[prefix]} in its place.`,
  });
}

function readConstantMap(map: MappingNode, base: string | undefined, kind?: TermKind, tag?: LiteralTag): TermMap {
  const triple = map.one('constant');
  const term = triple.object;
  const meansIri = kind === 'iri' || (map.part !== 'object map' && isAbsoluteIri(textOf(term)));
  if (meansIri && headOf(term) === STRING_HEAD) return readStringConstant(map, triple, base);
  const contradicts = tag !== undefined && headOf(term) !== STRING_HEAD && headOf(term) !== tag.head;
  if (contradicts || (kind !== undefined && kind !== kindOf(term))) {
    const message = `the constant ${map.graph.spell(term)} does not have the term type, datatype or language given with it`;
    throw map.fault(triple, 'invalid', message);
  }
  if (tag?.head) return constantMap(withHead(tag.head, textOf(term)), map.locate(triple));
  return { ...readConstant(map, triple, map.part === 'object map'), ...tag };
}

export function readTermMap(map: MappingNode, base: string | undefined): TermMap {
  const stated = statedType(map);
  const tag = literalTag(map, stated?.kind, base);
  const hasValue = map.all('constant', 'column', 'reference', 'template').length > 0;
  if (!hasValue && stated?.kind === 'blank' && map.file.dialect !== 'r2rml') {
    return { kind: 'blank', value: { kind: 'row', label: textOf(map.term), location: map.location } };
  }
  const value = readValueMap(map);
  if (value.kind === 'constant') return readConstantMap(map, base, stated?.kind, tag);
  const kind = tag || (value.kind === 'reference' && map.part === 'object map') ? 'literal' : 'iri';
  if (value.kind === 'template' && (stated?.kind ?? kind) === 'iri') warnOfPrefix(map, value.texts[0]);
  const keepsTerms = !stated && !tag && mayGive(map.part, 'blank');
  return { value, kind, keepsTerms, base, ...stated, ...tag };
}
