// One query at work: takes rows and watermarks, moves its dataflow from instant to instant, and gives the answers.
// It reads no clock, so the same rows always give the same answers.

import { residentScans } from '../plan/analyses/resident.js';
import type { TimedBatch } from '../values/batch.js';
import type { Diagnostic } from '../values/errors.js';
import { ValueFaults } from '../values/value-faults.js';
import type { Answer, FreshAnswer } from './answer.js';
import { stopper } from './awaiting.js';
import type { Checkpoint } from './checkpoint.js';
import { forCheckpoints, restore, takeCheckpoint } from './checkpoint.js';
import { Dataflow } from './dataflow.js';
import { Instants } from './instants.js';
import { Itinerary } from './itinerary.js';
import type { Legacy } from './lasting/chronicles.js';
import { Meter } from './meter.js';
import type { MonitorOperator } from './monitor/operator.js';
import { Output } from './output/output.js';
import type { Program } from './program.js';
import { RunEnd } from './run-end.js';
import type { RunOptions } from './run-options.js';
import type { Feed, Supplied } from './windows/feed.js';

export class RunningQuery {
  /** When answers begin, if missing rows make that later than asked. */
  readonly firstWholeInstant: number | undefined;
  /** Its answer at the instant before the first that it gives, if the windows were whole then. */
  resumedFrom: Answer | undefined;

  readonly #faults = new ValueFaults();
  readonly #meter: Meter;
  readonly #program: Program;
  readonly #now: number;
  readonly #dataflow: Dataflow;
  readonly #feeds: readonly Feed[];
  readonly #monitor: MonitorOperator | undefined;
  readonly #supplied: readonly Supplied[];
  readonly #instants: Instants;
  readonly #itinerary: Itinerary;
  readonly #end: RunEnd;
  readonly #output: Output;
  readonly #stop = stopper();
  readonly #isSavable: boolean;

  constructor(program: Program, options: RunOptions = {}) {
    const { after = -Infinity, began = Infinity, now = 0 } = options;
    this.#program = program;
    this.#now = now;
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
    this.#itinerary = new Itinerary(program, options, this.#instants);
    this.#end = new RunEnd(options, this.#instants, this.#itinerary);
    const first = this.#instants.after(this.#itinerary.silentUntil);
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
    this.#end.noticeSteps(rows);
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
    this.#end.noticeEndOfSources();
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
    this.#end.noticeWatermarks();
  }

  /** Before it has had rows or watermarks: it is to give no instant up to this time. */
  skipTo(after: number): void {
    this.#itinerary.skipTo(after);
  }

  /** All instants up to this one have been given. */
  get progress(): number | undefined {
    return this.#itinerary.progress;
  }

  /** It will give no more answers. */
  get done(): boolean {
    return this.#end.isDone;
  }

  /** It has given all that a replay of it alone would. Without `runOn`, it is then done. */
  get pastEnd(): boolean {
    return this.#end.isPast;
  }

  /** That of its output stream: its next possible instant, as of the last call to `next`. */
  get watermark(): number {
    return this.done ? Infinity : this.#itinerary.pending;
  }

