// Reads a range of a stream's rows in time order, a page at a time. Each page is a statement of its own over a short
// stretch of time, so a slow reader holds no transaction open, and nothing sorts more than a page.

import type { TimedBatch } from '../../values/batch.js';
import type { ValueType } from '../../values/value.js';
import type { RowRange } from '../store.js';
import type { Layout } from './layout.js';
import { columnSql, tableOf } from './layout.js';
import type { Session } from './session.js';

const FIRST_PAGE_ROWS = 2048;
const MOST_PAGE_ROWS = 65_536;
const PAGE_BYTES = 8 * 2 ** 20;

const clamped = (time: number): number => Math.max(-Number.MAX_SAFE_INTEGER, Math.min(Number.MAX_SAFE_INTEGER, time));

function bytesOf({ size, vectors }: TimedBatch): number {
  let bytes = 8 * size * (vectors.length + 1);
  for (const vector of vectors) {
    if (vector instanceof Float64Array) continue;
    for (const value of vector) if (typeof value === 'string') bytes += value.length;
  }
  return bytes;
}

export class RowPages {
  readonly #layout: Layout;
  readonly #table: string;
  readonly #to: number;
  /** Rows that arrived from here on came after the read began. */
  readonly #end: number;
  #last: number | undefined;
  /** The next row has this time and at least this place in the order of arrival, or a later time. */
  #time: number;
  #arrival = 0;
  #pageRows = FIRST_PAGE_ROWS;
  isDone: boolean;

  constructor(layout: Layout, { from, to, isLate = false, last }: RowRange, end: number) {
    this.#layout = layout;
    this.#table = tableOf(layout, isLate);
    this.#time = clamped(Math.ceil(from));
    this.#to = clamped(Math.floor(to));
    this.#end = end;
    this.#last = last !== undefined && last < end ? last : undefined;
    this.isDone = !(from <= to) || (last !== undefined && last < 1);
  }

  get time(): number {
    return this.#time;
  }

  /** It may have no rows. */
  async next(session: Session): Promise<TimedBatch> {
    if (this.#last !== undefined) await this.#skipToLast(session, this.#last);
    // Rows lie nearly in time order, so the first that a scan meets tell how far a page reaches.
    const limit = this.#pageRows;
    const sampled = Math.ceil(limit * 0.75);
    const sample = `SELECT time ${this.#rest(this.#to)} LIMIT ${sampled}`;
    const [count, most] = await session.numbers(`SELECT count(*), quantile_disc(time, 0.9) FROM (${sample})`, 2);
    const until = count === sampled && most !== null ? most : this.#to;

    const { current, columns } = this.#layout;
    const selected = ['time', 'arrival', ...current.map((place) => columnSql(this.#layout, place))];
    const types: ValueType[] = ['integer', 'integer', ...current.map((place) => columns[place].type)];
    const text = `SELECT ${selected.join(', ')} ${this.#rest(until)}`;
    // Picking the first rows costs several times more than sorting them, and is needed only if there are too many.
    const sorted = await session.all(`FROM (${text} LIMIT ${limit}) ORDER BY time, arrival`, types);
    const { size, vectors } =
      sorted.size < limit ? sorted : await session.all(`${text} ORDER BY time, arrival LIMIT ${limit}`, types);
    const [times, arrivals] = vectors as Float64Array[];
    const page = { size, times, vectors: vectors.slice(2) };

    this.isDone = size < limit && until === this.#to;
    [this.#time, this.#arrival] = size < limit ? [until + 1, 0] : [times[size - 1], arrivals[size - 1] + 1];
    if (size > 0)
      this.#pageRows = Math.max(16, Math.min(MOST_PAGE_ROWS, Math.floor((PAGE_BYTES * size) / bytesOf(page))));
    return page;
  }

  async #skipToLast(session: Session, last: number): Promise<void> {
    const newest = `SELECT time, arrival ${this.#rest(this.#to)} ORDER BY time DESC, arrival DESC LIMIT ${Math.floor(last)}`;
    const [time, arrival] = await session.numbers(`SELECT * FROM (${newest}) ORDER BY time, arrival LIMIT 1`, 2);
    if (time !== null && arrival !== null) [this.#time, this.#arrival] = [time, arrival];
    this.#last = undefined;
  }

  #rest(until: number): string {
    const begun = this.#arrival > 0 ? ` AND (time > ${this.#time} OR arrival >= ${this.#arrival})` : '';
    return `FROM ${this.#table} WHERE time BETWEEN ${this.#time} AND ${until} AND arrival < ${this.#end}${begun}`;
  }
}
