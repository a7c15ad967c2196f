// Answers questions about a live service from its row log, under the version in force. It is done a little at a time,
// and for one question at a time.

import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CompiledQuery } from '../../compiler/compiler.js';
import { compileVariant } from '../../compiler/why/probe.js';
import { windowsRead } from '../../engine/program.js';
import type { Source } from '../../plan/catalog.js';
import type { RowLog } from '../../store/row-log.js';
import { OntideError } from '../../values/errors.js';
import { Gate } from '../../waiting/gate.js';
import { millisToTicks, type WallClock } from '../clock.js';
import { notTakenIn } from '../live/jobs/job-reach.js';
import type { Network } from '../live/network/network.js';
import type { RegisteredQuery } from '../live/queries/registered-query.js';
import { waitUntil } from '../live/scheduler.js';
import type { LiveStream } from '../live/streams/live-stream.js';
import type { Version } from '../live/version.js';
import type { Explanation } from './explanation.js';
import { Why } from './explanation.js';
import { excerptOf } from './log-excerpt.js';
import type { Asking } from './question.js';
import type { RecordedStream, Recording } from './recording.js';
import { inOrder, withOrigins } from './recording.js';

interface Context {
  readonly log: RowLog;
  readonly clock: WallClock;
  readonly network: Network;
  readonly streams: readonly LiveStream[];
  readonly version: () => Version;
  readonly inTurn: <T>(change: () => T | Promise<T>) => Promise<T>;
}

/** A query that need not be running. */
export type Asked = Pick<RegisteredQuery, 'query' | 'timeline'> & Partial<Pick<RegisteredQuery, 'shared'>>;

/** All in milliseconds. */
const SLICE = 4;
const LONGEST = 30_000;
const WAIT_FOR_UPSTREAM = 1000;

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
  readonly #gate = new Gate(1);

  constructor(context: Context) {
    this.#context = context;
  }

  ask(entry: Asked, asking: Asking, signal?: AbortSignal): Promise<Explanation> {
    return this.#gate.pass(() => this.#explain(entry, asking, signal));
  }

  async #explain(entry: Asked, asking: Asking, signal: AbortSignal | undefined): Promise<Explanation> {
    const { network } = this.#context;
    const unread = network.graph.unreadBy(entry.query).at(0);
    if (unread !== undefined) throw notTakenIn('why', unread);
    const pause = pacer(signal);
    if (entry.query.program.derived.length > 0) {
      await waitUntil(() => !entry.shared || network.graph.isUpToDate(entry.shared), WAIT_FOR_UPSTREAM);
    }
    const { number, project: stated, compiler: base } = this.#context.version();
    const declared = this.#context.streams
      .map(({ intake }) => intake.definition.source)
      .filter(({ name }) => !stated.catalog.sources.some((source) => source.name === name));
    const outputs = [...network.graph.outputs.map(({ source }) => source), ...declared];
    const others = stated.catalog.sources.filter(({ name }) => !outputs.some((output) => output.name === name));
    const project = { ...stated, catalog: { ...stated.catalog, sources: [...others, ...outputs] } };
    const compiler = base.withCatalog(project.catalog);
    // A query that a change has not touched still has the tables of the version that it was compiled under.
    const { program, stages } = compileVariant({ compiler, query: entry.query }, entry.query.stages.parsed);
    const query = { ...entry.query, program, stages };
    const why = new Why(project, compiler, query, asking, pause);
    const recording = await this.#record(query, project.catalog.sources, why.question.time);
    const changes = entry.timeline.erasFrom(-Infinity).map(({ after }) => after);
    const { query: name, time, ...rest } = await why.explain({ ...recording, changes });
    return { query: name, time, version: number, ...rest };
  }

  /** Only where the streams stand is noted in a turn. Their rows are read while they go on. */
  async #record(query: CompiledQuery, all: readonly Source[], time: number | undefined): Promise<Recording> {
    const { log, network, clock, inTurn } = this.#context;
    const [windows, { tick }] = [windowsRead(query.program), query.program];
    const { logged, sources, instant, releases } = await inTurn(async () => {
      await network.wantOutputs(query);
      const logged = network.frontier.logged(query);
      const sources = network.graph.sourcesOf(query).map(({ name, earliest, latest, watermark }) => {
        const older = query.streams.includes(name) ? log.prehistoryOf(name)?.history : undefined;
        const span = older && older.earliest < earliest ? older : { earliest, latest };
        return { name, earliest: span.earliest, latest: latest > -Infinity ? latest : span.latest, watermark };
      });
      const releases = logged.map(({ name, wholeFrom }) => log.claim(name, { neededFrom: wholeFrom }));
      return { logged, sources, instant: time ?? network.frontier.present(query), releases };
    });
    try {
      const streams: RecordedStream[] = [];
      for (const stream of logged) {
        const { name, watermark } = stream;
        const source = all.find((each) => each.name === name) as Source;
        const own = windows.filter((each) => each.stream === name).map(({ window }) => window);
        const focus = { windows: own, tick, instant, isOpenEnded: time === undefined };
        const { batches, wholeFrom } = await excerptOf(log, stream, focus);
        const setAside = this.#context.streams.find(({ intake }) => intake.name === name)?.setAside;
        const rows = inOrder(
          source,
          batches.map((batch) => withOrigins(batch)),
        );
        streams.push({ source, setAside, wholeFrom, watermark, rows });
      }
      return { streams, sources, hasEnded: false, now: millisToTicks(clock(), tick) };
    } finally {
      for (const release of releases) release();
    }
  }
}
