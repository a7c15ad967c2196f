// One query of a replay. It is evaluated once, for its own answers and for the queries that read its output, and
// takes a step only when it is pulled, so it never runs ahead of demand.

import type { CompiledQuery } from '../../compiler/compiler.js';
import type { Answer, FreshAnswer } from '../../engine/answer.js';
import { MonitorFault } from '../../engine/monitor/operator.js';
import { windowsRead } from '../../engine/program.js';
import { Queue } from '../../values/queue.js';
import type { RunningQuery } from '../../engine/running-query.js';
import { pulseStart } from '../../plan/window.js';
import type { TimedBatch } from '../../values/batch.js';
import type { Diagnostic } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { MixedReferences } from '../../values/geometry/reference.js';
import { Timing } from '../../windows/timing.js';
import type { Intake } from '../intake/intake.js';
import type { OutputIntake } from '../output-rows.js';

export function leastBy<T>(items: readonly T[], measure: (item: T) => number): T | undefined {
  let best: T | undefined;
  let least = Infinity;
  for (const item of items) {
    const value = measure(item);
    if (value >= least) continue;
    best = item;
    least = value;
  }
  return best;
}

function watermarkOf({ watermark }: Intake): number {
  return watermark;
}

function reachedBy({ reached }: Stage): number {
  return reached;
}

interface Role {
  readonly isChosen: boolean;
  readonly hasUntil: boolean;
  /** If the project declares its output. */
  readonly output?: OutputIntake;
  /** Of the rows that it gives to other queries. */
  readonly observer?: { gave(query: string, events: TimedBatch): void };
  /** Told why it has stopped short, while the other queries go on. */
  readonly onFault: (fault: OntideError) => void;
}

export class Stage {
  readonly query: CompiledQuery;
  readonly output: OutputIntake | undefined;
  /** The streams that it reads, itself or through other queries. */
  readonly sources: readonly Intake[];
  /** Its answers that wait for the earlier answers of other queries. */
  readonly answers = new Queue<Answer>();
  /** It has done all that it can with what it has been given. */
  isWaiting = false;
  /** How far in time it, and all that it reads, have worked. */
  reached = -Infinity;

  readonly #running: RunningQuery;
  readonly #isChosen: boolean;
  readonly #hasUntil: boolean;
  readonly #observer: Role['observer'];
  readonly #onFault: Role['onFault'];
  readonly #upstream: readonly Stage[];
  readonly #readers: Stage[] = [];
  /** The least watermark of its sources. */
  #sourceWatermark = -Infinity;
  /** A window with no step may wait in vain for an instant to stop at. After this time, it is given up. */
  #lastTime = Infinity;
  #hasStopped = false;

  constructor(
    query: CompiledQuery,
    running: RunningQuery,
    reads: { readonly streams: readonly Intake[]; readonly upstream: readonly Stage[] },
    { isChosen, hasUntil, output, observer, onFault }: Role,
  ) {
    this.query = query;
    this.output = output;
    this.sources = [...new Set([...reads.streams, ...reads.upstream.flatMap(({ sources }) => sources)])];
    this.#running = running;
    this.#isChosen = isChosen;
    this.#hasUntil = hasUntil;
    this.#observer = observer;
    this.#onFault = onFault;
    this.#upstream = reads.upstream;
    for (const stage of reads.upstream) stage.#readers.push(this);
    if (isChosen && query.timeless?.rows.size) this.answers.push(query.timeless);
  }

  /** The time of its next answer, or the least that it can be. */
  get nextTime(): number {
    const answer = this.answers.first;
    if (answer) return answer.time ?? -Infinity;
    return this.owesAnswers ? this.#running.watermark : Infinity;
  }

  /** About the values that it has met so far. */
  get warnings(): Diagnostic[] {
    return this.#running.warnings(this.query.name);
  }

  /** More may come to `answers`. */
  get owesAnswers(): boolean {
    const running = this.#running;
    return this.#isChosen && this.#isRunning && !running.pastEnd && running.watermark <= this.#lastTime;
  }

  /** Its windows are to be filled from a stream's history, whose first row is at `first`. */
  openAfter(opening: number, first: number): void {
    this.#running.skipTo(opening);
    this.#noticeHistory(first);
  }

