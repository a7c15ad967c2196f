// What an evaluation is to do, what it is given for that, and whom it tells.

import type { Tick } from '../../../values/time.js';
import type { WallClock } from '../../clock.js';
import type { Scheduler } from '../scheduler.js';
import type { TimedAnswer } from '../streams/output-stream.js';
import type { Ending } from '../subscribers/subscriber.js';
import type { History } from '../supply/history.js';
import type { Succession } from './succession.js';
import type { Timeline } from './timeline.js';

export interface Assignment {
  /** What its answers call it. */
  readonly name: string;
  readonly timeline: Timeline;
  /** It gives only later instants. */
  readonly after: number;
  /** It gives whole answers whatever the stream operator, for subscribers that take changes. */
  readonly whole?: boolean;
  /** It is to be kept in a ledger. */
  readonly givesCheckpoints?: boolean;
}

export interface Run extends Assignment {
  readonly plans: Succession;
  readonly history: History;
  /** For a run that starts with the streams' own rows: what `after` comes to, once that is known. */
  readonly opening?: () => number | undefined;
  /** The time of the first event on its source streams so far, or Infinity. */
  readonly began: () => number;
  /** Whether time on all its source streams now moves with the clock. */
  readonly followsClock: () => boolean;
}

export interface EvaluationContext {
  readonly tick: Tick;
  readonly clock: WallClock;
  readonly scheduler: Scheduler;
}

/** Where the output stream of a registered query goes. */
export interface Outlet {
  take(answers: readonly TimedAnswer[], watermark: number): void;
  /** It has taken all that there will be, since a monitor has met a fault. */
  end(ending: Ending): void;
  hasReaders(): boolean;
  /** Whether it should wait for the queries downstream. */
  isCrowded(): boolean;
}

export interface EvaluationEvents {
  /** It has worked off all that it was given. */
  readonly drained?: () => void;
  /** Its last subscriber has gone. */
  readonly deserted?: () => void;
  /** It has given many answers, and has no subscriber. */
  readonly unheard?: () => void;
  /** It holds more of the heap than it did. */
  readonly grown: () => void;
  readonly failed: (error: unknown) => void;
}
