// One query at work: takes rows and watermarks, decides which instant comes next and when it is complete, and gives
// its answer. It has no clock, so the same rows always give the same answers.

import type { Batch, TimedBatch } from '../values/batch.js';
import type { Column } from '../values/value.js';
import type { Answer } from './answer.js';
import type { Tables } from './dataflow.js';
import { Dataflow } from './dataflow.js';
import { answerColumns, connectOutput } from './output.js';
import type { Program } from './program.js';
import type { WindowFeed } from './window-feed.js';

export interface RunOptions {
  /** Only later instants are given. The rows from the query's reach before it must be appended. */
  readonly after?: number;
  /** The time of the first event on the query's streams, where that is before the rows appended. */
  readonly began?: number;
  /** For a stream whose older rows are gone, the time from which they are all there. */
  readonly wholeFrom?: ReadonlyMap<string, number>;
  /** The last time to give an instant for, even past the last event. */
  readonly until?: number;
}

export class RunningQuery {
  /** All instants up to this one have been given. */
  progress: number | undefined;
  done = false;
  /** When answers begin, if missing rows make that later than asked. */
  readonly firstWholeInstant: number | undefined;

  readonly #dataflow: Dataflow;
  readonly #feeds: readonly WindowFeed[];
  readonly #output: (instant: number) => Batch;
  readonly #columns: readonly Column[];
  readonly #repeats: boolean;
  readonly #until: number | undefined;
  /** Instants up to this one are not given. */
  readonly #silentUntil: number;

  readonly #watermarks = new Map<string, number>();
  /** The streams that have had no row. */
  readonly #unheard: Set<string>;
  #firstEvent: number;
  #lastEvent = -Infinity;
  /** The instant that rows are being fed to. */
  #open: number | undefined;
  #closed: number | undefined;
  /** The last answer would be given again, even if no window changed. */
  #wouldRepeat = false;

