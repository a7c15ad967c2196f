// A registered query's output, as a stream of a live service. Its evaluation gives rows at any moment; they wait here
// for their turn to go through the row log to the queries downstream.

import type { Source } from '../../plan/catalog.js';
import { concatTimed, firstRowFrom, sliceTimed, type TimedBatch } from '../../values/batch.js';
import { formatTime, type Tick } from '../../values/time.js';
import type { StreamStatus } from './live-stream.js';

export class OutputStream {
  readonly source: Source;
  /** As the row log and the queries downstream have it. */
  watermark: number;
  /** The time from which it has all the rows of a query that had run from its streams' first event. */
  readonly wholeFrom: number;
  /** Asks for a turn in which to `release`. */
  readonly #onDue: () => void;
  #waiting: TimedBatch[] = [];
  #promised: number;
  #isDue = false;
  #size = 0;

  constructor(source: Source, { watermark, wholeFrom }: { watermark: number; wholeFrom: number }, onDue: () => void) {
    this.source = source;
    this.watermark = this.#promised = watermark;
    this.wholeFrom = wholeFrom;
    this.#onDue = onDue;
  }

  get name(): string {
    return this.source.name;
  }

  /** It has been given every row before this time, though some may still wait. */
  get promised(): number {
    return this.#promised;
  }

  /** Rows behind the watermark are left out: only a replacement gives them, for a time that its forerunner covered. */
  take(batches: readonly TimedBatch[], watermark: number): void {
    if (batches.length === 0 && watermark <= this.#promised) return;
    if (batches.length > 0) {
      const rows = concatTimed(batches, batches[0].vectors.length);
      this.#waiting.push(sliceTimed(rows, firstRowFrom(rows, this.#promised), rows.size));
    }
    this.#promised = Math.max(this.#promised, watermark);
    if (this.#isDue) return;
    this.#isDue = true;
    this.#onDue();
  }

  /** Gives the rows that wait, and moves the watermark to where they bring it. */
  release(): TimedBatch | undefined {
    const [first] = this.#waiting;
    const rows = first && concatTimed(this.#waiting, first.vectors.length);
    this.#waiting = [];
    this.#isDue = false;
    this.#size += rows?.size ?? 0;
    this.watermark = this.#promised;
    return rows;
  }

  status(tick: Tick): StreamStatus {
    const counts = {
      read: this.#size,
      accepted: this.#size,
      late: 0,
      duplicates: 0,
      rejected: 0,
      unmapped: 0,
      incomplete: 0,
    };
    const watermark = Number.isFinite(this.watermark) ? formatTime(this.watermark, tick) : null;
    return { name: this.name, query: this.name, ...counts, watermark, idle: false, ready: true };
  }
}
