// One live run of a query, shared by its subscribers. What it is given waits in an inbox and is worked off in
// slices of time, so that a push never waits for a query, and one query never for another.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import type { Answer } from '../../../engine/answer.js';
import { MonitorFault } from '../../../engine/monitor/operator.js';
import type { TimedBatch } from '../../../values/batch.js';
import { OntideError, type Diagnostic } from '../../../values/errors.js';
import { PastLimit } from '../../../values/limits.js';
import type { Ledger } from '../../ledger/ledger.js';
import type { JobFeed } from '../jobs/job-feed.js';
import type { Scheduler, Task, TaskState } from '../scheduler.js';
import { Audience, type Member } from '../subscribers/audience.js';
import { endingFor, upstreamEnding, type Ending } from '../subscribers/subscriber.js';
import type { Shortfall } from '../supply/history.js';
import type { Step } from '../supply/supply.js';
import type { EvaluationContext, EvaluationEvents, Run } from './assignment.js';
import { Inbox, MOST_ROWS, type Item } from './inbox.js';
import { Outbox } from './outbox.js';
import type { Succession } from './succession.js';
import type { Successor } from './successor.js';
import type { Timeline } from './timeline.js';

/** With more steps than this still to take, it is in a gap in time that nobody should have to wait out. */
const FAR_BEHIND_STEPS = 1_000_000;

export class Evaluation implements Task {
  readonly name: string;
  readonly timeline: Timeline;
  readonly opening: Run['opening'];
  readonly whole: boolean;
  readonly audience: Audience;
  /** It has given every instant that belongs to an earlier version than this. */
  version = 0;
  /** Where its answers are stored, if they are. */
  ledger: Ledger | undefined;
  /** It has stopped, but its output can still be read as far as it goes. */
  hasStoppedInOrder = false;
  readonly outbox: Outbox;
  readonly #after: number;
  readonly #plans: Succession;
  readonly #began: () => number;
  readonly #scheduler: Scheduler;
  readonly #events: EvaluationEvents;
  readonly #inbox: Inbox;

  /** Milliseconds of work since it last took input, and its progress when they began. */
  #spent = 0;
  #spentFrom: number | undefined;
  #heapBytes = 0;
  #ending: Ending | undefined;

  constructor(run: Run, { tick, clock, scheduler }: EvaluationContext, events: EvaluationEvents) {
    this.name = run.name;
    this.timeline = run.timeline;
    this.#after = run.after;
    this.opening = run.opening;
    this.whole = run.whole ?? false;
    this.audience = new Audience(tick, clock, {
      after: () => this.after,
      onEmpty: () => events.deserted?.(),
      isStored: () => this.ledger !== undefined,
      hasReaders: () => this.outbox.outlet?.hasReaders() ?? false,
      isCrowded: () => this.isCrowded,
    });
    this.#plans = run.plans;
    this.#began = run.began;
    this.#scheduler = scheduler;
    this.#events = events;
    this.outbox = new Outbox(this, run, tick, () => events.unheard?.());
    this.#inbox = new Inbox(clock, run.history);
    scheduler.wake(this);
  }

  get query(): CompiledQuery {
    return this.timeline.query;
  }

  /** It gives only later instants. */
  get after(): number {
    return this.opening?.() ?? this.#after;
  }

  /** It waits for its streams' own rows, and has nothing to say of their `history`. */
  get isDormant(): boolean {
    return this.opening !== undefined && this.opening() === undefined;
  }

  /** Its windows that began without rows which the log had let go. */
  get shortfalls(): readonly Shortfall[] {
    return this.#plans.shortfalls;
  }

  get progress(): number | undefined {
    const { progress } = this.#plans;
    // A run that resumed from within a history would go on to give its instants.
    return this.opening && progress !== undefined && progress < this.after ? undefined : progress;
  }

