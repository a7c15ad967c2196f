// Reads the cells of one CSV column into a chunk. Common spellings of numbers and timestamps are read straight from
// the bytes. Every other cell goes by its text through `Spelling`, which has the last word on what a cell means.

import { POWERS_OF_TEN } from '../../values/digits.js';
import type { Zone } from '../../values/time.js';
import { isNumeric } from '../../values/value.js';
import type { ColumnType, Value } from '../../values/value.js';
import { CellCache } from '../cell-cache.js';
import type { ChunkBuilder, VectorBuilder } from '../chunk-builder.js';
import { noValueIn } from './header.js';
import type { CellKind } from './runs.js';
import { endOfCell } from './splitter.js';
import type { RowShape } from '../definition.js';
import { respell } from '../dialect.js';
import { MinuteMemo } from '../minute-memo.js';
import { CR, decodeText, LF, QUOTE } from '../pending-bytes.js';

const MINUS = 0x2d;
const ZERO = 0x30;
const NOT_READ = -1;
/** A decimal of up to 15 digits is the shortest spelling of its double. */
const LARGEST_DECIMAL_DIGITS = 1e15 - 1;

/** The decimal mark's byte. No byte will do where it is the separator too, so that such numbers go by their text. */
export function pointOf({ spelling }: ChunkBuilder, delimiter: number): number {
  const point = spelling.point?.charCodeAt(0) ?? NOT_READ;
  return point === delimiter ? NOT_READ : point;
}

function kindOf({ type, isTime, holdsNumbers }: VectorBuilder, hasNullNumbers: boolean): CellKind {
  if (isTime) return holdsNumbers ? 'time' : 'other';
  if (!holdsNumbers) return 'text';
  if (!isNumeric(type) || hasNullNumbers) return 'other';
  return type === 'integer' ? 'integer' : 'number';
}

export class CsvColumn {
  readonly column: VectorBuilder;
  /** What a run of rows may assume of its cells. */
  readonly kind: CellKind;
  /** The values of cells with no quote. */
  readonly cache = new CellCache<Value>();
  readonly #takesFractions: boolean;
  readonly #chunk: ChunkBuilder;
  readonly #delimiter: number;
  readonly #point: number;
  readonly #zone: Zone;
  readonly #nulls: ReadonlySet<string>;
  readonly #readsNumbers: boolean;
  readonly #largestDigits: number;
  /** Markers of a missing cell that are numbers, such as -999. A cell with such a value goes by its text. */
  readonly #nullNumbers: readonly number[] | undefined;
  readonly #minute: MinuteMemo | undefined;
  /** Of the last time cell that went by its text. */
  #lastTime: { readonly text: string; readonly value: Value; readonly ticks: number } | undefined;

