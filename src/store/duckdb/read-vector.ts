// Reads DuckDB's vectors from their bytes, into values in canonical form.

import duckdb from '@duckdb/node-bindings';
import type { Vector } from '../../values/batch.js';
import { newValues } from '../../values/batch.js';
import { formatDate } from '../../values/calendar.js';
import { decimalToInteger, integerToDecimal, parseDecimal } from '../../values/decimal.js';
import { EXACT_DIGITS, POWERS_OF_TEN } from '../../values/digits.js';
import { OntideError } from '../../values/errors.js';
import { floorDivide, multiplyIntegers, parseInteger, toInteger } from '../../values/integer.js';
import { parseTimestamp } from '../../values/time.js';
import type { Decimal, Integer, Value, ValueType } from '../../values/value.js';
import { isCompound } from '../../values/value.js';
import { INLINE_BYTES, STRING_BYTES, WORD, fromSideText } from './cells.js';

const { Type } = duckdb;

export type VectorReader = (vector: duckdb.Vector, size: number) => Vector;

/** Gives what reads one row that is not null. */
type CellReader<Cell = Value> = (vector: duckdb.Vector, size: number) => (row: number) => Cell;

interface NumberArray {
  new (buffer: ArrayBuffer, offset: number, length: number): ArrayLike<number>;
  readonly BYTES_PER_ELEMENT: number;
}

function view(kind: NumberArray, vector: duckdb.Vector, length: number): ArrayLike<number> {
  const bytes = duckdb.vector_get_data(vector, length * kind.BYTES_PER_ELEMENT);
  return new kind(bytes.buffer as ArrayBuffer, bytes.byteOffset, length);
}

const plain =
  (kind: NumberArray): CellReader<number> =>
  (vector, size) => {
    const numbers = view(kind, vector, size);
    return (row) => numbers[row];
  };

/** Adding zero turns a negative zero into zero. */
const floating =
  (kind: NumberArray): CellReader<number> =>
  (vector, size) => {
    const numbers = view(kind, vector, size);
    return (row) => numbers[row] + 0;
  };

/** Integers of so many 32-bit words. */
const wide =
  (width: number, isSigned: boolean): CellReader<Integer> =>
  (vector, size) => {
    const words = view(Int32Array, vector, size * width);
    return (row) => {
      const at = row * width;
      const high = words[at + 1];
      const sign = high >> 31;
      const isShort = width === 2 || (words[at + 2] === sign && words[at + 3] === sign);
      if (isShort && high < 2 ** 21 && high > (isSigned ? -(2 ** 21) : -1)) return high * WORD + (words[at] >>> 0);
      let big = 0n;
      for (let word = width - 1; word >= 0; word--) big = (big << 32n) | BigInt(words[at + word] >>> 0);
      return toInteger(isSigned ? BigInt.asIntN(32 * width, big) : big);
    };
  };

const INTEGERS: Partial<Record<duckdb.Type, CellReader<Integer>>> = {
  [Type.TINYINT]: plain(Int8Array),
  [Type.SMALLINT]: plain(Int16Array),
  [Type.INTEGER]: plain(Int32Array),
  [Type.BIGINT]: wide(2, true),
  [Type.HUGEINT]: wide(4, true),
  [Type.UTINYINT]: plain(Uint8Array),
  [Type.USMALLINT]: plain(Uint16Array),
  [Type.UINTEGER]: plain(Uint32Array),
  [Type.UBIGINT]: wide(2, false),
  [Type.UHUGEINT]: wide(4, false),
};

function mapped<From, To>(reader: CellReader<From>, convert: (cell: From) => To): CellReader<To> {
  return (vector, size) => {
    const cell = reader(vector, size);
    return (row) => convert(cell(row));
  };
}

function scaled(units: Integer, scale: number): Decimal | null {
  if (typeof units === 'number' && Math.abs(units) < POWERS_OF_TEN[EXACT_DIGITS] && scale <= EXACT_DIGITS) {
    return units / POWERS_OF_TEN[scale];
  }
  const digits = String(units < 0 ? -units : units).padStart(scale + 1, '0');
  const point = digits.length - scale;
  let end = digits.length;
  while (end > point && digits.endsWith('0', end)) end--;
  return parseDecimal(`${units < 0 ? '-' : ''}${digits.slice(0, point)}.${digits.slice(point, end) || '0'}`) ?? null;
}