  /** The last instant that it has worked out, or -Infinity. */
  get lastInstant(): number {
    return Math.max(this.#plans.running.lastInstant, this.timeline.latestStep(this.progress ?? -Infinity));
  }

  get waitingFor(): readonly string[] {
    return this.#ending ? [] : this.#plans.running.waitingFor;
  }

  /** The first instant that it answers, while that is put off because the log did not reach back far enough. */
  get putOffUntil(): number | undefined {
    const first = this.#plans.running.firstWholeInstant;
    return first !== undefined && first > (this.progress ?? -Infinity) ? first : undefined;
  }

  /** Set once it has been stopped. */
  get ending(): Ending | undefined {
    return this.#ending;
  }

  get isDrained(): boolean {
    return this.#inbox.isDrained;
  }

  get inbox(): Pick<Inbox, 'rows' | 'latencies'> {
    return this.#inbox;
  }

  get isCrowded(): boolean {
    return this.#inbox.isCrowded;
  }

  /** Whether it has a vast number of instants to give before it reaches this time. */
  isFarBehind(time: number): boolean {
    const { progress } = this;
    if (progress === undefined || this.isDrained || this.#ending) return false;
    return this.timeline.schedules.some(
      (timing) =>
        time - Math.max(progress, this.after) > FAR_BEHIND_STEPS * (timing.next(progress) - timing.latest(progress)),
    );
  }

  /** Whether every instant later than `after` is still to come from it. */
  willGiveAllAfter(after: number): boolean {
    return (
      !this.isDormant && after >= Math.max(this.after, this.progress ?? -Infinity) && this.putOffUntil === undefined
    );
  }

  feed(stream: string, batches: readonly TimedBatch[], watermark: number): void {
    if (this.#ending || watermark === -Infinity) return;
    this.#inbox.feed(stream, batches, watermark);
    this.#scheduler.wake(this);
    if (this.#inbox.isHopeless) {
      const message = `query ${this.name} fell more than ${MOST_ROWS} rows behind its streams`;
      this.fail(new OntideError('limit', message, undefined, 'A longer STEP gives it fewer instants to answer.'));
    }
  }

  /** A job of its timeline has moved on. */
  hear(job: JobFeed): void {
    this.#enqueue({ kind: 'job', job, upTo: job.readUpTo });
  }

  /** Before it has worked. `latest` is the last that is stored of it. */
  keepIn(ledger: Ledger, latest?: { readonly answer: Answer; readonly version: number }): void {
    this.ledger = ledger;
    ledger.onFault = (error) => this.fail(error);
    if (latest) this.outbox.resume(latest.answer, latest.version);
  }

  /** A member that is not yet listening starts to once all that has been fed so far is worked off. */
  admit(member: Member): void {
    this.audience.add(member);
    if (!member.listening) this.#enqueue({ kind: 'join', member });
    else this.wake();
  }

  /** Its history must have all that has been fed so far. */
  appoint(successor: Successor): void {
    if (this.#ending) successor.close();
    this.#enqueue({ kind: 'successor', successor });
  }

  /** Its timeline has moved on. */
  wake(): void {
    this.#scheduler.wake(this);
  }

  stop(ending: Ending): void {
    if (this.#ending) return;
    this.#ending = ending;
    this.#inbox.close();
    this.#plans.close();
    this.outbox.seal();
    if (this.ledger) void this.ledger.close().then(() => this.audience.end(ending));
    else this.audience.end(ending);
  }

  /** Stops it so that the queries downstream still give the instants that its output has completed. */
  stopInOrder(ending: Ending, downstream = ending): void {
    if (this.#ending) return;
    this.hasStoppedInOrder = true;
    this.outbox.passOn();
    this.outbox.end(downstream);
    this.stop(ending);
  }

  get stateBytes(): number {
    return this.#plans.running.stateBytes;
  }

  get heapBytes(): number {
    return this.#plans.running.heapBytes;
  }

  /** About the values that its present plan has met. */
  get valueWarnings(): Diagnostic[] {
    return this.#plans.running.warnings();
  }

  work(deadline: number): TaskState {
    if (this.#ending) return 'done';
    if (this.outbox.outlet?.isCrowded() || this.ledger?.isFull) return 'blocked';
    try {
      const start = performance.now();
      const state = this.#workUntil(deadline);
      if (state === 'busy') this.#checkTime(performance.now() - start);
      this.#checkGrowth();
      if (state === 'blocked') this.#inbox.isBehind = true;
      if (this.#ending) return 'done';
      this.outbox.passOn();
      if (state !== 'blocked') this.outbox.reportProgress();
      this.outbox.seal();
      if (state !== 'done') return state;
      this.#events.drained?.();
    } catch (error) {
      this.fail(error);
    }
    return 'done';
  }

  #workUntil(deadline: number): TaskState {
    // The first event may be upstream, or still be waiting for its stream's watermark.
    this.#plans.notice(this.#began());
    do {
      if (this.audience.isBackedUp()) return 'blocked';
      if (this.#ending) return 'done';
      const answer = this.#plans.next();
      if (answer) this.outbox.give(answer);
      else if (this.#plans.running.waiting) return this.#plans.running.isPaused ? 'busy' : 'blocked';
      else {
        this.#spent = 0;
        const step = this.#moveOn();
        if (step !== true) return step || 'done';
      }
    } while (performance.now() < deadline);
    return 'busy';
  }

  /** Long work on one input is allowed for as long as it brings instants, and an end is in sight. */
  #checkTime(took: number): void {
    const { time, busy } = this.query.program.limits;
    if (this.#spent === 0) this.#spentFrom = this.progress;
    // A longer slice was spent with the process suspended, or the meter would have ended it.
    if ((this.#spent += Math.min(took, busy)) < time) return;
    this.#spent = 0;
    const name = `query ${this.name}`;
    if (this.progress === this.#spentFrom) {
      const remedy = 'Look for a join with no shared variable, or give it shorter windows';
      throw new PastLimit('time', time, `${name} has worked on one instant for longer than`, remedy);
    }
    if (!this.isFarBehind(this.#inbox.reach)) return;
    const what = `${name} has over ${FAR_BEHIND_STEPS} instants still to give, after working for`;
    throw new PastLimit('time', time, what, 'Give it a longer STEP');
  }

  #checkGrowth(): void {
    const before = this.#heapBytes;
    if ((this.#heapBytes = this.heapBytes) > before) this.#events.grown();
  }

  /** For when it has no answer to give. A plan that is not yet due gets only the time that is left over. */
  #moveOn(): Step {
    const plans = this.#plans;
    if (plans.isDue) return plans.prepare();
    const { version, era, after } = this.timeline;
    if (this.version < version && plans.era === era && plans.running.isThrough(after)) {
      this.version = version;
      this.outbox.repeatUnder(version);
    }
    const step = plans.read();
    this.#inbox.isBehind = step !== false;
    return step || this.#takeItem() || plans.prepare();
  }

  #takeItem(): boolean {
    const item = this.#inbox.take();
    if (!item) return false;
    if (item.kind === 'successor') this.#plans.add(item.successor);
    else if (item.kind === 'job') this.#plans.hear(item.job, item.upTo);
    else if (item.kind !== 'join') this.#plans.take(item);
    else if (item.member.audience === this.audience) this.outbox.startTelling(item.member);
    return true;
  }

  #enqueue(item: Item): void {
    if (this.#ending) return;
    this.#inbox.add(item);
    this.#scheduler.wake(this);
  }

  fail(error: unknown): void {
    this.outbox.hasFailed = true;
    const ending = endingFor(error);
    if (error instanceof MonitorFault) this.stopInOrder(ending, upstreamEnding(this.query.name, ending));
    else this.stop(ending);
    this.#events.failed(error);
  }
}
