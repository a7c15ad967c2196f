// Comparisons and truth. Equality is open-world: it is an error where a literal's value is unknown.

import { compareDecimals } from '../decimal.js';
import type { Duration } from '../duration.js';
import { durationOf } from '../duration.js';
import { booleanOf } from '../lexical.js';
import type { Moment } from '../moment.js';
import { LARGEST_XSD_OFFSET, addToMoment, compareMoments, momentOf, parseMoment, utcSeconds } from '../moment.js';
import type { Numeric, Rank } from '../numeric.js';
import { DECIMAL, DOUBLE, higherRank, INTEGER, numericOf, promote, rankOf } from '../numeric.js';
import { compareStrings } from '../order.js';
import type { Term } from '../term.js';
import { BOOLEAN_HEAD, STRING_HEAD, headLength, headOf, kindOf, languageOf } from '../term.js';
import type { Decimal, Value, ValueType } from '../value.js';
import { COLUMN_TYPES } from '../value.js';
import type { Overload } from './overload.js';
import type { FunctionTable } from './table.js';
import { identity, partial, total } from './table.js';

/** Negative, zero or positive; NaN if either side is NaN; null if the two cannot be compared. */
type Comparison = number | null;

function compareNumberWith(valueA: Numeric | undefined, rankOfA: Rank, b: Term): Comparison {
  const rankOfB = rankOf(b);
  const valueB = rankOfB && numericOf(b, rankOfB);
  if (valueA === undefined || valueB === undefined || !rankOfB) return null;
  const rank = higherRank(rankOfA, rankOfB);
  const x = promote(valueA, rankOfA, rank);
  const y = promote(valueB, rankOfB, rank);
  if (rank === DECIMAL) return compareDecimals(x as Decimal, y as Decimal);
  return x < y ? -1 : x > y ? 1 : x === y ? 0 : NaN;
}

/** A time without a zone is in UTC. A date without one is in none, so has no order with nearby dates that have one. */
function compareLikeMoments(a: Moment, b: Moment): Comparison {
  const zonesUnlike = (a.offset === undefined) !== (b.offset === undefined);
  if (a.kind === 'date' && zonesUnlike && Math.abs(utcSeconds(a) - utcSeconds(b)) <= LARGEST_XSD_OFFSET) return null;
  return compareMoments(a, b);
}

/** XSD orders two durations if they end in the same order from each of these. */
const DURATION_STARTS = ['1696-09', '1697-02', '1903-03', '1903-07'].flatMap(
  (month) => parseMoment(`${month}-01T00:00:00Z`, 'dateTime') ?? [],
);

function compareDurations(a: Duration, b: Duration): Comparison {
  if (a.months === b.months) return compareDecimals(a.seconds, b.seconds);
  if (a.seconds === b.seconds) return a.months - b.months;
  const orders = DURATION_STARTS.map((start) => {
    const endOfA = addToMoment(start, a);
    const endOfB = addToMoment(start, b);
    return endOfA && endOfB ? compareMoments(endOfA, endOfB) : 0;
  });
  return orders[0] !== 0 && orders.every((order) => order === orders[0]) ? orders[0] : null;
}

function compareValues(a: Term, b: Term): Comparison {
  const rankOfA = rankOf(a);
  if (rankOfA) return compareNumberWith(numericOf(a, rankOfA), rankOfA, b);
  if (headOf(a) === STRING_HEAD) return headOf(b) === STRING_HEAD ? compareStrings(a, b) : null;
  const booleanA = booleanOf(a);
  if (booleanA !== undefined) {
    const booleanB = booleanOf(b);
    return booleanB === undefined ? null : Number(booleanA) - Number(booleanB);
  }
  const momentA = momentOf(a);
  if (momentA) {
    const momentB = momentOf(b);
    return momentB?.kind === momentA.kind ? compareLikeMoments(momentA, momentB) : null;
  }
  const durationA = durationOf(a);
  const durationB = durationA && durationOf(b);
  return durationA && durationB ? compareDurations(durationA, durationB) : null;
}

/** Undefined for an unknown datatype or an ill-formed literal. */
function valueSpaceOf(term: Term): string | undefined {
  if (headOf(term) === STRING_HEAD) return 'string';
  const rank = rankOf(term);
  if (rank) return numericOf(term, rank) === undefined ? undefined : 'numeric';
  if (booleanOf(term) !== undefined) return 'boolean';
  return durationOf(term) ? 'duration' : momentOf(term)?.kind;
}

function equalsOnlyItself(term: Term): boolean {
  return kindOf(term) !== 'literal' || languageOf(term) !== '';
}

function equal(a: Term, b: Term): boolean | null {
  if (equalsOnlyItself(a) || equalsOnlyItself(b)) return a === b;
  const order = compareValues(a, b);
  if (order !== null) return order === 0;
  if (a === b) return true;
  const spaceOfA = valueSpaceOf(a);
  const spaceOfB = valueSpaceOf(b);
  return !spaceOfA || !spaceOfB || (spaceOfA === 'date' && spaceOfB === 'date') ? null : false;
}

/** No query can spell this name. */
export const EQUALITY_KEY = 'equality key';

