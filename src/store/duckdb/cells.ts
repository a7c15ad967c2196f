// How each type of value lies in DuckDB. One that its column cannot hold lies as text in a side column.

import type { Value, ValueType } from '../../values/value.js';
import { byCompoundType } from '../../values/value.js';
import { parseDecimal } from '../../values/decimal.js';
import { parseInteger } from '../../values/integer.js';

export const WORD = 2 ** 32;

/** A string's cell has its length, then its bytes if they are few, or else their address. */
export const STRING_BYTES = 16;
export const INLINE_BYTES = 12;

export const DECIMAL_SCALE = 18;

export const SQL_TYPES: Record<ValueType, string> = {
  string: 'VARCHAR',
  integer: 'BIGINT',
  decimal: `DECIMAL(38, ${DECIMAL_SCALE})`,
  double: 'DOUBLE',
  boolean: 'BOOLEAN',
  timestamp: 'TIMESTAMP',
  date: 'DATE',
  geometry: 'VARCHAR',
  term: 'VARCHAR',
  ...byCompoundType(() => 'VARCHAR'),
};

/** UTF-8 has no place for half of a surrogate pair. */
export function isWellFormed(text: string): boolean {
  return !/\p{Surrogate}/u.test(text);
}

/** Any string as a well-formed one. */
export function escapeText(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

export function unescapeText(text: string): string {
  return JSON.parse(`"${text}"`) as string;
}

export function toSideText(value: Value): string {
  return escapeText(String(value));
}

export function fromSideText(text: string, type: ValueType): Value {
  if (type === 'integer' || type === 'timestamp') return parseInteger(text) ?? null;
  if (type === 'decimal') return text.includes('e') ? Number(text) : (parseDecimal(text) ?? null);
  return unescapeText(text);
}

/** One expression for a column and its side column, which is null where both are. */
export function sidedSql(main: string, side: string): string {
  return `CASE WHEN ${main} IS NOT NULL OR ${side} IS NOT NULL THEN struct_pack(main := ${main}, side := ${side}) END`;
}
