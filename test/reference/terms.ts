// Terms as N-Triples strings.

import { SECOND, type Term } from './scenario.js';

export const XSD = 'http://www.w3.org/2001/XMLSchema#';
export const TYPE = '<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>';
export const THING = '<http://www.w3.org/2002/07/owl#Thing>';
export const SAME_AS = '<http://www.w3.org/2002/07/owl#sameAs>';
export const LITERAL = '<http://www.w3.org/2000/01/rdf-schema#Literal>';

const NUMBER = /^"([^"]*)"\^\^<http:\/\/www\.w3\.org\/2001\/XMLSchema#(?:integer|decimal|double)>$/;

export const isVariable = (part: string): boolean => part.startsWith('?');
export const isIri = (term: Term): boolean => term.startsWith('<');
export const isBlank = (term: Term): boolean => term.startsWith('_:');
export const isLiteral = (term: Term): boolean => term.startsWith('"');
export const isString = (term: Term): boolean => isLiteral(term) && term.endsWith('"');
export const isNumber = (term: Term): boolean => NUMBER.test(term);
export const isTime = (term: Term): boolean => term.endsWith(`"^^<${XSD}dateTime>`);

export function numberOf(term: Term): number {
  return Number(NUMBER.exec(term)?.[1]);
}

export function literal(text: string, datatype: Term = `<${XSD}string>`, language?: string): Term {
  if (language) return `${JSON.stringify(text)}@${language}`;
  if (datatype === `<${XSD}string>`) return JSON.stringify(text);
  return `${JSON.stringify(text)}^^${datatype}`;
}

/** An IRI without its brackets, or a literal's lexical form. */
export function textOf(term: Term): string {
  return isIri(term) ? term.slice(1, -1) : (JSON.parse(term.slice(0, term.lastIndexOf('"') + 1)) as string);
}

export function isoTime(time: number): string {
  const seconds = Math.floor(time / SECOND);
  const fraction = `.${String(time - seconds * SECOND).padStart(6, '0')}`.replace(/\.?0*$/, '');
  return new Date(seconds * 1000).toISOString().replace('.000', fraction);
}

export function dateTime(time: number): Term {
  return literal(isoTime(time), `<${XSD}dateTime>`);
}

/** A term of SPARQL's JSON results. */
export interface JsonTerm {
  readonly type: string;
  readonly value: string;
  readonly datatype?: string;
  readonly 'xml:lang'?: string;
}

export function fromJson(term: JsonTerm): Term {
  if (term.type === 'uri') return `<${term.value}>`;
  if (term.type === 'bnode') return `_:${term.value}`;
  return literal(term.value, term.datatype && `<${term.datatype}>`, term['xml:lang']);
}
