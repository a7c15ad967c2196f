// Brings a stream's rows to some of a query's windows: from the live feed while it is abreast of that, and otherwise
// from the row log. A lane for a lagged window stays behind on purpose, and one for a fixed window skips all but its
// stretch.

import type { RunningQuery } from '../../../engine/running-query.js';
import { windowKey, type StreamWindow } from '../../../plan/window.js';
import type { RowLog } from '../../../store/row-log.js';
import type { TimedBatch } from '../../../values/batch.js';
import type { Tick } from '../../../values/time.js';
import { Timing } from '../../../windows/timing.js';
import type { Input } from '../evaluation/inbox.js';
import { Cursor, type Retry } from './cursor.js';
import { isBefore, markAfterRows, markAt, type Mark } from './mark.js';

/** A lagged lane reads this part of its lag ahead, so that it does not go to the store for every instant. */
const LOOK_AHEAD = 1 / 256;

export interface LaneOptions {
  readonly log: RowLog;
  readonly tick: Tick;
  /** On one stream. A lagged lane has just one. */
  readonly windows: readonly StreamWindow[];
  /** In ticks, for a lane that stays behind. */
  readonly lag?: number;
  /** How far the stream has been fed. */
  readonly fed: Mark;
  /** It may read to the end of the stream's `history`, though the stream has no such watermark yet. */
  readonly presumes: boolean;
  /** It reads no earlier rows. */
  readonly floor: number;
  readonly readers: ReadonlySet<RunningQuery>;
  readonly retry?: Retry;
}

export class Lane {
  readonly stream: string;
  readonly windows: readonly StreamWindow[];
  readonly isLagged: boolean;
  /** The rows that it has given since its windows last held an instant back. */
  spare = 0;
  /** The first instant that it has not completed. */
  due = -Infinity;
  readonly #options: LaneOptions;
  readonly #keys: ReadonlySet<string>;
  readonly #timings: readonly Timing[];
  readonly #ceiling: number;
  readonly #release: () => void;
  #floor: number;
  #fed: Mark;
  /** Undefined until it has begun. */
  #position: Mark | undefined;
  #watermark = -Infinity;
  #cursor: Cursor | undefined;

  constructor(options: LaneOptions) {
    const { log, tick, windows, lag, fed, floor } = options;
    this.stream = windows[0].stream;
    this.windows = windows;
    this.isLagged = lag !== undefined;
    this.#options = options;
    this.#keys = new Set(windows.map(windowKey));
    this.#timings = windows.map(({ window }) => new Timing(window, tick));
    this.#ceiling = Math.max(...this.#timings.map(({ ceiling }) => ceiling));
    this.#floor = floor;
    this.#fed = fed;
    this.#release = log.claim(this.stream, this);
  }

  get neededFrom(): number {
    const time = Math.max(this.#floor, this.#position?.time ?? -Infinity);
    return time < this.#ceiling ? time : Infinity;
  }

  /** How far it may go. */
  get target(): Mark {
    const presumed = this.#options.presumes ? this.#endOfHistory() : -Infinity;
    return presumed > this.#fed.time ? markAt(presumed) : this.#fed;
  }

  /** Whether the log has rows, or a stretch with none, that would bring its windows further. */
  get isBehind(): boolean {
    if (!this.#position) return true;
    return this.isLagged ? this.#watermark < this.target.time : isBefore(this.#position, this.target);
  }

  /** Its windows need no rows from before this time. */
  begin(floor: number): void {
    this.#floor = Math.max(this.#floor, floor);
    this.#moveTo(markAt(-Infinity));
  }

  /** Rows that it does not take now, it reads from the log when they are wanted. */
  take({ rows, mark }: Input, hasRoom: boolean): void {
    const position = this.#position;
    const isAbreast = position?.time === this.#fed.time && position.count === this.#fed.count;
    this.#fed = mark;
    if (!position) return;
    if (!rows || !hasRoom || !isAbreast || !this.#takesLiveRows(position)) return this.#moveTo(position);
    for (const batch of rows) this.#give(batch);
    this.#moveTo(isBefore(mark, position) ? position : mark);
    this.#options.log.trim(this.stream, mark.time);
  }

  /** While it is behind: gives a few rows, or a promise after which to call again. */
  read(): Promise<void> | undefined {
    const { log, retry } = this.#options;
    const position = this.#position as Mark;
    const cursor = (this.#cursor ??= new Cursor(log, this.stream, position, this.#endOfRead(), retry));
    const rows = cursor.next();
    if (rows instanceof Promise) return rows;
    if (rows) this.#give(rows);
    const reached = rows ? markAfterRows(position, rows) : cursor.end;
    if (!isBefore(reached, cursor.end)) {
      cursor.close();
      this.#cursor = undefined;
    }
    this.#moveTo(reached);
    return undefined;
  }

  close(): void {
    this.#cursor?.close();
    this.#release();
  }

  /** The live feed lacks the rows of a stream's `history`, which may lie just before its own first row. */
  #takesLiveRows({ time }: Mark): boolean {
    return !this.isLagged && !this.#cursor && time >= this.#endOfHistory();
  }

  #endOfHistory(): number {
    const older = this.#options.log.prehistoryOf(this.stream);
    return older ? Math.min(older.boundary(), older.history.latest + 1) : -Infinity;
  }

  #endOfRead(): Mark {
    const { target } = this;
    const { lag } = this.#options;
    let end = this.#ceiling;
    if (lag !== undefined) {
      const [timing] = this.#timings;
      end = timing.end(timing.passing(target.time) - 1) + Math.floor(lag * LOOK_AHEAD);
    }
    return end <= target.time ? markAt(end) : target;
  }

  #give(rows: TimedBatch): void {
    this.spare += rows.size;
    for (const running of this.#options.readers) running.append(this.stream, rows, this.#keys);
  }

  #moveTo(mark: Mark): void {
    const { target } = this;
    let position = mark;
    if (position.time < this.#floor) position = target.time < this.#floor ? target : markAt(this.#floor);
    if (position.time >= this.#ceiling && !this.#cursor) {
      if (isBefore(position, target)) position = target;
      // A run that had seen no event from then on would stop short of this window's instant.
      for (const running of this.#options.readers) running.notice(Infinity, this.#ceiling - 1);
    }
    this.#position = position;
    const [timing] = this.#timings;
    const { time } = position;
    // An instant of a lagged window is complete once its stream has passed it, and its own rows have been read.
    const watermark = this.isLagged ? Math.min(target.time, timing.horizon(timing.entry(time)) - 1) : time;
    this.#watermark = watermark;
    this.due = Infinity;
    for (const each of this.#timings) this.due = Math.min(this.due, each.passing(watermark));
    for (const running of this.#options.readers) running.advance(this.stream, watermark, this.#keys, time);
  }
}
