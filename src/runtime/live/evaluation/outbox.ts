// Where an evaluation's answers and progress go: to its ledger, and once they are durable, to its subscribers and its
// output stream.

import { emptyAnswer, type Answer, type FreshAnswer } from '../../../engine/answer.js';
import type { Tick } from '../../../values/time.js';
import { millisToTicks } from '../../clock.js';
import { Checkpoints } from '../../durable/checkpoints.js';
import type { TimedAnswer } from '../streams/output-stream.js';
import type { Member } from '../subscribers/audience.js';
import { Delivery, Speller } from '../subscribers/delivery.js';
import type { Ending } from '../subscribers/subscriber.js';
import type { Outlet, Run } from './assignment.js';
import type { Evaluation } from './evaluation.js';
import type { Succession } from './succession.js';
import type { Timeline } from './timeline.js';

type Owner = Pick<Evaluation, 'query' | 'after' | 'progress' | 'putOffUntil' | 'ending' | 'ledger' | 'audience'>;

/** An evaluation with no subscribers says so each time that it has given this many answers. */
const UNHEARD_ANSWERS = 20_000;
/** Milliseconds between reports of progress that only the clock has made. */
const CLOCK_PROGRESS = 1000;

function isTimed(answer: FreshAnswer): answer is TimedAnswer {
  return answer.time !== undefined;
}

export class Outbox {
  /** The instants at which it has given rows, and those rows. */
  readonly given = { instants: 0, answers: 0 };
  outlet: Outlet | undefined;
  hasFailed = false;
  readonly checkpoints: Checkpoints;
  readonly #owner: Owner;
  readonly #timeline: Timeline;
  readonly #plans: Succession;
  readonly #began: () => number;
  readonly #followsClock: () => boolean;
  readonly #onUnheard: () => void;
  readonly #speller: Speller;
  /** For its output stream, from the present slice of time. */
  #output: TimedAnswer[] = [];
  #latest: Delivery | undefined;

  constructor(owner: Owner, run: Run, tick: Tick, onUnheard: () => void) {
    this.checkpoints = new Checkpoints(run.plans.era, run.history.checkpoint);
    this.#owner = owner;
    this.#timeline = run.timeline;
    this.#plans = run.plans;
    this.#began = run.began;
    this.#followsClock = run.followsClock;
    this.#onUnheard = onUnheard;
    this.#speller = new Speller(run.name, tick);
  }

  /** The answer at the latest instant, which may be empty. Undefined until it has answered for one. */
  get latest(): Delivery | undefined {
    const { progress = -Infinity, query } = this.#owner;
    // Without a step every instant is answered. With one, those that cannot give rows are skipped.
    const time = this.#timeline.latestStep(progress);
    if (time <= (this.#latest?.answer.time ?? -Infinity)) return this.#latest;
    if (time <= Math.max(this.#owner.after, this.#began()) || this.#owner.putOffUntil !== undefined) return undefined;
    return this.#deliveryAt(time, emptyAnswer(query.columns, time));
  }

  /** The latest answer, or before it has given one, the whole answer that its windows began with. */
  get snapshot(): Delivery | undefined {
    const { resumedFrom } = this.#plans;
    return this.latest ?? (resumedFrom && this.#deliveryAt(resumedFrom.time ?? Infinity, resumedFrom));
  }

  give(answer: FreshAnswer): void {
    this.#publish(answer);
    if (this.#owner.ledger) this.checkpoints.offer(this.#plans.running, this.#plans.era, this.#owner.ledger);
    if (!isTimed(answer) || answer.rows.size === 0) return;
    if (this.outlet) this.#output.push(answer);
    this.given.answers += answer.rows.size;
    if (++this.given.instants % UNHEARD_ANSWERS === 0 && this.#owner.audience.members.size === 0) this.#onUnheard();
  }

  passOn(): void {
    const [answers, { watermark }] = [this.#output, this.#plans.running];
    this.#output = [];
    this.#tell(() => this.outlet?.take(answers, watermark));
  }

  /** Without a step, each look at the clock is progress. Only an instant is news enough to be told at once. */
  reportProgress(): void {
    const { progress, query } = this.#owner;
    if (progress === undefined || this.#owner.audience.members.size === 0) return;
    const instant = Math.max(this.#latest?.answer.time ?? -Infinity, this.#timeline.latestStep(progress));
    const pause = this.#followsClock() ? millisToTicks(CLOCK_PROGRESS, query.program.tick) : 0;
    const version = this.#timeline.versionAt(progress);
    this.#tell(() => this.#owner.audience.progress(progress, Math.max(instant - 1, progress - pause), version));
  }

  seal(): void {
    const { ledger } = this.#owner;
    if (!ledger) return;
    const latest = this.hasFailed ? this.#latest : this.latest;
    const time = latest?.answer.time;
    // The instant at which it failed counts as passed, and has no answer.
    const progress = this.hasFailed ? time : this.#owner.progress;
    // A look at the clock that brings no instant is not worth a flush of its own.
    const pause =
      this.#followsClock() && !this.#owner.ending ? millisToTicks(CLOCK_PROGRESS, this.#owner.query.program.tick) : 0;
    const isNews =
      (time ?? -Infinity) > ledger.standing.progress || (progress ?? -Infinity) >= ledger.standing.progress + pause;
    const { running, era } = this.#plans;
    // A checkpoint may be no later than the progress that is stored with it.
    if (isNews && !this.#owner.ending && running.movesInSilence) this.checkpoints.offer(running, era, ledger);
    ledger.reach(
      isNews ? progress : undefined,
      latest && time !== undefined ? { time, version: latest.version } : undefined,
    );
  }

  startTelling(member: Member): void {
    const { progress = -Infinity } = this.#owner;
    const { snapshot } = this;
    // No instant is to come from fixed windows that are over, so a newcomer would otherwise hear nothing.
    const isFinal = snapshot?.answer.rows.size && this.#timeline.isOverBy(snapshot.answer.time ?? -Infinity);
    const isOwed = this.#owner.query.streams.length === 0 || isFinal;
    this.#tell(() => {
      if (member.audience !== this.#owner.audience) return;
      member.listening = true;
      member.toldUpTo = Math.max(member.toldUpTo, progress);
      if (snapshot && (isOwed || member.needsSnapshot)) this.#owner.audience.hand(member, snapshot);
    });
  }

  /** With the last answer that is stored. */
  resume(answer: Answer, version: number): void {
    this.#latest = new Delivery(answer, this.#speller, version);
  }

  /** The answer to a query that reads no stream is given again under each version. */
  repeatUnder(version: number): void {
    const latest = this.#latest;
    if (latest && latest.answer.time === undefined && latest.version < version) this.#publish(latest.answer);
  }

  /** Its output stream has been given all that there will be. */
  end(ending: Ending): void {
    this.#tell(() => this.outlet?.end(ending));
  }

  /** Nothing is told that a crash could take back. */
  #tell(effect: () => void): void {
    if (this.#owner.ledger) this.#owner.ledger.afterwards(effect);
    else effect();
  }

  #publish(answer: Answer | FreshAnswer): void {
    const previous = this.#latest?.answer ?? this.#plans.resumedFrom;
    const version = this.#plans.era.versionAt(answer.time);
    const delivery = (this.#latest = new Delivery(answer, this.#speller, version, previous));
    if ('events' in answer && isTimed(answer)) this.#owner.ledger?.add(answer, version, previous);
    this.#tell(() => this.#owner.audience.deliver(delivery));
  }

  #deliveryAt(time: number, answer: Answer): Delivery {
    return new Delivery(answer, this.#speller, this.#timeline.versionAt(time));
  }
}
