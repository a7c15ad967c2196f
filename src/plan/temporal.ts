// The nodes of the algebra that order rows in time. Times in columns are timestamps, and lengths are whole ticks.

import type { ColumnRef, Expr } from './expr.js';
import { and, call, column, isMissing, or } from './expr.js';
import type { AggregateCall, Plan } from './plan.js';
import type { StreamWindow } from './window.js';

/**
 * A join of two, in which each left row keeps only its nearest matches: of the right rows that meet the condition and
 * lie strictly on one side of it, those that are least far. Inputs share variables as in a join.
 */
export interface Nearest {
  readonly kind: 'nearest';
  readonly inputs: readonly Plan[];
  readonly condition: Expr;
  /** Where a left row lies, and where a right one does. Both are timestamps or both integers, and never null. */
  readonly positions: readonly [ColumnRef, ColumnRef];
  readonly side: 'later' | 'earlier';
  readonly streaming?: Streaming;
}

/**
 * Makes a `nearest` one of two streams. Each row of an input comes at the instant that is its position, and the side is
 * `later`, so a match is final when it is made. The node keeps what it needs itself: its inputs have no `retain`.
 */
export interface Streaming {
  /** A match lies at most this far on. */
  readonly within: number;
  /**
   * A NOW window, for only the matches that are made at the instant. The windows below then reach back just as far as
   * such a match can. Without it, the rows are all matches so far.
   */
  readonly window?: StreamWindow;
  /**
   * A match must also meet `until`. It has a column for each call, over the pairs of its left row that meet the node's
   * condition and lie no further on than it does.
   */
  readonly fold?: { readonly until: Expr; readonly calls: readonly AggregateCall[] };
}

/**
 * The distinct values of `order`, each with an integer that counts them without gaps. Where the count starts is left
 * open, so that values keep their numbers as a window slides: only differences mean anything. Equal nodes in one plan
 * agree.
 */
export interface Numbered {
  readonly kind: 'numbered';
  readonly input: Plan;
  /** A timestamp, never null. */
  readonly order: ColumnRef;
  readonly name: string;
}

/**
 * Facts that outlast their events. The inputs read streams through NOW windows, and are evaluated at every time since
 * the streams began, whatever the query's instants.
 *
 * A fact starts when the first input gains it. It ends at the first later time at which the second input, if there is
 * one, gains a matching row and the first does not gain the fact again. It holds from its start to just before its end.
 *
 * The rows are the set of facts that hold at some time in the stretch of `window`. Their columns are `fact`, then `times`.
 */
export interface Lasting {
  readonly kind: 'lasting';
  readonly inputs: readonly Plan[];
  /** Columns of the first input. */
  readonly fact: readonly ColumnRef[];
  /** Over a fact and a row of the second input. They share variables as in a join. */
  readonly condition: Expr;
  /** It holds only from when the first input gains it again, at least this long after its start. */
  readonly delay?: number;
  /**
   * It ends at the latest this long after the first input lost it. An event is lost at its own time.
   * It is above 0, and a fact that is gained again at that very time goes on holding.
   */
  readonly expiry?: number;
  /** Absent only in a mapping. Under NOW, or a window that counts rows, the stretch is the window's end alone. */
  readonly window?: StreamWindow;
  /**
   * Gives a row for each time that a fact held, with these timestamps. `until` is null if it holds at the window's end.
   * A `from` before the window's stretch is only known to be before it.
   */
  readonly times?: { readonly from: string; readonly until: string };
}

/** Whether a row of a `lasting` with these `times` holds at a time. */
export function holdsAt(times: NonNullable<Lasting['times']>, time: Expr): Expr {
  const [from, until] = [times.from, times.until].map((name) => column({ name, type: 'timestamp' }));
  return and([call('<=', from, time), or([isMissing(until), call('<', time, until)])]);
}
