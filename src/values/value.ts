// The values that rows hold. Each is a primitive with one canonical form for its type, so `===` and `Map` compare
// them, and no dictionary has to grow with the stream. The plan knows each column's type; a value does not carry it.

import type { Term } from './term.js';

/** A number while it is a safe integer, a bigint beyond. */
export type Integer = number | bigint;

/** A number when its shortest spelling is the exact value, otherwise the canonical digits in plain notation. */
export type Decimal = number | string;

/** How each type is held. All but `term` stand for a literal of the type's own datatype. */
export interface Representation {
  string: string;
  integer: Integer;
  decimal: Decimal;
  double: number;
  boolean: boolean;
  /** Microseconds since the Unix epoch. */
  timestamp: Integer;
  /** `YYYY-MM-DD`. */
  date: string;
  /** Well-known text. */
  geometry: string;
  /** Any RDF term. */
  term: Term;
}

export type ValueType = keyof Representation;

/** `null` is a missing cell, an unbound variable and an expression's error alike. */
export type Value = number | bigint | string | boolean | null;

/** The types that a project file can declare. */
export const COLUMN_TYPES = [
  'string',
  'integer',
  'decimal',
  'double',
  'boolean',
  'timestamp',
  'date',
  'geometry',
] as const satisfies readonly ValueType[];

export type ColumnType = (typeof COLUMN_TYPES)[number];

export interface Column {
  readonly name: string;
  readonly type: ValueType;
}

export function isNumeric(type: ValueType): boolean {
  return type === 'integer' || type === 'decimal' || type === 'double';
}

/** Identity, as `Map` has it: NaN is itself, and zero has one sign. */
export function sameValue(a: Value, b: Value): boolean {
  return a === b || (a !== a && b !== b);
}
