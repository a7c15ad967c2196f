// The tables, keys and types of MySQL and MariaDB, as their information schema has them.

import { parseGeometry } from '../../../values/geometry/read.js';
import { UTC } from '../../../values/time.js';
import type { Ask, Driver, FoundColumn, FoundTable, ListedTable, TypeReading } from '../driver.js';
import { withZone } from '../table.js';
import { MysqlSession, PARAMETERS } from './session.js';

const TABLES = `
  SELECT table_schema, table_name, table_schema = DATABASE() FROM information_schema.tables
  WHERE table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys') ORDER BY 1, 2`;

const COLUMNS = `
  SELECT column_name, data_type, column_type, is_nullable FROM information_schema.columns
  WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position`;

const INDEXES = `
  SELECT index_name, non_unique, column_name FROM information_schema.statistics
  WHERE table_schema = ? AND table_name = ? ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index`;

const SHAPES = /^(geometry|geom(etry)?collection|(multi)?(point|linestring|polygon))$/;

function quoteName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

function stringOf(read: string): TypeReading {
  return { type: 'string', read, text: read, resident: () => ({ sql: read }) };
}

/** `native` is such as `tinyint`, and `full` such as `tinyint(1) unsigned`. */
function readingOf(sql: string, native: string, full: string): TypeReading {
  const text = `CAST(${sql} AS CHAR)`;
  const plain = { text, resident: () => ({ sql }) };
  const isOrdinary = `MONTH(${sql}) > 0 AND DAYOFMONTH(${sql}) > 0`;
  const number = `(${sql} + 0)`;
  if (/^(tinyint|bit)\(1\)/.test(full)) {
    const flag = `(${sql} <> 0)`;
    return { type: 'boolean', read: flag, text: `CAST(${number} AS CHAR)`, resident: () => ({ sql: flag }) };
  }
  if (/^bigint.*unsigned/.test(full)) return { text, type: 'integer', resident: () => ({ sql, bits: 65 }) };
  if (/^(tiny|small|medium|big)?int$/.test(native)) return { ...plain, type: 'integer' };
  if (/^(var)?char$|text$/.test(native)) return stringOf(sql);
  if (/binary$|blob$|^vector$/.test(native)) return stringOf(`HEX(${sql})`);
  if (SHAPES.test(native)) {
    // What is stored is an SRID and WKB with x first, where MySQL's text would have a latitude first.
    const read = `CONCAT('SRID=', ST_SRID(${sql}), ';', SUBSTRING(HEX(${sql}), 9))`;
    const tidy = (stored: string): string => parseGeometry(stored) ?? stored;
    return { type: 'geometry', read, tidy, text: `ST_AsText(${sql})`, resident: () => ({ sql: read, isOpaque: true }) };
  }
  switch (native) {
    case 'bit':
    case 'year':
      return {
        type: 'integer',
        read: number,
        text: `CAST(${number} AS CHAR)`,
        resident: () => ({ sql: number, bits: full === 'bit(64)' ? 65 : undefined }),
      };
    case 'decimal':
      return { ...plain, type: 'decimal' };
    case 'double':
      return { ...plain, type: 'double' };
    case 'float':
      // We read 0.1 where SQL reckons with 0.10000000149.
      return { text, type: 'double', resident: () => ({ sql, isOpaque: true }) };
    case 'date':
      return { ...plain, type: 'date', isOrdinary };
    case 'timestamp': {
      const read = `CONCAT(${sql}, 'Z')`;
      return { ...plain, type: 'timestamp', read, text: read, isOrdinary };
    }
    case 'datetime':
      // CONVERT_TZ needs tables that most servers lack.
      return {
        text,
        type: 'timestamp',
        isOrdinary,
        resident: (zone) => (zone.name === UTC.name ? { sql } : withZone(sql, zone)),
      };
    default:
      return stringOf(text);
  }
}

async function list(ask: Ask): Promise<ListedTable[]> {
  const rows = (await ask(TABLES)) as string[][];
  return rows.map(([schema, name, visible]) => ({ schema, name, isVisible: visible === '1' }));
}

async function describe(ask: Ask, { schema, name }: ListedTable): Promise<FoundTable> {
  const rows = (await ask(COLUMNS, schema, name)) as string[][];
  const indexes = new Map<string, { isUnique: boolean; columns: string[] }>();
  for (const [index, repeats, column] of (await ask(INDEXES, schema, name)) as string[][]) {
    indexes.set(index, { isUnique: repeats === '0', columns: [...(indexes.get(index)?.columns ?? []), column] });
  }
  const columns = rows.map(([column, native, full]): FoundColumn => {
    const sql = quoteName(column);
    const isIndexed = [...indexes.values()].some((index) => index.columns[0] === column);
    return {
      ...readingOf(sql, native.toLowerCase(), full.toLowerCase()),
      name: column,
      sql,
      declared: full,
      isIndexed,
    };
  });
  const required = rows.filter(([, , , nullable]) => nullable === 'NO').map(([column]) => column);
  const key = [...indexes.values()].find(
    (index) => index.isUnique && index.columns.every((part) => required.includes(part)),
  );
  return { name: `${schema}.${name}`, sql: `${quoteName(schema)}.${quoteName(name)}`, columns, key: key?.columns };
}

export const MYSQL: Driver = {
  dialect: 'mysql',
  parameters: PARAMETERS,
  connect: (address, folder) => MysqlSession.open(address, folder),
  list,
  describe,
};
