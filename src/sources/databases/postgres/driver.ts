// PostgreSQL's tables, keys and types, as its catalog has them.

import type { ResidentColumn } from '../../../plan/database.js';
import { quoteName, quoteText } from '../../../sql/quoting.js';
import { GEOGRAPHY } from '../../../values/geometry/reference.js';
import { UTC } from '../../../values/time.js';
import type { Zone } from '../../../values/time.js';
import type { Ask, Driver, FoundColumn, FoundTable, ListedTable, TypeReading } from '../driver.js';
import { PARAMETERS, PostgresSession } from './session.js';

const TABLES = `
  SELECT n.nspname, c.relname, pg_table_is_visible(c.oid) FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2`;

/** A domain stands for its base type. */
const COLUMNS = `
  WITH RECURSIVE typed(attnum, type) AS (
    SELECT attnum, atttypid FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped
    UNION ALL SELECT attnum, typbasetype FROM typed JOIN pg_type t ON t.oid = type WHERE typtype = 'd')
  SELECT a.attname, CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace OR t.typname IN ('geometry', 'geography')
    THEN t.typname END,
    coalesce((SELECT collisdeterministic FROM pg_collation WHERE oid = a.attcollation), true),
    EXISTS (SELECT FROM pg_index WHERE indrelid = a.attrelid AND indkey[0] = a.attnum AND indpred IS NULL)
  FROM typed JOIN pg_type t ON t.oid = type AND typtype <> 'd'
  JOIN pg_attribute a ON a.attrelid = $1::regclass AND a.attnum = typed.attnum ORDER BY a.attnum`;

/** A unique index says nothing of the rows of tables that inherit from this one. */
const KEY = `
  SELECT json_agg(a.attname ORDER BY k.place) FROM pg_index i JOIN pg_class c ON c.oid = i.indrelid
  CROSS JOIN unnest(i.indkey) WITH ORDINALITY k(attnum, place)
  LEFT JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = k.attnum
  WHERE i.indrelid = $1::regclass AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND k.place <= i.indnkeyatts
    AND (c.relkind = 'p' OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid))
  GROUP BY i.indexrelid, i.indisprimary HAVING bool_and(coalesce(a.attnotnull, false))
  ORDER BY i.indisprimary DESC, count(*), i.indexrelid LIMIT 1`;

const UUID = '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$';

/** Of a wall-clock time that occurs twice PostgreSQL takes the later, and we the earlier. */
export function inZone(local: string, zone: Zone): string {
  const { name } = zone;
  if (name === UTC.name) return local;
  // As a name, `+02:00` would be two hours west.
  if (!/^[a-z]/i.test(name)) return `((${local} + interval '${zone.toUtc(0)} seconds') AT TIME ZONE 'UTC')`;
  const at = `AT TIME ZONE ${quoteText(name)}`;
  const earlier = `(((${local} - interval '24 hours') ${at}) + interval '24 hours')`;
  return `CASE WHEN ${earlier} ${at} = ${local} THEN ${earlier} ELSE ${local} ${at} END`;
}

function stringOf(sql: string, indexed?: ResidentColumn['indexed']): TypeReading {
  return { type: 'string', text: sql, resident: () => ({ sql, indexed }) };
}

function readingOf(sql: string, native: string | null, isDeterministic: boolean): TypeReading {
  // A cast may spell a value otherwise than the server sends it, as it does `t` and addresses.
  const text = `(CASE WHEN ${sql} IS DISTINCT FROM NULL THEN format('%s', ${sql}) END COLLATE "C")`;
  const plain = { text, resident: () => ({ sql }) };
  const isOrdinary = `${sql} >= '0001-01-01' AND ${sql} < '10000-01-01'`;
  switch (native) {
    case 'int2':
    case 'int4':
    case 'int8':
      return { ...plain, type: 'integer' };
    case 'numeric':
      return { ...plain, type: 'decimal', isOrdinary: `${sql} - ${sql} = 0` };
    case 'float8':
      return { ...plain, type: 'double' };
    case 'float4':
      return { text, type: 'double', resident: () => ({ sql: `${sql}::text::float8` }) };
    case 'bool':
      return { ...plain, type: 'boolean', text: `${sql}::text`, tidy: (flag) => String(flag === 't') };
    case 'date':
      return { ...plain, type: 'date', isOrdinary };
    case 'timestamptz':
      return { ...plain, type: 'timestamp', isOrdinary };
    case 'timestamp':
      return { text, type: 'timestamp', isOrdinary, resident: (zone) => ({ sql: inZone(sql, zone) }) };
    case 'text':
    case 'varchar':
      return stringOf(isDeterministic ? sql : text);
    case 'bpchar': {
      const indexed = (query: string): string => `${sql} = ANY (ARRAY(SELECT c0::bpchar FROM (${query}) AS wanted))`;
      return { ...stringOf(`(${sql}::text COLLATE "C")`, indexed), tidy: (padded) => padded.replace(/(?<! ) +$/, '') };
    }
    case 'uuid':
      return stringOf(`${sql}::text`, (query) => {
        const valid = `SELECT c0::uuid FROM (${query}) AS wanted WHERE c0 ~ '${UUID}'`;
        return `${sql} = ANY (ARRAY(${valid}))`;
      });
    // PostGIS's. They come as EWKB in hexadecimal, which keeps every digit and the SRID.
    case 'geometry':
      return { text, type: 'geometry', resident: () => ({ sql, isOpaque: true }) };
    case 'geography': {
      const mark = `<${GEOGRAPHY.iri}> `;
      const marked = `(${quoteText(mark)} || ${text})`;
      const tidy = (hex: string): string => mark + hex;
      return { text: marked, type: 'geometry', tidy, resident: () => ({ sql: marked, isOpaque: true }) };
    }
    case 'bytea':
      return { ...stringOf(`upper(encode(${sql}, 'hex'))`), tidy: (hex) => hex.slice(2).toUpperCase() };
    default:
      return stringOf(text);
  }
}

async function list(ask: Ask): Promise<ListedTable[]> {
  const rows = (await ask(TABLES)) as string[][];
  return rows.map(([schema, name, visible]) => ({ schema, name, isVisible: visible === 't' }));
}

async function describe(ask: Ask, { schema, name }: ListedTable): Promise<FoundTable> {
  const table = `${quoteName(schema)}.${quoteName(name)}`;
  const columns = (await ask(COLUMNS, table)).map(([column, native, deterministic, indexed]): FoundColumn => {
    const sql = quoteName(column as string);
    return {
      ...readingOf(sql, native, deterministic === 't'),
      name: column as string,
      sql,
      isIndexed: indexed === 't',
    };
  });
  const key = (await ask(KEY, table)).at(0)?.[0];
  return { name: `${schema}.${name}`, sql: table, columns, key: key ? (JSON.parse(key) as string[]) : undefined };
}

export const POSTGRES: Driver = {
  dialect: 'postgres',
  parameters: PARAMETERS,
  connect: (address, folder) => PostgresSession.open(address, folder),
  list,
  describe,
};
