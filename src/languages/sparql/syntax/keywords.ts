// The words of the query language: its blocks, functions and aggregates.

import type { AggregateFunction, Statistic } from '../../../plan/plan.js';
import { ONTIDE } from '../../../values/vocabulary.js';

/** C-SPARQL's function for the time of a triple. */
export const TIMESTAMP = 'http://larkc.eu/csparql/sparql/jena/ext#timestamp';

const OPERATORS = ['SEQ', 'EQUALS', 'OPTIONALSEQ', 'EQUALSOPTIONAL', 'NEXT', 'NOT FOLLOWED BY'] as const;
export type SequenceOperator = (typeof OPERATORS)[number];
export const SEQUENCE_OPERATORS: ReadonlySet<string> = new Set(OPERATORS);

/** Each is followed by a name and a group, so the grammar reads them all as GRAPH. */
export const BLOCKS: ReadonlySet<string> = new Set(['GRAPH', 'WINDOW', 'STREAM', 'AT', 'HOLDS', ...OPERATORS]);

export interface BuiltIn {
  /** As the standard spells it. */
  readonly name: string;
  readonly least: number;
  readonly most: number;
}

function taking(least: number, most: number, names: string): [string, BuiltIn][] {
  return names.split(' ').map((name) => [name.toUpperCase(), { name, least, most }]);
}

/** EP-SPARQL's, which describe a match. */
export const INTERVAL_FUNCTIONS: ReadonlyMap<string, BuiltIn> = new Map(
  taking(0, 0, 'getDURATION getSTARTTIME getENDTIME'),
);

export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map([
  ...INTERVAL_FUNCTIONS,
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

export interface Signature {
  readonly fn: Statistic;
  readonly takes: 'value' | 'fraction' | 'pair' | 'timed';
  readonly fraction?: number;
}

function statistics(takes: Signature['takes'], ...names: Statistic[]): [string, Signature][] {
  return names.map((fn) => [ONTIDE + fn, { fn, takes }]);
}

export const STATISTICS: ReadonlyMap<string, Signature> = new Map([
  ...statistics('value', 'stddev', 'stddevPop', 'variance', 'variancePop'),
  [`${ONTIDE}median`, { fn: 'percentile', takes: 'value', fraction: 0.5 }],
  ...statistics('fraction', 'percentile'),
  ...statistics('pair', 'correlation'),
  ...statistics('timed', 'first', 'last', 'slope', 'integral'),
]);

export const WINDOW_EDGES: ReadonlyMap<string, 'start' | 'end'> = new Map([
  [`${ONTIDE}windowStart`, 'start'],
  [`${ONTIDE}windowEnd`, 'end'],
]);

export const OWN_FUNCTIONS: readonly string[] = [...WINDOW_EDGES.keys(), ...STATISTICS.keys()];
