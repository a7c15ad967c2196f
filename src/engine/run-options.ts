// Where a run of a query begins and ends, and what it is to give.

import type { Patience } from './awaiting.js';
import type { Checkpoint } from './checkpoint.js';
import type { Legacy } from './lasting/chronicles.js';

export interface RunOptions extends Pick<Patience, 'retry'> {
  /** Only later instants are given. The rows from the query's reach before it must be appended. */
  readonly after?: number;
  /** The time of the first event on the query's streams, where that is before the rows appended. */
  readonly began?: number;
  /**
   * For a stream whose older rows are gone, the time from which they are all there. Answers wait until the sliding
   * windows are whole. A window with a fixed start, or none, holds the rows that it is given.
   */
  readonly wholeFrom?: ReadonlyMap<string, number>;
  /** The last time to give an instant for, even past the last event. */
  readonly until?: number;
  /** Go on past the end of a replay for as long as `next` is called, since a query downstream may stop later. */
  readonly runOn?: boolean;
  /** What NOW() is in a query that reads no stream. */
  readonly now?: number;
  /** Give the whole answer at each instant that ISTREAM would have, whatever the stream operator. */
  readonly whole?: boolean;
  /**
   * Give nothing. A `standby` keeps its windows up with the rows, until it takes over from another plan. A `probe`
   * stays at its last complete instant, so that `peek` can tell the answer there.
   */
  readonly role?: 'standby' | 'probe';
  /** Other queries wait while it works, so it pauses now and then, and is held to `limits.busy`. */
  readonly takesTurns?: boolean;
  /** It will be asked for checkpoints. */
  readonly givesCheckpoints?: boolean;
  /**
   * One of this program, from no later than `after`. Windows that it has need the rows from their `floors`, and the
   * others those from their reach before its time.
   */
  readonly checkpoint?: Checkpoint;
  /** Another plan's lasting facts. Those that this plan has too go on from there. */
  readonly legacy?: Legacy;
}
