// SQL that reads a Parquet column as one of our types, and a time column as ticks. What cannot be read so is null.

import type { ResidentColumn } from '../../plan/database.js';
import { quoteText } from '../../sql/quoting.js';
import type { Zone } from '../../values/time.js';
import { UTC } from '../../values/time.js';
import type { ColumnType } from '../../values/value.js';
import type { RowShape } from '../definition.js';

/** A column of the files, with DuckDB's name for its type. */
export interface FileColumn {
  readonly sql: string;
  readonly sqlType: string;
}

export interface Conversion extends ResidentColumn {
  /** Some values may not be of the type. */
  readonly canFail?: boolean;
}

const LOCAL_TIMESTAMP = /^(TIMESTAMP(_[MN]?S)?|DATE)$/;
const NESTED = /^(STRUCT|MAP|UNION|VARIANT)|\]$/;
const WHOLE = String.raw`[+-]?\d+`;
const FRACTIONAL = String.raw`[+-]?(\d+\.?\d*|\.\d+)`;
const DAY = String.raw`\d{4}-\d\d-\d\d`;
const CLOCK = String.raw`[T ]\d\d:\d\d(:\d\d(\.\d+)?)?`;

export function naturalType(sqlType: string): ColumnType {
  if (NESTED.test(sqlType)) return 'string';
  if (/^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$/.test(sqlType)) return 'integer';
  if (/^(FLOAT|DOUBLE)$/.test(sqlType)) return 'double';
  const named = (['decimal', 'timestamp', 'boolean', 'date', 'geometry'] as const).find((type) =>
    sqlType.startsWith(type.toUpperCase()),
  );
  return named ?? 'string';
}

const when = (condition: string, value: string): string => `CASE WHEN ${condition} THEN ${value} END`;
const matches = (text: string, pattern: string): string => `regexp_full_match(${text}, '${pattern}')`;
const floorDivided = (value: string, by: bigint): string =>
  by === 1n ? value : `((${value} - (${value} % ${by} + ${by}) % ${by}) // ${by})`;

/** Of a time that occurs twice it takes the earlier, as `Zone` does. DuckDB takes the later. */
function inUtc(local: string, zone: Zone): string {
  if (/^[+-]|^UTC$/.test(zone.name)) return zone === UTC ? local : `(${local} + INTERVAL (${zone.toUtc(0)}) SECOND)`;
  const name = quoteText(zone.name);
  const byOffsetOfDayBefore = `(timezone(${name}, ${local} - INTERVAL 24 HOUR) + INTERVAL 24 HOUR)`;
  const instant = `CASE WHEN timezone(${name}, ${byOffsetOfDayBefore}) = ${local} THEN ${byOffsetOfDayBefore} ELSE timezone(${name}, ${local}) END`;
  return `make_timestamp(epoch_us(${instant}))`;
}

function asText({ sql, sqlType }: FileColumn): string {
  if (sqlType === 'VARCHAR') return sql;
  if (sqlType === 'BLOB') return `hex(${sql})`;
  return `CAST(${NESTED.test(sqlType) ? `to_json(${sql})` : sql} AS VARCHAR)`;
}

function asTimestamp(column: FileColumn, zone: Zone): Conversion {
  const { sql, sqlType } = column;
  if (naturalType(sqlType) === 'timestamp' || sqlType === 'DATE') {
    const isLocal = LOCAL_TIMESTAMP.test(sqlType);
    const micros = sqlType.includes('_NS') ? floorDivided(`epoch_ns(${sql})`, 1000n) : `epoch_us(${sql})`;
    const stamp = sqlType === 'TIMESTAMP' ? sql : `make_timestamp(${micros})`;
    return { sql: isLocal ? inUtc(stamp, zone) : stamp };
  }
  const text = asText(column);
  const zoned = `make_timestamp(epoch_us(TRY_CAST(${text} AS TIMESTAMPTZ)))`;
  const local = inUtc(`TRY_CAST(${text} AS TIMESTAMP)`, zone);
  const [hasZone, hasNone] = [`${DAY}${CLOCK} ?(Z|[+-][\\d:]+)`, `${DAY}(${CLOCK})?`].map((form) =>
    matches(text, form),
  );
  return { sql: `CASE WHEN ${hasZone} THEN ${zoned} WHEN ${hasNone} THEN ${local} END`, canFail: true };
}

