// Every evaluation that runs in a live service, and the streams between them: starts each from the row log, feeds
// it from then on, and tells the log what to keep.
//
// Evaluations are started, and streams moved, one at a time, so that the log and the rows that are fed afterwards
// meet with no gap or overlap.

import type { CompiledQuery } from '../../compiler/compiler.js';
import type { Checkpoint } from '../../engine/checkpoint.js';
import { windowsRead } from '../../engine/program.js';
import type { Source } from '../../plan/catalog.js';
import { pulseStart } from '../../plan/window.js';
import type { LogEntry, RowLog } from '../../store/row-log.js';
import type { TimedBatch } from '../../values/batch.js';
import { Timing } from '../../windows/timing.js';
import { millisToTicks } from '../clock.js';
import type { BadRowReporter } from '../intake/bad-rows.js';
import type { Intake } from '../intake/intake.js';
import { isDeclared, OutputIntake } from '../output-rows.js';
import type { Assignment, EvaluationContext, EvaluationEvents } from './assignment.js';
import { firstEventOf, firstEventWithHistory, movesOn, openingOf, type Extent } from './beginning.js';
import type { Moment } from './dry-run.js';
import { Evaluation } from './evaluation.js';
import { claimHistory, surveyHistory, type History, type LoggedStream } from './history.js';
import { OutputStream, type StoredOutput } from './output-stream.js';
import { plansFor, successionTime, successorFor } from './plans.js';
import { shareHeap } from './shared-heap.js';
import { upstreamEnding, type Ending } from './subscriber.js';
import type { Successor } from './successor.js';
import type { Era, Timeline } from './timeline.js';

interface EvaluationsContext extends EvaluationContext {
  readonly log: RowLog;
  readonly intakes: readonly Intake[];
  readonly badRows?: BadRowReporter;
  /** The streams that only a cluster reads. */
  readonly unread: readonly string[];
  /** Whether time on one of the project's streams now moves with the clock. */
  readonly followsClock: (stream: string) => boolean;
  /** Makes a change when no other is under way. */
  readonly inTurn: (change: () => Promise<void>) => void;
  readonly onFault: (error: unknown, query: string) => void;
}

interface Output {
  readonly stream: OutputStream;
  readonly writer: Evaluation;
  /** For its readers, once they have been fed the last of it. */
  ending?: Ending;
}

export class Evaluations {
  /** Set once a job on a cluster has answered one of them. */
  hasJobs = false;
  readonly #context: EvaluationsContext;
  readonly #running = new Set<Evaluation>();
  /** By stream. A list is replaced, never changed, since a reader may fail while they are being fed. */
  readonly #readers = new Map<string, readonly Evaluation[]>();
  readonly #outputs = new Map<string, Output>();

  constructor(context: EvaluationsContext) {
    this.#context = context;
    this.updateRetention();
  }

