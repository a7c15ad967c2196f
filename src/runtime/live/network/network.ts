// Starts and stops the evaluations of a live service, feeds them, and tells the row log what to keep for them.
//
// Evaluations are started, and streams moved, one at a time, so that the log and the rows that are fed afterwards
// meet with no gap or overlap.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import type { Source } from '../../../plan/catalog.js';
import { pulseStart } from '../../../plan/window.js';
import type { LogEntry } from '../../../store/row-log.js';
import type { TimedBatch } from '../../../values/batch.js';
import type { BadRowReporter } from '../../intake/bad-rows.js';
import { isDeclared, OutputIntake } from '../../output-rows.js';
import type { Assignment, EvaluationEvents } from '../evaluation/assignment.js';
import { Evaluation } from '../evaluation/evaluation.js';
import { plansFor, successionTime, successorFor } from '../evaluation/plans.js';
import type { Successor } from '../evaluation/successor.js';
import type { Era } from '../evaluation/timeline.js';
import { OutputStream, type StoredOutput } from '../streams/output-stream.js';
import { upstreamEnding, type Ending } from '../subscribers/subscriber.js';
import type { History } from '../supply/history.js';
import { firstEventOf } from './beginning.js';
import { Frontier, type FrontierContext } from './frontier.js';
import { Graph, type Output } from './graph.js';
import { shareHeap } from './shared-heap.js';

interface Context extends FrontierContext {
  readonly badRows?: BadRowReporter;
  /** The streams that only a cluster reads. */
  readonly unread: readonly string[];
  /** Whether time on one of the project's streams now moves with the clock. */
  readonly followsClock: (stream: string) => boolean;
  /** Makes a change when no other is under way. */
  readonly inTurn: (change: () => Promise<void>) => void;
  readonly onFault: (error: unknown, query: string) => void;
}