export function conversion(column: FileColumn, type: ColumnType, zone: Zone): Conversion {
  const { sql, sqlType } = column;
  const natural = naturalType(sqlType);
  const text = asText(column);
  // The float nearest to 0.1 is meant as 0.1.
  const double = sqlType === 'DOUBLE' ? sql : `TRY_CAST(${text} AS DOUBLE)`;
  switch (type) {
    case 'string':
      return { sql: text };
    case 'geometry':
      // It gets its canonical form only as it is read.
      return { sql: text, isOpaque: true };
    case 'integer': {
      if (natural === 'integer')
        return { sql, bits: /HUGE/.test(sqlType) ? 128 : sqlType === 'UBIGINT' ? 65 : undefined };
      const isWhole = natural === 'double' || natural === 'decimal' ? `${sql} = trunc(${sql})` : matches(text, WHOLE);
      const cast = `TRY_CAST(${natural === 'double' || natural === 'decimal' ? sql : text} AS HUGEINT)`;
      return { sql: when(isWhole, cast), bits: 127, canFail: true };
    }
    case 'decimal':
      if (natural === 'decimal') return { sql };
      if (natural === 'integer') return { sql: `CAST(${sql} AS DECIMAL(38, 0))` };
      // No one scale holds them all, so they become decimals only as they are read.
      if (natural === 'double') return { sql: when(`isfinite(${sql})`, double), isOpaque: true, canFail: true };
      return { sql: when(matches(text, FRACTIONAL), text), isOpaque: true, canFail: true };
    case 'double':
      if (natural === 'integer') return { sql: `CAST(${sql} AS DOUBLE)` };
      return { sql: double, canFail: natural !== 'double' && natural !== 'decimal' };
    case 'boolean':
      if (natural === 'boolean') return { sql };
      return { sql: when(matches(text, '(?i)true|false|[tf10]'), `TRY_CAST(${text} AS BOOLEAN)`), canFail: true };
    case 'timestamp':
      return asTimestamp(column, zone);
    case 'date':
      if (natural === 'date') return { sql };
      return { sql: when(matches(text, `${DAY}( 00:00:00(\\+00)?)?`), `TRY_CAST(${text} AS DATE)`), canFail: true };
  }
}

function greatestCommonDivisor(a: bigint, b: bigint): bigint {
  return b === 0n ? a : greatestCommonDivisor(b, a % b);
}

/** `units` is a whole number of `unit / parts` nanoseconds. Rounded down, and null where ticks cannot count it. */
function unitsAsTicks(units: string, unit: bigint, parts: bigint, tick: bigint): string {
  const common = greatestCommonDivisor(unit, parts * tick);
  const [times, over] = [unit / common, (parts * tick) / common];
  const most = (BigInt(Number.MAX_SAFE_INTEGER) * over) / times;
  const product = times === 1n ? units : `(CAST(${units} AS ${over === 1n ? 'BIGINT' : 'HUGEINT'}) * ${times})`;
  return when(`${units} BETWEEN ${-most} AND ${most}`, `CAST(${floorDivided(product, over)} AS BIGINT)`);
}

export function ticksOf(column: FileColumn, type: ColumnType, { tick, zone, timeUnit = tick }: RowShape): string {
  const { sql } = conversion(column, type, zone);
  const inTicks = (units: string, unit: number, parts = 1n): string =>
    unitsAsTicks(units, BigInt(unit), parts, BigInt(tick));
  if (type === 'integer') return inTicks(sql, timeUnit);
  if (type === 'date') return inTicks(`epoch_us(${inUtc(`CAST(${sql} AS TIMESTAMP)`, zone)})`, 1000);
  if (type === 'timestamp') {
    const hasNanos = column.sqlType.includes('_NS') && zone === UTC;
    return hasNanos ? inTicks(`epoch_ns(${column.sql})`, 1) : inTicks(`epoch_us(${sql})`, 1000);
  }
  // By way of its digits, a double counts as the decimal that it is written as.
  const exact = `TRY_CAST(CAST(${sql} AS VARCHAR) AS DECIMAL(38, 15))`;
  return inTicks(`CAST(replace(CAST(${exact} AS VARCHAR), '.', '') AS HUGEINT)`, timeUnit, 10n ** 15n);
}

/** A test of the bare column that holds at least for the times from `from` to `to`. By it DuckDB skips row groups. */
export function roughlyBetween(
  column: FileColumn,
  type: ColumnType,
  shape: RowShape,
  from: number,
  to: number,
): string {
  const { sql, sqlType } = column;
  const { tick, zone, timeUnit = tick } = shape;
  const isStamp = type === 'timestamp' && naturalType(sqlType) === type && !sqlType.includes('_NS');
  if (!isStamp && !(type === 'integer' && naturalType(sqlType) === type)) return 'true';
  const slack = isStamp && zone !== UTC ? 86_400_000_000n : 1n;
  const unit = BigInt(isStamp ? 1000 : timeUnit);
  const bound = (ticks: number, operator: string, margin: bigint): string => {
    const units = (BigInt(ticks) * BigInt(tick)) / unit + margin;
    if (units > 2n ** 62n || units < -(2n ** 62n)) return 'true';
    return `${sql} ${operator} ${isStamp ? `CAST(make_timestamp(${units}) AS ${sqlType})` : units}`;
  };
  return `${bound(from, '>=', -slack)} AND ${bound(to + 1, '<=', slack)}`;
}
