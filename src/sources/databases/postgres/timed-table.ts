// A PostgreSQL table read in order of event time: as a stream's history, or replayed.

import { TIME_COLUMN } from '../../../plan/catalog.js';
import type { Residence } from '../../../plan/database.js';
import type { StreamHistory, TimeRange } from '../../../plan/history.js';
import type { TimedBatch } from '../../../values/batch.js';
import { formatTime } from '../../../values/time.js';
import { isNumeric } from '../../../values/value.js';
import type { Chunk, Clock } from '../../chunk.js';
import type { RowShape } from '../../definition.js';
import type { Ask, FoundColumn } from '../driver.js';
import type { DatabaseTable } from '../table.js';
import { inZone } from './driver.js';

const NANOS_IN_SECOND = 1e9;
const NANOS_IN_DAY = 86_400e9;
const HAS_OFFSET = String.raw`:\d\d(\.\d+)? ?([zZ]|[+-]\d)`;

export const ALL_TIME: TimeRange = { from: -Infinity, to: Infinity };

interface TimeSql {
  /** What sorts as the event time does. */
  readonly order: string;
  /** The event time, as a numeric of so many nanoseconds each. */
  readonly units: string;
  readonly unit: number;
  /** A bound that an index can use. It may be loose, in the given direction. */
  readonly near: (ticks: number, side: -1 | 1) => string | undefined;
}

function numberSql(found: FoundColumn, { tick, timeUnit: unit = tick }: RowShape): TimeSql {
  const isExact = found.type === 'integer' || found.type === 'decimal';
  const units = isExact ? `${found.sql}::numeric` : `${found.text}::numeric`;
  if (!isNumeric(found.type)) return { order: units, units, unit, near: () => undefined };
  const near: TimeSql['near'] = (ticks, side) =>
    String((BigInt(ticks + side) * BigInt(tick)) / BigInt(unit) + BigInt(side));
  return { order: found.sql, units, unit, near };
}

function instantSql(found: FoundColumn, { tick, zone }: RowShape): TimeSql {
  const { sql, text, type } = found;
  const order =
    type === 'timestamp'
      ? found.resident(zone).sql
      : type === 'date'
        ? inZone(`${sql}::timestamp`, zone)
        : `CASE WHEN ${text} ~ '${HAS_OFFSET}' THEN ${text}::timestamptz ELSE ${inZone(`${text}::timestamp`, zone)} END`;
  const near: TimeSql['near'] = (ticks, side) => {
    const time = formatTime(ticks + side * (order === sql ? 1 : Math.ceil(NANOS_IN_DAY / tick)), tick);
    return (type === 'timestamp' || type === 'date') && /^(?!0000)\d{4}-/.test(time)
      ? `'${time}'::timestamptz`
      : undefined;
  };
  return { order, units: `extract(epoch FROM ${order})::numeric`, unit: NANOS_IN_SECOND, near };
}

/** Rounded down. `/` would round to some sixteen digits. */
function ticksSql({ units, unit }: TimeSql, tick: number): string {
  if (unit % tick === 0) return `floor(${units} * ${unit / tick})`;
  const nanos = `(${units} * ${unit})`;
  return `div(${nanos} - mod(mod(${nanos}, ${tick}) + ${tick}, ${tick}), ${tick})`;
}

export class TimedTable {
  readonly #table: DatabaseTable;
  readonly #shape: RowShape;
  readonly #column: FoundColumn;
  readonly #time: TimeSql;
  readonly #ticks: string;

  /** The stream must have a time column. */
  constructor(table: DatabaseTable, shape: RowShape) {
    const { columns, time } = shape.source;
    const place = columns.findIndex(({ name }) => name === time);
    this.#table = table;
    this.#shape = shape;
    this.#column = table.columnsOf(shape)[place];
    this.#time = (isNumeric(columns[place].type) ? numberSql : instantSql)(this.#column, shape);
    this.#ticks = ticksSql(this.#time, shape.tick);
  }

