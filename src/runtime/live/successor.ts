// A query's next plan, getting ready to take over. The plan in force has filtered rows out and folded others into
// panes, so this one fills its windows from the row log, and then keeps up with the streams in silence.

import { emptyAnswer, type Answer } from '../../engine/answer.js';
import { solutionColumns } from '../../engine/output.js';
import type { Program } from '../../engine/program.js';
import { Queue } from '../../engine/queue.js';
import { RunningQuery, type RunOptions } from '../../engine/running-query.js';
import { replayOf, type History } from './history.js';
import { apply, type Input } from './inbox.js';
import { retry } from './outage.js';
import type { Era } from './timeline.js';

export interface Reign {
  readonly era: Era;
  readonly running: RunningQuery;
}

interface Start extends RunOptions {
  /** It fills its windows at this time. */
  readonly after: number;
  /** The last instant up to `after` that does not depend on rows. */
  readonly lastStep?: number;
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
  readonly #past: Iterator<Input>;
  readonly #inputs = new Queue<Input>();
  #standby: RunningQuery | undefined;
  /** ISTREAM and DSTREAM keep only changes, so the old plan runs once more, to tell its whole answer. */
  #probe: RunningQuery | undefined;

  constructor(era: Era, history: History, options: Start) {
    this.era = era;
    this.history = history;
    this.#options = options;
    this.#past = replayOf(history);
  }

  /** The last time that is left to the plan before. */
  get limit(): number {
    return Math.max(this.era.after, this.#options.after);
  }

  /** For what comes after its history. */
  take(input: Input): void {
    this.#inputs.push(input);
  }

  /** Does a little work, if there is any. The plan in force must have given all that it can. */
  step(predecessor: Reign, began: number): boolean {
    this.hasBegun = true;
    if (!this.#standby) {
      const options = { ...this.#options, began, wholeFrom: this.history.wholeFrom, role: 'standby', retry } as const;
      this.#standby = new RunningQuery(this.era.program, options);
    } else if (!this.#probe && this.#compares(predecessor.era.program)) {
      // The windows have not changed since its last instant, but NOW() has.
      const { lastInstant } = predecessor.running;
      const after = Math.min(this.#options.after, lastInstant === -Infinity ? Infinity : lastInstant);
      const program = { ...predecessor.era.program, template: undefined };
      this.#probe = new RunningQuery(program, { after, began, whole: true, role: 'probe', retry });
    } else {
      const isWaiting = (): boolean => !!(this.#standby?.waiting ?? this.#probe?.waiting);
      const wasWaiting = isWaiting();
      const input = wasWaiting ? undefined : this.#nextInput();
      for (const running of this.#probe ? [this.#standby, this.#probe] : [this.#standby]) {
        running.notice(began, -Infinity);
        if (input) apply(running, input);
        running.next(this.limit);
      }
      if (wasWaiting || isWaiting()) return true;
      this.isReady ||= !input;
      return input !== undefined;
    }
    return true;
  }

  /** Once `step` has no work left, and the plan before has given its last instant. */
  takeOver(predecessor: Reign): Reign {
    const running = this.#standby as RunningQuery;
    // A subscription may start in the future, and then the instant before its first may be this plan's own.
    const followsItself = (this.#options.lastStep ?? -Infinity) > this.era.after;
    if (followsItself) running.resumedFrom = running.peek();
    running.takeOver(
      this.limit,
      this.#probe && !followsItself ? this.#lastSolutions(predecessor, this.#probe) : undefined,
    );
    return { era: this.era, running };
  }

  #compares({ operator, windows }: Program): boolean {
    return operator !== 'rstream' && windows.length > 0 && !this.#options.whole;
  }

  #lastSolutions({ era, running }: Reign, probe: RunningQuery): Answer {
    // A plan that had no instant passes on what it was to compare with.
    const solutions = running.handover?.before ?? (running.lastInstant > -Infinity ? probe.peek() : undefined);
    return solutions ?? emptyAnswer(solutionColumns(era.program));
  }

  #nextInput(): Input | undefined {
    const past = this.#past.next();
    if (!past.done) return past.value;
    const input = this.#inputs.first;
    if (input) this.#inputs.shift();
    return input;
  }
}
