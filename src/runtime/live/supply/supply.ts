// Gives a running query its rows, past and live, in lanes that keep abreast in time. It reads the row log only when it
// is asked to, and no further ahead than the next instant needs, so any stretch of the past takes bounded memory.

import type { Program } from '../../../engine/program.js';
import type { RunningQuery } from '../../../engine/running-query.js';
import { windowKey, type StreamWindow } from '../../../plan/window.js';
import type { Tick } from '../../../values/time.js';
import { reachOf } from '../../../windows/timing.js';
import { millisToTicks } from '../../clock.js';
import type { Input } from '../evaluation/inbox.js';
import type { Retry } from './cursor.js';
import { floorOf, type History } from './history.js';
import { Lane } from './lane.js';
import { earliestNeeded, startOfFull } from './window-start.js';

/** A lane gives so many rows beyond what the next instant needs. The rest wait in the log. */
const SPARE_ROWS = 131_072;
/** A window that lags by this many milliseconds reads the log by itself. A shorter lag costs less in memory. */
const LONG_LAG = 60_000;

/** Whether some work was done, or a promise after which there may be more. */
export type Step = boolean | Promise<void>;

export interface SupplyStart {
  /** The windows are to be full at this time. */
  readonly after: number;
  /** A time that may be later, up to which nothing is to be given. Undefined while that is not yet known. */
  readonly opening?: () => number | undefined;
  readonly retry?: Retry;
}

function longLagOf({ window }: StreamWindow, tick: Tick): number | undefined {
  if (window.to.kind === 'at') return undefined;
  const lag = reachOf({ ...window, from: window.to, step: undefined }, tick) - 1;
  return lag > 0 && lag >= millisToTicks(LONG_LAG, tick) ? lag : undefined;
}

export class Supply {
  readonly #history: History;
  readonly #start: SupplyStart;
  readonly #lanes: Lane[] = [];
  readonly #readers = new Set<RunningQuery>();
  readonly #programs: Program[] = [];
  #hasBegun = false;
  #beginning: Promise<void> | undefined;
  #fault: { readonly error: unknown } | undefined;

  /** The log keeps its rows from now on, until it is closed. */
  constructor(history: History, start: SupplyStart) {
    this.#history = history;
    this.#start = start;
    const { log, tick, checkpoint } = history;
    const windows = [...new Map(history.windows.map((window) => [windowKey(window), window])).values()];
    for (const stream of history.streams) {
      const older = log.prehistoryOf(stream.name);
      // For a run that is asked for the past, that of a stream with no row of its own yet is its history.
      const presumes = stream.watermark === -Infinity && start.after > -Infinity && !start.opening;
      const add = (own: StreamWindow[], lag?: number): void => {
        const needs = own.map((each) => earliestNeeded(each, start.after, tick, checkpoint));
        const floor = Math.max(Math.min(...needs), floorOf(log, stream, own[0], tick));
        const { mark: fed } = stream;
        const { retry } = start;
        this.#lanes.push(
          new Lane({ log, tick, windows: own, lag, fed, presumes, floor, readers: this.#readers, retry }),
        );
      };
      const together: StreamWindow[] = [];
      for (const window of windows.filter((each) => each.stream === stream.name)) {
        // A log that is all in memory holds a lag's rows anyway.
        const lag = log.isStored(stream.name) || older ? longLagOf(window, tick) : undefined;
        if (lag !== undefined || window.window.to.kind === 'at') add([window], lag);
        else together.push(window);
      }
      if (together.length > 0) add(together);
    }
  }

  /** Before the first step. */
  attach(running: RunningQuery, program: Program): void {
    this.#readers.add(running);
    this.#programs.push(program);
  }

  detach(running: RunningQuery): void {
    this.#readers.delete(running);
  }

  take(input: Input): void {
    const due = this.#due();
    for (const lane of this.#lanes) {
      if (lane.due <= due) lane.spare = 0;
      if (lane.stream === input.stream) lane.take(input, lane.spare < SPARE_ROWS);
    }
  }

  /** Once its readers have done all that they can: gives them more from the log, for the instants up to `limit`. */
  step(limit = Infinity): Step {
    if (this.#fault) throw this.#fault.error;
    if (!this.#hasBegun) return this.#beginning ?? this.#begin();
    const due = Math.min(this.#due(), limit);
    let next: Lane | undefined;
    for (const lane of this.#lanes) {
      if (lane.due <= due) lane.spare = 0;
      const isWanted = lane.isLagged ? lane.due <= due : lane.spare < SPARE_ROWS;
      if (isWanted && lane.isBehind && (!next || lane.due < next.due)) next = lane;
    }
    return next ? (next.read() ?? true) : false;
  }

  close(): void {
    for (const lane of this.#lanes) lane.close();
    for (const running of this.#readers) running.cancel();
  }

  #due(): number {
    let due = Infinity;
    for (const lane of this.#lanes) due = Math.min(due, lane.due);
    return due;
  }

  #begin(): Step {
    const opening = this.#start.opening ? this.#start.opening() : -Infinity;
    if (opening === undefined) return false;
    const after = Math.max(this.#start.after, opening);
    const begin = (floors: readonly number[]): void => {
      for (const running of this.#readers) running.skipTo(opening);
      this.#lanes.forEach((lane, i) => lane.begin(floors[i]));
      this.#hasBegun = true;
    };
    const floors = this.#lanes.map(async (lane) =>
      Math.min(...(await Promise.all(lane.windows.map((window) => this.#startOf(window, lane, after))))),
    );
    this.#beginning = Promise.all(floors)
      .then(begin)
      .catch((error: unknown) => void (this.#fault = { error }));
    return this.#beginning;
  }

  async #startOf(window: StreamWindow, lane: Lane, after: number): Promise<number> {
    const { log, tick, checkpoint } = this.#history;
    const floors = Array.from(this.#readers, (running) => running.floorOf(windowKey(window)));
    const from = Math.max(earliestNeeded(window, after, tick, checkpoint), lane.neededFrom, Math.min(...floors));
    const search = { log, after, from, watermark: lane.target.time };
    const starts = await Promise.all(this.#programs.map((program) => startOfFull(window, { ...search, program })));
    return Math.min(...starts.map((start) => start ?? from));
  }
}
