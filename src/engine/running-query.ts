// One query at work: takes rows and watermarks, moves its dataflow from instant to instant, and gives the answers.
// It reads no clock, so the same rows always give the same answers.

import { isDecidedByClock, readsClock } from '../plan/analyses/clock.js';
import { needsRows } from '../plan/analyses/needs-rows.js';
import type { TimedBatch } from '../values/batch.js';
import type { FreshAnswer } from './answer.js';
import { Dataflow } from './dataflow.js';
import { Instants } from './instants.js';
import { Output } from './output.js';
import type { Program } from './program.js';
import type { WindowFeed } from './windows/feed.js';

export interface RunOptions {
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
}

export class RunningQuery {
  /** All instants up to this one have been given. */
  progress: number | undefined;
  /** It will give no more answers. */
  done = false;
  /** It has given all that a replay of it alone would. Without `runOn`, it is then done. */
  pastEnd = false;
  /** When answers begin, if missing rows make that later than asked. */
  readonly firstWholeInstant: number | undefined;

  readonly #program: Program;
  readonly #options: RunOptions;
  readonly #dataflow: Dataflow;
  readonly #feeds: readonly WindowFeed[];
  readonly #instants: Instants;
  readonly #output: Output;
  /** RSTREAM gives its rows again when nothing has changed. */
  readonly #repeats: boolean;
  /** An instant may give rows though the last gave none and no window has changed. */
  readonly #followsClock: boolean;
  /** Instants up to this one are not given. */
  readonly #silentUntil: number;

  /** The time that rows are being fed to, which turns out to be an instant or not. */
  #open: number | undefined;
  /** The last such time that is done with, and the last that was an instant. */
  #passed: number | undefined;
  #closed = -Infinity;
  #hadRows = false;
  /** The time before which it will give no more answers. */
  #pending = -Infinity;
  #haveSourcesEnded = false;

  constructor(program: Program, options: RunOptions = {}) {
    const { after = -Infinity, began = Infinity, wholeFrom } = options;
    this.#program = program;
    this.#options = options;
    this.#dataflow = new Dataflow(program.tables, program.tick, program.selections);
    this.#feeds = [...new Set(program.windows.map((window) => this.#dataflow.feedOf(window)))];
    this.#instants = new Instants(this.#feeds);
    this.#instants.firstEvent = began;
    this.#output = new Output(this.#dataflow, program);
    this.#repeats = program.operator === 'rstream';
    this.#followsClock = this.#repeats && !program.template ? isDecidedByClock(program.plan) : readsClock(program.plan);

    const whole = this.#instants.firstWhole(wholeFrom);
    // A difference needs whole windows at the instant before, too.
    this.#silentUntil = Math.max(after, this.#repeats ? whole - 1 : whole);
    const first = this.#instants.after(this.#silentUntil);
    this.firstWholeInstant = first > this.#instants.after(after) ? first : undefined;
  }

