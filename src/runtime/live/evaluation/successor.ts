// A query's next plan, getting ready to take over. The plan in force has filtered rows out and folded others into
// panes, so this one fills its windows from the row log, and then keeps up with the streams in silence.
// Lasting facts that the change leaves as they are go on from where they stand. A plan that a job works out has nothing
// to fill.

import { emptyAnswer, type Answer } from '../../../engine/answer.js';
import { solutionColumns } from '../../../engine/output/output.js';
import type { Program } from '../../../engine/program.js';
import type { RunOptions } from '../../../engine/run-options.js';
import { RunningQuery } from '../../../engine/running-query.js';
import { Queue } from '../../../values/queue.js';
import type { JobFeed } from '../jobs/job-feed.js';
import { JobRun, type JobStart } from '../jobs/job-run.js';
import { historyFor, type History } from '../supply/history.js';
import { Supply, type Step, type SupplyStart } from '../supply/supply.js';
import type { Input } from './inbox.js';
import { retry } from './outage.js';
import type { Reign } from './reign.js';
import type { Era } from './timeline.js';

/** With more inputs than this waiting, it leaves their rows in the log. */
const MOST_INPUTS = 64;

interface Start extends Pick<RunOptions, 'whole' | 'now' | 'givesCheckpoints'>, Pick<SupplyStart, 'after' | 'opening'> {
  /** The last instant up to `after` that does not depend on rows. */
  readonly lastStep?: number;
  readonly steps: JobStart['steps'];
  /** Only a cluster reads the query's rows, so the engine gets no further than it is. */
  readonly isStarved: boolean;
}

export class Successor {
  readonly era: Era;
  readonly history: History;
  /** It has begun its work, and has once had none left. */
  hasBegun = false;
  isReady = false;
  /** What stopped it before its change was made. */
  fault: { readonly error: unknown } | undefined;
  readonly #options: Start;
  readonly #supply: Supply;
  readonly #inputs = new Queue<Input>();
  readonly #jobRun: JobRun | undefined;
  #standby: RunningQuery | undefined;
  /** ISTREAM and DSTREAM keep only changes, so the old plan runs once more, to tell its whole answer. */
  #probe: RunningQuery | undefined;

  constructor(era: Era, before: Era, history: History, options: Start) {
    this.era = era;
    this.history = historyFor(era.program, history, options.after, before.program);
    this.#options = options;
    this.#supply = new Supply(this.history, { ...options, retry });
    this.#jobRun = era.job && new JobRun(era.job, era.program, options);
  }

  /** The last time that is left to the plan before. */
  get limit(): number {
    return Math.max(this.era.after, this.#options.after);
  }

  /** For what comes after its history. */
  take(input: Input): void {
    this.#inputs.push(input);
    if (this.#inputs.length <= MOST_INPUTS) return;
    for (let next; (next = this.#inputs.first); this.#inputs.shift()) this.#supply.take({ ...next, rows: undefined });
  }

  hear(job: JobFeed, upTo: number): void {
    this.#jobRun?.hear(job, upTo);
  }

  /** A job does not wait for the engine to reach its limit, if that has no instant to give on the way. */
  cutsShort({ era, after }: Reign): boolean {
    const { limit } = this;
    return this.#jobRun !== undefined && !era.job && limit < Infinity && (this.#options.isStarved || limit <= after);
  }

  /** Does a little work, if there is any. The plan in force must have given all that it can. */
  step(predecessor: Reign, began: number): Step {
    this.hasBegun = true;
    const { after, whole, now, givesCheckpoints } = this.#options;
    if (!this.#standby && !this.#jobRun) {
      const { wholeFrom } = this.history;
      this.#standby = this.#run(this.era.program, {
        after,
        whole,
        now,
        givesCheckpoints,
        began,
        wholeFrom,
        legacy: predecessor.running.legacy(),
        role: 'standby',
      });
      return true;
    }
    if (!this.#probe && !predecessor.era.job && this.#compares(predecessor.era.program)) {
      // The windows have not changed since its last instant, but NOW() has.
      const { lastInstant } = predecessor.running;
      const last = Math.min(after, lastInstant === -Infinity ? Infinity : lastInstant);
      const program = { ...predecessor.era.program, template: undefined };
      this.#probe = this.#run(program, {
        after: last,
        began,
        whole: true,
        legacy: predecessor.running.legacy(),
        role: 'probe',
      });
      return true;
    }
    const readers = [this.#standby, this.#probe].filter((running) => running !== undefined);
    // The row log may be ahead of a job, and so of the time at which this plan will take over from it.
    const limit = predecessor.era.job && this.era.after === Infinity ? after : this.limit;
    for (const running of readers) {
      running.notice(began, -Infinity);
      running.next(limit);
      if (running.waiting) return running.waiting;
    }
    const step = (readers.length > 0 && this.#supply.step(limit)) || this.#takeInput();
    this.isReady ||= !step;
    return step;
  }

  /** For one that will never take over. */
  close(): void {
    this.#supply.close();
  }

  /** Once `step` has no work left, and the plan before has given its last instant. */
  takeOver(predecessor: Reign): Reign {
    const { era, limit: after } = this;
    // A subscription may start in the future, and then the instant before its first may be this plan's own.
    const followsItself = (this.#options.lastStep ?? -Infinity) > this.era.after;
    const before =
      this.#compares(predecessor.era.program) && !followsItself ? this.#lastSolutions(predecessor) : undefined;
    if (this.#jobRun) {
      const { handover, lastInstant } = predecessor.running;
      const hasAnswered = handover !== undefined || lastInstant > -Infinity;
      this.#jobRun.takeOver(after, hasAnswered && !followsItself ? { before } : undefined);
      this.#supply.close();
      return { era, after, running: this.#jobRun, supply: this.#jobRun };
    }
    const running = this.#standby as RunningQuery;
    if (followsItself) running.resumedFrom = running.peek();
    running.takeOver(after, before);
    if (this.#probe) this.#supply.detach(this.#probe);
    return { era, after, running, supply: this.#supply };
  }

  #compares({ operator, windows }: Program): boolean {
    return operator !== 'rstream' && windows.length > 0 && !this.#options.whole;
  }

  #lastSolutions({ era, running }: Reign): Answer {
    const probe = this.#probe ?? running;
    // A plan that had no instant passes on what it was to compare with.
    const solutions = running.handover?.before ?? (running.lastInstant > -Infinity ? probe.peek() : undefined);
    return solutions ?? emptyAnswer(solutionColumns(era.program));
  }

  #run(program: Program, options: RunOptions): RunningQuery {
    const running = new RunningQuery(program, { ...options, retry, takesTurns: true });
    this.#supply.attach(running, program);
    return running;
  }

  #takeInput(): boolean {
    const input = this.#inputs.first;
    if (!input) return false;
    this.#inputs.shift();
    this.#supply.take(input);
    return true;
  }
}
