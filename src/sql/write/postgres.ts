// PostgreSQL's SQL. Its doubles fail on overflow, underflow and division by zero, where ours do not.

import type { SqlDialect } from './dialect.js';
import { PART_NAMES, withNullsLeast } from './dialect.js';

function arrayOf(texts: readonly (string | null)[]): string {
  return `{${texts.map((text) => (text === null ? 'NULL' : `"${text.replace(/["\\]/g, '\\$&')}"`)).join(',')}}`;
}

const ordered = (text: string): string => `(${text} COLLATE "C")`;
const mixable = (text: string): string => `(${text} COLLATE "default")`;

export const POSTGRES: SqlDialect = {
  name: 'PostgreSQL',
  numbersParameters: true,
  types: {
    string: 'text',
    integer: 'bigint',
    double: 'double precision',
    boolean: 'boolean',
    timestamp: 'timestamptz',
    date: 'date',
  },
  wide: { type: 'numeric', bits: 10_000 },
  decimalType: (whole, places) => (whole + places <= 1000 ? 'numeric' : undefined),
  hasExactDecimals: true,
  nan: "CAST('NaN' AS double precision)",
  hasIeeeArithmetic: false,
  mostRows: 100_000,
  utc: '+00',
  constant: (parameter, sqlType) => `CAST(${parameter} AS ${sqlType})`,
  rows: (columns, bind) => {
    const arrays = columns.map(({ sqlType, texts }) => `CAST(${bind(arrayOf(texts))} AS ${sqlType}[])`);
    return `SELECT * FROM unnest(${arrays.join(', ')}) AS sent(${columns.map((_, i) => `c${i}`).join(', ')})`;
  },
  toDouble: (number) => `CAST(${number} AS double precision)`,
  part: (part, moment) => {
    const value = `CAST(EXTRACT(${PART_NAMES[part]} FROM ${moment}) AS bigint)`;
    // It has no year 0.
    return part === 'year' ? `(${value} + CASE WHEN ${value} < 0 THEN 1 ELSE 0 END)` : value;
  },
  sortKey: withNullsLeast,
  strings: {
    ordered,
    restored: mixable,
    mixable,
    sortsWhole: true,
    length: (text) => `char_length(${text})`,
    concat: (texts) => `(${texts.map(mixable).join(' || ')})`,
    strstarts: (text, part) => `starts_with(${ordered(text)}, ${ordered(part)})`,
    strends: (text, part) => `(right(${ordered(text)}, char_length(${part})) = ${ordered(part)})`,
    contains: (text, part) => `(strpos(${ordered(text)}, ${ordered(part)}) > 0)`,
  },
};
