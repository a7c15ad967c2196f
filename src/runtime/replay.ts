// Replays a project's files through some of its queries, and stores nothing.
//
// The stream whose watermark is least is read next, and only when no answer can be given without it. So streams keep
// abreast, a slow reader of answers slows the reading of rows, and memory stays flat.

import type { CompiledQuery, Compiler } from '../compiler/compiler.js';
import type { Answer } from '../engine/answer.js';
import { RunningQuery } from '../engine/running-query.js';
import type { Chunk } from '../sources/chunk.js';
import { replayStream } from '../sources/stream-files.js';
import { OntideError } from '../values/errors.js';
import type { BadRowReporter } from './intake/bad-rows.js';
import { Intake, type RowCounts } from './intake/intake.js';
import type { Project } from './project.js';

export interface QueryAnswer {
  readonly query: CompiledQuery;
  readonly answer: Answer;
}

interface Input {
  readonly intake: Intake;
  chunks?: AsyncIterator<Chunk>;
}

interface Output {
  readonly query: CompiledQuery;
  readonly running: RunningQuery;
  readonly inputs: readonly Input[];
  /** Its next answer, while that waits for the earlier answers of other queries. */
  head?: Answer;
}

function nextWorthGiving(running: RunningQuery): Answer | undefined {
  let answer = running.next();
  while (answer?.time !== undefined && answer.rows.size === 0) answer = running.next();
  return answer;
}

/** The time of the query's next answer, or the least that it can be. */
function nextTime({ head, running, inputs }: Output): number {
  if (head) return head.time ?? -Infinity;
  return running.done ? Infinity : Math.min(...inputs.map(({ intake }) => intake.watermark));
}

function leastBy<T>(items: readonly T[], measure: (item: T) => number): T | undefined {
  let best: T | undefined;
  let least = Infinity;
  for (const item of items) {
    const value = measure(item);
    if (value < least) [best, least] = [item, value];
  }
  return best;
}

export class Replay {
  readonly #inputs: readonly Input[];
  readonly #outputs: readonly Output[];
  readonly #badRows: BadRowReporter | undefined;
  readonly #stop = new AbortController();

  constructor(
    project: Project,
    compiler: Compiler,
    queries: readonly CompiledQuery[],
    { until, badRows }: { readonly until?: number; readonly badRows?: BadRowReporter },
  ) {
    this.#badRows = badRows;
    this.#inputs = project.streams.flatMap((stream) => {
      const { name } = stream.source;
      const reader = queries.find((query) => query.streams.includes(name));
      if (!reader) return [];
      if (stream.files.length === 0) {
        const message = `query ${reader.name} reads the stream ${name}, which has no file to replay`;
        const hint = `Its rows are pushed to a server. Name a file with --source ${name}=PATH.`;
        throw new OntideError('invalid', message, undefined, hint);
      }
      return [{ intake: new Intake(stream, Date.now, compiler.unmappedCounter(name)) }];
    });
    this.#outputs = queries.map((query) => ({
      query,
      running: new RunningQuery(query.program, project.tables, { until }),
      inputs: this.#inputs.filter(({ intake }) => query.streams.includes(intake.name)),
    }));
  }

  /** By stream, for those that the queries read. */
  get counts(): ReadonlyMap<string, Readonly<RowCounts>> {
    return new Map(this.#inputs.map(({ intake }) => [intake.name, intake.counts]));
  }

  /**
   * The answers in order of time, and within an instant in the order of the queries. They come in spells, between
   * which rows are read. A spell is worked out as it is iterated, and must be finished before the next is asked for.
   */
  async *spells(): AsyncGenerator<Iterable<QueryAnswer>, void> {
    try {
      for (;;) {
        yield this.#readyAnswers();
        const waiting = leastBy(this.#outputs, nextTime);
        const input = waiting && leastBy(waiting.inputs, ({ intake }) => intake.watermark);
        if (!input) return;
        await this.#read(input);
      }
    } finally {
      this.#stop.abort();
      for (const { chunks } of this.#inputs) await chunks?.return?.();
    }
  }

  *#readyAnswers(): Generator<QueryAnswer, void> {
    for (const output of this.#outputs) output.head ??= nextWorthGiving(output.running);
    for (;;) {
      const first = leastBy(this.#outputs, nextTime);
      if (!first?.head) return;
      yield { query: first.query, answer: first.head };
      first.head = nextWorthGiving(first.running);
    }
  }

  async #read(input: Input): Promise<void> {
    const { intake } = input;
    const options = { clock: intake.stamp, signal: this.#stop.signal };
    input.chunks ??= replayStream(intake.definition, options)[Symbol.asyncIterator]();
    const next = await input.chunks.next();
    if (next.done) {
      intake.raise(Infinity);
    } else {
      const admission = intake.admit(next.value, 'recorded');
      this.#badRows?.stream(intake.definition, admission);
    }
    const released = intake.release();
    for (const { running, inputs } of this.#outputs) {
      if (running.done || !inputs.includes(input)) continue;
      for (const rows of released) running.append(intake.name, rows);
      if (intake.watermark > -Infinity) running.advance(intake.name, intake.watermark);
    }
  }
}