  /** The streams that hold back the next instant, or the tables that it is looking up. */
  get waitingFor(): string[] {
    if (this.waiting) return [...new Set(residentScans(this.#program.plan).map(({ source }) => source.name))];
    return this.done ? [] : this.#instants.streamsBehind(this.#itinerary.upcoming());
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
    const { open, passed, closed, progress } = this.#itinerary;
    const time = this.#monitor ? progress : closed;
    if (!this.#isSavable || open !== undefined || passed === undefined || time === undefined) return undefined;
    const isThere = this.#monitor?.standsAt(time) ?? passed === time;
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
    return this.#itinerary.closed;
  }

  /** Set while it has taken over and has had no instant since. */
  get handover(): Itinerary['handover'] {
    return this.#itinerary.handover;
  }

  /** Once `next` has given nothing: whether no instant up to `limit` is still to come. */
  isThrough(limit: number): boolean {
    if (this.#dataflow.isBlocked && (this.#itinerary.open ?? -Infinity) <= limit) return false;
    // Unlike `>`, this holds when both are infinite: before any watermark, and after the last window is over.
    return this.done || this.#instants.firstIncomplete - 1 >= limit;
  }

  /** A standby gives the instants after this time. The first is never skipped, and is compared with `before`. */
  takeOver(after: number, before: Answer | undefined): void {
    this.#itinerary.role = undefined;
    this.#itinerary.handover = { before };
    this.skipTo(after);
  }

  /** For a probe or a standby. Undefined if it has had no instant. */
  peek(): Answer | undefined {
    const { closed } = this.#itinerary;
    return closed === -Infinity ? undefined : this.#output.at(closed, false);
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
    const itinerary = this.#itinerary;
    if (!this.#monitor || !itinerary.isUnderWay || this.done) return undefined;
    const time = this.#monitor.feedBetween(itinerary.passed as number, Math.min(this.#end.clearUntil, limit + 1));
    if (time === undefined) return undefined;
    itinerary.pass(time, true, time + 1);
    itinerary.hadRows = true;
    return this.#output.at(time, this.pastEnd);
  }

  #next(limit: number): FreshAnswer | undefined {
    const dataflow = this.#dataflow;
    const itinerary = this.#itinerary;
    dataflow.assertIsWhole();
    if (this.#feeds.length === 0) return itinerary.role ? undefined : this.#answerOnce();
    while (!this.done) {
      if (itinerary.open === undefined && itinerary.passed !== undefined) this.#monitor?.runAhead();
      const time = itinerary.upcoming(limit);
      if (time > limit) return itinerary.waitAt(limit + 1);
      const isClear = time < this.#end.clearUntil && itinerary.passed !== undefined;
      if (!isClear) {
        if (this.#end.stopsBefore(time)) return undefined;
        if (this.#holdsTimers(time) || this.#end.mayLieBefore(time) || !itinerary.canEnter(time))
          return itinerary.waitAt(time);
      }
      this.#feedTo(time);
      if (dataflow.isBlocked || !(isClear || this.#instants.isComplete(time))) return itinerary.waitAt(time);

      const isInstant = itinerary.isInstant(time);
      if (isInstant && !dataflow.close(time)) return itinerary.waitAt(time);
      itinerary.pass(time, isInstant);
      if (!isInstant || itinerary.role) continue;
      const answer = this.#output.at(time, this.pastEnd, itinerary.handover?.before);
      itinerary.handover = undefined;
      itinerary.hadRows = answer.rows.size > 0;
      if (time > itinerary.silentUntil) return answer;
      if (time >= itinerary.firstWhole) this.resumedFrom = { ...answer, time: this.#monitor?.gainedAt ?? time };
    }
    return undefined;
  }

  /** Opens the time unless it is open, and hands on the rows that have come for it. */
  #feedTo(time: number): void {
    const dataflow = this.#dataflow;
    if (this.#itinerary.open === undefined) {
      this.#meter.anew();
      dataflow.open((this.#itinerary.open = time));
      for (const feed of this.#feeds) feed.expire(time);
    }
    dataflow.resume();
    for (const feed of this.#feeds) feed.feed(time, dataflow);
    dataflow.lasting.feed(time);
    const fault = this.#monitor?.fault;
    if (!fault || fault.time > time) return;
    this.#itinerary.waitAt(fault.time);
    throw fault.error;
  }

  /** Past the end, a monitor's timers may go on for ever. Its readers first hear how far it is, which may be far enough. */
  #holdsTimers(time: number): boolean {
    if (!this.#monitor || !this.pastEnd) return false;
    const isHeld = time > this.#itinerary.pending && time < this.#instants.firstIncomplete;
    if (isHeld) this.#monitor.isBlocked = true;
    return isHeld;
  }

  #feedsOf(stream: string, windows: ReadonlySet<string> | undefined): Supplied[] {
    return this.#supplied.filter((feed) => feed.stream === stream && (!windows || windows.has(feed.key)));
  }

  #answerOnce(): FreshAnswer | undefined {
    if (this.done) return undefined;
    const now = this.#now;
    if (this.#itinerary.open === undefined) this.#dataflow.open((this.#itinerary.open = now));
    this.#dataflow.resume();
    if (!this.#dataflow.close(now)) return undefined;
    this.#end.isDone = this.#end.isPast = true;
    this.#itinerary.handover = undefined;
    return { ...this.#output.at(now, false), time: undefined };
  }
}
