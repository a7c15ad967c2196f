// When a window moves, and which times it holds. Whatever its edges, a window at an instant holds the half-open
// stretch `start <= t < end`, since times are whole ticks.

import type { Window } from '../plan/window.js';

export class Timing {
  readonly #step: number;
  /** From an instant to the start and to the end of its stretch. */
  readonly #toStart: number;
  readonly #toEnd: number;

  constructor({ range, step, closed }: Window) {
    this.#step = step;
    this.#toStart = (closed === 'right' ? 1 : 0) - range;
    this.#toEnd = closed === 'left' ? 0 : 1;
  }

  /** Its last instant at or before `time`. */
  latest(time: number): number {
    if (!Number.isFinite(time)) return time;
    // The remainder is exact, where a quotient would round.
    const past = time % this.#step;
    return time - (past < 0 ? past + this.#step : past);
  }

  /** Its first instant after `time`. */
  next(time: number): number {
    return this.latest(time) + this.#step;
  }

  start(instant: number): number {
    return this.latest(instant) + this.#toStart;
  }

  end(instant: number): number {
    return this.latest(instant) + this.#toEnd;
  }

  /** The first instant at which its end has passed `time`. */
  entry(time: number): number {
    return this.next(time - this.#toEnd);
  }

  /** The first instant at which its start has passed `time`. */
  exit(time: number): number {
    return this.next(time - this.#toStart);
  }
}

/** How far before a time the rows go that the window held at its latest instant. */
export function reachOf({ range, step }: Window): number {
  return range + step;
}
