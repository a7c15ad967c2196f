// The newest rows of each stream, in memory. It lets go of whole batches, oldest first, once nothing needs them.

import { concatTimed, type TimedBatch } from '../values/batch.js';
import { inTimeOrder, mergeInTimeOrder } from '../values/time-order.js';
import { mergeRuns, pageOf, timeOfLast, type Page } from './runs.js';

const NEWEST_ROWS = 100_000;

/** Smaller batches are joined, since each costs far more than a row does. */
const SEGMENT_ROWS = 512;

/** Most are never read, so they are sorted only then. */
function segmentOf(batch: TimedBatch): Page {
  const { times, size } = batch;
  let earliest = Infinity;
  let latest = -Infinity;
  for (let row = 0; row < size; row++) {
    if (times[row] < earliest) earliest = times[row];
    if (times[row] > latest) latest = times[row];
  }
  let rows = batch;
  return { earliest, latest, size, load: () => (rows = inTimeOrder(rows)) };
}

class StreamLog {
  wholeFrom = -Infinity;
  readonly #segmentRows: number;
  readonly #segments: Page[] = [];
  /** The newest batches, which are too few rows for a segment. */
  #tail: TimedBatch[] = [];
  #tailSize = 0;
  #size = 0;

  constructor(segmentRows: number) {
    this.#segmentRows = segmentRows;
  }

  add(rows: TimedBatch): void {
    if (rows.size >= this.#segmentRows) this.#seal();
    this.#tail.push(rows);
    this.#tailSize += rows.size;
    this.#size += rows.size;
    if (this.#tailSize >= this.#segmentRows) this.#seal();
  }

  trim(needed: number, newestRows: number): void {
    let dropped = 0;
    for (const { size, latest } of this.#segments) {
      if (latest >= needed || this.#size - size < newestRows) break;
      this.wholeFrom = Math.max(this.wholeFrom, latest + 1);
      this.#size -= size;
      dropped++;
    }
    if (dropped > 0) this.#segments.splice(0, dropped);
  }

  runs(from: number): Page[][] {
    const pages = this.#segments.filter(({ latest }) => latest >= from);
    if (this.#tail.length > 0) pages.push(pageOf(mergeInTimeOrder(this.#tail)));
    const runs: Page[][] = [];
    pages.forEach((page, i) => {
      if (i > 0 && pages[i - 1].latest <= page.earliest) runs[runs.length - 1].push(page);
      else runs.push([page]);
    });
    return runs;
  }

  #seal(): void {
    if (this.#tail.length === 0) return;
    this.#segments.push(segmentOf(concatTimed(this.#tail, this.#tail[0].vectors.length)));
    this.#tail = [];
    this.#tailSize = 0;
  }
}

export class MemoryLog {
  readonly #streams = new Map<string, StreamLog>();
  /** So many of a stream's newest rows are kept however old they are. */
  readonly newestRows: number;

  readonly #segmentRows: number;

  /** Rows are let go `segmentRows` or more at a time. */
  constructor(newestRows = NEWEST_ROWS, segmentRows = SEGMENT_ROWS) {
    this.#segmentRows = segmentRows;
    this.newestRows = newestRows;
  }

  /** `rows` are in order of arrival. Those from the time `needed` on are kept. */
  append(stream: string, rows: TimedBatch | undefined, needed: number): void {
    const log = this.#of(stream);
    if (rows && rows.size > 0) log.add(rows);
    log.trim(needed, this.newestRows);
  }

  /**
   * The rows stamped from `from` to `to` inclusive as they are now, in time order, with equal times in order of arrival.
   * With `last`, earlier ones than the last so many may be left out.
   */
  read(stream: string, from: number, to: number, last = Infinity): Iterable<TimedBatch> {
    const runs = this.#of(stream).runs(from);
    return mergeRuns(runs, last === Infinity ? from : Math.max(from, timeOfLast(runs, to, last)), to);
  }

  /** Forgets a stream's rows. Those that come next will be all that there are from `wholeFrom` on. */
  reset(stream: string, wholeFrom = -Infinity): void {
    this.#streams.delete(stream);
    if (wholeFrom > -Infinity) this.#of(stream).wholeFrom = wholeFrom;
  }

  /** The time from which it has all of the stream's rows. */
  wholeFrom(stream: string): number {
    return this.#streams.get(stream)?.wholeFrom ?? -Infinity;
  }

  #of(stream: string): StreamLog {
    let log = this.#streams.get(stream);
    if (!log) this.#streams.set(stream, (log = new StreamLog(this.#segmentRows)));
    return log;
  }
}