export class Network {
  readonly graph: Graph;
  readonly frontier: Frontier;
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
    this.graph = new Graph(context.intakes, context.unread);
    this.frontier = new Frontier(this.graph, context);
    this.updateRetention();
  }

  /** Brings up to date the outputs that a query reads. It comes before `present` and `history` for a new query. */
  async wantOutputs({ program }: CompiledQuery): Promise<void> {
    for (const name of program.derived) await this.wantOutput(name);
  }

  async wantOutput(name: string): Promise<void> {
    const stream = this.graph.output(name);
    if (!stream || stream.isWanted) return;
    stream.isWanted = true;
    const source = stream.stored?.source;
    if (source) this.#context.log.resume(name, { watermark: stream.promised, rows: [], source });
    await this.#passOn(stream);
  }

  /** Runs a query from the history that was surveyed in this turn, so that it gives the instants later than `after`. */
  start(assignment: Assignment, history: History, events: Omit<EvaluationEvents, 'failed' | 'grown'>): Evaluation {
    const { query } = assignment.timeline;
    const isJobFirst = assignment.timeline.erasFrom(assignment.after)[0].job !== undefined;
    const run = {
      ...assignment,
      history,
      opening: assignment.after === -Infinity && !isJobFirst ? this.frontier.openingOf(query) : undefined,
      began: () => this.frontier.began(query),
      followsClock: () => this.graph.sourcesOf(query).every(({ name }) => this.#context.followsClock(name)),
    };
    const plans = plansFor(run, this.frontier.now(), this.graph.unreadBy(query).length > 0);
    const evaluation: Evaluation = new Evaluation({ ...run, plans }, this.#context, {
      ...events,
      drained: () => {
        this.#stopIfStarved(evaluation);
        if (!evaluation.ending) events.drained?.();
      },
      grown: () => shareHeap(this.graph.running),
      failed: (error) => {
        this.#forget(evaluation);
        if (!evaluation.hasStoppedInOrder) this.#stopDownstream(evaluation);
        this.#context.onFault(error, assignment.name);
      },
    });
    this.graph.add(evaluation, history.streams);
    this.updateRetention();
    return evaluation;
  }

  /** Has an evaluation get a new plan ready. */
  async appoint(evaluation: Evaluation, era: Era): Promise<Successor> {
    const { query } = evaluation;
    const after = successionTime(evaluation, this.frontier.presentOf(evaluation.timeline));
    const history = await this.frontier.history(query, after);
    const successor = successorFor(
      evaluation,
      era,
      history,
      after,
      this.frontier.now(),
      this.graph.unreadBy(query).length > 0,
    );
    evaluation.appoint(successor);
    return successor;
  }

  stop(evaluation: Evaluation, ending: Ending): void {
    evaluation.stop(ending);
    this.#forget(evaluation);
  }

  /** Writes to the row log, which keeps what the windows of the stream's readers hold. */
  log(stream: string, entry: LogEntry): void {
    if (this.graph.readersOf(stream).some(({ query }) => query.streams.length > 1))
      this.#retain(stream, entry.watermark);
    this.#context.log.append(stream, entry);
  }

  feed(stream: string, batches: readonly TimedBatch[], watermark: number): void {
    for (const reader of this.graph.readersOf(stream)) reader.feed(stream, batches, watermark);
  }

  /** Makes a stream of the output of an evaluation that has just been started. */
  openOutput(source: Source, writer: Evaluation, after: number, stored?: StoredOutput): void {
    const earliest = pulseStart(writer.query.program.windows) ?? -Infinity;
    const hasMissedInstants = Math.max(firstEventOf(this.frontier.extentsOf(writer.query)), earliest) <= after;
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
    this.graph.setOutput(output);
    writer.outbox.outlet = {
      take: (answers, watermark) =>
        stream.take(answers, Math.min(watermark, this.frontier.startIsOpenUntil(writer.query))),
      end: (ending) =>
        this.#context.inTurn(async () => {
          if (stream.isWanted) await this.#passOn(stream);
          output.ending = ending;
          for (const reader of this.graph.readersOf(stream.name)) this.#stopIfStarved(reader);
        }),
      hasReaders: () => this.graph.readersOf(stream.name).length > 0,
      isCrowded: () => this.graph.readersOf(stream.name).some(({ isCrowded }) => isCrowded),
    };
  }

  /** Ends whatever still reads it. */
  closeOutput(name: string, ending: Ending): void {
    if (!this.graph.removeOutput(name)) return;
    for (const reader of this.graph.readersOf(name)) this.stop(reader, ending);
    this.#context.log.drop(name);
  }

  /** For when what the queries need of the log has changed. */
  updateRetention(): void {
    for (const { name, watermark } of [...this.#context.intakes, ...this.graph.outputs]) this.#retain(name, watermark);
  }

  #passOn(stream: OutputStream): Promise<void> {
    if (this.graph.output(stream.name) !== stream) return Promise.resolve();
    const batches = stream.release();
    const { name, watermark } = stream;
    for (const rows of batches.length > 0 ? batches : [undefined]) this.log(name, { rows, watermark });
    this.feed(name, batches, watermark);
    return Promise.resolve();
  }

  #stopDownstream(failed: Evaluation): void {
    const { ending, query } = failed;
    if (!ending) return;
    const downstream = this.graph.all.filter((evaluation) => this.graph.upstreamOf(evaluation.query).includes(failed));
    for (const evaluation of downstream) this.stop(evaluation, upstreamEnding(query.name, ending));
  }

  /** As in a replay, the reader of an output that has ended goes on until its other streams have come as far. */
  #stopIfStarved(reader: Evaluation): void {
    if (!reader.isDrained) return;
    for (const name of reader.query.program.derived) {
      const output = this.graph.written(name);
      if (!output?.ending || this.frontier.present(reader.query) < output.stream.watermark - 1) continue;
      reader.stopInOrder(output.ending);
      return this.#forget(reader);
    }
  }

  #forget(evaluation: Evaluation): void {
    if (this.graph.remove(evaluation)) this.updateRetention();
  }

  #retain(stream: string, watermark: number): void {
    const { log, intakes } = this.#context;
    const readers = this.graph.readersOf(stream);
    const writer = this.graph.written(stream)?.writer;
    // So that a query downstream can be resumed as far back as one on the sources.
    const sources =
      writer && readers.length > 0 ? this.graph.sourcesOf(writer.query) : intakes.filter(({ name }) => name === stream);
    let ticks = Math.max(0, ...sources.map(({ definition }) => definition.retain ?? 0));
    for (const { query } of readers) {
      // A query that another stream holds back has its windows that much further back, and a new plan needs them.
      const lag =
        query.streams.length > 1 && Number.isFinite(watermark) ? watermark - 1 - this.frontier.present(query) : 0;
      ticks = Math.max(ticks, query.keep + Math.max(0, lag));
    }
    log.keep(stream, ticks);
  }
}
