// How Flink holds our values. Each type has one SQL type in columns, so any two columns of a type can be united.

import type { Head } from '../../../values/term.js';
import type { ValueType } from '../../../values/value.js';
import type { Sql } from '../draft.js';
import { Unwritable } from '../draft.js';

const SQL_TYPES: Partial<Record<ValueType, string>> = {
  integer: 'BIGINT',
  double: 'DOUBLE',
  boolean: 'BOOLEAN',
  timestamp: 'BIGINT',
};

/**
 * A timestamp counts microseconds. A decimal is its canonical lexical form, since no DECIMAL has room for every
 * quotient. Terms and the other types are the texts that they are in process.
 */
export function sqlTypeOf(type: ValueType): string {
  return SQL_TYPES[type] ?? 'STRING';
}

/** A double in its canonical form is held in a term under this head, as Java spells it. */
export const JAVA_DOUBLE_HEAD = 'D' as Head;

/** What is known of all the values of a column. It makes for shorter SQL, and may be left out. */
export interface Facts {
  /** For a term, the heads that it may have. */
  readonly heads?: readonly Head[];
  /** For a double, that it is never NaN. */
  readonly isNumber?: boolean;
  /** For a decimal, the most digits before and after its point. */
  readonly digits?: readonly [whole: number, places: number];
}

/** `text` is always of `sqlTypeOf(type)`. */
export interface Held extends Sql, Facts {}

/** Flink would not give this our meaning. */
export class Unsupported extends Unwritable {
  constructor(
    /** As a user would name it: `REGEX with a back-reference`. */
    readonly construct: string,
    /** The function's name or IRI, to look for in the query's text. */
    readonly word?: string,
  ) {
    super(`${construct} cannot be written as Flink SQL`);
  }
}
