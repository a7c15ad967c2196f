// A row log in memory. It lets go of whole batches, oldest first, once nothing needs them.

import { concatTimed, firstRowFrom, sliceTimed, type TimedBatch } from '../values/batch.js';
import type { LogEntry, RowLog } from './row-log.js';
import { mergeInTimeOrder } from './time-order.js';

const NEWEST_ROWS = 100_000;

/** Smaller batches are joined, since each costs far more than a row does. */
const SEGMENT_ROWS = 512;

interface Segment {
  readonly rows: TimedBatch;
  readonly latest: number;
}

function latestTime({ times, size }: TimedBatch): number {
  let latest = -Infinity;
  for (let row = 0; row < size; row++) if (times[row] > latest) latest = times[row];
  return latest;
}

class StreamLog {
  keep = 0;
  wholeFrom: number | undefined;
  readonly #segments: Segment[] = [];
  /** The newest batches, which are too few rows for a segment. */
  #tail: TimedBatch[] = [];
  #tailSize = 0;
  #size = 0;

  add(rows: TimedBatch): void {
    if (rows.size >= SEGMENT_ROWS) this.#seal();
    this.#tail.push(rows);
    this.#tailSize += rows.size;
    this.#size += rows.size;
    if (this.#tailSize >= SEGMENT_ROWS) this.#seal();
  }

  trim(watermark: number, newestRows: number): void {
    // A query starts just before the watermark, since the instant at the watermark may be still to come.
    const needed = watermark - 1 - this.keep;
    let dropped = 0;
    for (const { rows, latest } of this.#segments) {
      if (latest >= needed || this.#size - rows.size < newestRows) break;
      this.wholeFrom = Math.max(this.wholeFrom ?? -Infinity, latest + 1);
      this.#size -= rows.size;
      dropped++;
    }
    if (dropped > 0) this.#segments.splice(0, dropped);
  }

  read(from: number, to: number): TimedBatch[] {
    const segments = this.#segments.filter(({ latest }) => latest >= from);
    const batches = [...segments.map(({ rows }) => rows), ...this.#tail];
    if (batches.length === 0) return [];
    const rows = mergeInTimeOrder(batches);
    const start = firstRowFrom(rows, from);
    const end = firstRowFrom(rows, to + 1, start);
    return start < end ? [sliceTimed(rows, start, end)] : [];
  }

  #seal(): void {
    if (this.#tail.length === 0) return;
    const rows = concatTimed(this.#tail, this.#tail[0].vectors.length);
    this.#segments.push({ rows, latest: latestTime(rows) });
    this.#tail = [];
    this.#tailSize = 0;
  }
}

export class MemoryLog implements RowLog {
  readonly #streams = new Map<string, StreamLog>();
  readonly newestRows: number;

  constructor(newestRows = NEWEST_ROWS) {
    this.newestRows = newestRows;
  }

  append(stream: string, { rows, watermark }: LogEntry): Promise<void> {
    const log = this.#of(stream);
    if (rows && rows.size > 0) log.add(rows);
    log.trim(watermark, this.newestRows);
    return Promise.resolve();
  }

  read(stream: string, from: number, to: number): Promise<TimedBatch[]> {
    return Promise.resolve(this.#of(stream).read(from, to));
  }

  keep(stream: string, ticks: number): void {
    this.#of(stream).keep = ticks;
  }

  drop(stream: string): void {
    this.#streams.delete(stream);
  }

  wholeFrom(stream: string): number | undefined {
    return this.#of(stream).wholeFrom;
  }

  #of(stream: string): StreamLog {
    let log = this.#streams.get(stream);
    if (!log) this.#streams.set(stream, (log = new StreamLog()));
    return log;
  }
}