function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** The bytes are DuckDB's own, and last only as long as their chunk. */
export const readBytes: CellReader<Buffer> = (vector, size) => {
  const cells = asBuffer(duckdb.vector_get_data(vector, size * STRING_BYTES));
  return (row) => {
    const at = row * STRING_BYTES;
    const length = cells.readUInt32LE(at);
    if (length <= INLINE_BYTES) return cells.subarray(at + 4, at + 4 + length);
    return asBuffer(duckdb.get_data_from_pointer(cells.buffer as ArrayBuffer, cells.byteOffset + at + 8, length));
  };
};

const RECENT_STRINGS = 1024;

/** Equal cells are equal strings, held inline or at one address, so one that repeats is mostly decoded once. */
const readStrings: CellReader<string> = (vector, size) => {
  const words = view(Int32Array, vector, size * 4);
  const bytes = readBytes(vector, size);
  const places = new Int32Array(RECENT_STRINGS).fill(-1);
  const texts = new Array<string>(RECENT_STRINGS);
  return (row) => {
    const at = row * 4;
    const slot =
      Math.imul(words[at + 1] ^ Math.imul(words[at + 2], 31) ^ Math.imul(words[at + 3], 961), 0x9e3779b1) >>> 22;
    const seen = places[slot];
    let isSame = seen >= 0;
    for (let word = 0; isSame && word < 4; word++) isSame = words[seen + word] === words[at + word];
    if (isSame) return texts[slot];
    places[slot] = at;
    return (texts[slot] = bytes(row).toString());
  };
};

/** DuckDB's infinite timestamps and dates are the ends of their ranges. XSD has none. */
const finite = (micros: Integer): Value =>
  typeof micros === 'bigint' && (micros >= 2n ** 63n - 1n || micros <= 1n - 2n ** 63n) ? null : micros;
const dateOf = (days: number): Value => (Math.abs(days) >= 2 ** 31 - 1 ? null : formatDate(days));

function naturalReader(type: duckdb.LogicalType): [ValueType, CellReader] | undefined {
  const id = duckdb.get_type_id(type);
  const long = wide(2, true);
  switch (id) {
    case Type.BOOLEAN:
      return ['boolean', mapped(plain(Uint8Array), (byte) => byte !== 0)];
    case Type.FLOAT:
      return ['double', floating(Float32Array)];
    case Type.DOUBLE:
      return ['double', floating(Float64Array)];
    case Type.DECIMAL: {
      const scale = duckdb.decimal_scale(type);
      const units = INTEGERS[duckdb.decimal_internal_type(type)];
      return units && ['decimal', mapped(units, (each) => scaled(each, scale))];
    }
    case Type.VARCHAR:
      return ['string', readStrings];
    case Type.DATE:
      return ['date', mapped(plain(Int32Array), dateOf)];
    case Type.TIMESTAMP:
    case Type.TIMESTAMP_TZ:
      return ['timestamp', mapped(long, finite)];
    case Type.TIMESTAMP_S:
      return ['timestamp', mapped(long, (seconds) => multiplyIntegers(seconds, 1e6))];
    case Type.TIMESTAMP_MS:
      return ['timestamp', mapped(long, (millis) => multiplyIntegers(millis, 1000))];
    case Type.TIMESTAMP_NS:
      return ['timestamp', mapped(long, (nanos) => floorDivide(nanos, 1000))];
    default: {
      const integers = INTEGERS[id];
      return integers && ['integer', integers];
    }
  }
}

/** SQL may give a number in another type than the plan's: the sum of integers as a decimal, say. */
const CONVERSIONS: Partial<Record<`${ValueType} ${ValueType}`, ((value: never) => Value | undefined) | 'same'>> = {
  'integer decimal': integerToDecimal,
  'integer double': Number,
  'integer timestamp': 'same',
  'integer boolean': (value: Integer) => value !== 0,
  'decimal integer': decimalToInteger,
  'decimal double': Number,
  'double integer': (value: number) => (Number.isFinite(value) ? toInteger(BigInt(Math.trunc(value))) : null),
  'double decimal': (value: number) => (Number.isFinite(value) ? value + 0 : null),
  'timestamp integer': 'same',
  'string integer': parseInteger,
  'string decimal': parseDecimal,
  'string timestamp': parseTimestamp,
  'string date': 'same',
  'string geometry': 'same',
  'string term': 'same',
};

