// How Flink holds our values. Each type has one SQL type in columns, so any two columns of a type can be united.

import type { Head } from '../../../values/term.js';
import type { ColumnType, ValueType } from '../../../values/value.js';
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
}

/** `text` is always of `sqlTypeOf(type)`. */
export interface Held extends Sql, Facts {}

/** A decimal as `units / 10 ** places`. The units are a DECIMAL(38, 0), and null if they have overflowed. */
export interface Scaled {
  readonly units: string;
  readonly places: number | string;
  /** The decimal is null unless all of these hold. */
  readonly needs: readonly string[];
  /** It has a quotient's 24 places or more, so two such would overflow whatever their values. */
  readonly isLong?: boolean;
}

/** `unsure` is a literal whose value we know and Flink cannot be taught. `opaque` is one of an unknown datatype. */
export type Kind = Exclude<ColumnType, 'geometry'> | 'duration' | 'iri' | 'blank' | 'tagged' | 'opaque' | 'unsure';

/** One of the things that a term may be. */
export interface Form {
  /** It is this where all of these hold. */
  readonly when: readonly string[];
  readonly kind: Kind;
  /** A duration's microseconds, and the text of what has no value. */
  readonly value: Operand;
  /** It was read from a text that is there. Its value is null if that is ill-formed. */
  readonly isRead?: boolean;
  /** For `tagged` and `unsure`, in SQL. */
  readonly head?: string;
  /** A dateTime's zone as it is written, and its microseconds east of UTC. Without this, it is `Z`. */
  readonly zone?: { readonly text: string; readonly offset: string };
}

/** A value within one expression. Its other shapes spare the next operator from taking its text apart. */
export interface Operand extends Held {
  readonly scaled?: Scaled;
  /** The two integers of which it is the quotient. */
  readonly ratio?: readonly [Operand, Operand];
  /** A double that was an integer, and so is not -0. */
  readonly isWhole?: boolean;
  readonly forms?: readonly Form[];
  readonly parts?: { readonly head: Head; readonly text: Operand };
}

/** Without the shapes that are true only where its text was written. */
export function settled({ text, type, value, bits, heads, isNumber }: Operand): Held {
  return { text, type, value, bits, heads, isNumber };
}

/** Flink would not give this our meaning. */
export class Unsupported extends Unwritable {
  constructor(
    /** As a user would name it: `REGEX with a back-reference`. */
    readonly construct: string,
    /** The function's name or IRI, to look for in the query's text. */
    readonly word?: string,
    readonly hint?: string,
  ) {
    super(`${construct} cannot be written as Flink SQL`);
  }
}

/** What is wrong with a call, before it is known what the user has called. */
export class Declined extends Unwritable {}

export function decline(detail = ''): never {
  throw new Declined(detail);
}

/** Puts the name of a function in front of what it declines. */
export function named<T>(name: string, word: string | undefined, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw error instanceof Declined ? new Unsupported(`${name} ${error.message}`.trim(), word) : error;
  }
}
