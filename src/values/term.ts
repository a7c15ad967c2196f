// RDF terms, each packed into one string: a head that gives its kind, datatype or language, then its text.
// Two terms are the same exactly when their strings are. Only this file knows the heads.

import { RDF, XSD } from './vocabulary.js';

export type Term = string & { readonly brand: 'Term' };

/** A term without its text. */
export type Head = string & { readonly brand: 'Head' };

export type TermKind = 'iri' | 'blank' | 'literal';

export const IRI_HEAD = '<' as Head;
export const BLANK_HEAD = '_' as Head;
export const STRING_HEAD = '"' as Head;
export const INTEGER_HEAD = 'i' as Head;
export const DECIMAL_HEAD = 'c' as Head;
export const DOUBLE_HEAD = 'd' as Head;
export const BOOLEAN_HEAD = 'b' as Head;
export const DATE_TIME_HEAD = 't' as Head;

const SHORT_HEADS = new Map<string, string>([
  [`${XSD}string`, STRING_HEAD],
  [`${XSD}integer`, INTEGER_HEAD],
  [`${XSD}decimal`, DECIMAL_HEAD],
  [`${XSD}double`, DOUBLE_HEAD],
  [`${XSD}boolean`, BOOLEAN_HEAD],
  [`${XSD}dateTime`, DATE_TIME_HEAD],
]);
const SHORT_DATATYPES = new Map([...SHORT_HEADS].map(([datatype, head]) => [head, datatype]));
const LANG_STRING = `${RDF}langString`;

export function datatypeHead(datatype: string): Head {
  return (SHORT_HEADS.get(datatype) ?? `^${datatype} `) as Head;
}

export function languageHead(language: string): Head {
  return `@${language.toLowerCase()} ` as Head;
}

export function withHead(head: Head, text: string): Term {
  return (head + text) as Term;
}

export function iri(value: string): Term {
  return withHead(IRI_HEAD, value);
}

export function blank(label: string): Term {
  return withHead(BLANK_HEAD, label);
}

export function literal(text: string, datatype?: string): Term {
  return withHead(datatype === undefined ? STRING_HEAD : datatypeHead(datatype), text);
}

export function languageLiteral(text: string, language: string): Term {
  return withHead(languageHead(language), text);
}

export const RDF_TYPE = iri(`${RDF}type`);

const DATATYPE_MARK = '^'.charCodeAt(0);
const LANGUAGE_MARK = '@'.charCodeAt(0);

/** Where the text starts, for reading it in place. */
export function headLength(term: Term): number {
  const code = term.charCodeAt(0);
  return code === DATATYPE_MARK || code === LANGUAGE_MARK ? term.indexOf(' ') + 1 : 1;
}

export function headOf(term: Term): Head {
  const length = headLength(term);
  return (length === 1 ? term[0] : term.slice(0, length)) as Head;
}

/** An IRI's characters, a blank node's label or a literal's lexical form. */
export function textOf(term: Term): string {
  return term.slice(headLength(term));
}

export function kindOf(term: Term | Head): TermKind {
  return term[0] === '<' ? 'iri' : term[0] === '_' ? 'blank' : 'literal';
}

/** Undefined for an IRI or a blank node. */
export function datatypeOf(term: Term | Head): string | undefined {
  if (term[0] === '^') return term.slice(1, term.indexOf(' '));
  return term[0] === '@' ? LANG_STRING : SHORT_DATATYPES.get(term[0]);
}

/** Empty unless the term is a literal with a language. */
export function languageOf(term: Term | Head): string {
  return term[0] === '@' ? term.slice(1, term.indexOf(' ')) : '';
}
