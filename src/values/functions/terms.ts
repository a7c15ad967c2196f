// Functions that test RDF terms, take them apart and make them.

import { createHash, randomUUID } from 'node:crypto';
import { isAbsoluteIri, resolveIri } from '../iri.js';
import { lexical } from '../lexical.js';
import { numericOf, rankOf } from '../numeric.js';
import type { Term, TermKind } from '../term.js';
import { blank, datatypeOf, iri, kindOf, languageLiteral, languageOf, literal, textOf } from '../term.js';
import { COLUMN_TYPES } from '../value.js';
import { RDF } from '../vocabulary.js';
import type { Overload } from './overload.js';
import { isSimple } from './strings.js';
import type { FunctionTable } from './table.js';
import { identity, partial, total, volatile } from './table.js';

const LANGUAGE_TAG = /^[a-z]+(?:-[a-z\d]+)*$/i;
const LABEL_LENGTH = 32;

/** From each column type to its canonical lexical form. */
export const TYPED_TO_STRING: readonly Overload[] = COLUMN_TYPES.map((type) =>
  type === 'string' ? identity(type) : total([type], 'string', (value) => lexical(type, value)),
);

function isKind(kind: TermKind): Overload[] {
  return [total(['term'], 'boolean', (term) => kindOf(term) === kind)];
}

function isNumber(term: Term): boolean {
  const rank = rankOf(term);
  return rank !== undefined && numericOf(term, rank) !== undefined;
}

function datatypeIri(term: Term): Term | null {
  const datatype = datatypeOf(term);
  return datatype === undefined ? null : iri(datatype);
}

function makeIri(term: Term, base = ''): Term | null {
  if (kindOf(term) === 'iri') return term;
  if (!isSimple(term)) return null;
  const resolved = resolveIri(textOf(term), base);
  return isAbsoluteIri(resolved) ? iri(resolved) : null;
}

const MAKE_IRI = [partial(['term'], 'term', makeIri), partial(['term', 'string'], 'term', makeIri)];

/** The salt tells solutions apart: within one, the same label gives the same node. */
function labelledBlank(label: Term, salt: Term): Term | null {
  if (!isSimple(label)) return null;
  const hash = createHash('sha256').update(`${label.length} ${label}${salt}`, 'utf16le');
  return blank(hash.digest('hex').slice(0, LABEL_LENGTH));
}

function withDatatype(text: Term, datatypeArg: Term): Term | null {
  if (!isSimple(text) || kindOf(datatypeArg) !== 'iri') return null;
  const datatype = textOf(datatypeArg);
  return isAbsoluteIri(datatype) && datatype !== `${RDF}langString` ? literal(textOf(text), datatype) : null;
}

function withLanguage(text: Term, tag: Term): Term | null {
  const valid = isSimple(text) && isSimple(tag) && LANGUAGE_TAG.test(textOf(tag));
  return valid ? languageLiteral(textOf(text), textOf(tag)) : null;
}

export const TERMS: FunctionTable = {
  isiri: isKind('iri'),
  isuri: isKind('iri'),
  isblank: isKind('blank'),
  isliteral: isKind('literal'),
  isnumeric: [total(['term'], 'boolean', isNumber)],
  str: [...TYPED_TO_STRING, partial(['term'], 'string', (term) => (kindOf(term) === 'blank' ? null : textOf(term)))],
  lang: [partial(['term'], 'string', (term) => (kindOf(term) === 'literal' ? languageOf(term) : null))],
  datatype: [partial(['term'], 'term', datatypeIri)],
  iri: MAKE_IRI,
  uri: MAKE_IRI,
  bnode: [
    volatile(total([], 'term', () => blank(randomUUID().replaceAll('-', '')))),
    partial(['term', 'term'], 'term', labelledBlank),
  ],
  strdt: [partial(['term', 'term'], 'term', withDatatype)],
  strlang: [partial(['term', 'term'], 'term', withLanguage)],
  uuid: [volatile(total([], 'term', () => iri(`urn:uuid:${randomUUID()}`)))],
  struuid: [volatile(total([], 'string', () => randomUUID()))],
};
