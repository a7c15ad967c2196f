// One statement while it is written: its parameters, its aliases, and its constants.

import type { Dialect, Parameter, Residence, ResidentColumn, Statement } from '../../plan/database.js';
import { lexical } from '../../values/lexical.js';
import type { Column, Value, ValueType } from '../../values/value.js';
import { isCompound } from '../../values/value.js';
import type { Cells, OwnDialect, SqlDialect } from './dialect.js';
import { DUCKDB } from './duckdb.js';
import { MYSQL } from './mysql.js';
import { POSTGRES } from './postgres.js';

export const DIALECTS: Readonly<Record<Dialect, SqlDialect>> = { duckdb: DUCKDB, postgres: POSTGRES, mysql: MYSQL };

/** The database would not do this as we do. */
export class Unwritable extends Error {}

/** It is thrown often and never shown, so one will do. */
const UNWRITABLE = new Unwritable('it cannot be written as SQL');

export function refuse(): never {
  throw UNWRITABLE;
}

export function attempt<T>(write: () => T): T | undefined {
  try {
    return write();
  } catch (error) {
    if (error instanceof Unwritable) return undefined;
    throw error;
  }
}

/** An expression in SQL, which can stand anywhere with no more brackets. */
export interface Sql {
  readonly text: string;
  readonly type: ValueType;
  /** It can only be handed on. */
  readonly isOpaque?: boolean;
  /** As in a `ResidentColumn`. */
  readonly isPlain?: boolean;
  readonly indexed?: ResidentColumn['indexed'];
  /** For an integer, how many bits it may need beside the sign. Without this, it is a column's. */
  readonly bits?: number;
  /** What it is, if it is a constant. */
  readonly value?: Value;
}

export const COLUMN_BITS = 64;
/** No table has more than 2 to this power of rows. */
export const COUNT_BITS = 48;
const MOST_PARAMETERS = 60_000;
/** No name or text in a statement can hold the character 0. */
const MARK = '\0';
const PLACEHOLDER = /"[^"]*"|'[^']*'|`[^`]*`|\$(\d+)|\?/g;
/** What a database cannot be sent, and the times that not all of them have. */
const UNSENDABLE = /[\0\p{Surrogate}]/u;
const COMMON_YEAR = /^[1-9]\d{3}-/;

export function bitsOf(value: Value): number {
  if (typeof value === 'number' && Math.abs(value) < 2 ** 32) return 32 - Math.clz32(Math.abs(value));
  return BigInt(value as number | bigint)
    .toString(2)
    .replace('-', '').length;
}

export class Draft {
  readonly #parameters: Parameter[] = [];
  #aliases = 0;

  constructor(private readonly given: SqlDialect | OwnDialect) {}

  get own(): OwnDialect | undefined {
    return 'node' in this.given ? this.given : undefined;
  }

  /** What needs this can be written only for a database. */
  get dialect(): SqlDialect {
    return 'node' in this.given ? refuse() : this.given;
  }

  alias(): string {
    return `t${++this.#aliases}`;
  }

  /** Every constant goes as text, and is cast, so that no driver's idea of numbers or times comes into it. */
  readonly bind = (text: string): string => this.#mark({ type: 'string', value: text });

  /** What stands after FROM, with its parameters among ours. */
  from({ from, parameters = [] }: Residence): string {
    if (parameters.length === 0) return from;
    const marks = parameters.map((parameter) => this.#mark(parameter));
    let next = 0;
    return from.replace(PLACEHOLDER, (found, number?: string) => {
      if (this.dialect.numbersParameters) return number ? marks[Number(number) - 1] : found;
      return found === '?' ? marks[next++] : found;
    });
  }

  constant(type: ValueType, value: Value, isPlain = false): Sql {
    if (this.own) return this.own.constant(type, value);
    const { sqlType, texts } = this.cells(type, [value], isPlain);
    const text = this.dialect.constant(texts[0] === null ? 'NULL' : this.bind(texts[0]), sqlType);
    return { text, type, value, isPlain, bits: type === 'integer' ? bitsOf(value ?? 0) : undefined };
  }

  cells(type: ValueType, values: readonly Value[], isPlain = false): Cells {
    if (isPlain && (type === 'timestamp' || type === 'date')) {
      return this.cells(type === 'date' ? 'string' : 'integer', values);
    }
    const texts = values.map((value) => (value === null ? null : this.#spell(type, value)));
    return { sqlType: this.#sqlType(type, values, texts), texts };
  }

  statement(marked: string, columns: readonly Column[]): Statement {
    const used: number[] = [];
    const numbers = new Map<number, number>();
    const pieces = marked.split(MARK).map((piece, i) => {
      if (i % 2 === 0) return piece;
      const place = Number(piece);
      if (!this.dialect.numbersParameters) return (used.push(place), '?');
      if (!numbers.has(place)) numbers.set(place, used.push(place));
      return `$${numbers.get(place)}`;
    });
    if (used.length > MOST_PARAMETERS) refuse();
    return {
      text: pieces.join(''),
      parameters: used.map((place) => this.#parameters[place]),
      columns: columns.map(({ name, type }) => ({ name, type })),
    };
  }

  #mark(parameter: Parameter): string {
    return `${MARK}${this.#parameters.push(parameter) - 1}${MARK}`;
  }

  #spell(type: ValueType, value: Value): string {
    if (type === 'double') return Number.isFinite(value) || this.dialect.nan ? String(value) : refuse();
    const text = type === 'term' ? (value as string) : lexical(type, value);
    if (type !== 'timestamp' && type !== 'date') return UNSENDABLE.test(text) ? refuse() : text;
    if (!COMMON_YEAR.test(text)) refuse();
    return type === 'date' ? text : text.replace('T', ' ').replace('Z', this.dialect.utc);
  }

  #sqlType(type: ValueType, values: readonly Value[], texts: Cells['texts']): string {
    const { types, wide } = this.dialect;
    if (type === 'integer') {
      const bits = values.reduce<number>((most, value) => Math.max(most, bitsOf(value ?? 0)), 0);
      return bits < COLUMN_BITS ? types.integer : bits <= wide.bits ? wide.type : refuse();
    }
    if (isCompound(type)) return refuse();
    if (type !== 'decimal') return types[type === 'term' || type === 'geometry' ? 'string' : type];
    const digits = texts.map((text) => (text ?? '0').replace('-', '').split('.'));
    const most = (part: number): number =>
      digits.reduce((length, each) => Math.max(length, each[part]?.length ?? 0), 0);
    return this.dialect.decimalType(most(0), most(1)) ?? refuse();
  }
}
