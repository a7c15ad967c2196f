// Reads objects, from JSON or from a library call, as rows. A key that is absent or null is a missing value.

import { isJsonObject, numberText, Numeral } from '../../languages/json.js';
import { parseValue } from '../../values/lexical.js';
import type { Zone } from '../../values/time.js';
import { isNumeric } from '../../values/value.js';
import type { ColumnType, Value } from '../../values/value.js';
import type { ChunkBuilder, VectorBuilder } from '../chunk-builder.js';
import type { RowShape } from '../definition.js';
import { withClock } from '../dialect.js';
import { parseFraction } from '../event-time.js';
import { objectText } from '../original.js';
import { keysOf, type Keys } from './keys.js';
import { pathReader } from './path.js';
import type { PathReader } from './path.js';

/** An integer or decimal may come in any notation that JSON has for its value. */
export function withoutExponent(text: string, type: 'integer' | 'decimal'): string {
  const fraction = /[.eE]/.test(text) ? parseFraction(text) : undefined;
  if (!fraction) return text;
  const { numerator, denominator } = fraction;
  if (numerator % denominator === 0n) return String(numerator / denominator);
  if (type === 'integer') return text;
  const places = String(denominator).length - 1;
  const digits = String(numerator < 0n ? -numerator : numerator).padStart(places + 1, '0');
  return `${numerator < 0n ? '-' : ''}${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** Undefined for an object from a library call that JSON cannot hold. */
function geoJsonText(object: object): string | undefined {
  try {
    return JSON.stringify(object, (_, value: unknown) => (value instanceof Numeral ? Number(value.text) : value));
  } catch {
    return undefined;
  }
}

/** The text to parse for a value that is no string. Undefined for a kind of value that the type never takes. */
function textFor(type: ColumnType, given: unknown): string | undefined {
  if (type === 'geometry' && isJsonObject(given)) return geoJsonText(given);
  if (typeof given === 'boolean') return String(given);
  if (given instanceof Date) {
    return Number.isNaN(given.getTime()) ? undefined : given.toISOString().replace(type === 'date' ? /T.*/ : /^\+/, '');
  }
  if (typeof given !== 'number' && typeof given !== 'bigint' && !(given instanceof Numeral)) return undefined;
  const text = typeof given === 'bigint' ? String(given) : numberText(given);
  if (type === 'integer' || type === 'decimal') return withoutExponent(text, type);
  return type === 'double' || type === 'string' || type === 'boolean' ? text : undefined;
}

/** For messages. Whatever a caller has put inside a nested value is left alone. */
function describe(given: unknown): string {
  if (Array.isArray(given)) return '[…]';
  if (typeof given === 'function') return 'function';
  return isJsonObject(given) && !(given instanceof Date) ? '{…}' : String(given);
}

/** The ordinates of a geometry column's points are columns too. Any other shape has none there, and is no fault. */
function columnReader(name: string, columns: ChunkBuilder['columns']): PathReader {
  const read = pathReader(name);
  const whole = /^(.*)\.coordinates\[\d+\]$/s.exec(name)?.[1];
  if (!columns.some((column) => column.name === whole && column.type === 'geometry')) return read;
  return (row) => {
    const given = read(row);
    return Array.isArray(given) ? undefined : given;
  };
}

/** A row with no time of day may have its whole time in the date's column. */
function splitTimeReader(dateName: string, clockName: string): PathReader {
  const [readDate, readClock] = [pathReader(dateName), pathReader(clockName)];
  return (row) => {
    const [date, clock] = [readDate(row), readClock(row)];
    return typeof date === 'string'
      ? withClock(date, clock === undefined || clock === null ? '' : describe(clock))
      : date;
  };
}

export class ObjectReader {
  readonly #chunk: ChunkBuilder;
  readonly #zone: Zone;
  readonly #hasClock: boolean;
  /** For each column. */
  readonly #paths: readonly PathReader[];
  /** Made for the first row that lacks a column. */
  #keys: Keys | undefined;
  #lastTime: { readonly given: unknown; readonly value: Value; readonly ticks: number } | undefined;

  constructor(chunk: ChunkBuilder, { zone, dialect = {} }: Pick<RowShape, 'zone' | 'dialect'>) {
    this.#chunk = chunk;
    this.#zone = zone;
    this.#hasClock = dialect.clock !== undefined;
    this.#paths = chunk.columns.map(({ name, isTime }) =>
      isTime && dialect.clock !== undefined ? splitTimeReader(name, dialect.clock) : columnReader(name, chunk.columns),
    );
  }

  read(object: unknown, line: number): void {
    this.#read(object, line);
    if (this.#chunk.lacksText) this.#chunk.keepText(objectText(object), { dialect: this.#chunk.spelling.dialect });
  }

  #read(object: unknown, line: number): void {
    const chunk = this.#chunk;
    if (!isJsonObject(object)) return chunk.rejectRow(line, 'is not an object', describe(object));
    chunk.beginRow();
    let matched: typeof object | undefined;
    for (let i = 0; i < chunk.columns.length; i++) {
      const column = chunk.columns[i];
      let given = this.#paths[i](matched ?? object);
      if (!matched && (given === undefined || this.#hasClock))
        given = this.#paths[i]((matched = this.#matched(object)));
      if (given === undefined || given === null) chunk.set(column, null);
      else if (column.isTime) this.#readTime(column, given);
      else {
        const value = this.#convert(column, given);
        if (value !== undefined) chunk.set(column, value);
      }
    }
    chunk.endRow(line);
  }

  #matched(row: Readonly<Record<string, unknown>>): Readonly<Record<string, unknown>> {
    return (this.#keys ??= keysOf(this.#chunk)).matched(row);
  }

  #readTime(column: VectorBuilder, given: unknown): void {
    const chunk = this.#chunk;
    let last = this.#lastTime;
    if (last === undefined || last.given !== given) {
      const value = this.#convert(column, given);
      if (value === undefined) return;
      if (value === null) return chunk.set(column, null);
      const { eventTime } = chunk;
      const whole = isNumeric(column.type) ? given : value;
      const ticks =
        typeof whole === 'number' && Number.isSafeInteger(whole) && !eventTime.needsText
          ? eventTime.ofDigits(whole, 0)
          : eventTime.ofText(
              typeof given === 'string' ? chunk.spelling.plain : (textFor(column.type as ColumnType, given) ?? ''),
            );
      if (Number.isNaN(ticks)) return chunk.setTime(column, ticks, describe(given));
      this.#lastTime = last = { given, value, ticks };
    }
    chunk.set(column, last.value);
    chunk.time = last.ticks;
  }

  /** Undefined once it has found fault with the row. */
  #convert(column: VectorBuilder, given: unknown): Value | undefined {
    const type = column.type as ColumnType;
    if (typeof given === 'number' && (type === 'double' || (isNumeric(type) && Number.isSafeInteger(given)))) {
      // Adding 0 turns -0 into 0.
      return given + 0;
    }
    if (typeof given === 'string') {
      const value = this.#chunk.spelling.parse(type, given, this.#zone);
      if (value === undefined) this.#chunk.illTyped(column, given);
      return value;
    }
    const text = textFor(type, given);
    const value = text === undefined ? undefined : parseValue(type, text, this.#zone);
    if (value === undefined) this.#chunk.illTyped(column, (type === 'geometry' && text) || describe(given));
    return value;
  }
}
