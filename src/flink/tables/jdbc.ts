// A database's table, read once through JDBC. Its cells come as text, which is read as a file's is.

import type { FoundColumn } from '../../sources/databases/driver.js';
import { SPELLING } from '../../sources/databases/postgres/spelling.js';
import type { DatabaseTable } from '../../sources/databases/table.js';
import type { RowShape } from '../../sources/definition.js';
import { quotedName } from '../../sql/write/flink/literals.js';
import type { Location, OntideError } from '../../values/errors.js';
import type { Column } from '../../values/value.js';
import { jdbcOptions } from './connections.js';
import type { Findings } from './findings.js';
import type { Layout, Reading } from './reading.js';
import { refusal } from './refusal.js';
import { anySpelling, type TimeSpelling } from './timestamps.js';

/** By a column's own type, the others as which its text reads the same here and there. */
const WIDER: Partial<Record<string, readonly string[]>> = {
  integer: ['decimal', 'double', 'string'],
  decimal: ['double'],
};

/** The connector casts what the driver gives, so the type must be the very one of its documented mapping. */
const MYSQL_TYPES: readonly (readonly [declared: RegExp, flink: string])[] = [
  [/^tinyint\(1\)$/, 'BOOLEAN'],
  [/^tinyint(\([2-9]\))?$/, 'TINYINT'],
  [/^(smallint(\(\d+\))?|tinyint(\([2-9]\))? unsigned)$/, 'SMALLINT'],
  [/^((medium)?int(\(\d+\))?|(small|medium)int(\(\d+\))? unsigned)$/, 'INT'],
  [/^(bigint(\(\d+\))?|int(\(\d+\))? unsigned)$/, 'BIGINT'],
  [/^bigint(\(\d+\))? unsigned$/, 'DECIMAL(20, 0)'],
  [/^decimal\(([12]?\d|3[0-8]),(\d+)\)( unsigned)?$/, 'DECIMAL($1, $2)'],
  [/^double$/, 'DOUBLE'],
  [/^date$/, 'DATE'],
  [/^datetime(\(\d\))?$/, 'TIMESTAMP(6)'],
  [/^((var)?char\(\d+\)|(tiny|medium|long)?text)$/, 'STRING'],
];

const IN_UTC: TimeSpelling = { isShort: false, hasFraction: true, hasOffset: false };

function mysqlType({ declared = '' }: FoundColumn): string | undefined {
  const found = MYSQL_TYPES.find(([pattern]) => pattern.test(declared));
  return found && declared.replace(...found);
}

function postgresText({ type, text, isOrdinary, resident }: FoundColumn, { zone }: RowShape): string {
  const inUtc = (): string => `to_char((${resident(zone).sql}) AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US')`;
  const written = type === 'timestamp' ? inUtc() : text;
  return isOrdinary ? `CASE WHEN ${isOrdinary} THEN ${written} END` : written;
}

function layoutOf(shape: RowShape, table: DatabaseTable, columns: readonly Column[]): Layout {
  const { address, folder, driver } = table.pool;
  const found = table.columnsOf({ ...shape, source: { ...shape.source, columns } });
  const options = { ...jdbcOptions(address, folder, shape.source.name), 'filter.handling.policy': 'never' };
  if (driver.dialect === 'mysql') {
    const [, schema, name] = /^`((?:[^`]|``)+)`\.`(.+)`$/s.exec(table.found.sql) ?? [];
    const inSchema = jdbcOptions({ ...address, path: schema }, folder, shape.source.name);
    return {
      definitions: found.map((column) => `${quotedName(column.name)} ${mysqlType(column)}`),
      options: { ...options, ...inSchema, 'table-name': name },
      cellOf: (column) => ({ sql: `CAST(${quotedName(column.name)} AS STRING)` }),
      isRow: [],
    };
  }
  // For PostgreSQL the connector writes the name as it is, so it can be a subquery.
  const texts = found.map((column, i) => `${postgresText(column, shape)} AS _cell${i + 1}`);
  const settings = Object.entries(SPELLING).map(([name, value]) => `set_config('${name}', '${value}', true)`);
  const from = `(SELECT ${settings.join(' || ')} AS _spelling) AS _settings, ${table.found.sql}`;
  return {
    definitions: found.map((_, i) => `_cell${i + 1} STRING`),
    options: {
      ...options,
      'table-name': `(SELECT ${texts.join(', ')} FROM ${from}) AS cells`,
      'scan.fetch-size': '8192',
      'scan.auto-commit': 'false',
    },
    cellOf: (column) => ({ sql: `_cell${columns.indexOf(column) + 1}` }),
    isRow: [],
  };
}

export function jdbcReading(shape: RowShape, table: DatabaseTable, findings: Findings, location?: Location): Reading {
  const { source, zone } = shape;
  if (!source.key) {
    const hint =
      'After a failure Flink reads a table again from its start, and only a key tells the rows that it has had.';
    throw refusal(`a database's table with no key, as ${source.name} is,`, location, hint);
  }
  const isMysql = table.pool.driver.dialect === 'mysql';
  const local = anySpelling(zone);
  const refusals = new Map<string, OntideError>(findings.refusals);
  for (const [place, found] of table.columnsOf(shape).entries()) {
    const { name, type } = source.columns[place];
    const isInZone = isMysql ? type === 'timestamp' : type === 'date' && name === source.time;
    const problem =
      type !== found.type && !WIDER[found.type]?.includes(type)
        ? `a database's ${found.type} as ${type}`
        : isMysql && !mysqlType(found)
          ? `MySQL's type ${found.declared}`
          : isInZone && !local.local && `the zone ${zone.name}`;
    if (problem) refusals.set(name, refusal(`${problem}, in column ${name} of ${source.name},`, location));
  }
  return {
    shape,
    parts: [{ name: table.name, lay: (columns) => layoutOf(shape, table, columns), disorder: Infinity }],
    // The rows may have changed when the job reads them, and only these can then be at fault.
    faulty: new Set(source.key),
    hasWildTimes: source.time !== undefined,
    spellings: new Map(source.columns.map(({ name, type }) => [name, isMysql || type === 'date' ? local : IN_UTC])),
    refusals,
    first: -Infinity,
    hasDuplicates: true,
  };
}