  constructor(chunk: ChunkBuilder, column: VectorBuilder, shape: RowShape, delimiter: number) {
    const { type } = column;
    this.#chunk = chunk;
    this.column = column;
    this.#delimiter = delimiter;
    this.#point = pointOf(chunk, delimiter);
    this.#zone = shape.zone;
    this.#nulls = new Set(type === 'string' ? shape.nulls : [...noValueIn(shape.source.kind), ...shape.nulls]);
    this.#readsNumbers = isNumeric(type);
    this.#largestDigits = type === 'decimal' ? LARGEST_DECIMAL_DIGITS : Number.MAX_SAFE_INTEGER;
    const nullNumbers = shape.nulls
      .map((marker) => Number.parseFloat(respell('double', marker, { decimal: chunk.spelling.point }) ?? marker))
      .filter(Number.isFinite);
    this.#nullNumbers = nullNumbers.length > 0 ? nullNumbers : undefined;
    this.kind = kindOf(column, this.#nullNumbers !== undefined);
    this.#takesFractions = type !== 'integer';
    const timestampIsMarker = shape.nulls.some((marker) => /^\d{4}-\d\d-\d\d./.test(marker));
    const byMinute = type === 'timestamp' && !timestampIsMarker && !(column.isTime && chunk.eventTime.needsText);
    this.#minute = byMinute ? new MinuteMemo() : undefined;
  }

  /** Returns the end of the cell. */
  readPlain(bytes: Buffer, from: number): number {
    const delimiter = this.#delimiter;
    let to = this.#readDirectly(bytes, from, delimiter);
    if (to === NOT_READ) {
      to = endOfCell(bytes, from, delimiter);
      this.#readText(bytes, from, to, false);
    }
    return to;
  }

  readQuoted(bytes: Buffer, from: number, to: number): void {
    // What is read directly may stop short at an inner quote or line end. The text then overrules it.
    if (this.#readDirectly(bytes, from, QUOTE) !== to) this.#readText(bytes, from, to, true);
  }

  /** For a cell with no quotes whose end is known. */
  readBetween(bytes: Buffer, from: number, to: number): void {
    if (this.#readDirectly(bytes, from, bytes[to]) !== to) this.#readText(bytes, from, to, false);
  }

  #readDirectly(bytes: Buffer, from: number, stop: number): number {
    if (this.#readsNumbers) return this.#readNumber(bytes, from, stop);
    return this.#minute === undefined ? NOT_READ : this.#readTimestamp(this.#minute, bytes, from, stop);
  }

  #readNumber(bytes: Buffer, from: number, stop: number): number {
    const negative = bytes[from] === MINUS;
    const start = negative ? from + 1 : from;
    let at = start;
    let digits = 0;
    let places = 0;
    let byte = bytes[at];
    for (; (byte - ZERO) >>> 0 < 10; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
    if (at === start) return NOT_READ;
    if (byte === this.#point && this.#takesFractions) {
      const point = at;
      for (byte = bytes[++at]; (byte - ZERO) >>> 0 < 10; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
      places = at - point - 1;
      if (places === 0 || places >= POWERS_OF_TEN.length) return NOT_READ;
    }
    if ((byte !== stop && byte !== LF && byte !== CR) || digits > this.#largestDigits) return NOT_READ;
    if (negative) {
      if (digits === 0) return NOT_READ;
      digits = -digits;
    }
    // Both operands are exact, so the quotient is correctly rounded.
    const value = places === 0 ? digits : digits / POWERS_OF_TEN[places];
    if (this.#nullNumbers?.includes(value)) return NOT_READ;
    return this.#setNumber(value, digits, places) ? at : NOT_READ;
  }

  #readTimestamp(minute: MinuteMemo, bytes: Buffer, from: number, stop: number): number {
    const micros = minute.read(bytes, from);
    if (Number.isNaN(micros)) return NOT_READ;
    const byte = bytes[minute.end];
    if (byte !== stop && byte !== LF && byte !== CR) return NOT_READ;
    return this.#setNumber(micros, micros, 0) ? minute.end : NOT_READ;
  }

  /** False for a time that is out of range. */
  #setNumber(value: number, digits: number, places: number): boolean {
    const chunk = this.#chunk;
    this.column.numbers[chunk.row] = value;
    if (!this.column.isTime) return true;
    chunk.time = chunk.eventTime.ofDigits(digits, places);
    return !Number.isNaN(chunk.time);
  }

  #readText(bytes: Buffer, from: number, to: number, quoted: boolean): void {
    const column = this.column;
    const cached = column.isTime ? undefined : this.cache.get(bytes, from, to);
    // The same bytes stand for another text between quotes if they hold a quote, so those are never cached.
    if (cached !== undefined) return this.#chunk.set(column, cached);
    const raw = decodeText(bytes, from, to);
    if (raw === undefined) return this.#chunk.badValue(column, bytes.toString('utf8', from, to), 'is not UTF-8');
    const hasQuote = raw.includes('"');
    const text = quoted && hasQuote ? raw.replaceAll('""', '"') : raw;
    if (column.isTime) return this.readTime(text);
    const value = this.#parse(text);
    if (value === undefined) return this.#chunk.illTyped(column, text);
    if (!hasQuote) this.cache.add(bytes, from, to, value);
    this.#chunk.set(column, value);
  }

  readTime(text: string): void {
    const chunk = this.#chunk;
    if (text !== this.#lastTime?.text) {
      const value = this.#parse(text);
      if (value === undefined) return chunk.illTyped(this.column, text);
      if (value === null) return chunk.set(this.column, null);
      const byValue = this.#minute !== undefined && typeof value === 'number';
      this.#lastTime = {
        text,
        value,
        ticks: byValue ? chunk.eventTime.ofDigits(value, 0) : chunk.eventTime.ofText(chunk.spelling.plain),
      };
    }
    chunk.set(this.column, this.#lastTime.value);
    chunk.setTime(this.column, this.#lastTime.ticks, text);
  }

  #parse(text: string): Value | undefined {
    if (this.#nulls.has(text)) return null;
    const value = this.#chunk.spelling.parse(this.column.type as ColumnType, text, this.#zone);
    if (typeof value === 'number') this.#minute?.remember(text, value);
    return value;
  }
}
