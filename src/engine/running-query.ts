// One query at work: takes rows and watermarks, moves its dataflow from instant to instant, and gives the answers.
// It reads no clock, so the same rows always give the same answers.

import { isDecidedByClock, readsClock } from '../plan/analyses/clock.js';
import { needsRows } from '../plan/analyses/needs-rows.js';
import { residentScans } from '../plan/analyses/resident.js';
import type { TimedBatch } from '../values/batch.js';
import { firstRowFrom } from '../values/batch.js';
import type { Diagnostic } from '../values/errors.js';
import { ValueFaults } from '../values/value-faults.js';
import type { Answer, FreshAnswer } from './answer.js';
import type { Checkpoint } from './checkpoint.js';
import { forCheckpoints, restore, takeCheckpoint } from './checkpoint.js';
import { Dataflow } from './dataflow.js';
import { Instants } from './instants.js';
import type { Legacy } from './lasting/chronicles.js';
import { Meter } from './meter.js';
import type { MonitorOperator } from './monitor/operator.js';
import { Output } from './output/output.js';
import type { Program } from './program.js';
import { stopper } from './resident/fetching.js';
import type { RunOptions } from './run-options.js';
import type { Feed, Supplied } from './windows/feed.js';

export class RunningQuery {
  /** All instants up to this one have been given. */
  progress: number | undefined;
  /** It will give no more answers. */
  done = false;
  /** It has given all that a replay of it alone would. Without `runOn`, it is then done. */
  pastEnd = false;
  /** When answers begin, if missing rows make that later than asked. */
  readonly firstWholeInstant: number | undefined;
  /** Its answer at the instant before the first that it gives, if the windows were whole then. */
  resumedFrom: Answer | undefined;

  readonly #faults = new ValueFaults();
  readonly #meter: Meter;
  readonly #program: Program;
  readonly #options: RunOptions;
  readonly #dataflow: Dataflow;
  readonly #feeds: readonly Feed[];
  readonly #monitor: MonitorOperator | undefined;
  readonly #supplied: readonly Supplied[];
  readonly #instants: Instants;
  readonly #output: Output;
  readonly #stop = stopper();
  readonly #isSavable: boolean;
  /** RSTREAM gives its rows again when nothing has changed. */
  readonly #repeats: boolean;
  /** An instant may give rows though the last gave none and no window has changed. */
  readonly #followsClock: boolean;
  /** Instants up to this one are not given. */
  #silentUntil: number;
  /** The first instant at which no rows are missing. */
  readonly #firstWhole: number;
  #role: RunOptions['role'];
  /** From taking over until the first instant: the solutions that ISTREAM and DSTREAM are to compare with. */
  #handover: { readonly before: Answer | undefined } | undefined;

  /** The time that rows are being fed to, which turns out to be an instant or not. */
  #open: number | undefined;
  /** The last such time that is done with, and the last that was an instant. */
  #passed: number | undefined;
  #closed = -Infinity;
  /** The first time after `passed` that may be an instant. */
  #following = -Infinity;
  #hadRows = false;
  /** The time before which it will give no more answers. */
  #pending = -Infinity;
  #haveSourcesEnded = false;
  /** Each time before this one is complete, and is not past the end. That spares most instants those questions. */
  #clearUntil = -Infinity;
  /** For a monitor: the time of its stream's first row that is not before the last event, once one has come. */
  #lastStep = -Infinity;

