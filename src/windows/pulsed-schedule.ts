// The instants of a window under a pulse. At each, the window is as it was at its own latest step.

import type { Pulse, Span } from '../plan/window.js';
import type { Schedule } from './schedule.js';

export class PulsedSchedule implements Schedule {
  readonly #steps: Schedule;
  readonly #beats: Schedule;
  readonly #first: number;
  readonly #last: number;

  /** `beats` are the pulse's ticks, before its start and end bound them. */
  constructor(steps: Schedule, beats: Schedule, { start = -Infinity, end }: Pulse) {
    this.#steps = steps;
    this.#beats = beats;
    this.#first = start;
    this.#last = end === undefined ? Infinity : beats.latest(end);
  }

  latest(time: number): number {
    return time < this.#first ? -Infinity : Math.min(this.#beats.latest(time), this.#last);
  }

  next(time: number): number {
    return time >= this.#last ? Infinity : Math.max(this.#beats.next(time), this.#first);
  }

  before(instant: number, span: Span): number {
    return this.#steps.before(this.#steps.latest(instant), span);
  }

  firstPast(time: number, span: Span): number {
    return this.next(this.#steps.firstPast(time, span) - 1);
  }
}
