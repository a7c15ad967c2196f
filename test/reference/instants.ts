// The instants of a replay.

import { type QueryHead, SECOND, type Window } from './scenario.js';
import { latestStep, timeAt } from './steps.js';
import { type Feed, ago, contentAt, edgesAt, hasPassed } from './windows.js';

export interface Bounds {
  /** The times of the first and the last event on the source streams. */
  readonly first: number;
  readonly last: number;
  /** Runs on to this time, in place of stopping. */
  readonly until?: number;
}

export function fixedEnd({ extent }: Window): number | undefined {
  return extent.kind === 'fixed' ? extent.to : undefined;
}

function changesOf(feed: Feed, operator: QueryHead['operator']): number[] {
  const { extent } = feed.window;
  const lag = extent.kind === 'sliding' ? (extent.lag ?? 0) * SECOND : 0;
  const delays = [lag];
  if (extent.kind === 'sliding') delays.push(lag + extent.range * SECOND, lag + extent.range * SECOND + 1);
  if (extent.kind === 'now' && operator !== 'RSTREAM') delays.push(1);
  const times = feed.events.flatMap(({ time }) => delays.map((delay) => time + delay));
  return times.filter((time) => {
    const [before, now] = [contentAt(feed, time - 1), contentAt(feed, time)];
    return before.length !== now.length || before.some((event) => !now.includes(event));
  });
}

function ownInstants(feed: Feed, operator: QueryHead['operator'], from: number, to: number): number[] {
  const { window } = feed;
  const { step } = window;
  if (step === undefined) {
    const end = fixedEnd(window);
    return end === undefined ? changesOf(feed, operator) : [end];
  }
  const instants: number[] = [];
  for (let units = latestStep(window, step, from); timeAt(window, units) <= to; units += step) {
    instants.push(timeAt(window, units));
  }
  return instants;
}

/** A time by which the window has passed the last event. */
function passedBy(window: Window, last: number): number {
  const { step } = window;
  return step === undefined ? (fixedEnd(window) ?? last) : timeAt(window, latestStep(window, step, last) + step);
}

/** Lag aside. A fixed window without a step has done all it can once its one instant has come. */
function isThrough(window: Window, instant: number, last: number): boolean {
  const end = window.step === undefined ? fixedEnd(window) : undefined;
  return end === undefined ? hasPassed(window, ago(window, instant, 0), last) : instant >= end;
}

export function instantsOf(feeds: readonly Feed[], operator: QueryHead['operator'], bounds: Bounds): number[] {
  const { first, last, until } = bounds;
  if (first > last) return [];
  const windows = feeds.map(({ window }) => window);
  const horizon = until ?? Math.max(...windows.map((window) => passedBy(window, last)));
  const all = [...new Set(feeds.flatMap((feed) => ownInstants(feed, operator, first, horizon)))].sort((a, b) => a - b);
  const stop = until ?? all.find((instant) => windows.every((window) => isThrough(window, instant, last))) ?? Infinity;
  const hasStarted = (instant: number): boolean =>
    windows.some((window) => hasPassed(window, edgesAt(window, instant).end, first));
  return all.filter((instant) => hasStarted(instant) && instant <= stop);
}
