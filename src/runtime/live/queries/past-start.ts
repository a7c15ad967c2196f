// A pulse's START that is past asks for the instants from then on, as a subscriber's `after` does.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import { pulseStart } from '../../../plan/window.js';
import type { Diagnostic } from '../../../values/errors.js';
import type { Tick } from '../../../values/time.js';
import { millisToTicks, readTime, type WallClock } from '../../clock.js';
import type { Network } from '../network/network.js';
import { OutOfReach } from '../subscribers/subscriber.js';
import { RETAIN_HINT } from '../supply/history.js';

export interface StartContext {
  readonly network: Network;
  readonly clock: WallClock;
  readonly tick: Tick;
}

/** The time just before START, if the query's streams have passed that, or it may lie in their `history`. */
export function beforePastStart(query: CompiledQuery, { network, clock, tick }: StartContext): number | undefined {
  const start = pulseStart(query.program.windows);
  if (start === undefined) return undefined;
  const isInHistory = start < network.frontier.firstLiveTime(query) && start <= millisToTicks(clock(), tick);
  return isInHistory || start <= network.frontier.present(query) + 1 ? start - 1 : undefined;
}

export interface Beginning<Begun> {
  readonly begun: Begun;
  /** Undefined for the present. */
  readonly after: number | undefined;
  readonly warnings: readonly Diagnostic[];
}

/** What is `asked` is met or refused. `beforeStart` is met as far as the rows and answers that are kept allow. */
export async function beginAfter<Begun>(
  asked: number | undefined,
  beforeStart: number | undefined,
  tick: Tick,
  begin: (after: number | undefined) => Promise<Begun>,
): Promise<Beginning<Begun>> {
  if (asked !== undefined || beforeStart === undefined)
    return { begun: await begin(asked), after: asked, warnings: [] };
  let warnings: Diagnostic[] = [];
  for (let after = beforeStart; ;) {
    try {
      return { begun: await begin(after), after, warnings };
    } catch (error) {
      if (!(error instanceof OutOfReach) || readTime(error.after, 'after', tick) <= after) throw error;
      after = readTime(error.after, 'after', tick);
      warnings = [{ message: `answers begin after ${error.after}, not at START: ${error.message}`, hint: RETAIN_HINT }];
    }
  }
}