  fill(stream: string, rows: TimedBatch, opening: number): void {
    if (this.#hasStopped) return;
    this.#running.append(stream, rows);
    if (opening > -Infinity) this.#next(opening);
  }

  /** A stream has been read further, and these are the rows that its watermark has reached. */
  hear(source: Intake, released: readonly TimedBatch[]): void {
    if (!this.sources.includes(source) || !this.#isNeeded()) return;
    this.isWaiting = false;
    if (this.#upstream.length > 0) this.#noticeSources();
    if (!this.query.streams.includes(source.name)) return;
    for (const rows of released) this.#running.append(source.name, rows);
    this.#running.advance(source.name, source.watermark);
  }

  /** Has it, or a query that it waits for, take a step. If none can, gives the stream to read, or a look-up. */
  pull(): Intake | Promise<void> | undefined {
    if (!this.isWaiting) {
      this.#step();
      return this.#running.waiting;
    }
    const stage = leastBy(this.#upstream, reachedBy);
    const source = leastBy(this.sources, watermarkOf);
    if (stage && stage.reached <= this.#leastWatermark()) {
      if (!stage.#hasStopped) return stage.pull();
      this.#stop(new OntideError('invalid', `it reads ${stage.query.name}, which has stopped`));
      return undefined;
    }
    if (!source) throw new Error(`query ${this.query.name} waits for streams that have ended`);
    return source;
  }

  cancel(): void {
    this.#running.cancel();
  }

  /** With a pulse's START, an output has the instants of the history, for the readers that have one too. */
  #noticeHistory(first: number): void {
    this.#running.notice(first, -Infinity);
    const hasStart = ({ query }: Stage): boolean => pulseStart(query.program.windows) !== undefined;
    if (hasStart(this)) for (const reader of this.#readers.filter(hasStart)) reader.#noticeHistory(first);
  }

  get #isRunning(): boolean {
    return !this.#running.done && !this.#hasStopped;
  }

  #isNeeded(): boolean {
    return this.owesAnswers || (this.#isRunning && this.#readers.some((reader) => reader.#isNeeded()));
  }

  #leastWatermark(): number {
    return leastBy(this.sources, watermarkOf)?.watermark ?? Infinity;
  }

  /** Its readers still give the instants that its output has completed. */
  #stop({ code, message, location, hint }: OntideError): void {
    const isCutShort = this.#isNeeded();
    this.#hasStopped = true;
    this.reached = Math.min(this.#running.watermark, this.#leastWatermark());
    if (isCutShort)
      this.#onFault(new OntideError(code, `query ${this.query.name} has stopped: ${message}`, location, hint));
  }

  #next(limit?: number): FreshAnswer | undefined {
    try {
      return this.#running.next(limit);
    } catch (error) {
      if (error instanceof MonitorFault || (error instanceof OntideError && error.code === 'limit')) {
        return void this.#stop(error);
      }
      if (!(error instanceof MixedReferences)) throw error;
      throw new OntideError(error.code, `query ${this.query.name} met ${error.message}`, undefined, error.hint);
    }
  }

  #step(): void {
    const answer = this.#next();
    if (!answer && this.#running.waiting) {
      for (const reader of this.#readers) reader.#follow(this);
      return;
    }
    this.isWaiting = answer === undefined;
    if (this.#running.done) this.reached = Infinity;
    else if (answer) this.reached = answer.time ?? Infinity;
    else if (!this.#hasStopped)
      this.reached = Math.min(this.#leastWatermark(), leastBy(this.#upstream, reachedBy)?.reached ?? Infinity);
    if (answer && this.#isToBeGiven(answer)) this.answers.push(answer);

    let events: TimedBatch | undefined;
    for (const reader of this.#readers) {
      if (!reader.#isNeeded()) continue;
      if (answer && answer.rows.size > 0) events ??= this.#rowsOf(answer);
      if (events?.size) reader.#running.append(this.query.name, events);
      reader.#follow(this);
    }
    if (events) this.#observer?.gave(this.query.name, events);
  }

  #rowsOf(answer: FreshAnswer): TimedBatch {
    return this.output && answer.time !== undefined ? this.output.admit(answer, answer.time) : answer.events();
  }

  #isToBeGiven({ time, rows, pastEnd }: FreshAnswer): boolean {
    return this.#isChosen && (time === undefined || (rows.size > 0 && !pastEnd && time <= this.#lastTime));
  }

  /** An output's watermark may be far ahead of its sources', where this query's start and end are not yet known. */
  #follow(upstream: Stage): void {
    this.isWaiting = false;
    this.#running.advance(upstream.query.name, Math.min(upstream.#running.watermark, this.#sourceWatermark));
  }

  #noticeSources(): void {
    const last = Math.max(...this.sources.map(({ latest }) => latest));
    this.#running.notice(Math.min(...this.sources.map(({ earliest }) => earliest)), last);
    this.#sourceWatermark = this.#leastWatermark();
    for (const stage of this.#upstream) this.#follow(stage);
    if (this.#sourceWatermark < Infinity) return;
    this.#running.noticeEnd();
    if (!this.#hasUntil) this.#lastTime = this.#settlingTime(last);
  }

  /** By then, what came of the last event has passed through its windows and those upstream, or is there for good. */
  #settlingTime(lastEvent: number): number {
    const { program } = this.query;
    const last = Math.max(lastEvent, ...this.#upstream.map((stage) => stage.#settlingTime(lastEvent)));
    const times = windowsRead(program).flatMap(({ window }) => {
      const timing = new Timing(window, program.tick);
      return [timing.passing(last), timing.entry(last), timing.exit(last)];
    });
    return Math.max(last, ...times.filter(Number.isFinite));
  }
}
