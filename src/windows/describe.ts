// Windows in words, for `explain`.

import type { StreamWindow, Window } from '../plan/window.js';
import type { Tick } from '../values/time.js';
import { formatDuration } from '../values/time.js';

/** As a query would write it. */
export function spellWindow({ range, step, closed }: Window, tick: Tick): string {
  const edges = closed === 'left' ? '' : ` CLOSED ${closed.toUpperCase()}`;
  return `[RANGE ${formatDuration(range, tick)} STEP ${formatDuration(step, tick)}${edges}]`;
}

export function describeWindow({ stream, window }: StreamWindow, tick: Tick): string {
  const open = window.closed === 'right' ? '(' : '[';
  const close = window.closed === 'left' ? ')' : ']';
  const stretch = `${open}c - ${formatDuration(window.range, tick)}, c${close}`;
  const instants = `each multiple c of ${formatDuration(window.step, tick)}`;
  return `${stream} ${spellWindow(window, tick)}: at ${instants}, it holds the rows stamped in ${stretch}`;
}
