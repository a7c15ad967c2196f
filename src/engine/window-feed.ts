// Holds a stream's rows until the instant at which they enter a window, then hands them to the window's scans, cut
// into panes and marked with the instant at which they leave.

import type { Window } from '../plan/window.js';
import type { TimedBatch } from '../values/batch.js';
import { firstRowFrom, sliceTimed } from '../values/batch.js';
import { Timing } from '../windows/timing.js';
import { Queue } from './queue.js';

export type PaneReader = (rows: TimedBatch, exit: number) => void;

export class WindowFeed {
  readonly stream: string;
  readonly timing: Timing;
  readonly readers: PaneReader[] = [];
  readonly #waiting = new Queue<TimedBatch>();
  /** How many rows of the first waiting batch are done with. */
  #taken = 0;
  /** When the rows in the window will leave. */
  readonly #exits = new Queue<number>();

  constructor(stream: string, window: Window) {
    this.stream = stream;
    this.timing = new Timing(window);
  }

  append(rows: TimedBatch): void {
    this.#waiting.push(rows);
  }

  /** The first instant at which the window's content may change. */
  nextChange(watermark: number): number {
    const nextRow = this.#waiting.first?.times[this.#taken] ?? watermark;
    return Math.min(this.timing.entry(nextRow), this.#exits.first ?? Infinity);
  }

  /** Hands on the waiting rows that are in the window at `instant`, and drops those that it has already passed. */
  feed(instant: number): void {
    const { timing } = this;
    const end = timing.end(instant);
    while ((this.#exits.first ?? Infinity) <= instant) this.#exits.shift();
    for (let rows; (rows = this.#waiting.first) && rows.times[this.#taken] < end;) {
      const from = this.#taken;
      const exit = Math.max(instant, timing.exit(rows.times[from]));
      const to = firstRowFrom(rows, Math.min(end, timing.start(exit)), from);
      this.#taken = to === rows.size ? 0 : to;
      if (to === rows.size) this.#waiting.shift();
      if (exit === instant) continue;
      if (exit !== this.#exits.last) this.#exits.push(exit);
      const pane = sliceTimed(rows, from, to);
      for (const read of this.readers) read(pane, exit);
    }
  }
}