  constructor(program: Program, tables: Tables, { after = -Infinity, began, wholeFrom, until }: RunOptions = {}) {
    this.#dataflow = new Dataflow(tables, program.tick);
    this.#feeds = [...new Set(program.windows.map((window) => this.#dataflow.feedOf(window)))];
    this.#output = connectOutput(this.#dataflow, program);
    this.#columns = answerColumns(program);
    this.#repeats = program.operator === 'rstream';
    this.#until = until;
    this.#firstEvent = began ?? Infinity;
    for (const { stream } of this.#feeds) this.#watermarks.set(stream, -Infinity);
    this.#unheard = new Set(this.#watermarks.keys());

    const whole = this.#greatest(({ stream, timing }) => timing.exit((wholeFrom?.get(stream) ?? -Infinity) - 1));
    // A difference needs whole windows at the instant before, too.
    this.#silentUntil = Math.max(after, this.#repeats ? whole - 1 : whole);
    const first = this.#instantAfter(this.#silentUntil);
    this.firstWholeInstant = first > this.#instantAfter(after) ? first : undefined;
  }

  /** Rows must be on time and in time order. They are only queued. */
  append(stream: string, rows: TimedBatch): void {
    if (rows.size === 0 || this.done || !this.#watermarks.has(stream)) return;
    this.#unheard.delete(stream);
    this.#firstEvent = Math.min(this.#firstEvent, rows.times[0]);
    this.#lastEvent = Math.max(this.#lastEvent, rows.times[rows.size - 1]);
    for (const feed of this.#feeds) if (feed.stream === stream) feed.append(rows);
  }

  /** Every row before `watermark` has been appended. Infinity ends a replay's stream. */
  advance(stream: string, watermark: number): void {
    if (watermark > (this.#watermarks.get(stream) ?? Infinity)) this.#watermarks.set(stream, watermark);
  }

  /** The streams that hold back the next instant. */
  get waitingFor(): string[] {
    const instant = this.#open ?? this.#firstOpenInstant();
    const behind = this.#feeds.filter((feed) => !Number.isFinite(instant) || !this.#isComplete(feed, instant));
    return this.done ? [] : [...new Set(behind.map(({ stream }) => stream))];
  }

  /** Works up to the next complete instant, and gives its answer. Instants that cannot give rows are skipped. */
  next(): Answer | undefined {
    if (this.#feeds.length === 0) return this.#answerOnce();
    while (!this.done) {
      const instant = this.#open ?? this.#openNext();
      if (instant === undefined) return undefined;
      for (const feed of this.#feeds) feed.feed(instant);
      if (!this.#feeds.every((feed) => this.#isComplete(feed, instant))) return undefined;
      if (instant > this.#lastInstant()) break;

      this.#dataflow.close(instant);
      const rows = this.#output(instant);
      this.#open = undefined;
      this.#closed = instant;
      this.#wouldRepeat = this.#repeats && rows.size > 0;
      this.#progressTo(instant);
      if (instant > this.#silentUntil) return { time: instant, columns: this.#columns, rows };
    }
    this.done = true;
    return undefined;
  }

  #answerOnce(): Answer | undefined {
    if (this.done) return undefined;
    this.done = true;
    this.#dataflow.open(0);
    this.#dataflow.close(0);
    return { columns: this.#columns, rows: this.#output(0) };
  }

  #openNext(): number | undefined {
    const instant = this.#closed === undefined ? this.#firstInstant() : this.#followingInstant(this.#closed);
    const last = this.#lastInstant();
    // No instant before the next gives rows, but only those that are complete are behind us.
    const pending = Math.min(instant ?? this.#entryOf(this.#firstEvent), this.#firstOpenInstant());
    this.#progressTo(this.#instantAtOrBefore(Math.min(pending - 1, last)));
    if (instant === undefined) return undefined;
    this.done = instant > last || instant === Infinity;
    if (this.done) return undefined;
    this.#dataflow.open(instant);
    return (this.#open = instant);
  }

  /** Unknown while a stream that has had no row could still give the first event. */
  #firstInstant(): number | undefined {
    const start = this.#entryOf(this.#firstEvent);
    const resumed = this.#repeats ? this.#instantAfter(this.#silentUntil) : this.#instantAtOrBefore(this.#silentUntil);
    if (resumed >= start) return resumed;
    const isKnown = [...this.#unheard].every((stream) => this.#watermarkOf(stream) >= this.#firstEvent);
    return isKnown ? start : undefined;
  }

  #followingInstant(closed: number): number {
    const following = this.#instantAfter(closed);
    if (this.#wouldRepeat) return following;
    const change = this.#least((feed) => feed.nextChange(this.#watermarkOf(feed.stream)));
    return Math.max(following, change);
  }

  #lastInstant(): number {
    if (this.#until !== undefined) return this.#until;
    const hasEnded = this.#feeds.every(({ stream }) => this.#watermarkOf(stream) === Infinity);
    return hasEnded ? this.#greatest(({ timing }) => timing.entry(this.#lastEvent)) : Infinity;
  }

  /** The first instant that rows can still arrive for. */
  #firstOpenInstant(): number {
    return this.#least(({ stream, timing }) => timing.entry(this.#watermarkOf(stream)));
  }

  #isComplete({ stream, timing }: WindowFeed, instant: number): boolean {
    return timing.end(instant) <= this.#watermarkOf(stream);
  }

  #progressTo(instant: number): void {
    if (Number.isFinite(instant) && instant > (this.progress ?? -Infinity)) this.progress = instant;
  }

  #watermarkOf(stream: string): number {
    return this.#watermarks.get(stream) as number;
  }

  #entryOf(time: number): number {
    return this.#least(({ timing }) => timing.entry(time));
  }

  #instantAfter(time: number): number {
    return this.#least(({ timing }) => timing.next(time));
  }

  #instantAtOrBefore(time: number): number {
    return this.#greatest(({ timing }) => timing.latest(time));
  }

  #least(of: (feed: WindowFeed) => number): number {
    return this.#feeds.reduce((least, feed) => Math.min(least, of(feed)), Infinity);
  }

  #greatest(of: (feed: WindowFeed) => number): number {
    return this.#feeds.reduce((greatest, feed) => Math.max(greatest, of(feed)), -Infinity);
  }
}
