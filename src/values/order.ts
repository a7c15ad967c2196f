// SPARQL's ORDER BY, made total: unbound, blank nodes, IRIs, then literals. Literals go by family, then by value,
// then by spelling, so only the same term compares as equal. NaN follows every other number.

import { elementsOf } from './array.js';
import { addDecimals, compareDecimals, multiplyDecimals } from './decimal.js';
import type { Duration } from './duration.js';
import { durationOf } from './duration.js';
import { compareIntegers } from './integer.js';
import { booleanOf, fromTerm, headFor } from './lexical.js';
import type { Moment, MomentKind } from './moment.js';
import { compareMoments, momentOf } from './moment.js';
import type { Numeric, Rank } from './numeric.js';
import { DECIMAL, FLOAT, numericOf, promote, rankOf } from './numeric.js';
import type { Term } from './term.js';
import { STRING_HEAD, headOf, kindOf, languageOf, textOf } from './term.js';
import type { ArrayType, ColumnType, Decimal, Value, ValueType } from './value.js';
import { arrayType, byCompoundType, COLUMN_TYPES, elementType, isArray } from './value.js';

const FIRST_SURROGATE = 0xd800;
const LAST_SURROGATE = 0xdfff;

/** A surrogate is part of a code point above all those of one unit. */
function unitWeight(unit: number): number {
  return unit >= FIRST_SURROGATE && unit <= LAST_SURROGATE ? unit + 0x10000 : unit;
}

/** By code point, where JavaScript's `<` goes by UTF-16 unit. */
export function compareStrings(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  for (let at = 0; at < length; at++) {
    const unitOfA = a.charCodeAt(at);
    const unitOfB = b.charCodeAt(at);
    if (unitOfA !== unitOfB) return unitWeight(unitOfA) - unitWeight(unitOfB);
  }
  return a.length - b.length;
}

function compareDoubles(a: number, b: number): number {
  return a < b ? -1 : a > b ? 1 : a === b ? 0 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

function compareBooleans(a: boolean, b: boolean): number {
  return Number(a) - Number(b);
}

/** Zero for a finite value; otherwise the value. */
function beyondFinite(value: Numeric): number {
  return typeof value === 'number' && !Number.isFinite(value) ? value : 0;
}

function asDecimal(value: Numeric, rank: Rank): Decimal {
  return (rank >= FLOAT ? value : promote(value, rank, DECIMAL)) as Decimal;
}

/** Promotion to double would not be transitive, so a double is placed where the decimal of its spelling is. */
function compareNumerics(a: Numeric, rankOfA: Rank, b: Numeric, rankOfB: Rank): number {
  if (typeof a === 'number' && typeof b === 'number') return compareDoubles(a, b);
  const byInfinity = compareDoubles(beyondFinite(a), beyondFinite(b));
  return byInfinity || compareDecimals(asDecimal(a, rankOfA), asDecimal(b, rankOfB));
}

const SECONDS_PER_MEAN_MONTH = 2_629_746;

function meanSeconds({ months, seconds }: Duration): Decimal {
  return addDecimals(multiplyDecimals(months, SECONDS_PER_MEAN_MONTH), seconds);
}

interface Family {
  /** Undefined for a term of another family. */
  readonly read: (term: Term) => unknown;
  readonly compare: (a: never, b: never) => number;
}

function family<T>(read: (term: Term) => T | undefined, compare: (a: T, b: T) => number): Family {
  return { read, compare };
}

function momentFamily(kind: MomentKind): Family {
  return family((term): Moment | undefined => {
    const moment = momentOf(term);
    return moment?.kind === kind ? moment : undefined;
  }, compareMoments);
}

/** Element by element, with null as the greatest. An array comes before those that it starts. */
function compareArrays(type: ColumnType, a: string, b: string): number {
  const [first, second] = [elementsOf(type, a), elementsOf(type, b)];
  for (let i = 0; i < first.length && i < second.length; i++) {
    const order = COMPARATORS[type](first[i], second[i]);
    if (order !== 0) return first[i] === null || second[i] === null ? -order : order;
  }
  return first.length - second.length;
}

const ARRAY_HEADS = new Set(COLUMN_TYPES.map((type) => headFor(arrayType(type))));

const ARRAY_FAMILY = family(
  (term) => {
    const typed = ARRAY_HEADS.has(headOf(term)) ? fromTerm(term) : undefined;
    return typed && isArray(typed.type) ? (typed as { type: ArrayType; value: string }) : undefined;
  },
  (a, b) => compareStrings(a.type, b.type) || compareArrays(elementType(a.type), a.value, b.value),
);

/** The literals that follow numbers, in order. Those of unknown datatypes and ill-formed ones come last. */
const FAMILIES: readonly Family[] = [
  family((term) => (headOf(term) === STRING_HEAD || languageOf(term) ? textOf(term) : undefined), compareStrings),
  family(booleanOf, compareBooleans),
  momentFamily('dateTime'),
  momentFamily('date'),
  momentFamily('time'),
  family(durationOf, (a, b) => compareDecimals(meanSeconds(a), meanSeconds(b))),
  ARRAY_FAMILY,
];

function compareLiteralValues(a: Term, b: Term): number {
  const rankOfA = rankOf(a);
  const rankOfB = rankOf(b);
  const numberA = rankOfA && numericOf(a, rankOfA);
  const numberB = rankOfB && numericOf(b, rankOfB);
  if (numberA !== undefined) return numberB === undefined ? -1 : compareNumerics(numberA, rankOfA!, numberB, rankOfB!);
  if (numberB !== undefined) return 1;

  for (const { read, compare } of FAMILIES) {
    const valueA = read(a);
    const valueB = read(b);
    if (valueA !== undefined) return valueB === undefined ? -1 : compare(valueA as never, valueB as never);
    if (valueB !== undefined) return 1;
  }
  return 0;
}

const KIND_ORDER = { blank: 0, iri: 1, literal: 2 };

function compareTerms(a: Term, b: Term): number {
  if (a === b) return 0;
  const kind = kindOf(a);
  if (kind !== kindOf(b)) return KIND_ORDER[kind] - KIND_ORDER[kindOf(b)];
  return (kind === 'literal' && compareLiteralValues(a, b)) || compareStrings(a, b);
}

type Comparator = (a: Value, b: Value) => number;

function nullFirst<T extends Value>(compare: (a: T, b: T) => number): Comparator {
  return (a, b) => (a === null || b === null ? Number(b === null) - Number(a === null) : compare(a as T, b as T));
}

const COMPARATORS: Readonly<Record<ValueType, Comparator>> = {
  string: nullFirst(compareStrings),
  integer: nullFirst(compareIntegers),
  decimal: nullFirst(compareDecimals),
  double: nullFirst(compareDoubles),
  boolean: nullFirst(compareBooleans),
  timestamp: nullFirst(compareIntegers),
  date: nullFirst(compareStrings),
  geometry: nullFirst(compareStrings),
  term: nullFirst(compareTerms),
  ...byCompoundType((type) =>
    nullFirst<string>(isArray(type) ? (a, b) => compareArrays(elementType(type), a, b) : compareStrings),
  ),
};

/** Typed values come in the same order as the terms that they stand for. */
export function comparatorFor(type: ValueType): Comparator {
  return COMPARATORS[type];
}
