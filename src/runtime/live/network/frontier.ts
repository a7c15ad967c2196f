// Where a query's streams began and how far they have come, and so which of its instants are complete.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import type { Checkpoint } from '../../../engine/checkpoint.js';
import { windowsRead } from '../../../engine/program.js';
import { pulseStart } from '../../../plan/window.js';
import type { RowLog } from '../../../store/row-log.js';
import { Timing } from '../../../windows/timing.js';
import { millisToTicks } from '../../clock.js';
import type { Intake } from '../../intake/intake.js';
import type { Moment } from '../changes/dry-run.js';
import type { EvaluationContext } from '../evaluation/assignment.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import type { Timeline } from '../evaluation/timeline.js';
import type { OutputStream } from '../streams/output-stream.js';
import { claimHistory, surveyHistory, type History, type LoggedStream } from '../supply/history.js';
import { firstEventOf, firstEventWithHistory, movesOn, openingOf, type Extent } from './beginning.js';
import type { Graph } from './graph.js';

export interface FrontierContext extends EvaluationContext {
  readonly log: RowLog;
  readonly intakes: readonly Intake[];
}

export class Frontier {
  /** Set once a job on a cluster has answered a query. */
  hasJobs = false;
  readonly #graph: Graph;
  readonly #context: FrontierContext;

  constructor(graph: Graph, context: FrontierContext) {
    this.#graph = graph;
    this.#context = context;
  }

  /** Every instant up to this time is complete. One at the watermark itself may not be. */
  present(query: CompiledQuery): number {
    if (query.streams.length === 0) return -Infinity;
    return Math.min(...this.logged(query).map(({ watermark }) => watermark)) - 1;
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
    const watermarks = new Map(this.logged(query).map(({ name, watermark }) => [name, watermark]));
    for (const name of query.program.derived) {
      const output = this.#graph.written(name);
      if (output) watermarks.set(name, Math.max(output.stream.promised, this.closedUpTo(output.writer.timeline) + 1));
    }
    const open = windowsRead(query.program).map(({ stream, window }) =>
      new Timing(window, tick).passing(watermarks.get(stream) ?? -Infinity),
    );
    return Math.min(...open, this.startIsOpenUntil(query)) - 1;
  }

  /** Undefined for one that has had no instant. */
  async latestMoment({ query, timeline, lastInstant }: Evaluation): Promise<Moment | undefined> {
    // A job may be ahead of the row log.
    const logged = timeline.jobsBegan < Infinity ? timeline.latestInstant(this.present(query)) : Infinity;
    const time = query.streams.length === 0 ? this.now() : Math.min(lastInstant, logged);
    return time === -Infinity ? undefined : this.moment(query, time);
  }

  async moment(query: CompiledQuery, time: number): Promise<Moment> {
    const history = await this.history(query, time);
    return { time, history, began: this.began(query), release: claimHistory(history, time) };
  }

  /** A run that is not asked for a stream's `history` gives no instant before this time. Infinity until that is known. */
  firstLiveTime(query: CompiledQuery): number {
    const opening = this.openingOf(query);
    return opening ? (opening() ?? Infinity) + 1 : -Infinity;
  }

  history(query: CompiledQuery, after: number, checkpoint?: Checkpoint): Promise<History> {
    return surveyHistory(this.#context.log, query, this.logged(query), after, checkpoint);
  }

  /** Of its source streams. What a job has read of them counts too, since the service may lag, or not read them. */
  extentsOf(query: CompiledQuery): Extent[] {
    const sources = this.#graph.sourcesOf(query);
    if (!this.hasJobs) return sources;
    const own = this.#graph.all.filter((each) => each.query === query);
    const timelines = [...own, ...this.#graph.upstreamOf(query)].map(({ timeline }) => timeline);
    return sources.map((source) => {
      const jobs = timelines.filter(
        (each) => each.jobsBegan < Infinity && this.#graph.sourcesOf(each.query).includes(source),
      );
      const reached = jobs.map(({ jobsBegan, jobProgress = -Infinity }) => Math.max(jobsBegan, jobProgress));
      const earliest = Math.min(source.earliest, ...jobs.map(({ jobsBegan }) => jobsBegan));
      return { name: source.name, earliest, watermark: Math.max(source.watermark, ...reached) };
    });
  }

  began(query: CompiledQuery): number {
    // With a pulse's START, an output has the instants of the history, for the readers that have one too.
    const hasStart = ({ program }: CompiledQuery): boolean => pulseStart(program.windows) !== undefined;
    const upstream = hasStart(query) ? this.#graph.upstreamOf(query).map((each) => each.query) : [];
    const [{ log }, sources] = [this.#context, this.extentsOf(query)];
    return Math.min(...[query, ...upstream.filter(hasStart)].map((each) => firstEventWithHistory(log, each, sources)));
  }

  /** Undefined unless the query has a `history` to leave out. */
  openingOf(query: CompiledQuery): (() => number | undefined) | undefined {
    const hasHistory = query.streams.some((name) => this.#context.log.prehistoryOf(name));
    return hasHistory && movesOn(query.program) ? openingOf(query.program, () => this.extentsOf(query)) : undefined;
  }

  now(): number {
    return millisToTicks(this.#context.clock(), this.#context.tick);
  }

  /** How far the log has each stream that the query reads. */
  logged({ streams }: CompiledQuery): LoggedStream[] {
    const { log, intakes } = this.#context;
    const logged = ({ name, watermark }: Intake | OutputStream, since: number): LoggedStream => {
      return { name, watermark, wholeFrom: Math.max(since, log.wholeFrom(name)) };
    };
    return [
      ...intakes.map((intake) => logged(intake, -Infinity)),
      ...this.#graph.outputs.map((output) => logged(output, output.wholeFrom)),
    ].filter(({ name }) => streams.includes(name));
  }

  /** A query downstream starts by the first event at the source. While that may still come, it must not get past it. */
  startIsOpenUntil(query: CompiledQuery): number {
    const sources = this.extentsOf(query);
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
}
