// Reads and checks R2RML's subject, predicate and object maps.

import type { Triple } from '../../languages/rdf/document.js';
import type { Expr } from '../../plan/expr.js';
import { termConstant } from '../../plan/expr.js';
import type { Location } from '../../values/errors.js';
import type { Head, TermKind } from '../../values/term.js';
import {
  BLANK_HEAD,
  datatypeHead,
  headOf,
  IRI_HEAD,
  kindOf,
  languageHead,
  STRING_HEAD,
  textOf,
  withHead,
} from '../../values/term.js';
import { RDF } from '../../values/vocabulary.js';
import type { MappingNode } from './r2rml-node.js';
import { rr, rrName } from './r2rml-node.js';
import { columnTerm, parseTemplate, templateTerm } from './term-map.js';

/** The value that a name in a term map stands for. */
export type Columns = (reference: { readonly name: string; readonly location: Location }) => Expr;

const TERM_TYPES = new Map<string | undefined, TermKind>([
  ['IRI', 'iri'],
  ['BlankNode', 'blank'],
  ['Literal', 'literal'],
]);

const LANGUAGE_TAG = /^([a-z]{2,3}|[ix](?=-))(-[a-z\d]{1,8})*$/i;

function statedKind(map: MappingNode): TermKind | undefined {
  const stated = map.optional('termType');
  if (!stated) return undefined;
  const kind = TERM_TYPES.get(rrName(stated.object));
  if (!kind) throw map.fault(stated, 'invalid', 'rr:termType must be rr:IRI, rr:BlankNode or rr:Literal');
  if ((map.part === 'subject map' && kind === 'literal') || (map.part === 'predicate map' && kind !== 'iri')) {
    throw map.fault(stated, 'invalid', `a ${map.part} cannot have the term type ${map.graph.spell(stated.object)}`);
  }
  return kind;
}

/** The datatype or language of an object map. */
function literalHead(map: MappingNode, kind: TermKind | undefined): Head | undefined {
  const tag = map.part === 'object map' ? map.optional('datatype', 'language') : undefined;
  if (!tag) return undefined;
  if (kind !== undefined && kind !== 'literal') {
    throw map.fault(tag, 'invalid', `only a literal can have ${map.graph.spell(tag.predicate)}`);
  }
  if (tag.predicate === rr('datatype')) {
    const datatype = textOf(map.iri(tag));
    if (datatype === `${RDF}langString`)
      throw map.fault(tag, 'invalid', 'rdf:langString needs a language', 'Use rr:language.');
    return datatypeHead(datatype);
  }
  const language = map.text(tag);
  if (!LANGUAGE_TAG.test(language)) {
    throw map.fault(tag, 'invalid', `"${language}" is not a language tag`, 'Tags are as in BCP 47: "en", "de-CH".');
  }
  return languageHead(language);
}

/** The value of `rr:constant` or of a shortcut for it. */
export function readConstant(node: MappingNode, triple: Triple, mayBeLiteral: boolean): Expr {
  return termConstant(mayBeLiteral && kindOf(triple.object) === 'literal' ? triple.object : node.iri(triple));
}

function readConstantMap(map: MappingNode, triple: Triple, kind: TermKind | undefined, head: Head | undefined): Expr {
  const term = triple.object;
  const contradicts = head !== undefined && headOf(term) !== STRING_HEAD && headOf(term) !== head;
  if (contradicts || (kind !== undefined && kind !== kindOf(term))) {
    const message = `the constant ${map.graph.spell(term)} does not have the term type, datatype or language given with it`;
    throw map.fault(triple, 'invalid', message);
  }
  return head ? termConstant(withHead(head, textOf(term))) : readConstant(map, triple, map.part === 'object map');
}

export function readTermMap(map: MappingNode, columns: Columns): Expr {
  const value = map.one('constant', 'column', 'template');
  const stated = statedKind(map);
  const tagged = literalHead(map, stated);
  if (value.predicate === rr('constant')) return readConstantMap(map, value, stated, tagged);

  const isColumn = value.predicate === rr('column');
  const kind = stated ?? (tagged || (isColumn && map.part === 'object map') ? 'literal' : 'iri');
  const head = { iri: IRI_HEAD, blank: BLANK_HEAD, literal: tagged }[kind];
  const location = map.locate(value);
  const setting = { location, base: map.graph.document.base };
  if (isColumn) return columnTerm(columns({ name: map.text(value), location }), head, setting);

  const { texts, names } = parseTemplate(map.text(value), location);
  const args = names.map((name) => columns({ name, location }));
  return templateTerm(texts, args, head ?? STRING_HEAD, setting);
}
