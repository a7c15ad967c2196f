// CQL's windows, straight from their definitions. Times are ticks.

import type { Dice } from '../generate/dice.js';
import type { Event } from './world.js';

export interface Window {
  readonly text: string;
  /** Whether a row of time `t` is in the stretch at the window's instant `c`. */
  readonly spans: (t: number, c: number) => boolean;
  readonly step?: number;
  /** Only the last so many rows, for each value of some columns. */
  readonly rows?: number;
  readonly partition?: readonly string[];
  readonly isNow?: boolean;
  /** How long after its time a row can first be in the window. */
  readonly delay?: number;
}

export const UNBOUNDED: Window = { text: '', spans: (t, c) => t <= c };

/** `partitions` are the columns that rows can be counted by. With none, rows have no order, and are not counted. */
export function randomWindow(dice: Dice, partitions: readonly string[]): Window {
  const [range, step, lag, rows] = [dice.between(1, 4), dice.between(1, 3), dice.between(1, 2), dice.between(1, 3)];
  const within = (t: number, c: number): boolean => c - range <= t && t <= c;
  const partition = dice.some(1, 2, partitions);
  const counted = `PARTITION BY ${partition.join(', ')} ROWS ${rows}`;
  const counts = Number(partitions.length > 0);
  const window =
    (text: string, spans: Window['spans'], more = {}) =>
    () => ({ text: `[${text}]`, spans, ...more });
  return dice.weighted<Window>(
    [3, window('NOW', (t, c) => t === c, { isNow: true })],
    [1, window('UNBOUNDED', UNBOUNDED.spans)],
    [5, window(`RANGE ${range}`, within)],
    [3, window(`RANGE ${range} SECONDS SLIDE ${step} SECONDS`, within, { step })],
    [
      1,
      window(
        `RANGE ${step} ${dice.pick(['TUMBLING', `SLIDE ${step} CLOSED LEFT`])}`,
        (t, c) => c - step <= t && t < c,
        { step, delay: 1 },
      ),
    ],
    [1, window(`RANGE ${range} SLIDE ${step} CLOSED RIGHT`, (t, c) => c - range < t && t <= c, { step })],
    [
      1,
      window(`FROM NOW - ${range + lag} SECONDS TO NOW - ${lag} SECONDS`, (t, c) => within(t, c - lag), { delay: lag }),
    ],
    [2 * counts, window(`ROWS ${rows}`, UNBOUNDED.spans, { rows })],
    [2 * counts, window(counted, UNBOUNDED.spans, { rows, partition })],
    [counts, window(`ROWS ${rows} SLIDE ${step} SECONDS`, UNBOUNDED.spans, { rows, step })],
    [counts, window(`${counted} RANGE ${range}`, within, { rows, partition })],
  );
}

/** What the window held at its own latest instant. */
export function contentAt(window: Window, events: readonly Event[], time: number): Event[] {
  const { spans, step = 1, rows = Infinity, partition = [] } = window;
  const inStretch = events.filter(({ t }) => spans(t, Math.floor(time / step) * step));
  const isAlike = (a: Event, b: Event): boolean => partition.every((column) => a[column] === b[column]);
  return inStretch.filter((row, i) => inStretch.slice(i + 1).filter((later) => isAlike(row, later)).length < rows);
}

/** The events are told apart by identity, so a row that takes the place of its equal is a change. */
export function isInstant(window: Window, events: readonly Event[], time: number, seesEmptying: boolean): boolean {
  if (window.step) return time % window.step === 0;
  const [before, now] = [time - 1, time].map((each) => contentAt(window, events, each));
  if (window.isNow && !seesEmptying) return now.length > 0;
  return before.length !== now.length || now.some((row, i) => row !== before[i]);
}

/** The first instant at which the window's end has passed this time. */
export function passing({ step = 1, delay = 0 }: Window, time: number): number {
  return Math.ceil((time + delay) / step) * step;
}
