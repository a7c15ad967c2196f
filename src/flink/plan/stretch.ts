// A stepped time window in the few numbers that a job needs of it. Any other window is refused here.

import type { StreamWindow } from '../../plan/window.js';
import { isWholeHistory, ticks, windowKey } from '../../plan/window.js';
import type { Tick } from '../../values/time.js';
import { spellWindow } from '../../windows/describe.js';
import { Refusal } from './refusal.js';

export const NANOS_PER_MICRO = 1000;
export const NANOS_PER_MILLI = 1_000_000;

/** In ticks. At an instant, with c the window's latest step, it holds the times in `c - oldest <= t < c - newest`. */
export interface Stretch {
  readonly oldest: number;
  readonly newest: number;
  readonly step: number;
  /** The time between its instants, which under a pulse is not its step. */
  readonly beat: number;
  readonly origin: number;
}

export function gcd(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : gcd(b, a % b);
}

export function floorMod(a: number, b: number): number {
  return ((a % b) + b) % b;
}

export function refuseWindow(of: StreamWindow, tick: Tick, what: string, hint?: string): never {
  const construct = `the window ${spellWindow(of.window, tick)} on ${of.stream}, ${what},`;
  throw new Refusal(construct, { mention: windowKey(of), hint });
}

export function stretchOf(of: StreamWindow, tick: Tick): Stretch {
  const { from, to, closed, origin = 0, pulse, rows, selection, momentary } = of.window;
  // Any tick may be an instant of NOW, and those with no event have no rows.
  const step = momentary ? ticks(1) : of.window.step;
  if (isWholeHistory(of)) throw new Refusal(`the whole history of ${of.stream}`, { mention: windowKey(of) });
  if (rows !== undefined) refuseWindow(of, tick, 'which counts rows', 'Give it a RANGE and a STEP in place of ROWS.');
  if (selection) refuseWindow(of, tick, 'which selects its events', 'Test them in the pattern instead.');
  if (from.kind === 'at' || to.kind === 'at') {
    refuseWindow(of, tick, 'which does not slide', 'Give it a RANGE and a STEP.');
  }
  if (!step) refuseWindow(of, tick, 'which has no step', 'Give it a STEP, or in SQL a SLIDE.');
  if ([from.span, to.span, step].some(({ months, days }) => months !== 0 || days !== 0)) {
    refuseWindow(of, tick, 'which follows a calendar', 'Give its lengths in hours, with an ORIGIN if need be.');
  }
  const beat = pulse?.every ?? step.ticks;
  const ticksInWholeMillis = NANOS_PER_MILLI / gcd(NANOS_PER_MILLI, tick);
  if (momentary && ticksInWholeMillis > 1) {
    refuseWindow(
      of,
      tick,
      'which has an instant for each event',
      'Give it a step, or set the "tick" of the project to 1ms.',
    );
  }
  if ([beat, origin].some((length) => length % ticksInWholeMillis !== 0)) {
    refuseWindow(of, tick, 'whose instants are not whole milliseconds');
  }
  return {
    oldest: from.span.ticks - Number(closed === 'right'),
    newest: to.span.ticks - Number(closed !== 'left'),
    step: step.ticks,
    beat,
    origin,
  };
}
