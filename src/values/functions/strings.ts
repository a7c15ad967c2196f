// Functions on strings. Lengths and positions count code points, and a language tag carries over as SPARQL says.

import { createHash } from 'node:crypto';
import { need } from '../effort.js';
import { addIntegers } from '../integer.js';
import { INTEGER, numericOf, rankOf } from '../numeric.js';
import type { Term } from '../term.js';
import { STRING_HEAD, headOf, languageOf, literal, textOf, withHead } from '../term.js';
import type { Integer } from '../value.js';
import type { Overload } from './overload.js';
import type { FunctionTable } from './table.js';
import { partial, total } from './table.js';

/** An xsd:string. */
export function isSimple(term: Term): boolean {
  return headOf(term) === STRING_HEAD;
}

/** An xsd:string, or a string with a language. */
export function isText(term: Term): boolean {
  return isSimple(term) || languageOf(term) !== '';
}

/** SPARQL's argument compatibility. */
function compatible(a: Term, b: Term): boolean {
  return isText(a) && (isSimple(b) || headOf(a) === headOf(b));
}

const SURROGATE = /[\uD800-\uDFFF]/;

function countCodePoints(text: string): number {
  return SURROGATE.test(text) ? Array.from(text).length : text.length;
}

/** Positions count from 1, and may lie outside the text. */
function substring(text: string, start: Integer, length?: Integer): string {
  const from = Math.max(0, Number(start) - 1);
  const to = length === undefined ? Infinity : Math.max(0, Number(addIntegers(start, length)) - 1);
  return SURROGATE.test(text) ? Array.from(text).slice(from, to).join('') : text.slice(from, to);
}

function integerOf(term: Term): Integer | undefined {
  return rankOf(term) === INTEGER ? (numericOf(term, INTEGER) as Integer | undefined) : undefined;
}

function substringOfTerm(term: Term, startArg: Term, lengthArg?: Term): Term | null {
  const start = integerOf(startArg);
  const length = lengthArg && integerOf(lengthArg);
  if (!isText(term) || start === undefined || (lengthArg && length === undefined)) return null;
  return withHead(headOf(term), substring(textOf(term), start, length));
}

function recase(change: (text: string) => string): Overload[] {
  return [
    total(['string'], 'string', change),
    partial(['term'], 'term', (term) => (isText(term) ? withHead(headOf(term), change(textOf(term))) : null)),
  ];
}

function search(method: 'startsWith' | 'endsWith' | 'includes'): Overload[] {
  return [
    total(
      ['string', 'string'],
      'boolean',
      (a, b) => a[method](b),
      (a, b) => `${a}.${method}(${b})`,
    ),
    partial(['term', 'term'], 'boolean', (a, b) => (compatible(a, b) ? textOf(a)[method](textOf(b)) : null)),
  ];
}

/** `cut` keeps a part of the text, given where the mark starts and ends in it. */
function split(cut: (text: string, start: number, end: number) => string): Overload[] {
  const part = (text: string, mark: string): string | undefined => {
    const start = text.indexOf(mark);
    return start < 0 ? undefined : cut(text, start, start + mark.length);
  };
  return [
    total(['string', 'string'], 'string', (a, b) => part(a, b) ?? ''),
    partial(['term', 'term'], 'term', (a, b) => {
      if (!compatible(a, b)) return null;
      const text = part(textOf(a), textOf(b));
      return text === undefined ? literal('') : withHead(headOf(a), text);
    }),
  ];
}

function concatTexts(texts: readonly string[]): string {
  let length = 0;
  for (const text of texts) length += text.length;
  need(length);
  return texts.join('');
}

function concatTerms(...terms: Term[]): Term | null {
  if (!terms.every(isText)) return null;
  const shared = terms.length > 0 && terms.every((term) => headOf(term) === headOf(terms[0]));
  return withHead(shared ? headOf(terms[0]) : STRING_HEAD, concatTexts(terms.map(textOf)));
}

function encodeForUri(text: string): string {
  return text.replace(/[^\w.~-]+/g, (run) => Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&'));
}

/** RFC 4647's basic filtering. */
function languageMatches(tag: string, range: string): boolean {
  return range === '*' ? tag !== '' : `${tag.toLowerCase()}-`.startsWith(`${range.toLowerCase()}-`);
}

function digest(algorithm: string): Overload[] {
  const hash = (text: string): string => createHash(algorithm).update(text).digest('hex');
  return [
    total(['string'], 'string', hash),
    partial(['term'], 'string', (term) => (isSimple(term) ? hash(textOf(term)) : null)),
  ];
}

export const STRINGS: FunctionTable = {
  strlen: [
    total(['string'], 'integer', countCodePoints),
    partial(['term'], 'integer', (term) => (isText(term) ? countCodePoints(textOf(term)) : null)),
  ],
  substr: [
    total(['string', 'integer'], 'string', substring),
    total(['string', 'integer', 'integer'], 'string', substring),
    partial(['term', 'term'], 'term', substringOfTerm),
    partial(['term', 'term', 'term'], 'term', substringOfTerm),
  ],
  ucase: recase((text) => text.toUpperCase()),
  lcase: recase((text) => text.toLowerCase()),
  strstarts: search('startsWith'),
  strends: search('endsWith'),
  contains: search('includes'),
  strbefore: split((text, start) => text.slice(0, start)),
  strafter: split((text, _start, end) => text.slice(end)),
  concat: [
    { params: [], rest: 'string', returns: 'string', apply: (...texts: string[]) => concatTexts(texts), total: true },
    { params: [], rest: 'term', returns: 'term', apply: concatTerms },
  ],
  encode_for_uri: [
    total(['string'], 'string', encodeForUri),
    partial(['term'], 'string', (term) => (isText(term) ? encodeForUri(textOf(term)) : null)),
  ],
  langmatches: [
    total(['string', 'string'], 'boolean', languageMatches),
    partial(['term', 'term'], 'boolean', (tag, range) =>
      isSimple(tag) && isSimple(range) ? languageMatches(textOf(tag), textOf(range)) : null,
    ),
  ],
  md5: digest('md5'),
  sha1: digest('sha1'),
  sha256: digest('sha256'),
  sha384: digest('sha384'),
  sha512: digest('sha512'),
};
