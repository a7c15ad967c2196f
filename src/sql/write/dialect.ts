// What the writer asks of a dialect. Where a member is absent, the database does not do that as we do.

import type { Expr } from '../../plan/expr.js';
import type { ColumnType, Value, ValueType } from '../../values/value.js';
import type { Sql } from './draft.js';

/** A column of constants, each as text that its SQL type reads. */
export interface Cells {
  readonly sqlType: string;
  readonly texts: readonly (string | null)[];
}

/** Makes a parameter of a text, and gives what stands for it. */
export type Bind = (text: string) => string;

export type Part = 'year' | 'month' | 'day' | 'hours' | 'minutes';

export interface SqlDialect {
  readonly name: string;
  /** Parameters are `$1` and may be used again, or else each `?` is the next. */
  readonly numbersParameters: boolean;
  /** For integers, the type of 64 bits. */
  readonly types: Readonly<Record<Exclude<ColumnType, 'decimal' | 'geometry'>, string>>;
  /** The widest exact integer, and how many bits it has beside the sign. */
  readonly wide: { readonly type: string; readonly bits: number };
  /** The type that holds a decimal with so many digits before and after its point. */
  decimalType(whole: number, places: number): string | undefined;
  /** Decimals of any scales are added, multiplied and mixed with no rounding. */
  readonly hasExactDecimals: boolean;
  /** It has NaN and the infinities. NaN equals itself, and is above all else. */
  readonly nan?: string;
  /** Arithmetic on doubles overflows and divides by zero with no error. */
  readonly hasIeeeArithmetic: boolean;
  /** How many rows may be sent along. */
  readonly mostRows: number;
  /** What follows a timestamp's text to say UTC. */
  readonly utc: string;

  constant(parameter: string, sqlType: string): string;
  /** A query with the columns c0, c1 and so on. There is at least one row and one column. */
  rows(columns: readonly Cells[], bind: Bind): string;
  toDouble(number: string): string;
  part(part: Part, moment: string): string;
  readonly micros?: { readonly of: (timestamp: string) => string; readonly toTimestamp: (micros: string) => string };
  sortKey(value: string, descending: boolean): string;

  readonly strings: {
    /** Under which only the same text is equal, if `=` does not do that. */
    readonly identity?: (text: string) => string;
    /** Under which texts go by code point. */
    readonly ordered: (text: string) => string;
    /** The text that `ordered` was made of. */
    readonly restored: (ordered: string) => string;
    /** In a form that can stand in one column with any other. */
    readonly mixable: (text: string) => string;
    /** Long ones are sorted by all of their characters. */
    readonly sortsWhole: boolean;
    readonly length: (text: string) => string;
    readonly concat: (texts: readonly string[]) => string;
    readonly strstarts: (text: string, part: string) => string;
    readonly strends: (text: string, part: string) => string;
    readonly contains: (text: string, part: string) => string;
  };
}

/** That of an engine which has no parameters, and holds our values in ways of its own. */
export interface OwnDialect {
  constant(type: ValueType, value: Value): Sql;
  /** Any but a column, a constant, `&&` and `||`. The result may say more of itself, for the node above. */
  node(expr: Expr, args: readonly Sql[], test: boolean): Sql;
  /** The result of `node`, fit to be a column. */
  settled(value: Sql): Sql;
  /** Values of one type that are to stand in one column. */
  mixed(values: readonly Sql[]): Sql[];
}

export const PART_NAMES = { year: 'YEAR', month: 'MONTH', day: 'DAY', hours: 'HOUR', minutes: 'MINUTE' } as const;

export function same(text: string): string {
  return text;
}

/** Unbound comes first in our order. */
export function withNullsLeast(value: string, descending: boolean): string {
  return `${value} ${descending ? 'DESC NULLS LAST' : 'ASC NULLS FIRST'}`;
}
