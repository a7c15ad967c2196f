// Where a run of a query stands in time, and which time it goes to next. It skips the instants that cannot give rows.

import { isDecidedByClock, readsClock } from '../plan/analyses/clock.js';
import { needsRows } from '../plan/analyses/needs-rows.js';
import type { Answer } from './answer.js';
import type { Instants } from './instants.js';
import type { Program } from './program.js';
import type { RunOptions } from './run-options.js';

export class Itinerary {
  /** All instants up to this one have been given. */
  progress: number | undefined;
  /** The time before which it will give no more answers. */
  pending = -Infinity;
  /** The time that rows are being fed to, which turns out to be an instant or not. */
  open: number | undefined;
  /** The last such time that is done with, and the last that was an instant. */
  passed: number | undefined;
  closed = -Infinity;
  /** Whether the answer at that instant had rows. */
  hadRows = false;
  /** Instants up to this one are not given. */
  silentUntil: number;
  role: RunOptions['role'];
  /** From taking over until the first instant: the solutions that ISTREAM and DSTREAM are to compare with. */
  handover: { readonly before: Answer | undefined } | undefined;
  /** The first instant at which no rows are missing. */
  readonly firstWhole: number;

  readonly #instants: Instants;
  readonly #plan: Program['plan'];
  readonly #checkpointTime: number | undefined;
  /** RSTREAM gives its rows again when nothing has changed. */
  readonly #repeats: boolean;
  /** Whether the emptying of a NOW window is an instant. */
  readonly #seesEmptying: boolean;
  /** An instant may give rows though the last gave none and no window has changed. */
  readonly #followsClock: boolean;
  /** The first time after `passed` that may be an instant. */
  #following = -Infinity;

  constructor({ plan, operator, template }: Program, options: RunOptions, instants: Instants) {
    const { after = -Infinity, whole = false, wholeFrom, role, checkpoint } = options;
    this.#instants = instants;
    this.#plan = plan;
    this.#checkpointTime = checkpoint?.time;
    this.#repeats = whole || operator === 'rstream';
    this.#seesEmptying = whole || operator !== 'rstream';
    const knowsItsRows = this.#repeats && !template && role !== 'probe';
    this.#followsClock = knowsItsRows ? isDecidedByClock(plan) : readsClock(plan);
    this.role = role;
    this.firstWhole = instants.firstWhole(wholeFrom);
    // A difference needs whole windows at the instant before, too.
    this.silentUntil = Math.max(after, this.#repeats ? this.firstWhole - 1 : this.firstWhole);
  }

  /** It stands between two times, and the next instant is given as any other is. */
  get isUnderWay(): boolean {
    const { passed } = this;
    return (
      passed !== undefined && passed >= this.silentUntil && this.open === undefined && !this.role && !this.handover
    );
  }

  skipTo(after: number): void {
    this.silentUntil = Math.max(this.silentUntil, after);
  }

  /** The open time, or else the next at which there may be something to answer. */
  upcoming(limit = Infinity): number {
    if (this.open !== undefined) return this.open;
    const instants = this.#instants;
    const { passed } = this;
    if (passed === undefined) return Math.max(instants.start, this.#resumption());
    const change = Math.max(this.#following, instants.nextChange);
    if (!this.#isQuiet(passed)) return Math.min(change, instants.scheduledAfter(passed));
    if (this.role !== 'standby' && !this.handover) return change;
    // The first instant after a change of plan has news, even if no window changes.
    const silent = this.role ? Math.min(limit, instants.firstIncomplete - 1) : this.silentUntil;
    return Math.min(change, instants.scheduledAfter(Math.max(passed, silent)));
  }

  /** Whether rows can be fed to the upcoming time. */
  canEnter(time: number): boolean {
    if (this.open !== undefined) return true;
    const instants = this.#instants;
    const isStarted = this.passed !== undefined || instants.isStartKnown || this.#resumption() >= instants.start;
    if (!isStarted || time === Infinity) return false;
    // The windows of a run that resumes are filled as the rows come, since no earlier time matters to it.
    const isFilling = this.passed === undefined && time === this.#resumption();
    return isFilling || (this.role === 'probe' ? instants.isComplete(time) : instants.isCertain(time));
  }

  /** For a time that has been fed. */
  isInstant(time: number): boolean {
    return this.#resumesAt(time) || this.#instants.isInstant(time, this.#seesEmptying);
  }

  pass(time: number, isInstant: boolean, following = this.#instants.after(time)): void {
    this.open = undefined;
    this.passed = time;
    this.#following = following;
    if (!isInstant) return;
    this.closed = time;
    this.settle(time, following);
  }

  /** No instant before `time` gives rows, but only those that are complete are behind us. */
  waitAt(time: number): undefined {
    const instants = this.#instants;
    const pending = Math.min(time, instants.firstIncomplete);
    const latest = instants.atOrBefore(pending - 1);
    // With no event yet, a watermark alone is progress. Once there is one, the time before the first instant is not.
    this.settle(instants.firstEvent < Infinity && latest < instants.start ? -Infinity : latest, pending);
    return undefined;
  }

  settle(progress: number, pending: number): void {
    if (Number.isFinite(progress) && progress > (this.progress ?? -Infinity)) this.progress = progress;
    this.pending = Math.max(this.pending, pending);
  }

  /** The windows are filled at the last silent time, so that what comes next is a change from there. */
  #resumption(): number {
    return this.#checkpointTime ?? this.#instants.atOrBefore(this.silentUntil);
  }

  /** Whether the windows stand here as at an instant of an earlier run, though none of them may have changed. */
  #resumesAt(time: number): boolean {
    if (this.#checkpointTime !== undefined) return time === this.#checkpointTime;
    return time <= this.silentUntil && this.#instants.mayHaveForgotten;
  }

  /** No instant will give rows until a window changes. */
  #isQuiet(passed: number): boolean {
    if (passed !== this.closed || (this.#repeats && this.hadRows)) return false;
    return !this.#followsClock || (this.#instants.areWindowsEmpty && needsRows(this.#plan));
  }
}