function cellReader(type: duckdb.LogicalType, wanted: ValueType): CellReader {
  const id = duckdb.get_type_id(type);
  if (id === Type.STRUCT) return sidedReader(type, wanted);
  const natural = naturalReader(type);
  const held = isCompound(wanted) ? 'string' : wanted;
  const convert = natural && (natural[0] === held ? 'same' : CONVERSIONS[`${natural[0]} ${held}`]);
  if (natural && convert === 'same') return natural[1];
  if (natural && typeof convert === 'function') return mapped(natural[1], (value) => convert(value as never) ?? null);
  // A bare NULL has any type, and no cell of it is read.
  return () => () => {
    throw new OntideError('unsupported', `DuckDB's ${Type[id]} cannot be read as ${wanted}`);
  };
}

/** A column and its side column, as `sidedSql` pairs them. */
function sidedReader(type: duckdb.LogicalType, wanted: ValueType): CellReader {
  const readMain = vectorReader(duckdb.struct_type_child_type(type, 0), wanted);
  const readSide = vectorReader(duckdb.struct_type_child_type(type, 1), 'string');
  return (vector, size) => {
    const main = readMain(duckdb.struct_vector_get_child(vector, 0), size);
    const side = readSide(duckdb.struct_vector_get_child(vector, 1), size);
    return (row) => (side[row] === null ? main[row] : fromSideText(side[row] as string, wanted));
  };
}

/** Null if no row is. */
function validityOf(vector: duckdb.Vector, size: number): Uint8Array | null {
  const mask = duckdb.vector_get_validity(vector, Math.ceil(size / 64) * 8) as Uint8Array | null;
  if (!mask) return null;
  for (let byte = 0; byte < size >> 3; byte++) if (mask[byte] !== 255) return mask;
  for (let row = size & ~7; row < size; row++) if (!(mask[row >> 3] & (1 << (row & 7)))) return mask;
  return null;
}

/** Undefined if one is beyond the safe integers. */
function readLongs(vector: duckdb.Vector, size: number): Float64Array | undefined {
  const words = view(Int32Array, vector, 2 * size);
  const numbers = new Float64Array(size);
  for (let row = 0; row < size; row++) {
    const high = words[2 * row + 1];
    if (high >= 2 ** 21 || high <= -(2 ** 21)) return undefined;
    numbers[row] = high * WORD + (words[2 * row] >>> 0);
  }
  return numbers;
}

/** For the commonest integers with no nulls, with no call for each cell. */
const WHOLE_READERS: Partial<Record<duckdb.Type, typeof readLongs>> = {
  [Type.INTEGER]: (vector, size) => new Float64Array(view(Int32Array, vector, size)),
  [Type.BIGINT]: readLongs,
};

export function vectorReader(type: duckdb.LogicalType, wanted: ValueType): VectorReader {
  const reader = cellReader(type, wanted);
  const isNumber = wanted === 'integer' || wanted === 'decimal' || wanted === 'double' || wanted === 'timestamp';
  const readWhole = wanted === 'integer' ? WHOLE_READERS[duckdb.get_type_id(type)] : undefined;
  return (vector, size) => {
    const mask = validityOf(vector, size);
    const whole = mask ? undefined : readWhole?.(vector, size);
    if (whole) return whole;
    const cell = reader(vector, size);
    if (isNumber && !mask) {
      const numbers = new Float64Array(size);
      let row = 0;
      for (let value; row < size && typeof (value = cell(row)) === 'number'; row++) numbers[row] = value;
      if (row === size) return numbers;
    }
    const values = newValues(size);
    for (let row = 0; row < size; row++) if (!mask || mask[row >> 3] & (1 << (row & 7))) values[row] = cell(row);
    return values;
  };
}
