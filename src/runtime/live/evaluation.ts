// One live run of a query, shared by its subscribers. What it is given waits in an inbox and is worked off in
// slices of time, so that a push never waits for a query, and one query never for another.

import type { CompiledQuery } from '../../compiler/compiler.js';
import type { Answer } from '../../engine/answer.js';
import type { RunningQuery } from '../../engine/running-query.js';
import { batchOf, type Batch, type TimedBatch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { formatTime, type Tick } from '../../values/time.js';
import { bindingsWriter } from '../answers/answer-text.js';
import { Audience, type Member } from './audience.js';
import type { WallClock } from '../clock.js';
import type { Scheduler, Task, TaskState } from './scheduler.js';
import type { Delivery, Ending } from './subscriber.js';
import { TextBuffer } from '../answers/text-buffer.js';

/** With more rows than this in its inbox, an evaluation makes producers wait, unless it is stuck. */
const CROWDED_ROWS = 250_000;
/** Milliseconds spent on one item of the inbox, after which an evaluation counts as stuck. */
const STUCK_AFTER = 2000;
/** With more rows than this in its inbox, a stuck evaluation is stopped. */
const MOST_ROWS = 5_000_000;
/** An item takes the memory of about this many rows, even when it has none. */
const ROWS_PER_ITEM = 16;

type Item =
  | { readonly kind: 'rows'; readonly stream: string; readonly rows: TimedBatch }
  | { readonly kind: 'watermark'; readonly stream: string; readonly watermark: number }
  | { readonly kind: 'join'; readonly member: Member };

interface Run {
  /** What its answers call it. */
  readonly name: string;
  readonly query: CompiledQuery;
  readonly running: RunningQuery;
  /** It gives only later instants. */
  readonly after: number;
  /** The time of the first event on its streams so far, or Infinity. */
  readonly began: () => number;
}

export interface EvaluationContext {
  readonly tick: Tick;
  readonly clock: WallClock;
  readonly scheduler: Scheduler;
}

export interface EvaluationEvents {
  /** It has worked off all that it was given. */
  readonly drained?: () => void;
  /** Its last subscriber has gone. */
  readonly deserted?: () => void;
  readonly failed: (error: unknown) => void;
}

function weightOf(item: Item): number {
  return ROWS_PER_ITEM + (item.kind === 'rows' ? item.rows.size : 0);
}

export function endingFor(error: unknown): Ending {
  if (error instanceof OntideError) return { code: error.code, diagnostic: error };
  const message = `a fault in Ontide: ${error instanceof Error ? error.message : String(error)}`;
  return { code: 'internal', diagnostic: { message } };
}

export class Evaluation implements Task {
  readonly query: CompiledQuery;
  readonly audience: Audience;
  readonly #name: string;
  readonly #running: RunningQuery;
  readonly #after: number;
  readonly #began: () => number;
  readonly #context: EvaluationContext;
  readonly #events: EvaluationEvents;
  readonly #writeBindings: (out: TextBuffer, rows: Batch) => void;

  /** Items arrive at the end of the first, and leave from the end of the second. */
  #arriving: Item[] = [];
  #leaving: Item[] = [];
  #queuedRows = 0;
  #busySince: number | undefined;
  #latest: Delivery | undefined;
  #ending: Ending | undefined;

  constructor({ name, query, running, after, began }: Run, context: EvaluationContext, events: EvaluationEvents) {
    this.query = query;
    this.audience = new Audience(context.tick, context.clock, () => events.deserted?.());
    this.#name = name;
    this.#running = running;
    this.#after = after;
    this.#began = began;
    this.#context = context;
    this.#events = events;
    this.#writeBindings = bindingsWriter(query.columns);
    this.#wake();
  }

  get progress(): number | undefined {
    const { progress } = this.#running;
    // With no event yet, a watermark alone is worth telling of. Once there is one, the time before it is not.
    const isBeforeFirstInstant = !this.#latest && this.#began() < Infinity && (progress ?? -Infinity) <= this.#began();
    return isBeforeFirstInstant ? undefined : progress;
  }

  get waitingFor(): readonly string[] {
    return this.#ending ? [] : this.#running.waitingFor;
  }

  /** The first instant that it answers, while that is put off because the log did not reach back far enough. */
  get putOffUntil(): number | undefined {
    const first = this.#running.firstWholeInstant;
    return first !== undefined && first > (this.progress ?? -Infinity) ? first : undefined;
  }

  /** Set once it has been stopped. */
  get ending(): Ending | undefined {
    return this.#ending;
  }

  get isDrained(): boolean {
    return this.#busySince === undefined;
  }

  /** Whether producers should let it catch up. They do not wait for one that has a vast number of instants to give. */
  get isCrowded(): boolean {
    return this.#queuedRows > CROWDED_ROWS && !this.#isStuck();
  }

  /** The answer at the latest instant, which may be empty. Undefined until it has answered for one. */
  get latest(): Delivery | undefined {
    const { progress } = this;
    const time = this.#latest?.answer.time;
    if (progress === undefined || this.query.streams.length === 0 || time === progress) return this.#latest;
    if (progress <= Math.max(this.#after, this.#began()) || this.putOffUntil !== undefined) return undefined;
    const { columns } = this.query;
    return this.#deliveryOf({ time: progress, columns, rows: batchOf([], columns.length) });
  }

  feed(stream: string, batches: readonly TimedBatch[], watermark: number): void {
    for (const rows of batches) this.#enqueue({ kind: 'rows', stream, rows });
    if (watermark > -Infinity) this.#enqueue({ kind: 'watermark', stream, watermark });
    if (this.#queuedRows > MOST_ROWS && this.#isStuck()) {
      const message = `query ${this.#name} fell more than ${MOST_ROWS} rows behind its streams`;
      this.#fail(new OntideError('limit', message, undefined, 'A longer STEP gives it fewer instants to answer.'));
    }
  }

  /** A member that is not yet listening starts to once all that has been fed so far is worked off. */
  admit(member: Member): void {
    this.audience.add(member);
    if (!member.listening) this.#enqueue({ kind: 'join', member });
  }

  stop(ending: Ending): void {
    if (this.#ending) return;
    this.#ending = ending;
    this.#arriving = [];
    this.#leaving = [];
    this.#queuedRows = 0;
    this.audience.end(ending);
  }

  work(deadline: number): TaskState {
    try {
      const state = this.#workUntil(deadline);
      const { progress } = this;
      if (state !== 'blocked' && progress !== undefined) this.audience.progress(progress);
      if (state !== 'done') return state;
      this.#busySince = undefined;
      if (!this.#ending) this.#events.drained?.();
    } catch (error) {
      this.#fail(error);
    }
    return 'done';
  }

  #workUntil(deadline: number): TaskState {
    do {
      if (this.audience.isBackedUp()) return 'blocked';
      if (this.#ending) return 'done';
      const answer = this.#running.next();
      if (answer) this.#give(answer);
      else if (!this.#takeItem()) return 'done';
    } while (performance.now() < deadline);
    return 'busy';
  }

  #give(answer: Answer): void {
    this.#latest = this.#deliveryOf(answer);
    if (answer.time !== undefined && answer.rows.size > 0) this.audience.deliver(answer.time, this.#latest);
  }

  #takeItem(): boolean {
    if (this.#leaving.length === 0) [this.#leaving, this.#arriving] = [this.#arriving.reverse(), []];
    const item = this.#leaving.pop();
    if (!item) return false;
    this.#queuedRows -= weightOf(item);
    this.#busySince = this.#context.clock();
    if (item.kind === 'rows') this.#running.append(item.stream, item.rows);
    else if (item.kind === 'watermark') this.#running.advance(item.stream, item.watermark);
    else if (item.member.audience === this.audience) this.#startTelling(item.member);
    return true;
  }

  #startTelling(member: Member): void {
    member.listening = true;
    member.toldUpTo = Math.max(member.toldUpTo, this.progress ?? -Infinity);
    if (this.query.streams.length === 0 && this.#latest) member.subscriber.results(this.#latest);
  }

  #deliveryOf(answer: Answer): Delivery {
    let bindings: string | undefined;
    return {
      query: this.#name,
      time: answer.time === undefined ? undefined : formatTime(answer.time, this.#context.tick),
      answer,
      bindings: () => (bindings ??= this.#bindingsOf(answer.rows)),
    };
  }

  #bindingsOf(rows: Batch): string {
    const out = new TextBuffer();
    this.#writeBindings(out, rows);
    return out.take().toString();
  }

  #enqueue(item: Item): void {
    if (this.#ending) return;
    this.#arriving.push(item);
    this.#queuedRows += weightOf(item);
    this.#wake();
  }

  #wake(): void {
    this.#busySince ??= this.#context.clock();
    this.#context.scheduler.wake(this);
  }

  #isStuck(): boolean {
    return this.#busySince !== undefined && this.#context.clock() - this.#busySince > STUCK_AFTER;
  }

  #fail(error: unknown): void {
    this.stop(endingFor(error));
    this.#events.failed(error);
  }
}
