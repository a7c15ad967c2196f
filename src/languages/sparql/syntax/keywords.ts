// The words of the query language: its functions, its aggregates, and what it refuses by name.

import type { AggregateFunction } from '../../../plan/plan.js';
import type { Cursor } from './cursor.js';
import { unsupported } from './cursor.js';
import { keywordOf } from './scanner.js';

/** The namespace of our own functions and aggregates. */
export const ONTIDE = 'urn:ontide:';

/** C-SPARQL's function for the time of a triple. */
export const TIMESTAMP = 'http://larkc.eu/csparql/sparql/jena/ext#timestamp';

export interface BuiltIn {
  /** As the standard spells it. */
  readonly name: string;
  readonly least: number;
  readonly most: number;
}

function taking(least: number, most: number, names: string): [string, BuiltIn][] {
  return names.split(' ').map((name) => [name.toUpperCase(), { name, least, most }]);
}

export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map([
  ...taking(0, 0, 'RAND UUID STRUUID NOW'),
  ...taking(0, 1, 'BNODE'),
  ...taking(0, Infinity, 'CONCAT COALESCE'),
  ...taking(1, 1, 'BOUND STR LANG DATATYPE IRI URI isIRI isURI isBLANK isLITERAL isNUMERIC ABS CEIL FLOOR ROUND'),
  ...taking(1, 1, 'STRLEN UCASE LCASE ENCODE_FOR_URI MD5 SHA1 SHA256 SHA384 SHA512'),
  ...taking(1, 1, 'YEAR MONTH DAY HOURS MINUTES SECONDS TIMEZONE TZ'),
  ...taking(2, 2, 'LANGMATCHES CONTAINS STRSTARTS STRENDS STRBEFORE STRAFTER STRLANG STRDT sameTerm'),
  ...taking(2, 3, 'REGEX SUBSTR'),
  ...taking(1, 1, 'timestamp'),
  ...taking(3, 3, 'IF'),
  ...taking(3, 4, 'REPLACE'),
]);

export const AGGREGATES: ReadonlyMap<string, AggregateFunction> = new Map([
  ['COUNT', 'count'],
  ['SUM', 'sum'],
  ['AVG', 'avg'],
  ['MIN', 'min'],
  ['MAX', 'max'],
  ['SAMPLE', 'sample'],
  ['GROUP_CONCAT', 'groupConcat'],
]);

/** `%` in the feature stands for the keyword. */
function refusing(keywords: string, feature = '%'): [string, string][] {
  return keywords.split(' ').map((word) => [word.toUpperCase(), feature.replace('%', word)]);
}

const UNSUPPORTED = new Map([
  ...refusing('SERVICE'),
  ...refusing('INSERT DELETE LOAD CLEAR DROP CREATE ADD MOVE COPY WITH', 'SPARQL Update (%)'),
  ...refusing('SEQ EQUALS OPTIONALSEQ EQUALSOPTIONAL', "EP-SPARQL's %"),
  ...refusing('getDURATION getSTARTTIME getENDTIME', "EP-SPARQL's %()"),
  ...refusing('<< {| TRIPLE isTRIPLE', 'SPARQL-star (%)'),
]);

const UNSUPPORTED_PAIRS = new Map([
  ['UNDER ENTAILMENT', 'UNDER ENTAILMENT REGIME'],
  ['CREATE STREAM', 'STARQL'],
  ['CREATE PULSE', 'STARQL'],
  ['CREATE VIEW', 'CQL'],
]);

/** Throws if the next token starts something that Ontide does not have. */
export function refuseUnsupported(cursor: Cursor): void {
  const token = cursor.peek();
  const keyword = keywordOf(token);
  const following = keywordOf(cursor.peek(1));
  const pair = UNSUPPORTED_PAIRS.get(`${keyword} ${following}`);
  if (pair) throw unsupported(cursor.source, token, pair);
  const feature = UNSUPPORTED.get(keyword);
  // Without a bracket, a function's name is more likely a variable that lacks its question mark.
  if (feature && (following === '(' || !feature.endsWith('()'))) throw unsupported(cursor.source, token, feature);
}
