// Times from outside, as ticks: the host's clock, and the times that users give.

import { OntideError } from '../values/errors.js';
import { shortened } from '../values/phrases.js';
import { formatTime, parseTime, parseTimestamp, type Tick } from '../values/time.js';

/** Milliseconds since the Unix epoch. It is always passed in, so that it is plain where it can enter an answer. */
export type WallClock = () => number;

export function millisToTicks(millis: number, tick: Tick): number {
  return Math.floor(tick <= 1e6 ? millis * (1e6 / tick) : millis / (tick / 1e6));
}

export function ticksToMillis(ticks: number, tick: Tick): number {
  return (ticks * tick) / 1e6;
}

export function timeText(time: string | Date): string {
  return time instanceof Date && !Number.isNaN(time.getTime()) ? time.toISOString() : String(time);
}

/** A time that a user gave as `what`, in ticks. */
export function readTime(time: string | Date, what: string, tick: Tick): number {
  const text = timeText(time);
  const ticks = parseTime(text, tick);
  if (ticks !== undefined) return ticks;
  const given = `${what} ${JSON.stringify(shortened(text))}`;
  if (parseTimestamp(text) === undefined) {
    throw new OntideError('invalid', `${given} is not a time`, undefined, 'Write a time as in 2026-03-01T10:00:00Z.');
  }
  const [first, last] = [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER].map((end) => formatTime(end, tick));
  const hint = `With this project's tick, times go from ${first} to ${last}.`;
  throw new OntideError('invalid', `${given} is out of range`, undefined, hint);
}
