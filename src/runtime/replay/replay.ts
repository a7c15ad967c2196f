// Replays a project's files through some of its queries, and stores nothing.
//
// The stream whose watermark is least is read next, and only when no answer can be given without it. So streams keep
// abreast, a slow reader of answers slows the reading of rows, and memory stays flat.

import type { CompiledQuery, Compiler } from '../../compiler/compiler.js';
import { overPast, type Past } from '../../compiler/past.js';
import type { Answer } from '../../engine/answer.js';
import { RunningQuery } from '../../engine/running-query.js';
import type { Chunk } from '../../sources/chunk.js';
import { bytesToReplay, replayStream } from '../../sources/files/stream-files.js';
import { isStored } from '../../sources/files/time-order.js';
import type { TimedBatch } from '../../values/batch.js';
import type { Diagnostic } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { millisToTicks } from '../clock.js';
import { mappingChecks, withUpstream } from '../compilation.js';
import type { BadRowReporter } from '../intake/bad-rows.js';
import { Intake, type Admission, type RowCounts } from '../intake/intake.js';
import { isDeclared, OutputIntake } from '../output-rows.js';
import type { Project } from '../project/project.js';
import { filePast } from './file-past.js';
import { fillFromHistory, hasOwnInput, historyAsInput } from './prologue.js';
import { leastBy, Stage } from './stage.js';

export interface QueryAnswer {
  readonly query: CompiledQuery;
  readonly answer: Answer;
}

/** Hears of every row that a query is given. */
export interface ReplayObserver {
  admitted(stream: Intake, admission: Admission): void;
  gave(query: string, events: TimedBatch): void;
}

interface ReplayOptions {
  readonly until?: number;
  readonly badRows?: BadRowReporter;
  readonly observer?: ReplayObserver;
  /** Told of each query that a limit or a monitor's fault has stopped. Without it, the first is thrown after the last answer. */
  readonly onFault?: (fault: OntideError) => void;
}

function intakesFor(project: Project, compiler: Compiler, queries: readonly CompiledQuery[]): Intake[] {
  return project.streams.flatMap((stream) => {
    const { name } = stream.source;
    const readers = queries.filter((query) => query.streams.includes(name));
    if (readers.length === 0) return [];
    // `violations` checks what rows there are, and a stream with no file has none.
    const reader = readers.find(({ isBuiltIn }) => !isBuiltIn);
    if (reader && !hasOwnInput(stream) && !stream.history) {
      const message = `query ${reader.name} reads the stream ${name}, which has no file to replay`;
      const origin = stream.connector
        ? 'come from a broker, which only `ontide serve` follows'
        : 'are pushed to a server';
      const hint = `Its rows ${origin}. Name a file with --source ${name}=PATH.`;
      throw new OntideError('invalid', message, undefined, hint);
    }
    return [new Intake(stream, Date.now, mappingChecks(project, compiler, name))];
  });
}

export class Replay {
  /** The chosen queries, and those whose outputs they need. */
  readonly queries: readonly CompiledQuery[];
  /** Those of the streams that the queries read. */
  readonly intakes: readonly Intake[];
  readonly #chunks = new Map<Intake, AsyncIterator<Chunk>>();
  readonly #pasts = new Map<string, { readonly intake: Intake; readonly past: Past }>();
  readonly #stages: Stage[] = [];
  readonly #chosen: readonly Stage[];
  readonly #badRows: BadRowReporter | undefined;
  readonly #observer: ReplayObserver | undefined;
  readonly #stop = new AbortController();
  /** The stream or the look-up without which no more answers can be given. */
  #wanted: Intake | Promise<void> | undefined;
  #fault: OntideError | undefined;
  #bytesRead = 0;
  #bytesInAll: number | undefined;

