// The SQL that MySQL and MariaDB share. Their texts are equal whatever their case, accents and trailing spaces, so we
// compare the bytes of their UTF-8.

import type { SqlDialect } from './dialect.js';
import { PART_NAMES } from './dialect.js';

const utf8 = (text: string): string => `CONVERT(${text} USING utf8mb4)`;
const bytes = (text: string): string => `CAST(${utf8(text)} AS BINARY)`;

function constant(parameter: string, sqlType: string): string {
  if (sqlType === 'BOOLEAN') return `(${parameter} = 'true')`;
  // A bare parameter takes the collation of the column that it meets, so an index can serve.
  return sqlType === 'CHAR' ? parameter : `CAST(${parameter} AS ${sqlType})`;
}

export const MYSQL: SqlDialect = {
  name: 'MySQL',
  numbersParameters: false,
  types: {
    string: 'CHAR',
    integer: 'SIGNED',
    double: 'DOUBLE',
    boolean: 'BOOLEAN',
    timestamp: 'DATETIME(6)',
    date: 'DATE',
  },
  wide: { type: 'DECIMAL(65, 0)', bits: 200 },
  decimalType: (whole, places) => (whole <= 35 && places <= 30 ? `DECIMAL(${whole + places}, ${places})` : undefined),
  hasExactDecimals: false,
  hasIeeeArithmetic: false,
  mostRows: 200,
  utc: '',
  constant,
  rows: (columns, bind) =>
    columns[0].texts
      .map((_, row) => {
        const cells = columns.map(({ sqlType, texts }, i) => {
          const text = texts[row];
          const cell = constant(text === null ? 'NULL' : bind(text), sqlType);
          return `${sqlType === 'CHAR' ? utf8(cell) : cell} AS c${i}`;
        });
        return `SELECT ${cells.join(', ')}`;
      })
      .join(' UNION ALL '),
  toDouble: (number) => `CAST(${number} AS DOUBLE)`,
  part: (part, moment) => `${PART_NAMES[part]}(${moment})`,
  sortKey: (value, descending) => `${value} ${descending ? 'DESC' : 'ASC'}`,
  strings: {
    identity: bytes,
    ordered: bytes,
    restored: utf8,
    mixable: utf8,
    sortsWhole: false,
    length: (text) => `CHAR_LENGTH(${text})`,
    concat: (texts) => `CONCAT(${texts.map(utf8).join(', ')})`,
    strstarts: (text, part) => `(LEFT(${bytes(text)}, LENGTH(${bytes(part)})) = ${bytes(part)})`,
    strends: (text, part) => `(RIGHT(${bytes(text)}, LENGTH(${bytes(part)})) = ${bytes(part)})`,
    contains: (text, part) => `(INSTR(${bytes(text)}, ${bytes(part)}) > 0)`,
  },
};
