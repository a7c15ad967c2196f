// The streams of a subscription's STARQL script that its last one reads. They run for that subscription alone, under
// names that no query can have.

import type { CompiledQuery } from '../../compiler/compiler.js';
import type { Source } from '../../plan/catalog.js';
import type { Evaluation } from './evaluation.js';
import type { Evaluations } from './evaluations.js';
import { CLOSED } from './subscriber.js';
import type { Timeline } from './timeline.js';

export interface Feeder {
  readonly timeline: Timeline;
  readonly output: Source;
}

interface Context {
  readonly evaluations: Evaluations;
  /** Runs a query from after this time, or else from its START or the present. */
  readonly run: (timeline: Timeline, after: number | undefined) => Promise<Evaluation>;
}

/** Each must start early enough to fill the windows of its readers. */
function startsOf(feeders: readonly Feeder[], reader: CompiledQuery, after: number): Map<string, number> {
  const starts = new Map<string, number>();
  const need = ({ program, reach }: CompiledQuery, from: number): void => {
    for (const name of program.derived) starts.set(name, Math.min(starts.get(name) ?? Infinity, from - reach));
  };
  need(reader, after);
  for (const { timeline, output } of feeders.toReversed()) need(timeline.query, starts.get(output.name) ?? after);
  return starts;
}

export class ScriptOutputs {
  readonly #context: Context;
  readonly #running = new Map<string, Evaluation>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** `feeders` come after those that they read. */
  async start(feeders: readonly Feeder[], reader: CompiledQuery, after: number | undefined): Promise<void> {
    const { evaluations, run } = this.#context;
    const starts = after === undefined ? undefined : startsOf(feeders, reader, after);
    for (const { timeline, output } of feeders) {
      const evaluation = await run(timeline, starts?.get(output.name));
      this.#running.set(output.name, evaluation);
      evaluations.openOutput(output, evaluation, evaluation.after);
      await evaluations.wantOutput(output.name);
    }
  }

  stop(): void {
    const { evaluations } = this.#context;
    for (const [name, evaluation] of this.#running) {
      evaluations.stop(evaluation, CLOSED);
      evaluations.closeOutput(name, CLOSED);
    }
    this.#running.clear();
  }
}