  constructor(program: Program, options: RunOptions = {}) {
    const { after = -Infinity, began = Infinity, wholeFrom } = options;
    this.#program = program;
    this.#options = options;
    const savable =
      !options.whole && (options.givesCheckpoints || options.checkpoint) ? forCheckpoints(program) : undefined;
    if (options.checkpoint && !savable) throw new Error('this run cannot start from a checkpoint');
    this.#isSavable = savable !== undefined;
    this.#dataflow = new Dataflow(program.tables, program.tick, program.selections, {
      retry: options.retry,
      signal: this.#stop.signal,
    });
    const limits = options.takesTurns ? program.limits : { ...program.limits, busy: Infinity };
    this.#meter = new Meter(`query ${program.name}`, limits, program.tables);
    const run: Program = options.whole ? { ...program, operator: 'rstream' } : (savable ?? program);
    this.#output = this.#meter.during(() => new Output(this.#dataflow, run));
    this.#meter.add(() => this.#dataflow.parts);
    if (options.takesTurns) this.#meter.onTired = () => (this.#dataflow.isPaused = true);
    const { lasting, monitor } = this.#dataflow;
    this.#monitor = monitor;
    this.#feeds = monitor ? [monitor] : [...new Set(program.windows.map((window) => this.#dataflow.feedOf(window)))];
    this.#supplied = [...this.#feeds, ...new Set(program.feeding.map((window) => lasting.feedingOf(window)))];
    this.#instants = new Instants(this.#feeds, lasting);
    this.#instants.firstEvent = began;
    if (options.checkpoint) restore(options.checkpoint, this.#dataflow, this.#feeds);
    else if (options.legacy) lasting.restore(options.legacy);
    if (monitor) this.notice(monitor.origin, -Infinity);
    this.#repeats = options.whole === true || program.operator === 'rstream';
    this.#role = options.role;
    const knowsItsRows = this.#repeats && !program.template && options.role !== 'probe';
    this.#followsClock = knowsItsRows ? isDecidedByClock(program.plan) : readsClock(program.plan);

    const whole = (this.#firstWhole = this.#instants.firstWhole(wholeFrom));
    // A difference needs whole windows at the instant before, too.
    this.#silentUntil = Math.max(after, this.#repeats ? whole - 1 : whole);
    const first = this.#instants.after(this.#silentUntil);
    this.firstWholeInstant = first > this.#instants.after(after) ? first : undefined;
  }

  /** Rows must be on time and in time order. They are only queued, for the `windows` with these keys or for all. */
  append(stream: string, rows: TimedBatch, windows?: ReadonlySet<string>): void {
    const feeds = this.#feedsOf(stream, windows);
    if (rows.size === 0 || this.done || feeds.length === 0) return;
    this.#instants.hear(stream);
    this.#meter.take(rows);
    if (!this.#program.derived.includes(stream)) this.notice(rows.times[0], rows.times[rows.size - 1]);
    for (const feed of feeds) feed.append(rows);
    if (!this.#monitor) return;
    this.notice(this.#monitor.origin, -Infinity);
    const { lastEvent } = this.#instants;
    const last = firstRowFrom(rows, lastEvent);
    if (this.#lastStep < lastEvent && last < rows.size) this.#lastStep = rows.times[last];
  }

  /**
   * A cascade starts and stops by the events of the streams at its source. Tell it of those that it does not read
   * itself, before what comes of them is appended, and of their end.
   */
  notice(first: number, last: number): void {
    this.#instants.firstEvent = Math.min(this.#instants.firstEvent, first);
    this.#instants.lastEvent = Math.max(this.#instants.lastEvent, last);
  }

  noticeEnd(): void {
    this.#haveSourcesEnded = true;
    this.#clear();
  }

  /**
   * Every row before `watermark` has been appended. Infinity ends a replay's stream. Lagged windows may have had only
   * the rows before `suppliedTo`, if those are all that their instants up to the watermark hold.
   */
  advance(stream: string, watermark: number, windows?: ReadonlySet<string>, suppliedTo = Infinity): void {
    for (const feed of this.#feedsOf(stream, windows)) {
      feed.watermark = Math.max(feed.watermark, watermark);
      feed.suppliedTo = suppliedTo;
    }
    this.#clear();
  }

  /** Before it has had rows or watermarks: it is to give no instant up to this time. */
  skipTo(after: number): void {
    this.#silentUntil = Math.max(this.#silentUntil, after);
  }

  /** That of its output stream: its next possible instant, as of the last call to `next`. */
  get watermark(): number {
    return this.done ? Infinity : this.#pending;
  }

  /** The streams that hold back the next instant, or the tables that it is looking up. */
  get waitingFor(): string[] {
    if (this.waiting) return [...new Set(residentScans(this.#program.plan).map(({ source }) => source.name))];
    return this.done ? [] : this.#instants.streamsBehind(this.#open ?? this.#upcoming());
  }

  /** Once `next` has given nothing: set if that is for want of rows from a database. Call it again when this resolves. */
  get waiting(): Promise<void> | undefined {
    return this.#dataflow.waiting;
  }

  /** It is `waiting` only to let others have a turn. */
  get isPaused(): boolean {
    return this.#dataflow.isPaused;
  }

  /** Gives up what it has asked of a database. */
  cancel(): void {
    if (this.waiting) this.#stop.abort();
  }

  /** An estimate of what its operators hold. */
  get stateBytes(): number {
    return this.#meter.bytes;
  }

  /** The part of that which lay on the heap when it was last checked. */
  get heapBytes(): number {
    return this.#meter.onHeap;
  }

  /** About the values that it has met so far. `name` is what they call it. */
  warnings(name?: string): Diagnostic[] {
    return [...this.#faults.warnings(name), ...(this.#monitor?.warnings(name) ?? [])];
  }

  /** Its state moves on between instants too, which may be rare, and so it gives checkpoints wherever it has come to. */
  get movesInSilence(): boolean {
    return this.#monitor !== undefined;
  }

  /**
   * To be called straight after `next` has given an answer, or at any time if it `movesInSilence`. Undefined if the plan
   * needs none, or can give none.
   */
  checkpoint(): Checkpoint | undefined {
    const time = this.#monitor ? this.progress : this.#closed;
    if (!this.#isSavable || this.#open !== undefined || this.#passed === undefined || time === undefined)
      return undefined;
    const isThere = this.#monitor?.standsAt(time) ?? this.#passed === time;
    return isThere ? takeCheckpoint(this.#program, time, this.#dataflow, this.#feeds) : undefined;
  }

  /** Its lasting facts, for another plan. Not while it is `waiting`. */
  legacy(): Legacy {
    return this.#dataflow.lasting.save();
  }

  /** It needs no rows from before this time for the window with this key, whatever that holds. */
  floorOf(key: string): number {
    return this.#feeds.some((feed) => feed.key === key) ? -Infinity : this.#dataflow.lasting.floorOf(key);
  }

  /** The last instant that it has worked out, whether or not it gave it. */
  get lastInstant(): number {
    return this.#closed;
  }

  /** Set while it has taken over and has had no instant since. */
  get handover(): { readonly before: Answer | undefined } | undefined {
    return this.#handover;
  }

  /** Once `next` has given nothing: whether no instant up to `limit` is still to come. */
  isThrough(limit: number): boolean {
    if (this.#dataflow.isBlocked && (this.#open ?? -Infinity) <= limit) return false;
    // Unlike `>`, this holds when both are infinite: before any watermark, and after the last window is over.
    return this.done || this.#instants.firstIncomplete - 1 >= limit;
  }

  /** A standby gives the instants after this time. The first is never skipped, and is compared with `before`. */
  takeOver(after: number, before: Answer | undefined): void {
    this.#role = undefined;
    this.#silentUntil = Math.max(this.#silentUntil, after);
    this.#handover = { before };
  }

  /** For a probe or a standby. Undefined if it has had no instant. */
  peek(): Answer | undefined {
    return this.#closed === -Infinity ? undefined : this.#output.at(this.#closed, false);
  }

  /**
   * Works up to the next complete instant, if that is no later than `limit`, and gives its answer. Instants that
   * cannot give rows are skipped.
   */
  next(limit = Infinity): FreshAnswer | undefined {
    this.#dataflow.isPaused = false;
    const answer = this.#meter.during(() => this.#nextVerdicts(limit) ?? this.#faults.during(() => this.#next(limit)));
    if (answer) this.#dataflow.isPaused = false;
    return answer;
  }

  /** A monitor may have verdicts for each row. Well within its stream, none of the questions of `#next` arises. */
  #nextVerdicts(limit: number): FreshAnswer | undefined {
    const monitor = this.#monitor;
    const passed = this.#passed;
    if (!monitor || passed === undefined || this.#open !== undefined || this.done) return undefined;
    if (passed < this.#silentUntil || this.#role || this.#handover) return undefined;
    monitor.runAhead();
    if (!monitor.feedBetween(passed, Math.min(this.#clearUntil, limit + 1))) return undefined;
    const time = (this.#passed = this.#closed = monitor.gainedAt as number);
    this.#settle(time, (this.#following = time + 1));
    this.#hadRows = true;
    return this.#output.at(time, this.pastEnd);
  }

  #next(limit: number): FreshAnswer | undefined {
    this.#dataflow.assertIsWhole();
    if (this.#feeds.length === 0) return this.#role ? undefined : this.#answerOnce();
    const instants = this.#instants;
    while (!this.done) {
      if (this.#open === undefined && this.#passed !== undefined) this.#monitor?.runAhead();
      const time = this.#open ?? this.#upcoming(limit);
      if (time > limit) return this.#waitAt(limit + 1);
      const isClear = time < this.#clearUntil && this.#passed !== undefined;
      if (!isClear) {
        if (this.#isBeyondEnd(time)) return undefined;
        // Past the end, timers may go on for ever. Its readers first hear how far it is, which may be far enough.
        if (this.pastEnd && this.#monitor && time > this.#pending && time < instants.firstIncomplete) {
          this.#monitor.isBlocked = true;
          return this.#waitAt(time);
        }
        if (this.#mayBeBeyondEnd(time) || (this.#open === undefined && !this.#canOpen(time))) return this.#waitAt(time);
      }
      const dataflow = this.#dataflow;
      if (this.#open === undefined) {
        this.#meter.anew();
        dataflow.open((this.#open = time));
        for (const feed of this.#feeds) feed.expire(time);
      }
      dataflow.resume();
      for (const feed of this.#feeds) feed.feed(time, dataflow);
      dataflow.lasting.feed(time);
      const fault = this.#monitor?.fault;
      if (fault && fault.time <= time) {
        this.#waitAt(fault.time);
        throw fault.error;
      }
      if (dataflow.isBlocked || !(isClear || instants.isComplete(time))) return this.#waitAt(time);

      const isInstant =
        this.#resumesAt(time) || instants.isInstant(time, !this.#repeats || this.#options.whole === true);
      if (isInstant && !dataflow.close(time)) return this.#waitAt(time);
      this.#open = undefined;
      this.#passed = time;
      this.#following = instants.after(time);
      if (!isInstant) continue;
      this.#closed = time;
      this.#settle(time, this.#following);
      if (this.#role) continue;
      const answer = this.#output.at(time, this.pastEnd, this.#handover?.before);
      this.#handover = undefined;
      this.#hadRows = answer.rows.size > 0;
      if (time > this.#silentUntil) return answer;
      if (time >= this.#firstWhole) this.resumedFrom = { ...answer, time: this.#monitor?.gainedAt ?? time };
    }
    return undefined;
  }

  #feedsOf(stream: string, windows: ReadonlySet<string> | undefined): Supplied[] {
    return this.#supplied.filter((feed) => feed.stream === stream && (!windows || windows.has(feed.key)));
  }

  #answerOnce(): FreshAnswer | undefined {
    if (this.done) return undefined;
    const now = this.#options.now ?? 0;
    if (this.#open === undefined) this.#dataflow.open((this.#open = now));
    this.#dataflow.resume();
    if (!this.#dataflow.close(now)) return undefined;
    this.done = this.pastEnd = true;
    this.#handover = undefined;
    return { ...this.#output.at(now, false), time: undefined };
  }

  /** The next time at which there may be something to answer. */
  #upcoming(limit = Infinity): number {
    const instants = this.#instants;
    const passed = this.#passed;
    if (passed === undefined) return Math.max(instants.start, this.#resumption());
    const change = Math.max(this.#following, instants.nextChange);
    if (!this.#isQuiet(passed)) return Math.min(change, instants.scheduledAfter(passed));
    if (this.#role !== 'standby' && !this.#handover) return change;
    // The first instant after a change of plan has news, even if no window changes.
    const silent = this.#role ? Math.min(limit, instants.firstIncomplete - 1) : this.#silentUntil;
    return Math.min(change, instants.scheduledAfter(Math.max(passed, silent)));
  }

  /** The windows are filled at the last silent time, so that what comes next is a change from there. */
  #resumption(): number {
    return this.#options.checkpoint?.time ?? this.#instants.atOrBefore(this.#silentUntil);
  }

  /** Whether the windows stand here as at an instant of an earlier run, though none of them may have changed. */
  #resumesAt(time: number): boolean {
    const { checkpoint } = this.#options;
    if (checkpoint) return time === checkpoint.time;
    return time <= this.#silentUntil && (this.#instants.mayHaveForgotten || this.#monitor?.gainedAt !== undefined);
  }

  /** No instant will give rows until a window changes. */
  #isQuiet(passed: number): boolean {
    if (passed !== this.#closed || (this.#repeats && this.#hadRows)) return false;
    return !this.#followsClock || (this.#feeds.every((feed) => feed.isEmpty) && needsRows(this.#program.plan));
  }

  #canOpen(time: number): boolean {
    const instants = this.#instants;
    const isStarted = this.#passed !== undefined || instants.isStartKnown || this.#resumption() >= instants.start;
    if (!isStarted || time === Infinity) return false;
    // The windows of a run that resumes are filled as the rows come, since no earlier time matters to it.
    const isFilling = this.#passed === undefined && time === this.#resumption();
    return isFilling || (this.#role === 'probe' ? instants.isComplete(time) : instants.isCertain(time));
  }

  #clear(): void {
    const { firstIncomplete } = this.#instants;
    const mayEnd = firstIncomplete === Infinity || this.#haveSourcesEnded;
    this.#clearUntil = mayEnd ? -Infinity : Math.min(firstIncomplete, (this.#options.until ?? Infinity) + 1);
  }

  get #hasEnded(): boolean {
    return this.#haveSourcesEnded || this.#instants.haveStreamsEnded;
  }

  /** Where a replay stops, if no more events come. For this, a monitor's rows count as instants, verdict or not. */
  get #finalInstant(): number {
    const { end } = this.#instants;
    if (this.#closed >= end) return this.#closed;
    return this.#lastStep >= end ? this.#lastStep : this.#instants.scheduledAfter(end - 1);
  }

  /** A fixed window that is over holds back no instant, yet its stream still decides where a replay stops. */
  #mayBeBeyondEnd(time: number): boolean {
    if (this.#options.until !== undefined || this.#instants.firstIncomplete < Infinity) return false;
    // A stream that has passed a pulse's END has completed all of its ticks.
    return !this.#hasEnded && time > this.#finalInstant && !this.#feeds.some(({ window }) => window.pulse);
  }

  #isBeyondEnd(time: number): boolean {
    const instants = this.#instants;
    const { until, runOn } = this.#options;
    const hasEnded = this.#hasEnded;
    // Until there is a first event, nothing is known of the next instant.
    if (time === Infinity && !hasEnded && instants.firstEvent === Infinity) return false;
    if (!hasEnded && this.#passed === undefined && !instants.isStartKnown) return false;
    const last = until ?? (hasEnded ? this.#finalInstant : Infinity);
    const isExhausted = time === Infinity && (hasEnded || until !== undefined);
    this.pastEnd ||= time > last || isExhausted;
    this.done = isExhausted || (this.pastEnd && (!runOn || until !== undefined));
    if (this.done) this.#settle(instants.atOrBefore(Math.min(last, instants.firstIncomplete - 1)), Infinity);
    return this.done;
  }

  /** No instant before `time` gives rows, but only those that are complete are behind us. */
  #waitAt(time: number): undefined {
    const instants = this.#instants;
    const pending = Math.min(time, instants.firstIncomplete);
    const latest = instants.atOrBefore(pending - 1);
    // With no event yet, a watermark alone is progress. Once there is one, the time before the first instant is not.
    this.#settle(instants.firstEvent < Infinity && latest < instants.start ? -Infinity : latest, pending);
    return undefined;
  }

  #settle(progress: number, pending: number): void {
    if (Number.isFinite(progress) && progress > (this.progress ?? -Infinity)) this.progress = progress;
    this.#pending = Math.max(this.#pending, pending);
  }
}
