// Holds a stream's rows until the instant at which they enter a window, then hands them to the window's scans, cut
// into panes and marked with the instant at which they leave. A count window retracts its rows itself.

import type { StreamWindow, Window } from '../../plan/window.js';
import { windowKey } from '../../plan/window.js';
import type { TimedBatch } from '../../values/batch.js';
import { firstRowFrom, gatherTimed, sliceTimed } from '../../values/batch.js';
import { spend } from '../../values/effort.js';
import { Queue } from '../../values/queue.js';
import type { Tick } from '../../values/time.js';
import { Timing } from '../../windows/timing.js';
import { LastRows } from './last-rows.js';
import type { Selector } from './selector.js';

export type Reader = (rows: TimedBatch, sign: 1 | -1, exit?: number) => void;

/** A window with a fixed start or none, in a checkpoint. */
export interface SavedWindow {
  /** The time of the first row that it has not had. */
  readonly floor: number;
  /** Those that a count window holds. */
  readonly rows: TimedBatch | undefined;
  readonly isEmpty: boolean;
}

/** What takes a stream's rows and watermarks for a window. */
export type Supplied = Pick<WindowFeed, 'stream' | 'window' | 'key' | 'timing' | 'watermark' | 'suppliedTo' | 'append'>;

/** What a query moves from instant to instant: a window, or an operator that takes the rows of one at its own pace. */
export interface Feed extends Supplied, Pick<WindowFeed, 'isEmpty' | 'nextChange' | 'expire' | 'feed'> {
  readonly gainedAt: number | undefined;
  readonly lostAt: number | undefined;
  /** It may have had an instant that its rows no longer tell of. A window that only grows, or counts rows, cannot have. */
  readonly forgetsInstants: boolean;
  /** Only for a window with a fixed start, or none. */
  save(instant: number): unknown;
  restore(state: unknown): void;
}

export class WindowFeed implements Feed {
  readonly stream: string;
  readonly window: Window;
  readonly key: string;
  readonly timing: Timing;
  readonly readers: Reader[] = [];
  /** The last instant at which the window gained rows, and at which it lost some. */
  gainedAt: number | undefined;
  lostAt: number | undefined;
  /** Every row before `watermark` has come. For a lagged window that is fed by itself, only those before `suppliedTo`. */
  watermark = -Infinity;
  suppliedTo = Infinity;

  readonly #select: Selector | undefined;
  readonly #lastRows: LastRows | undefined;
  readonly #waiting = new Queue<TimedBatch>();
  /** How many rows of the first waiting batch are done with. */
  #taken = 0;
  /** When the rows in the window will leave, unless `lastRows` knows. */
  readonly #exits = new Queue<number>();
  /** A checkpoint stands for the rows before this time. */
  #floor = -Infinity;

  constructor({ stream, window }: StreamWindow, tick: Tick, select?: Selector) {
    this.stream = stream;
    this.window = window;
    this.key = windowKey({ stream, window });
    this.timing = new Timing(window, tick);
    this.#select = select;
    this.#lastRows = window.rows === undefined ? undefined : new LastRows(window.rows);
  }

  get isEmpty(): boolean {
    return this.#lastRows?.isEmpty ?? this.#exits.length === 0;
  }

  get forgetsInstants(): boolean {
    return this.timing.isScheduled || this.window.from.kind === 'ago';
  }

  held(): unknown {
    return [this.#waiting, this.#exits, this.#lastRows];
  }

  get #nextExit(): number {
    return this.#lastRows?.nextExit ?? this.#exits.first ?? Infinity;
  }

  append(rows: TimedBatch): void {
    const { ceiling } = this.timing;
    const size = ceiling === Infinity ? rows.size : firstRowFrom(rows, ceiling);
    const from = this.#floor === -Infinity ? 0 : firstRowFrom(rows, this.#floor);
    if (from < size) this.#waiting.push(sliceTimed(rows, from, size));
  }

  /** The next of the rows that have yet to enter. */
  upcoming(most: number): TimedBatch[] {
    const batches: TimedBatch[] = [];
    for (let i = 0, left = most; i < this.#waiting.length && left > 0; i++) {
      const [rows, from] = [this.#waiting.at(i), i === 0 ? this.#taken : 0];
      batches.push(sliceTimed(rows, from, Math.min(rows.size, from + left)));
      left -= rows.size - from;
    }
    return batches;
  }

  save(instant: number): SavedWindow {
    return { floor: this.timing.end(instant), rows: this.#lastRows?.contents(), isEmpty: this.isEmpty };
  }

  restore({ floor, rows, isEmpty }: SavedWindow): void {
    this.#floor = floor;
    if (rows) this.#waiting.push(rows);
    else if (!isEmpty) this.#exits.push(Infinity);
  }

  /** The time of the first row that has yet to enter, or Infinity. */
  get nextRow(): number {
    return this.#waiting.first?.times[this.#taken] ?? Infinity;
  }

  /** The first instant at which the window's content may change. */
  get nextChange(): number {
    const nextRow = this.#waiting.length > 0 ? this.nextRow : Math.min(this.watermark, this.suppliedTo);
    return Math.min(this.timing.entry(nextRow), this.#nextExit);
  }

  /** Notes that rows leave at this instant. Unless the window counts them, `retain` does the retracting. */
  expire(instant: number): void {
    if (this.#nextExit > instant) return;
    if (this.#lastRows) return this.#retract(this.#lastRows.expire(instant), instant);
    while (this.#nextExit <= instant) this.#exits.shift();
    this.lostAt = instant;
  }

  /** Hands on the waiting rows that are in the window at `instant`, and drops those that it has already passed. */
  feed(instant: number, dataflow?: { readonly isBlocked: boolean }): void {
    if (this.#waiting.length === 0) return;
    const { timing } = this;
    const end = timing.end(instant);
    for (let rows; (rows = this.#waiting.first) && rows.times[this.#taken] < end;) {
      // Panes must reach their `retain` in order, so none may overtake one that waits for a database.
      if (dataflow?.isBlocked) return;
      const from = this.#taken;
      const exit = Math.max(instant, timing.exit(rows.times[from]));
      const to = firstRowFrom(rows, exit === Infinity ? end : Math.min(end, timing.start(exit)), from);
      this.#taken = to === rows.size ? 0 : to;
      if (to === rows.size) this.#waiting.shift();
      if (exit > instant) this.#enter(sliceTimed(rows, from, to), instant, exit);
    }
  }

  give(rows: TimedBatch, sign: 1 | -1, exit?: number): void {
    for (const read of this.readers) read(rows, sign, exit);
    spend(rows.size);
  }

  #enter(pane: TimedBatch, instant: number, exit: number): void {
    const selected = this.#select?.(pane);
    if (selected?.rows.length === 0) return;
    this.gainedAt = instant;
    if (!this.#lastRows) {
      if (exit !== this.#exits.last) this.#exits.push(exit);
      return this.give(selected ? gatherTimed(pane, selected.rows) : pane, 1, exit);
    }
    const { entered, displaced } = this.#lastRows.add(pane, exit, selected);
    this.#retract(displaced, instant);
    this.give(entered, 1);
  }

  #retract(rows: TimedBatch | undefined, instant: number): void {
    if (!rows) return;
    this.lostAt = instant;
    this.give(rows, -1);
  }
}
