// The names of SQL's types.

import { LARGEST_SRID } from '../../values/geometry/reference.js';
import { didYouMean } from '../../values/suggest.js';
import type { ColumnType } from '../../values/value.js';
import { arrayType, COLUMN_TYPES } from '../../values/value.js';
import type { Cursor } from './tokens.js';
import { parseCount, parseLabel } from './tokens.js';
import type { Cast } from './tree.js';

const SPELLINGS: Readonly<Record<ColumnType, string>> = {
  string: 'VARCHAR TEXT CHAR CHARACTER NCHAR NVARCHAR VARCHAR2 STRING CLOB',
  integer: 'INTEGER INT BIGINT SMALLINT TINYINT INT2 INT4 INT8 SIGNED UNSIGNED',
  decimal: 'DECIMAL NUMERIC DEC NUMBER',
  double: 'DOUBLE FLOAT REAL FLOAT4 FLOAT8',
  boolean: 'BOOLEAN BOOL BIT',
  timestamp: 'TIMESTAMP TIMESTAMPTZ DATETIME DATETIME2',
  date: 'DATE',
  geometry: 'GEOMETRY GEOGRAPHY',
};

export const TYPE_NAMES: ReadonlyMap<string, ColumnType> = new Map(
  COLUMN_TYPES.flatMap((type) => SPELLINGS[type].split(' ').map((name) => [name, type] as const)),
);

/** PostGIS's `(Point, 4326)`, of which only the SRID counts. */
function parseSrid(cursor: Cursor): number | undefined {
  if (!cursor.sees('(')) return undefined;
  return cursor.bracketed(() => {
    parseLabel(cursor);
    if (!cursor.accept(',')) return undefined;
    const start = cursor.peek();
    const srid = parseCount(cursor);
    if (srid > LARGEST_SRID) throw cursor.fault('invalid', `an SRID is at most ${LARGEST_SRID}`, start);
    return srid;
  });
}

function parseElementType(cursor: Cursor): { type: ColumnType; size?: number; isGeography?: boolean } {
  const name = parseLabel(cursor);
  const key = name.text.toUpperCase();
  const type = TYPE_NAMES.get(key);
  if (!type) {
    const hint = didYouMean(key, TYPE_NAMES.keys());
    throw cursor.fault('unsupported', `the type ${name.text} is not supported`, name, hint);
  }
  if (type === 'geometry') return { type, size: parseSrid(cursor), isGeography: key === 'GEOGRAPHY' };
  if (type === 'string') cursor.accept('VARYING');
  if (type === 'double') cursor.accept('PRECISION');
  if (key.endsWith('SIGNED')) cursor.acceptAny('INTEGER', 'INT');
  const isSized = !cursor.accept('(', 'MAX', ')') && cursor.sees('(');
  const sizes = isSized ? cursor.bracketed(() => cursor.list(() => parseCount(cursor))) : [];
  if (type === 'timestamp' && cursor.acceptAny('WITH', 'WITHOUT')) cursor.expect('TIME', 'ZONE');
  if (type === 'decimal' && isSized) return { type, size: sizes.at(1) ?? 0 };
  return { type, size: type === 'string' ? sizes.at(0) : undefined };
}

/** As in PostgreSQL, an array's declared length means nothing. */
export function parseType(cursor: Cursor): Pick<Cast, 'type' | 'size' | 'isGeography'> {
  const start = cursor.peek();
  const { type, size, isGeography } = parseElementType(cursor);
  const isArray = cursor.accept('ARRAY') || cursor.sees('[');
  if (!isArray) return { type, size, isGeography };
  if (isGeography) throw cursor.unsupported('a cast to geography[]', start, 'Cast each element.');
  if (cursor.accept('[')) {
    if (!cursor.sees(']')) parseCount(cursor);
    cursor.expect(']');
  }
  if (cursor.sees('[')) throw cursor.unsupported('an array of arrays');
  if (size !== undefined) throw cursor.unsupported('a size for the elements of an array', start, 'Leave the size out.');
  return { type: arrayType(type) };
}
