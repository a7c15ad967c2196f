// A record's values and its event time as SQL, and what it must meet for the intake to take it.

import { sqlTypeOf } from '../../sql/write/flink/held.js';
import { isNumeric, type Column } from '../../values/value.js';
import { failure, isAmong } from './ddl.js';
import { parseBoolean, parseNumber, plainNumber, type Parsed } from './numbers.js';
import type { Layout, Reading } from './reading.js';
import { countOfNumeral, inUnits, isInRange } from './ticks.js';
import { parseDate, parseSeconds, type Count, type TimeSpelling } from './timestamps.js';

const NANOS_IN_SECOND = 1e9;
const NANOS_IN_MICRO = 1e3;

export class RowValues {
  readonly #reading: Reading;
  readonly #layout: Layout;

  constructor(reading: Reading, layout: Layout) {
    this.#reading = reading;
    this.#layout = layout;
  }

  /** Of a row that is not rejected. */
  valueOf(column: Column): string {
    const { sql, isTyped, missing = [] } = this.#layout.cellOf(column);
    if (isTyped) return sql;
    const { value } = this.#parse(column);
    if (missing.length === 0 || this.#isRequired(column)) return value;
    return `CASE WHEN ${isAmong(sql, missing)} THEN CAST(NULL AS ${sqlTypeOf(column.type)}) ELSE ${value} END`;
  }

  /** Of a row that is not rejected. */
  get ticks(): string {
    const { shape, first } = this.#reading;
    const time = this.#time();
    return time ? inUnits(time.count, time.unit, shape.tick, first < 0) : 'CAST(0 AS BIGINT)';
  }

  /** A record with no time needs none of them, since its ticks are null. */
  get conditions(): string[] {
    const { shape, faulty, hasWildTimes } = this.#reading;
    const checks = shape.source.columns.filter(({ name }) => faulty.has(name)).flatMap((column) => this.#check(column));
    const time = hasWildTimes ? this.#time() : undefined;
    return [...this.#layout.isRow, ...checks, ...(time ? [isInRange(time.count, time.unit, shape.tick)] : [])];
  }

  #isRequired({ name }: Column): boolean {
    const { time, key = [] } = this.#reading.shape.source;
    return name === time || key.includes(name);
  }

  #check(column: Column): string[] {
    const { sql, missing = [], isSound } = this.#layout.cellOf(column);
    const valid = [...(column.type === 'string' ? [] : [this.#parse(column).isValid]), ...(isSound ? [isSound] : [])];
    const marked = missing.length > 0 ? [isAmong(sql, missing)] : [];
    if (this.#isRequired(column)) return [`${sql} IS NOT NULL`, ...marked.map((test) => `NOT (${test})`), ...valid];
    return valid.length === 0 ? [] : [`(${[`${sql} IS NULL`, ...marked, valid.join(' AND ')].join(' OR ')})`];
  }

  /** With the time of day, where another column has that. */
  #textOf(column: Column): string {
    const { source, dialect } = this.#reading.shape;
    const clock = column.name === source.time && source.columns.find(({ name }) => name === dialect?.clock);
    const { sql } = this.#layout.cellOf(column);
    return clock ? `(${sql} || ' ' || ${this.#layout.cellOf(clock).sql})` : sql;
  }

  #spellingOf({ name }: Column): TimeSpelling {
    return this.#reading.spellings.get(name) as TimeSpelling;
  }

  #parse(column: Column): Parsed {
    const { shape, live } = this.#reading;
    const text = this.#textOf(column);
    switch (column.type) {
      case 'integer': {
        const { value, isValid } = parseNumber('integer', text, shape.dialect?.decimal);
        if (!live || column.name === shape.source.time) return { value, isValid };
        const tooLarge = failure(`an integer in column ${column.name} is beyond 64 bits: `, text);
        return { value: `CASE WHEN ${value} IS NULL AND ${isValid} THEN ${tooLarge} ELSE ${value} END`, isValid };
      }
      case 'decimal':
      case 'double':
        return parseNumber(column.type, text, shape.dialect?.decimal);
      case 'boolean':
        return parseBoolean(text);
      case 'date':
        return parseDate(text, this.#spellingOf(column).order);
      case 'timestamp': {
        const seconds = parseSeconds(text, this.#spellingOf(column));
        return { value: inUnits(seconds, NANOS_IN_SECOND, NANOS_IN_MICRO, true), isValid: seconds.isValid };
      }
      default:
        return { value: text, isValid: 'TRUE' };
    }
  }

  /** `unit` is in nanoseconds. Undefined for a table. */
  #time(): { count: Count; unit: number } | undefined {
    const { source, tick, timeUnit: unit = tick, dialect } = this.#reading.shape;
    const column = source.columns.find(({ name }) => name === source.time);
    if (!column) return undefined;
    const text = this.#textOf(column);
    if (!isNumeric(column.type)) return { count: parseSeconds(text, this.#spellingOf(column)), unit: NANOS_IN_SECOND };
    if (column.type === 'integer') return { count: { whole: this.valueOf(column) }, unit };
    return { count: countOfNumeral(plainNumber(text, dialect?.decimal)), unit };
  }
}