  constructor(
    project: Project,
    compiler: Compiler,
    chosen: readonly CompiledQuery[],
    { until, badRows, observer, onFault = (fault) => void (this.#fault ??= fault) }: ReplayOptions,
  ) {
    this.queries = withUpstream(project, compiler, chosen);
    this.#badRows = badRows;
    this.#observer = observer;
    this.intakes = intakesFor(project, compiler, this.queries);
    const now = millisToTicks(Date.now(), project.catalog.tick);
    for (const query of this.queries) {
      const pastOf = (stream: string): Past => this.#pastOf(stream, query, project, compiler);
      const program = query.histories.length > 0 ? overPast(query.program, pastOf, now) : query.program;
      const runOn = this.queries.some(({ program }) => program.derived.includes(query.name));
      const running = new RunningQuery(program, { until, runOn, now });
      const streams = this.intakes.filter(({ name }) => query.streams.includes(name));
      const upstream = this.#stages.filter((stage) => query.program.derived.includes(stage.query.name));
      const source = project.catalog.sources.find(({ derived, name }) => derived && name === query.name);
      const output = source && isDeclared(source) ? new OutputIntake(source, program.tick, badRows) : undefined;
      const role = { isChosen: chosen.includes(query), hasUntil: until !== undefined, output, observer, onFault };
      this.#stages.push(new Stage(query, running, { streams, upstream }, role));
    }
    // Within an instant a cause comes before its effect.
    this.#chosen = this.#stages.filter(({ query }) => chosen.includes(query));
  }

  /** By stream, for those that the queries read, and for the outputs of which rows were set aside. */
  get counts(): ReadonlyMap<string, Readonly<RowCounts>> {
    const all = [...Array.from(this.#pasts.values(), ({ intake }) => intake), ...this.intakes];
    const counts = new Map(all.map((intake) => [intake.name, intake.counts]));
    for (const { query, output } of this.#stages) {
      if (output && output.counts.accepted < output.counts.read) counts.set(query.name, output.counts);
    }
    return counts;
  }

  /** How much of its streams' files has been read, from 0 to 1. Undefined unless they are all regular files of text. */
  get share(): number | undefined {
    this.#bytesInAll ??= this.intakes.reduce((sum, { definition }) => sum + bytesToReplay(definition), 0);
    return this.#pasts.size === 0 && this.#bytesInAll > 0 ? Math.min(1, this.#bytesRead / this.#bytesInAll) : undefined;
  }

  /** About the values that the queries have met so far. */
  get warnings(): Diagnostic[] {
    return this.#stages.flatMap(({ warnings }) => warnings);
  }

  /**
   * The answers in order of time, and within an instant in the order of `queries`. They come in spells, between
   * which rows are read. A spell is worked out as it is iterated, and must be finished before the next is asked for.
   */
  async *spells(): AsyncGenerator<Iterable<QueryAnswer>, void> {
    try {
      await this.#fillWindows();
      for (;;) {
        yield this.#readyAnswers();
        if (!this.#wanted) break;
        await (this.#wanted instanceof Intake ? this.#read(this.#wanted) : this.#wanted);
      }
      if (this.#fault) throw this.#fault;
    } finally {
      this.#stop.abort();
      for (const stage of this.#stages) stage.cancel();
      for (const chunks of this.#chunks.values()) await chunks.return?.();
    }
  }

  #pastOf(name: string, query: CompiledQuery, project: Project, compiler: Compiler): Past {
    const known = this.#pasts.get(name);
    if (known) return known.past;
    const [intake] = intakesFor(project, compiler, [{ ...query, streams: [name] }]);
    const isReadElsewhere = this.intakes.some((other) => other.name === name);
    if (!intake || (isReadElsewhere && !intake.definition.files.every(isStored))) {
      const what = intake ? 'a pipe that another query reads' : 'the output of a query';
      const message = `query ${query.name} reads the whole history of ${name}, which a replay does not keep for ${what}`;
      throw new OntideError('unsupported', message, undefined, 'Send the query to /sparql on a server.');
    }
    const chunks = (): AsyncIterable<Chunk> => this.#chunksOf(intake);
    const past = filePast(intake, chunks, (admission) => {
      if (!isReadElsewhere) this.#badRows?.stream(intake.definition, admission);
    });
    this.#pasts.set(name, { intake, past });
    return past;
  }

  #chunksOf({ definition, stamp }: Intake): AsyncIterable<Chunk> {
    return replayStream(definition, {
      clock: stamp,
      signal: this.#stop.signal,
      onBytes: (count) => (this.#bytesRead += count),
    });
  }

  *#readyAnswers(): Generator<QueryAnswer, void> {
    this.#wanted = undefined;
    while (!this.#wanted) {
      const first = this.#earliest();
      if (!first) return;
      const answer = first.answers.first;
      if (answer) {
        first.answers.shift();
        yield { query: first.query, answer };
      } else {
        this.#wanted = (first.isWaiting ? (this.#furthestBehind() ?? first) : first).pull();
      }
    }
  }

  /** The one whose answer may come first. It is asked for each answer, so it takes no callback. */
  #earliest(): Stage | undefined {
    let first: Stage | undefined;
    let least = Infinity;
    for (const stage of this.#chosen) {
      const time = stage.nextTime;
      if (time >= least) continue;
      first = stage;
      least = time;
    }
    return first;
  }

  /** A query whose next answer is far off must still work its rows off, lest they pile up. */
  #furthestBehind(): Stage | undefined {
    return leastBy(this.#chosen, (stage) => (stage.owesAnswers && !stage.answers.first ? stage.reached : Infinity));
  }

  async #fillWindows(): Promise<void> {
    const older = this.intakes.filter(({ definition }) => definition.history && hasOwnInput(definition));
    if (older.length === 0) return;
    for (const intake of this.intakes) while (intake.watermark < intake.earliest) await this.#admit(intake);
    const context = { badRows: this.#badRows, observer: this.#observer };
    for (const intake of older) await fillFromHistory(intake, this.#stages, context);
    for (const intake of this.intakes) this.#passOn(intake);
  }

  async #read(intake: Intake): Promise<void> {
    await this.#admit(intake);
    this.#passOn(intake);
  }

  async #admit(intake: Intake): Promise<void> {
    const { definition } = intake;
    let chunks = this.#chunks.get(intake);
    if (!chunks) {
      const input = hasOwnInput(definition) ? this.#chunksOf(intake) : historyAsInput(definition, this.#badRows);
      this.#chunks.set(intake, (chunks = input[Symbol.asyncIterator]()));
    }
    const next = await chunks.next();
    for (const admission of next.done ? intake.raise(Infinity) : [intake.admit(next.value, 'recorded')]) {
      this.#badRows?.stream(intake.definition, admission);
      this.#observer?.admitted(intake, admission);
    }
  }

  #passOn(intake: Intake): void {
    const released = intake.release();
    for (const stage of this.#stages) stage.hear(intake, released);
  }
}
