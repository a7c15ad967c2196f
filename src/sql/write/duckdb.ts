// DuckDB's SQL.

import type { SqlDialect } from './dialect.js';
import { PART_NAMES, same, withNullsLeast } from './dialect.js';

export const DUCKDB: SqlDialect = {
  name: 'DuckDB',
  numbersParameters: true,
  types: {
    string: 'VARCHAR',
    integer: 'BIGINT',
    double: 'DOUBLE',
    boolean: 'BOOLEAN',
    timestamp: 'TIMESTAMP',
    date: 'DATE',
  },
  wide: { type: 'HUGEINT', bits: 126 },
  // A comparison casts both sides to one type of at most 38 digits, so a constant must leave room for the column.
  decimalType: (whole, places) => (whole + places <= 18 ? `DECIMAL(${whole + places}, ${places})` : undefined),
  hasExactDecimals: false,
  nan: "CAST('NaN' AS DOUBLE)",
  hasIeeeArithmetic: true,
  mostRows: 100_000,
  utc: '',
  constant: (parameter, sqlType) => `CAST(${parameter} AS ${sqlType})`,
  rows: (columns, bind) => {
    const lists = columns.map(
      ({ sqlType, texts }, i) =>
        `CAST(unnest(from_json(${bind(JSON.stringify(texts))}, '["VARCHAR"]')) AS ${sqlType}) AS c${i}`,
    );
    return `SELECT ${lists.join(', ')}`;
  },
  toDouble: (number) => `CAST(${number} AS DOUBLE)`,
  part: (part, moment) => `EXTRACT(${PART_NAMES[part]} FROM ${moment})`,
  micros: { of: (timestamp) => `epoch_us(${timestamp})`, toTimestamp: (micros) => `make_timestamp(${micros})` },
  sortKey: withNullsLeast,
  strings: {
    ordered: same,
    restored: same,
    mixable: same,
    sortsWhole: true,
    length: (text) => `length(${text})`,
    concat: (texts) => `(${texts.join(' || ')})`,
    strstarts: (text, part) => `starts_with(${text}, ${part})`,
    strends: (text, part) => `ends_with(${text}, ${part})`,
    contains: (text, part) => `contains(${text}, ${part})`,
  },
};
