// When a window moves, and which times it holds. Whatever its edges, a window at an instant holds the half-open
// stretch `start <= t < end`, since times are whole ticks.

import type { Edge, Span, Window } from '../plan/window.js';
import { ticks } from '../plan/window.js';
import type { Tick } from '../values/time.js';
import type { Schedule } from './schedule.js';
import { scheduleOf } from './schedule.js';

const NO_LAG = ticks(0);

/** No watermark gets beyond the safe integers, and arithmetic there is inexact. */
function reachable(instant: number): number {
  return instant > Number.MAX_SAFE_INTEGER ? Infinity : instant;
}

export class Timing {
  /** Its instants do not depend on its rows. */
  readonly isScheduled: boolean;
  /** No row from this time on ever enters. */
  readonly ceiling: number;
  /** Its last instant, if a pulse has an end. Otherwise Infinity. */
  readonly last: number;
  readonly #schedule: Schedule;
  readonly #from: Edge;
  readonly #to: Edge;
  /** 1 where the start is open, and where the end is closed. */
  readonly #pastStart: number;
  readonly #pastEnd: number;

  constructor(window: Window, tick: Tick) {
    const { from, to, closed, step, pulse } = window;
    this.#schedule = scheduleOf(window, tick);
    this.#from = from;
    this.#to = to;
    this.#pastStart = closed === 'right' ? 1 : 0;
    this.#pastEnd = closed === 'left' ? 0 : 1;
    this.isScheduled = step !== undefined || to.kind === 'at';
    this.last = pulse?.end === undefined ? Infinity : this.#schedule.latest(pulse.end);
    this.ceiling = to.kind === 'at' ? to.time + this.#pastEnd : this.end(this.last);
  }

  /** Its last instant at or before `time`. Without a step, any tick may be one. */
  latest(time: number): number {
    return Number.isFinite(time) ? this.#schedule.latest(time) : time;
  }

  /** Its first instant after `time`. */
  next(time: number): number {
    return Number.isFinite(time) ? reachable(this.#schedule.next(time)) : time;
  }

  /** Its edge as a query would state it, open or closed. */
  edge(which: 'start' | 'end', instant: number): number {
    const edge = which === 'start' ? this.#from : this.#to;
    const own = this.latest(Math.min(instant, this.last));
    if (edge.kind === 'at') return which === 'start' ? edge.time : Math.min(own, edge.time);
    return Number.isFinite(own) ? this.#schedule.before(own, edge.span) : own;
  }

  start(instant: number): number {
    return this.edge('start', instant) + this.#pastStart;
  }

  end(instant: number): number {
    return this.edge('end', instant) + this.#pastEnd;
  }

  /** The watermark that completes an instant. Even a lagged window does not run ahead of its stream. */
  horizon(instant: number): number {
    return this.latest(instant) + this.#pastEnd;
  }

  /** The first instant whose horizon has passed `time`. */
  passing(time: number): number {
    return this.next(time - this.#pastEnd);
  }

  /** The first instant at which its end, lag aside, has passed `time`. Under a pulse, that may wait for a step. */
  reaching(time: number): number {
    return this.#firstPast(time - this.#pastEnd, NO_LAG);
  }

  /** The first instant at which its end has passed `time`. */
  entry(time: number): number {
    if (time >= this.ceiling) return Infinity;
    return this.#to.kind === 'at' ? this.passing(time) : this.#firstPast(time - this.#pastEnd, this.#to.span);
  }

  /** The first instant at which its start has passed `time`. */
  exit(time: number): number {
    if (this.#from.kind === 'ago') return this.#firstPast(time - this.#pastStart, this.#from.span);
    return time < this.#from.time + this.#pastStart ? -Infinity : Infinity;
  }

  #firstPast(time: number, span: Span): number {
    return Number.isFinite(time) ? reachable(this.#schedule.firstPast(time, span)) : time;
  }
}

/** Days and months are taken at their longest. */
function longest(span: Span, tick: Tick): number {
  return span.ticks + Math.ceil(((span.months * 31 + span.days) * 25 * 3600e9) / tick);
}

/** How far before a time the rows go that the window held at its latest instant; Infinity if there is no bound. */
export function reachOf({ from, step, pulse }: Window, tick: Tick): number {
  if (from.kind === 'at') return Infinity;
  const beat = step && pulse && pulse.every !== step.ticks ? pulse.every : 0;
  return longest(from.span, tick) + (step ? longest(step, tick) : 1) + beat;
}