  /** Rows must be on time and in time order. They are only queued. */
  append(stream: string, rows: TimedBatch): void {
    const feeds = this.#feeds.filter((feed) => feed.stream === stream);
    if (rows.size === 0 || this.done || feeds.length === 0) return;
    this.#instants.hear(stream);
    if (!this.#program.derived.includes(stream)) this.notice(rows.times[0], rows.times[rows.size - 1]);
    for (const feed of feeds) feed.append(rows);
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
  }

  /** Every row before `watermark` has been appended. Infinity ends a replay's stream. */
  advance(stream: string, watermark: number): void {
    this.#instants.advance(stream, watermark);
  }

  /** That of its output stream: its next possible instant, as of the last call to `next`. */
  get watermark(): number {
    return this.done ? Infinity : this.#pending;
  }

  /** The streams that hold back the next instant. */
  get waitingFor(): string[] {
    return this.done ? [] : this.#instants.streamsBehind(this.#open ?? this.#upcoming());
  }

  /** Works up to the next complete instant, and gives its answer. Instants that cannot give rows are skipped. */
  next(): FreshAnswer | undefined {
    if (this.#feeds.length === 0) return this.#answerOnce();
    const instants = this.#instants;
    while (!this.done) {
      const time = this.#open ?? this.#upcoming();
      if (this.#isBeyondEnd(time)) return undefined;
      if (this.#mayBeBeyondEnd(time)) return this.#waitAt(time);
      const isOpen = this.#open !== undefined || this.#tryOpen(time);
      if (isOpen) for (const feed of this.#feeds) feed.feed(time);
      if (!isOpen || !instants.isComplete(time)) return this.#waitAt(time);

      this.#open = undefined;
      this.#passed = time;
      const isResuming = time <= this.#silentUntil && instants.mayHaveForgotten;
      if (!isResuming && !instants.isInstant(time, !this.#repeats)) continue;
      this.#dataflow.close(time);
      const answer = this.#output.at(time, this.pastEnd);
      this.#closed = time;
      this.#hadRows = answer.rows.size > 0;
      this.#settle(time, instants.after(time));
      if (time > this.#silentUntil) return answer;
    }
    return undefined;
  }

  #answerOnce(): FreshAnswer | undefined {
    if (this.done) return undefined;
    this.done = this.pastEnd = true;
    const now = this.#options.now ?? 0;
    this.#dataflow.open(now);
    this.#dataflow.close(now);
    return { ...this.#output.at(now, false), time: undefined };
  }

  /** The next time at which there may be something to answer. */
  #upcoming(): number {
    const instants = this.#instants;
    const passed = this.#passed;
    if (passed === undefined) return Math.max(instants.start, this.#resumption());
    const following = instants.after(passed);
    const change = Math.max(following, instants.nextChange);
    return this.#isQuiet(passed) ? change : Math.min(change, instants.scheduledAfter(passed));
  }

  /** The windows are filled at the last silent time, so that what comes next is a change from there. */
  #resumption(): number {
    return this.#instants.atOrBefore(this.#silentUntil);
  }

  /** No instant will give rows until a window changes. */
  #isQuiet(passed: number): boolean {
    if (passed !== this.#closed || (this.#repeats && this.#hadRows)) return false;
    return !this.#followsClock || (this.#feeds.every((feed) => feed.isEmpty) && needsRows(this.#program.plan));
  }

  #tryOpen(time: number): boolean {
    const instants = this.#instants;
    const isStarted = this.#passed !== undefined || instants.isStartKnown || this.#resumption() >= instants.start;
    if (!isStarted || time === Infinity || !instants.isCertain(time)) return false;
    this.#open = time;
    this.#dataflow.open(time);
    for (const feed of this.#feeds) feed.expire(time);
    return true;
  }

  get #hasEnded(): boolean {
    return this.#haveSourcesEnded || this.#instants.haveStreamsEnded;
  }

  /** Where a replay stops, if no more events come. */
  get #lastInstant(): number {
    const { end } = this.#instants;
    return this.#closed >= end ? this.#closed : this.#instants.scheduledAfter(end - 1);
  }

  /** A fixed window that is over holds back no instant, yet its stream still decides where a replay stops. */
  #mayBeBeyondEnd(time: number): boolean {
    if (this.#options.until !== undefined || this.#instants.firstIncomplete < Infinity) return false;
    return !this.#hasEnded && time > this.#lastInstant;
  }

  #isBeyondEnd(time: number): boolean {
    const instants = this.#instants;
    const { until, runOn } = this.#options;
    const hasEnded = this.#hasEnded;
    // Until there is a first event, nothing is known of the next instant.
    if (time === Infinity && !hasEnded && instants.firstEvent === Infinity) return false;
    if (!hasEnded && this.#passed === undefined && !instants.isStartKnown) return false;
    const last = until ?? (hasEnded ? this.#lastInstant : Infinity);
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