/** The same for terms that are equal, and seldom for others, so that a join on `=` can use a hash table. */
function equalityKey(term: Term): string {
  const space = equalsOnlyItself(term) ? undefined : valueSpaceOf(term);
  if (space === 'numeric') return String(Math.fround(Number(numericOf(term, rankOf(term) as Rank))));
  if (space === 'dateTime') return String(Math.floor(utcSeconds(momentOf(term) as Moment)));
  return space === undefined || space === 'string' ? term : space;
}

/** Among the terms of one order class, comparisons are transitive, and either all fail or none. No query can spell it. */
export const ORDER_CLASS = 'order class';
/** The exception: P1M and P30D have no order, though each has one with P1D. */
export const PARTLY_ORDERED = 'duration';

/** Integers and decimals are rounded to meet a float, so a chain through both kinds may close a gap. */
function orderClass(term: Term): string {
  const space = equalsOnlyItself(term) ? undefined : valueSpaceOf(term);
  if (space === 'numeric') return (rankOf(term) as Rank) <= DECIMAL ? 'exact' : 'floating';
  return space === 'date' && momentOf(term)?.offset !== undefined ? 'date with zone' : (space ?? 'unordered');
}

/** The order class of all values of a type. */
export const ORDER_CLASSES: Readonly<Partial<Record<ValueType, string>>> = {
  string: 'string',
  integer: 'exact',
  decimal: 'exact',
  double: 'floating',
  boolean: 'boolean',
  timestamp: 'dateTime',
  date: 'date',
};

function not(value: boolean | null): boolean | null {
  return value === null ? null : !value;
}

/** Two spellings of a geometry may be the same shape, so geometries are compared as terms. */
const EQUATABLE_TYPES = COLUMN_TYPES.filter((type) => type !== 'geometry');

function equality(operator: string, test: (a: Value, b: Value) => boolean): Overload[] {
  return EQUATABLE_TYPES.map((type) => total([type, type], 'boolean', test, (a, b) => `(${a} ${operator} ${b})`));
}

type Ordered = number | bigint | string | boolean;

/** The types whose values JavaScript's own operators put in the right order. */
const NATIVELY_ORDERED_TYPES = ['integer', 'double', 'boolean', 'timestamp', 'date'] as const;

const NUMBER_TYPES = [
  ['integer', INTEGER],
  ['double', DOUBLE],
] as const;

function ordering(operator: string, test: (a: Ordered, b: Ordered) => boolean): Overload[] {
  const inline = (a: string, b: string): string => `(${a} ${operator} ${b})`;
  const holds = (order: Comparison, sign: number): boolean | null => (order === null ? null : test(sign * order, 0));
  return [
    ...NATIVELY_ORDERED_TYPES.map((type) => total([type, type], 'boolean', test, inline)),
    total(['decimal', 'decimal'], 'boolean', (a, b) => test(compareDecimals(a, b), 0)),
    total(['string', 'string'], 'boolean', (a, b) => test(compareStrings(a, b), 0)),
    // A reading against a threshold from static RDF: the number need not be spelled as a term first.
    ...NUMBER_TYPES.flatMap(([type, rank]) => [
      partial([type, 'term'], 'boolean', (a, b) => holds(compareNumberWith(a, rank, b), 1)),
      partial(['term', type], 'boolean', (a, b) => holds(compareNumberWith(b, rank, a), -1)),
    ]),
    partial(['term', 'term'], 'boolean', (a, b) => holds(compareValues(a, b), 1)),
  ];
}

export function isNonZero(value: Numeric): boolean {
  return value !== 0 && !Number.isNaN(value);
}

function effectiveBoolean(term: Term): boolean | null {
  const head = headOf(term);
  if (head === BOOLEAN_HEAD) return booleanOf(term) ?? false;
  if (head === STRING_HEAD || languageOf(term)) return term.length > headLength(term);
  const rank = rankOf(term);
  return rank ? isNonZero(numericOf(term, rank) ?? 0) : null;
}

export const COMPARISONS: FunctionTable = {
  '=': [...equality('===', (a, b) => a === b), partial(['term', 'term'], 'boolean', equal)],
  '!=': [...equality('!==', (a, b) => a !== b), partial(['term', 'term'], 'boolean', (a, b) => not(equal(a, b)))],
  [EQUALITY_KEY]: [total(['term'], 'string', equalityKey)],
  [ORDER_CLASS]: [total(['term'], 'string', orderClass)],
  '<': ordering('<', (a, b) => a < b),
  '<=': ordering('<=', (a, b) => a <= b),
  '>': ordering('>', (a, b) => a > b),
  '>=': ordering('>=', (a, b) => a >= b),
  '!': [
    total(
      ['boolean'],
      'boolean',
      (a) => !a,
      (a) => `(!${a})`,
    ),
    partial(['term'], 'boolean', (term) => not(effectiveBoolean(term))),
  ],
  ebv: [
    identity('boolean'),
    ...(['string', 'integer', 'decimal', 'double'] as const).map((type) =>
      total([type], 'boolean', Boolean, (a) => `(!!${a})`),
    ),
    partial(['term'], 'boolean', effectiveBoolean),
  ],
};