  get all(): Evaluation[] {
    return [...this.#running];
  }

  get outputs(): OutputStream[] {
    return [...this.#outputs.values()].map(({ stream }) => stream);
  }

  output(name: string): OutputStream | undefined {
    return this.#outputs.get(name)?.stream;
  }

  readersOf(stream: string): readonly Evaluation[] {
    return this.#readers.get(stream) ?? [];
  }

  /** The evaluations whose outputs the query reads, itself or through others. */
  upstreamOf(query: CompiledQuery): Evaluation[] {
    const found = new Set<Evaluation>();
    const visit = ({ program }: CompiledQuery): void => {
      for (const name of program.derived) {
        const writer = this.#outputs.get(name)?.writer;
        // One that has stopped may have lost what it read, and another query have taken that name.
        if (!writer || found.has(writer)) continue;
        found.add(writer);
        visit(writer.query);
      }
    };
    visit(query);
    return [...found];
  }

  /** The project's streams that the query reads, itself or through others. */
  sourcesOf(query: CompiledQuery): Intake[] {
    const queries = [query, ...this.upstreamOf(query).map((evaluation) => evaluation.query)];
    return this.#context.intakes.filter(({ name }) => queries.some(({ streams }) => streams.includes(name)));
  }

  /** The streams that keep the engine from answering the query, since only a cluster reads them. */
  unreadBy({ streams, program }: CompiledQuery, seen: readonly Evaluation[] = []): string[] {
    const writers = program.derived.flatMap((name) => this.#outputs.get(name)?.writer ?? []);
    const upstream = writers
      .filter((writer) => !writer.timeline.era.job && !seen.includes(writer))
      .flatMap((writer) => this.unreadBy(writer.query, [...seen, writer]));
    return [...new Set([...streams.filter((name) => this.#context.unread.includes(name)), ...upstream])];
  }

  /** Brings up to date the outputs that a query reads. It comes before `present` and `history` for a new query. */
  async wantOutputs({ program }: CompiledQuery): Promise<void> {
    for (const name of program.derived) await this.wantOutput(name);
  }

  async wantOutput(name: string): Promise<void> {
    const stream = this.output(name);
    if (!stream || stream.isWanted) return;
    stream.isWanted = true;
    const source = stream.stored?.source;
    if (source) this.#context.log.resume(name, { watermark: stream.promised, rows: [], source });
    await this.#passOn(stream);
  }

  /** Every instant up to this time is complete. One at the watermark itself may not be. */
  present(query: CompiledQuery): number {
    if (query.streams.length === 0) return -Infinity;
    return Math.min(...this.#streamsOf(query).map(({ watermark }) => watermark)) - 1;
  }

  /** The same for a query that a job may be answering. */
  presentOf(timeline: Timeline): number {
    return timeline.jobProgress ?? this.present(timeline.query);
  }

  /** The instants up to this time are complete, or will be once the queries upstream have given theirs. */
  closedUpTo({ query, jobProgress }: Timeline): number {
    if (jobProgress !== undefined) return jobProgress;
    if (query.streams.length === 0) return -Infinity;
    const { tick } = query.program;
    const watermarks = new Map(this.#streamsOf(query).map(({ name, watermark }) => [name, watermark]));
    for (const name of query.program.derived) {
      const output = this.#outputs.get(name);
      if (output) watermarks.set(name, Math.max(output.stream.promised, this.closedUpTo(output.writer.timeline) + 1));
    }
    const open = windowsRead(query.program).map(({ stream, window }) =>
      new Timing(window, tick).passing(watermarks.get(stream) ?? -Infinity),
    );
    return Math.min(...open, this.#startIsOpenUntil(query)) - 1;
  }

  /** Whether it has given all its complete instants. */
  isUpToDate(evaluation: Evaluation): boolean {
    const isIdle = ({ isDrained, ending, ledger }: Evaluation): boolean =>
      (isDrained && ledger?.isFlushed !== false) || ending !== undefined;
    return [evaluation, ...this.upstreamOf(evaluation.query)].every(isIdle);
  }

  /** Undefined for one that has had no instant. */
  async latestMoment({ query, timeline, lastInstant }: Evaluation): Promise<Moment | undefined> {
    // A job may be ahead of the row log.
    const logged = timeline.jobsBegan < Infinity ? timeline.latestInstant(this.present(query)) : Infinity;
    const time = query.streams.length === 0 ? this.#now() : Math.min(lastInstant, logged);
    return time === -Infinity ? undefined : this.moment(query, time);
  }

  async moment(query: CompiledQuery, time: number): Promise<Moment> {
    const history = await this.history(query, time);
    return { time, history, began: this.#began(query), release: claimHistory(history, time) };
  }

  /** A run that is not asked for a stream's `history` gives no instant before this time. Infinity until that is known. */
  firstLiveTime(query: CompiledQuery): number {
    const opening = this.#openingOf(query);
    return opening ? (opening() ?? Infinity) + 1 : -Infinity;
  }

  /** How far the log has each stream that the query reads. */
  logged(query: CompiledQuery): LoggedStream[] {
    return this.#streamsOf(query);
  }

  history(query: CompiledQuery, after: number, checkpoint?: Checkpoint): Promise<History> {
    return surveyHistory(this.#context.log, query, this.#streamsOf(query), after, checkpoint);
  }

  /** Runs a query from the history that was surveyed in this turn, so that it gives the instants later than `after`. */
  start(assignment: Assignment, history: History, events: Omit<EvaluationEvents, 'failed' | 'grown'>): Evaluation {
    const { query } = assignment.timeline;
    const isJobFirst = assignment.timeline.erasFrom(assignment.after)[0].job !== undefined;
    const run = {
      ...assignment,
      history,
      opening: assignment.after === -Infinity && !isJobFirst ? this.#openingOf(query) : undefined,
      began: () => this.#began(query),
      followsClock: () => this.sourcesOf(query).every(({ name }) => this.#context.followsClock(name)),
    };
    const plans = plansFor(run, this.#now(), this.unreadBy(query).length > 0);
    const evaluation: Evaluation = new Evaluation({ ...run, plans }, this.#context, {
      ...events,
      drained: () => {
        this.#stopIfStarved(evaluation);
        if (!evaluation.ending) events.drained?.();
      },
      grown: () => shareHeap(this.#running),
      failed: (error) => {
        this.#forget(evaluation);
        if (!evaluation.hasStoppedInOrder) this.#stopDownstream(evaluation);
        this.#context.onFault(error, assignment.name);
      },
    });
    for (const { name: stream } of history.streams) this.#readers.set(stream, [...this.readersOf(stream), evaluation]);
    this.#running.add(evaluation);
    this.updateRetention();
    return evaluation;
  }

  /** Has an evaluation get a new plan ready. */
  async appoint(evaluation: Evaluation, era: Era): Promise<Successor> {
    const { query } = evaluation;
    const after = successionTime(evaluation, this.presentOf(evaluation.timeline));
    const history = await this.history(query, after);
    const successor = successorFor(evaluation, era, history, after, this.#now(), this.unreadBy(query).length > 0);
    evaluation.appoint(successor);
    return successor;
  }

  stop(evaluation: Evaluation, ending: Ending): void {
    evaluation.stop(ending);
    this.#forget(evaluation);
  }

  /** Writes to the row log, which keeps what the windows of the stream's readers hold. */
  log(stream: string, entry: LogEntry): void {
    if (this.readersOf(stream).some(({ query }) => query.streams.length > 1)) this.#retain(stream, entry.watermark);
    this.#context.log.append(stream, entry);
  }

  feed(stream: string, batches: readonly TimedBatch[], watermark: number): void {
    for (const reader of this.readersOf(stream)) reader.feed(stream, batches, watermark);
  }

  /** Makes a stream of the output of an evaluation that has just been started. */
  openOutput(source: Source, writer: Evaluation, after: number, stored?: StoredOutput): void {
    const earliest = pulseStart(writer.query.program.windows) ?? -Infinity;
    const hasMissedInstants = Math.max(firstEventOf(this.#extentsOf(writer.query)), earliest) <= after;
    const start = {
      newestRows: this.#context.log.newestRows,
      stored,
      intake: isDeclared(source) ? new OutputIntake(source, this.#context.tick, this.#context.badRows) : undefined,
      watermark: after + 1,
      wholeFrom: writer.putOffUntil ?? (hasMissedInstants ? after + 1 : -Infinity),
    };
    const stream: OutputStream = new OutputStream(source, start, () =>
      this.#context.inTurn(() => this.#passOn(stream)),
    );
    this.writeTo(stream, writer);
  }

  /** From now on, the stream's rows come from this evaluation. */
  writeTo(stream: OutputStream, writer: Evaluation): void {
    const output: Output = { stream, writer };
    this.#outputs.set(stream.name, output);
    writer.outlet = {
      take: (answers, watermark) => stream.take(answers, Math.min(watermark, this.#startIsOpenUntil(writer.query))),
      end: (ending) =>
        this.#context.inTurn(async () => {
          if (stream.isWanted) await this.#passOn(stream);
          output.ending = ending;
          for (const reader of this.readersOf(stream.name)) this.#stopIfStarved(reader);
        }),
      hasReaders: () => this.#readers.has(stream.name),
      isCrowded: () => this.readersOf(stream.name).some(({ isCrowded }) => isCrowded),
    };
  }

  /** Ends whatever still reads it. */
  closeOutput(name: string, ending: Ending): void {
    if (!this.#outputs.delete(name)) return;
    for (const reader of this.readersOf(name)) this.stop(reader, ending);
    this.#context.log.drop(name);
  }

  /** For when what the queries need of the log has changed. */
  updateRetention(): void {
    for (const { name, watermark } of [...this.#context.intakes, ...this.outputs]) this.#retain(name, watermark);
  }

  /** Of its source streams. What a job has read of them counts too, since the service may lag, or not read them. */
  #extentsOf(query: CompiledQuery): Extent[] {
    const sources = this.sourcesOf(query);
    if (!this.hasJobs) return sources;
    const own = this.all.filter((each) => each.query === query);
    const timelines = [...own, ...this.upstreamOf(query)].map(({ timeline }) => timeline);
    return sources.map((source) => {
      const jobs = timelines.filter((each) => each.jobsBegan < Infinity && this.sourcesOf(each.query).includes(source));
      const reached = jobs.map(({ jobsBegan, jobProgress = -Infinity }) => Math.max(jobsBegan, jobProgress));
      const earliest = Math.min(source.earliest, ...jobs.map(({ jobsBegan }) => jobsBegan));
      return { name: source.name, earliest, watermark: Math.max(source.watermark, ...reached) };
    });
  }

  #began(query: CompiledQuery): number {
    // With a pulse's START, an output has the instants of the history, for the readers that have one too.
    const hasStart = ({ program }: CompiledQuery): boolean => pulseStart(program.windows) !== undefined;
    const upstream = hasStart(query) ? this.upstreamOf(query).map((each) => each.query) : [];
    const [{ log }, sources] = [this.#context, this.#extentsOf(query)];
    return Math.min(...[query, ...upstream.filter(hasStart)].map((each) => firstEventWithHistory(log, each, sources)));
  }

  /** Undefined unless the query has a `history` to leave out. */
  #openingOf(query: CompiledQuery): (() => number | undefined) | undefined {
    const hasHistory = query.streams.some((name) => this.#context.log.prehistoryOf(name));
    return hasHistory && movesOn(query.program) ? openingOf(query.program, () => this.#extentsOf(query)) : undefined;
  }

  #now(): number {
    return millisToTicks(this.#context.clock(), this.#context.tick);
  }

  #streamsOf({ streams }: CompiledQuery): LoggedStream[] {
    const { log, intakes } = this.#context;
    const logged = ({ name, watermark }: Intake | OutputStream, since: number): LoggedStream => {
      return { name, watermark, wholeFrom: Math.max(since, log.wholeFrom(name)) };
    };
    return [
      ...intakes.map((intake) => logged(intake, -Infinity)),
      ...this.outputs.map((output) => logged(output, output.wholeFrom)),
    ].filter(({ name }) => streams.includes(name));
  }

  /** A query downstream starts by the first event at the source. While that may still come, it must not get past it. */
  #startIsOpenUntil(query: CompiledQuery): number {
    const sources = this.#extentsOf(query);
    // From a pulse's START, a query answers for a stream's history before the stream has a watermark.
    const hasStart = pulseStart(query.program.windows) !== undefined;
    const passedBy = (source: Extent): number => {
      const older = hasStart ? this.#context.log.prehistoryOf(source.name) : undefined;
      return Math.max(source.watermark, older ? Math.min(older.boundary(), older.history.latest + 1) : -Infinity);
    };
    const watermark = Math.min(...sources.map(passedBy));
    // Nor does an output end with its pulse or its fixed window: its readers would run on through all future instants.
    const hasEnd = query.program.windows.some(
      ({ window }) => window.pulse?.end !== undefined || window.to.kind === 'at',
    );
    return hasEnd || watermark < firstEventOf(sources) ? watermark : Infinity;
  }

  #passOn(stream: OutputStream): Promise<void> {
    if (this.output(stream.name) !== stream) return Promise.resolve();
    const batches = stream.release();
    const { name, watermark } = stream;
    for (const rows of batches.length > 0 ? batches : [undefined]) this.log(name, { rows, watermark });
    this.feed(name, batches, watermark);
    return Promise.resolve();
  }

  #stopDownstream(failed: Evaluation): void {
    const { ending, query } = failed;
    if (!ending) return;
    const downstream = this.all.filter((evaluation) => this.upstreamOf(evaluation.query).includes(failed));
    for (const evaluation of downstream) this.stop(evaluation, upstreamEnding(query.name, ending));
  }

  /** As in a replay, the reader of an output that has ended goes on until its other streams have come as far. */
  #stopIfStarved(reader: Evaluation): void {
    if (!reader.isDrained) return;
    for (const name of reader.query.program.derived) {
      const output = this.#outputs.get(name);
      if (!output?.ending || this.present(reader.query) < output.stream.watermark - 1) continue;
      reader.stopInOrder(output.ending);
      return this.#forget(reader);
    }
  }

  #forget(evaluation: Evaluation): void {
    if (!this.#running.delete(evaluation)) return;
    for (const stream of evaluation.query.streams) {
      const others = this.readersOf(stream).filter((reader) => reader !== evaluation);
      if (others.length > 0) this.#readers.set(stream, others);
      else this.#readers.delete(stream);
    }
    this.updateRetention();
  }

  #retain(stream: string, watermark: number): void {
    const { log, intakes } = this.#context;
    const readers = this.readersOf(stream);
    const writer = this.#outputs.get(stream)?.writer;
    // So that a query downstream can be resumed as far back as one on the sources.
    const sources =
      writer && readers.length > 0 ? this.sourcesOf(writer.query) : intakes.filter(({ name }) => name === stream);
    let ticks = Math.max(0, ...sources.map(({ definition }) => definition.retain ?? 0));
    for (const { query } of readers) {
      // A query that another stream holds back has its windows that much further back, and a new plan needs them.
      const lag = query.streams.length > 1 && Number.isFinite(watermark) ? watermark - 1 - this.present(query) : 0;
      ticks = Math.max(ticks, query.keep + Math.max(0, lag));
    }
    log.keep(stream, ticks);
  }
}
