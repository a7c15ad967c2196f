// Answers questions about a live service from its row log, under the version in force. Only the reading of the log
// takes a turn among the service's changes. The rest is done a little at a time, and for one question at a time.

import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CompiledQuery } from '../../compiler/compiler.js';
import { compileVariant } from '../../compiler/why/probe.js';
import type { Source } from '../../plan/catalog.js';
import type { RowLog } from '../../store/row-log.js';
import type { TimedBatch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { millisToTicks, type WallClock } from '../clock.js';
import type { Evaluations } from '../live/evaluations.js';
import type { LoggedStream } from '../live/history.js';
import type { LiveStream } from '../live/live-stream.js';
import type { RegisteredQuery } from '../live/registered-query.js';
import { waitUntil } from '../live/scheduler.js';
import type { Version } from '../live/version.js';
import type { Explanation } from './explanation.js';
import { Why } from './explanation.js';
import type { Asking } from './question.js';
import type { RecordedStream, Recording } from './recording.js';
import { inOrder, withOrigins } from './recording.js';

interface Context {
  readonly log: RowLog;
  readonly clock: WallClock;
  readonly evaluations: Evaluations;
  readonly streams: readonly LiveStream[];
  readonly version: () => Version;
  readonly inTurn: <T>(change: () => T | Promise<T>) => Promise<T>;
}

/** All in milliseconds. */
const SLICE = 4;
const LONGEST = 30_000;
const WAIT_FOR_UPSTREAM = 1000;

/** With fewer rows than this around the instant, more of the log is read. */
const FEW_ROWS = 5000;
const WIDENING = 16;

function pacer(signal: AbortSignal | undefined): () => Promise<void> {
  const started = performance.now();
  let resumed = started;
  return async () => {
    if (performance.now() - resumed < SLICE) return;
    await nextTurn();
    resumed = performance.now();
    if (signal?.aborted) throw new OntideError('invalid', 'the question was withdrawn');
    if (resumed - started < LONGEST) return;
    const hint = 'Give more of the answer, so that fewer rows fit it.';
    throw new OntideError('limit', `the explanation was given up after ${LONGEST / 1000} seconds`, undefined, hint);
  };
}

export class LiveWhy {
  readonly #context: Context;
  #last: Promise<unknown> = Promise.resolve();

  constructor(context: Context) {
    this.#context = context;
  }

  ask(entry: RegisteredQuery, asking: Asking, signal?: AbortSignal): Promise<Explanation> {
    const result = this.#last.then(() => this.#explain(entry, asking, signal));
    this.#last = result.catch(() => undefined);
    return result;
  }

  async #explain(entry: RegisteredQuery, asking: Asking, signal: AbortSignal | undefined): Promise<Explanation> {
    const { evaluations, inTurn } = this.#context;
    const pause = pacer(signal);
    if (entry.query.program.derived.length > 0) {
      await waitUntil(() => evaluations.isUpToDate(entry.shared), WAIT_FOR_UPSTREAM);
    }
    const { number, project: stated, compiler: base } = this.#context.version();
    const outputs = evaluations.outputs.map(({ source }) => source);
    const others = stated.catalog.sources.filter(({ name }) => !outputs.some((output) => output.name === name));
    const project = { ...stated, catalog: { ...stated.catalog, sources: [...others, ...outputs] } };
    const compiler = base.withCatalog(project.catalog);
    // A query that a change has not touched still has the tables of the version that it was compiled under.
    const { program, stages } = compileVariant({ compiler, query: entry.query }, entry.query.stages.parsed);
    const query = { ...entry.query, program, stages };
    const why = new Why(project, compiler, query, asking, pause);
    const recording = await inTurn(() => this.#record(query, project.catalog.sources, why.question.time));
    const changes = entry.timeline.erasFrom(-Infinity).map(({ after }) => after);
    const { query: name, time, ...rest } = await why.explain({ ...recording, changes });
    return { query: name, time, version: number, ...rest };
  }

  async #record(query: CompiledQuery, all: readonly Source[], time: number | undefined): Promise<Recording> {
    const { evaluations, clock } = this.#context;
    await evaluations.wantOutputs(query);
    const streams: RecordedStream[] = [];
    for (const logged of evaluations.logged(query)) {
      const source = all.find(({ name }) => name === logged.name) as Source;
      const around = time ?? evaluations.present(query);
      const { batches, wholeFrom } = await this.#read(logged, around, time ?? Infinity, 2 * query.reach);
      const setAside = this.#context.streams.find(({ intake }) => intake.name === logged.name)?.setAside;
      streams.push({ source, setAside, wholeFrom, watermark: logged.watermark, rows: inOrder(source, batches) });
    }
    const sources = evaluations
      .sourcesOf(query)
      .map(({ name, earliest, latest, watermark }) => ({ name, earliest, latest, watermark }));
    return { streams, sources, hasEnded: false, now: millisToTicks(clock(), query.program.tick) };
  }

  /** The rows within `reach` of a stretch of time, and where those are few, some further off. */
  async #read(
    stream: LoggedStream,
    from: number,
    to: number,
    reach: number,
  ): Promise<{ batches: TimedBatch[]; wholeFrom: number }> {
    for (let margin = reach; ; margin *= WIDENING) {
      const batches: TimedBatch[] = [];
      const isAll = margin > Number.MAX_SAFE_INTEGER;
      const wholeFrom = isAll ? stream.wholeFrom : Math.max(stream.wholeFrom, from - margin);
      for await (const rows of this.#context.log.read(stream.name, wholeFrom, to + margin)) {
        batches.push(withOrigins(rows));
      }
      if (isAll || batches.reduce((sum, { size }) => sum + size, 0) >= FEW_ROWS) return { batches, wholeFrom };
    }
  }
}
