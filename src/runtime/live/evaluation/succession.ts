// The plan that an evaluation runs, and those that are to follow it. Each gives the instants up to the time at which
// the next takes effect, so none is skipped or repeated.

import type { Answer, FreshAnswer } from '../../../engine/answer.js';
import type { JobFeed } from '../jobs/job-feed.js';
import { JobRun } from '../jobs/job-run.js';
import type { Shortfall } from '../supply/history.js';
import type { Step } from '../supply/supply.js';
import { ended } from './ended.js';
import type { Input } from './inbox.js';
import type { Reign, Running } from './reign.js';
import type { Successor } from './successor.js';
import type { Era } from './timeline.js';

export class Succession {
  /** The windows that began without rows which the log had let go. */
  shortfalls: readonly Shortfall[];
  #reign: Reign;
  #successors: Successor[] = [];
  /** The time of the first event on the source streams so far, or Infinity. */
  #began = Infinity;
  /** As earlier plans left them. */
  #progress: number | undefined;
  #resumedFrom: Answer | undefined;

  constructor(first: Reign, shortfalls: readonly Shortfall[]) {
    this.#reign = first;
    this.shortfalls = shortfalls;
  }

  get era(): Era {
    return this.#reign.era;
  }

  get running(): Running {
    return this.#reign.running;
  }

  get progress(): number | undefined {
    const { progress } = this.running;
    return progress === undefined ? this.#progress : Math.max(progress, this.#progress ?? -Infinity);
  }

  get resumedFrom(): Answer | undefined {
    return this.running.resumedFrom ?? this.#resumedFrom;
  }

  /** Once `next` has given nothing: whether no more can be given until the next plan has taken over. */
  get isDue(): boolean {
    const limit = this.#successor?.limit ?? Infinity;
    return limit < Infinity && this.running.isThrough(limit);
  }

  get #successor(): Successor | undefined {
    while (this.#successors[0]?.era.isCancelled) this.#successors.shift()?.close();
    return this.#successors[0];
  }

  notice(began: number): void {
    this.#began = began;
    this.running.notice(began, -Infinity);
  }

  add(successor: Successor): void {
    for (const earlier of this.#successors) if (earlier.era.isCancelled) earlier.close();
    this.#successors = [...this.#successors.filter(({ era }) => !era.isCancelled), successor];
  }

  take(input: Input): void {
    this.#reign.supply.take(input);
    for (const successor of this.#successors) successor.take(input);
  }

  /** The job is complete up to this time. */
  hear(job: JobFeed, upTo: number): void {
    if (this.running instanceof JobRun) this.running.hear(job, upTo);
    for (const successor of this.#successors) successor.hear(job, upTo);
  }

  /** Once `next` has given nothing: gives the plan in force a little from the row log, if it is behind. */
  read(): Step {
    return this.#reign.supply.step();
  }

  close(): void {
    this.#reign.supply.close();
    this.#reign = ended(this.#reign);
    for (const successor of this.#successors.splice(0)) successor.close();
  }

  next(): FreshAnswer | undefined {
    const { era, running } = this.#reign;
    const answer = running.next(this.#successor?.limit);
    if (answer?.time !== undefined && answer.time < era.firstInstant) era.firstInstant = answer.time;
    return answer;
  }

  /** Once `next` has given nothing: does a little for the next plan, if there is anything to do. */
  prepare(): Step {
    const successor = this.#successor;
    if (!successor) return false;
    if (!successor.fault) {
      try {
        const step = successor.step(this.#reign, this.#began);
        if (step) return step;
      } catch (error) {
        successor.fault = { error };
      }
    }
    if (!this.isDue && !successor.cutsShort(this.#reign)) return false;
    if (successor.fault) throw successor.fault.error;
    this.#progress = this.progress;
    this.#resumedFrom = this.resumedFrom;
    const { supply } = this.#reign;
    this.#reign = successor.takeOver(this.#reign);
    supply.close();
    // Lasting facts that are taken over still lack what they lacked.
    const { shortfalls } = successor.history;
    const isInherited = ({ stream, feeding }: Shortfall): boolean =>
      feeding?.from.kind === 'at' &&
      successor.era.program.feeding.some((each) => each.stream === stream) &&
      !shortfalls.some((each) => each.stream === stream);
    this.shortfalls = [...shortfalls, ...this.shortfalls.filter(isInherited)];
    this.#successors.shift();
    return true;
  }
}
