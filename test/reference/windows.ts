// What a window holds at an instant.

import { type Event, SECOND, type Term, type Window } from './scenario.js';
import { latestStep, timeAt } from './steps.js';

/** An event that a window's WHERE lets in, and the partitions that it is in. */
export interface Member extends Event {
  readonly partitions: readonly Term[];
}

export interface Feed {
  readonly window: Window;
  /** In order of time, then of arrival. */
  readonly events: readonly Member[];
}

export function closedEnds({ closed, step, extent }: Window): 'LEFT' | 'RIGHT' | 'BOTH' {
  if (closed) return closed;
  if (step !== undefined || (extent.kind === 'fixed' && extent.to !== undefined)) return 'LEFT';
  return extent.kind === 'sliding' ? 'RIGHT' : 'BOTH';
}

/** So many units before the window's own latest instant. */
export function ago(window: Window, instant: number, units: number): number {
  if (window.step === undefined) return instant - units * SECOND;
  return timeAt(window, latestStep(window, window.step, instant) - units);
}

export function edgesAt(window: Window, instant: number): { start: number; end: number } {
  const { extent, step } = window;
  const own = ago(window, instant, 0);
  switch (extent.kind) {
    case 'now':
      return { start: own, end: own };
    case 'unbounded':
      return { start: -Infinity, end: own };
    case 'sliding': {
      const { range, lag = 0 } = extent;
      return { start: ago(window, instant, range + lag), end: ago(window, instant, lag) };
    }
    case 'fixed': {
      const isToCome = step === undefined && extent.to !== undefined && instant < extent.to;
      return { start: extent.from, end: isToCome ? -Infinity : Math.min(own, extent.to ?? Infinity) };
    }
  }
}

export function hasPassed(window: Window, end: number, time: number): boolean {
  return time < end || (time === end && closedEnds(window) !== 'LEFT');
}

export function contentAt({ window, events }: Feed, instant: number): Member[] {
  const { start, end } = edgesAt(window, instant);
  const within = events.filter(
    ({ time }) => hasPassed(window, end, time) && (time > start || (time === start && closedEnds(window) !== 'RIGHT')),
  );
  const isAmongLast = (at: number, partition: Term): boolean =>
    within.slice(at).filter((later) => later.partitions.includes(partition)).length <= (window.rows ?? Infinity);
  return within.filter(({ partitions }, at) => partitions.some((partition) => isAmongLast(at, partition)));
}
