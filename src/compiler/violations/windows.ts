// How much of each stream is checked for violations: as much as a query holds of it at once, within a bound.

import type { StreamWindow, Window } from '../../plan/window.js';
import { ago, NOW_WINDOW, THE_BEGINNING, THE_INSTANT, ticks } from '../../plan/window.js';
import type { Tick } from '../../values/time.js';
import { reachOf } from '../../windows/timing.js';

/** Stands in for a window with no bound on its time or on its rows. */
const MOST_ROWS = 10_000;

export function lastTicks(range: number): Window {
  return { from: ago(ticks(range)), to: THE_INSTANT, closed: 'right' };
}

/** Two rows that are in the window together are fewer ticks apart than this. */
function rangeOf(window: Window, tick: Tick): number {
  const { to, closed } = window;
  const longest = reachOf({ ...window, step: undefined }, tick) - 1;
  return longest - (to.kind === 'ago' ? to.span.ticks : 0) + (closed === 'both' ? 1 : 0);
}

/** Windows with no step, so that a violation has the time of the row that completes it. */
export function checkedWindows(stream: string, read: readonly StreamWindow[], tick: Tick): StreamWindow[] {
  let [range, count] = [0, 0];
  for (const { window } of read.filter((each) => each.stream === stream)) {
    if (window.from.kind === 'ago') range = Math.max(range, rangeOf(window, tick));
    else count = Math.max(count, (window.selection ? undefined : window.rows) ?? MOST_ROWS);
  }
  const windows: Window[] = [range > 1 ? lastTicks(range) : NOW_WINDOW];
  if (count > 1) windows.push({ from: THE_BEGINNING, to: THE_INSTANT, closed: 'right', rows: count });
  return windows.map((window) => ({ stream, window }));
}
