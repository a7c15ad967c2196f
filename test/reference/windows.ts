// The instants of a replay, and what a window holds at each.

import type { Window } from './scenario.js';

/** A window's own latest instant. */
function endAt(window: Window, instant: number): number {
  return Math.floor(instant / window.step) * window.step;
}

function hasPassed(window: Window, instant: number, time: number): boolean {
  const end = endAt(window, instant);
  return time < end || (time === end && (window.closed === 'RIGHT' || window.closed === 'BOTH'));
}

export function holds(window: Window, instant: number, time: number): boolean {
  const start = endAt(window, instant) - window.range;
  return hasPassed(window, instant, time) && (time > start || (time === start && window.closed !== 'RIGHT'));
}

/** `times` are those of the events on all of the windows' streams. */
export function instantsOf(windows: readonly Window[], times: readonly number[]): number[] {
  if (times.length === 0) return [];
  const first = Math.min(...times);
  const last = Math.max(...times);
  const instants: number[] = [];
  for (let second = first; ; second++) {
    if (!windows.some((window) => second % window.step === 0)) continue;
    if (windows.some((window) => hasPassed(window, second, first))) instants.push(second);
    if (windows.every((window) => hasPassed(window, second, last))) return instants;
  }
}