  /** The clauses that select a range, in order. With none, they also give the rows that have no time. */
  clauses(range?: TimeRange): string {
    const { columns, key } = this.#table.found;
    const ties = key
      ? key.flatMap((name) => columns.find((column) => column.name === name)?.sql ?? [])
      : this.#table.columnsOf(this.#shape).map(({ type, sql, text }) => (type === 'string' ? text : sql));
    // A bare name would mean the result's column of that name.
    const order = [this.#time.order, ...ties].map((sql) =>
      /^"[^"]*"$/.test(sql) ? `${this.#table.found.sql}.${sql}` : sql,
    );
    return `${range ? this.#where(range) : ''} ORDER BY ${order.join(', ')}`;
  }

  /** The time of the row that is so many from an end of the range. */
  async timeAt(ask: Ask, range: TimeRange, end: 'first' | 'last', skipped = 0): Promise<number | undefined> {
    const order = `ORDER BY ${this.#time.order} ${end === 'last' ? 'DESC' : 'ASC'} LIMIT 1 OFFSET ${skipped}`;
    const rows = await ask(
      `SELECT ${this.#ticks} AS _ticks FROM ${this.#table.found.sql} ${this.#where(range)} ${order}`,
    );
    return rows.length > 0 ? Number(rows[0][0]) : undefined;
  }

  async history(onRejected?: (chunk: Chunk) => void): Promise<StreamHistory> {
    const { ask } = this.#table.pool;
    return {
      earliest: (await this.timeAt(ask, ALL_TIME, 'first')) ?? Infinity,
      latest: (await this.timeAt(ask, ALL_TIME, 'last')) ?? -Infinity,
      rows: (range) => this.#rows(range, onRejected),
      residence: await this.#residence(),
      // The connections are the project's.
      close: () => Promise.resolve(),
    };
  }

  async *#rows(range: TimeRange, onRejected?: (chunk: Chunk) => void): AsyncGenerator<TimedBatch> {
    if (range.from === Infinity || range.to === -Infinity || range.last === 0) return;
    const { last = Infinity, to } = range;
    const first = Number.isFinite(last) ? await this.timeAt(this.#table.pool.ask, range, 'last', last - 1) : undefined;
    for await (const chunk of this.#table.chunks(this.#shape, this.clauses({ from: first ?? range.from, to }))) {
      if (chunk.rejected.length > 0) onRejected?.(chunk);
      if (chunk.rows.size > 0) yield chunk.rows;
    }
  }

  /** None where SQL would see rows that the stream sets aside: those that repeat a key, or are not of a declared type. */
  async #residence(): Promise<Residence | undefined> {
    const { source } = this.#shape;
    const { found } = this.#table;
    const isUnique = !source.key || found.key?.every((name) => source.key?.includes(name));
    const isAsFound = this.#table.columnsOf(this.#shape).every(({ type }, i) => type === source.columns[i].type);
    if (!isUnique || !isAsFound) return undefined;
    const residence = await this.#table.residence(this.#shape);
    return {
      ...residence,
      from: `(SELECT * FROM ${residence.from} AS timed ${this.#where(ALL_TIME)})`,
      columns: new Map(residence.columns).set(TIME_COLUMN.name, {
        sql: `CASE WHEN ${this.#hasTime} THEN ${this.#ticks}::bigint END`,
      }),
    };
  }

  get #hasTime(): string {
    const { sql, type, isOrdinary } = this.#column;
    return isOrdinary ?? (type === 'double' ? `${sql} - ${sql} = 0` : `${sql} IS NOT NULL`);
  }

  #where({ from, to }: TimeRange): string {
    const conditions = [this.#hasTime];
    for (const [ticks, side, operator] of [
      [from, -1, '>='],
      [to, 1, '<='],
    ] as const) {
      if (!Number.isSafeInteger(ticks)) continue;
      const near = this.#time.near(ticks, side);
      if (near) conditions.push(`${this.#column.sql} ${operator} ${near}`);
      conditions.push(`${this.#ticks} ${operator} ${ticks}`);
    }
    return `WHERE ${conditions.join(' AND ')}`;
  }
}

export function replayTable(
  table: DatabaseTable,
  shape: RowShape,
  options: { readonly clock: Clock; readonly signal?: AbortSignal },
): AsyncIterable<Chunk> {
  return table.chunks(shape, shape.source.time === undefined ? '' : new TimedTable(table, shape).clauses(), options);
}
