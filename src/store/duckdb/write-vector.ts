// Lays values out as DuckDB's vectors have them, so that a chunk of rows is appended by a copy for each column.

import duckdb from '@duckdb/node-bindings';
import type { Vector } from '../../values/batch.js';
import { readDate } from '../../values/calendar.js';
import { formatDecimal } from '../../values/decimal.js';
import type { Value, ValueType } from '../../values/value.js';
import { DECIMAL_SCALE, INLINE_BYTES, STRING_BYTES, WORD, isWellFormed } from './cells.js';

export const CHUNK_ROWS = duckdb.vector_size();

const scratch = new ArrayBuffer(CHUNK_ROWS * STRING_BYTES);
const bytes = new Uint8Array(scratch);
const words = new Int32Array(scratch);
const doubles = new Float64Array(scratch);
const longs = new BigInt64Array(scratch);
const validity = new Uint8Array(CHUNK_ROWS / 8);

/** Of a decimal's whole part. It leaves room for sums. */
const DECIMAL_LIMIT = 1e15;
const UNITS_PER_MILLIONTH = 10n ** BigInt(DECIMAL_SCALE - 6);
/** Short of DuckDB's infinities, and within the years that its functions take. */
const TIMESTAMP_LIMIT = 9n * 10n ** 18n;

function decimalUnits(value: number | string): bigint | undefined {
  if (!(Math.abs(Number(value)) < DECIMAL_LIMIT)) return undefined;
  if (typeof value === 'number') {
    const millionths = Math.round(value * 1e6);
    if (Math.abs(millionths) < 1e15 && millionths / 1e6 === value) return BigInt(millionths) * UNITS_PER_MILLIONTH;
  }
  const [whole, fraction = ''] = formatDecimal(value).split('.');
  return fraction.length > DECIMAL_SCALE ? undefined : BigInt(whole + fraction.padEnd(DECIMAL_SCALE, '0'));
}

/** Whether the column for its type holds the value. */
function fits(value: Exclude<Value, null>, type: ValueType): boolean {
  switch (type) {
    case 'integer':
      return typeof value !== 'bigint' || BigInt.asIntN(64, value) === value;
    case 'timestamp':
      return typeof value !== 'bigint' || (value < TIMESTAMP_LIMIT && value > -TIMESTAMP_LIMIT);
    case 'decimal':
      return decimalUnits(value as number | string) !== undefined;
    case 'double':
    case 'boolean':
      return true;
    case 'date':
      return (value as string).length === 10 && !Number.isNaN(readDate(value as string));
    default:
      return isWellFormed(value as string);
  }
}

/** The rows whose values need a side column. */
export function unfitRows(values: Vector, size: number, type: ValueType): number[] {
  const rows: number[] = [];
  if (values instanceof Float64Array && type !== 'decimal') return rows;
  for (let row = 0; row < size; row++) {
    const value = values[row];
    if (value !== null && !fits(value, type)) rows.push(row);
  }
  return rows;
}

function layLongs(values: Vector, from: number, size: number): void {
  for (let row = 0; row < size; row++) {
    const value = values[from + row];
    if (typeof value === 'number') {
      words[2 * row] = value;
      words[2 * row + 1] = Math.floor(value / WORD);
    } else longs[row] = (value as bigint | null) ?? 0n;
  }
}

function layDecimals(values: Vector, from: number, size: number): void {
  for (let row = 0; row < size; row++) {
    const units = decimalUnits((values[from + row] as number | string | null) ?? 0) ?? 0n;
    longs[2 * row] = units;
    longs[2 * row + 1] = units >> 64n;
  }
}

/** Lays out the short ASCII strings, and gives the rows of the others, which DuckDB has to copy itself. */
function layStrings(values: Vector, from: number, size: number): number[] {
  const others: number[] = [];
  bytes.fill(0, 0, size * STRING_BYTES);
  for (let row = 0; row < size; row++) {
    const text = values[from + row] as string | null;
    if (text === null) continue;
    let seen = text.length > INLINE_BYTES ? 0x80 : 0;
    for (let i = 0, at = row * STRING_BYTES + 4; seen < 0x80 && i < text.length; i++) {
      const code = text.charCodeAt(i);
      seen |= code;
      bytes[at + i] = code;
    }
    if (seen < 0x80) words[row * 4] = text.length;
    else others.push(row);
  }
  return others;
}

function markNulls(target: duckdb.Vector, values: readonly unknown[], from: number, size: number): void {
  let hasNull = false;
  validity.fill(255);
  for (let row = 0; row < size; row++) {
    if (values[from + row] !== null) continue;
    validity[row >> 3] &= ~(1 << (row & 7));
    hasNull = true;
  }
  if (!hasNull) return;
  duckdb.vector_ensure_validity_writable(target);
  duckdb.copy_data_to_vector_validity(target, 0, validity.buffer, 0, Math.ceil(size / 64) * 8);
}

export type Cells =
  | { readonly type: ValueType; readonly values: Vector }
  | { readonly type: 'bytes'; readonly values: readonly (Uint8Array | null)[] };

/** Writes `size` cells, all of which fit, starting with that at `from`. */
export function writeVector(target: duckdb.Vector, cells: Cells, from: number, size: number): void {
  const copy = (width: number): void => duckdb.copy_data_to_vector(target, 0, scratch, 0, size * width);
  const { type, values } = cells;
  switch (type) {
    case 'integer':
    case 'timestamp':
      layLongs(values, from, size);
      copy(8);
      break;
    case 'decimal':
      layDecimals(values, from, size);
      copy(16);
      break;
    case 'double':
      if (values instanceof Float64Array) doubles.set(values.subarray(from, from + size));
      else for (let row = 0; row < size; row++) doubles[row] = values[from + row] as number;
      copy(8);
      break;
    case 'boolean':
      for (let row = 0; row < size; row++) bytes[row] = values[from + row] ? 1 : 0;
      copy(1);
      break;
    case 'date':
      for (let row = 0; row < size; row++) words[row] = readDate((values[from + row] as string | null) ?? '');
      copy(4);
      break;
    case 'bytes':
      for (let row = 0; row < size; row++) {
        duckdb.vector_assign_string_element_len(target, row, values[from + row] ?? bytes.subarray(0, 0));
      }
      break;
    default: {
      const others = layStrings(values, from, size);
      copy(STRING_BYTES);
      for (const row of others) duckdb.vector_assign_string_element(target, row, values[from + row] as string);
    }
  }
  if (!(values instanceof Float64Array)) markNulls(target, values, from, size);
}
