// A query's plan, where a job on a cluster works it out. It stands in for the running query and its supply of rows: it
// takes the job's solutions, and gives the answers that the engine would.

import { emptyAnswer, type Answer, type FreshAnswer } from '../../../engine/answer.js';
import { Finisher } from '../../../engine/output/finisher.js';
import { solutionColumns } from '../../../engine/output/output.js';
import type { Program } from '../../../engine/program.js';
import type { Diagnostic } from '../../../values/errors.js';
import { Queue } from '../../../values/queue.js';
import type { Running, Supplying } from '../evaluation/reign.js';
import type { Timeline } from '../evaluation/timeline.js';
import type { Step } from '../supply/supply.js';
import type { JobFeed, Solutions, Stretch } from './job-feed.js';

export interface JobStart {
  readonly steps: Pick<Timeline, 'latestInstant' | 'nextInstant' | 'latestStep'>;
  /** It gives only later instants. */
  readonly after: number;
  readonly whole?: boolean;
}

export class JobRun implements Running, Supplying {
  readonly stateBytes = 0;
  readonly heapBytes = 0;
  progress: number | undefined;
  resumedFrom: Answer | undefined;
  lastInstant = -Infinity;
  handover: Running['handover'];
  readonly firstWholeInstant = undefined;
  readonly waiting = undefined;
  readonly waitingFor = [];
  readonly movesInSilence = false;
  readonly #job: JobFeed;
  readonly #steps: JobStart['steps'];
  readonly #finisher: Finisher;
  readonly #none: Answer;
  readonly #stop = new AbortController();
  readonly #queue = new Queue<Solutions>();
  #after: number;
  /** How far the job is known to be complete, and how far its instants have been queued. */
  #heard: number;
  #position: number;
  /** At the last instant. */
  #solutions: Answer;
  #cursor: AsyncIterator<Stretch, void> | undefined;
  #loading: Promise<void> | undefined;
  #fault: { readonly error: unknown } | undefined;

  constructor(job: JobFeed, program: Program, { steps, after, whole }: JobStart) {
    this.#job = job;
    this.#steps = steps;
    this.#finisher = new Finisher(whole ? { ...program, operator: 'rstream' } : program);
    this.#solutions = this.#none = emptyAnswer(solutionColumns(program));
    this.#heard = job.readUpTo;
    this.#after = after;
    // What comes next is a change from the instant before.
    this.#position = steps.latestInstant(after) - 1;
  }

  get watermark(): number {
    return this.#steps.nextInstant(Math.max(this.progress ?? -Infinity, this.#after));
  }

  /** The job is complete up to this time. */
  hear(job: JobFeed, upTo: number): void {
    if (job === this.#job) this.#heard = Math.max(this.#heard, upTo);
  }

  /** It gives the instants after this time. Without `handover`, it goes on from the job's own instant before. */
  takeOver(after: number, handover: Running['handover']): void {
    this.#after = after;
    this.handover = handover;
    this.#position = handover ? after : this.#steps.latestInstant(after) - 1;
    this.#solutions = handover?.before ?? this.#none;
  }

  next(limit = Infinity): FreshAnswer | undefined {
    const end = Math.min(limit, this.#position);
    for (let solutions; (solutions = this.#take(end));) {
      const answer = this.#answer(solutions);
      if (solutions.time > this.#after) return answer;
      this.resumedFrom = answer;
    }
    const passed = this.#steps.latestInstant(end);
    if (passed > this.lastInstant && passed <= this.#heard) this.progress = this.lastInstant = passed;
    return undefined;
  }

  isThrough(limit: number): boolean {
    const last = this.#steps.latestInstant(limit);
    if ((this.#queue.first?.time ?? Infinity) <= last) return false;
    return last <= this.#position || (last <= this.#after && this.#position >= this.#heard);
  }

  peek(): Answer {
    return this.#solutions;
  }

  step(): Step {
    if (this.#fault) throw this.#fault.error;
    if (this.#loading) return this.#loading;
    if (this.#position >= this.#heard || this.#queue.length > 0) return false;
    const recent = this.#cursor ? undefined : this.#job.stretchAfter(this.#position);
    if (!recent) return (this.#loading = this.#load());
    this.#enqueue(recent);
    return true;
  }

  close(): void {
    this.#stop.abort();
    void this.#cursor?.return?.().catch(() => undefined);
  }

  take(): void {
    // The job reads the streams itself.
  }

  notice(): void {
    // The job knows where its instants begin.
  }

  warnings(): Diagnostic[] {
    return [];
  }

  checkpoint(): undefined {
    return undefined;
  }

  legacy(): undefined {
    return undefined;
  }

  /** The first instant after a change of plan is news, even if this job has no solutions there or just before. */
  #take(end: number): Solutions | undefined {
    const { first } = this.#queue;
    if (this.handover) {
      const time = this.#steps.nextInstant(this.#after);
      const isInstant =
        Number.isFinite(time) && (this.#steps.latestStep(time) === time || this.#solutions.rows.size > 0);
      if (isInstant && time <= end && time < (first?.time ?? Infinity)) return { ...this.#none, time };
    }
    if (!first || first.time > end) return undefined;
    this.#queue.shift();
    return first;
  }

  #answer(solutions: Solutions): FreshAnswer {
    const before = this.#solutions;
    this.#solutions = solutions;
    this.progress = this.lastInstant = solutions.time;
    this.handover = undefined;
    return this.#finisher.answer(solutions, solutions.time, before);
  }

  #enqueue({ upTo, instants }: Stretch): void {
    for (const solutions of instants) if (solutions.time > this.#position) this.#queue.push(solutions);
    this.#position = Math.max(this.#position, upTo);
  }

  async #load(): Promise<void> {
    try {
      this.#cursor ??= this.#job.source.reread(this.#position, this.#heard, this.#stop.signal);
      const { done, value } = await this.#cursor.next();
      if (done) this.#cursor = undefined;
      else this.#enqueue(value);
    } catch (error) {
      this.#fault = { error };
    }
    this.#loading = undefined;
  }
}
