// Answers as series over time, in the columns that the chart draws.

import { keyOf, termOf, type Binding, type Term } from '../ui/terms.js';
import type { Instant } from './history.js';

export const MOST_SERIES = 16;
export const MOST_POINTS = 20_000;

export interface Axes {
  readonly value: string;
  /** A series for each combination of these. */
  readonly by: readonly string[];
  /** The column with a row's time. By default it has its instant's. */
  readonly time?: string;
}

export interface Series {
  readonly terms: readonly (Term | undefined)[];
  readonly values: (number | null)[];
}

/** A time with no zone is in UTC, not in the browser's zone. */
export function secondsOf(time: string): number {
  return Date.parse(/T[\d:.]+$/.test(time) ? `${time}Z` : time) / 1000;
}

/** Those of `keys` whose values recur. A row's own id would make each series a single point. */
export function recurringKeys(instants: readonly Instant[], keys: readonly string[]): readonly string[] {
  const rows = instants.slice(0, MOST_SERIES + 1).flatMap((instant) => instant.rows);
  const isOneAnswer = instants.length === 1 && instants[0].time !== undefined;
  if (isOneAnswer || rows.length <= MOST_SERIES) return keys;
  return keys.filter((name) => new Set(rows.map((row) => termOf(row, name)?.value)).size < rows.length);
}

export class SeriesTable {
  /** In seconds, ascending. */
  readonly times: number[] = [];
  /** Whether a point is the mean of several rows. */
  hasMeans = false;
  /** Whether there were more groups than series. */
  isCrowded = false;
  /** Whether the oldest points have gone. */
  isCut = false;
  readonly #axes: Axes;
  readonly #series = new Map<string, Series>();
  /** The rows in each series' last point. */
  readonly #counts = new Map<Series, number>();

  constructor(axes: Axes) {
    this.#axes = axes;
  }

  get series(): Series[] {
    return [...this.#series.values()];
  }

  add({ time, rows }: Instant): void {
    const column = this.#axes.time;
    if (column === undefined) return this.#addAt(secondsOf(time ?? ''), rows);
    const timed = rows.map((row) => ({ row, at: secondsOf(termOf(row, column)?.value ?? '') }));
    for (const { row, at } of timed.filter(({ at }) => !Number.isNaN(at)).sort((a, b) => a.at - b.at)) {
      this.#addAt(at, [row]);
    }
  }

  #addAt(time: number, rows: readonly Binding[]): void {
    if (Number.isNaN(time)) return;
    if (time > (this.times.at(-1) ?? -Infinity)) this.#open(time);
    const last = this.times.length - 1;
    for (const row of rows) {
      const value = Number(termOf(row, this.#axes.value)?.value || NaN);
      const series = Number.isFinite(value) ? this.#seriesOf(row) : undefined;
      if (!series) continue;
      const count = (this.#counts.get(series) ?? 0) + 1;
      const mean = series.values[last] ?? 0;
      series.values[last] = mean + (value - mean) / count;
      this.#counts.set(series, count);
      this.hasMeans ||= count > 1;
    }
  }

  #open(time: number): void {
    if (this.times.length === MOST_POINTS) {
      const dropped = MOST_POINTS / 10;
      this.isCut = true;
      this.times.splice(0, dropped);
      for (const [key, { values }] of this.#series) {
        values.splice(0, dropped);
        if (values.every((value) => value === null)) this.#series.delete(key);
      }
    }
    this.times.push(time);
    for (const { values } of this.#series.values()) values.push(null);
    this.#counts.clear();
  }

  #seriesOf(row: Binding): Series | undefined {
    const { by } = this.#axes;
    const key = keyOf(row, by);
    if (!this.#series.has(key)) {
      if (this.#series.size === MOST_SERIES) this.isCrowded = true;
      else this.#series.set(key, { terms: by.map((name) => termOf(row, name)), values: this.times.map(() => null) });
    }
    return this.#series.get(key);
  }
}
