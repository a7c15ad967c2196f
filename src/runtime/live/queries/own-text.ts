// Runs a subscription's own text. The other streams of a STARQL script that it reads run for that subscription alone,
// under names that no query can have.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import type { QuerySource } from '../../../plan/catalog.js';
import type { Assignment } from '../evaluation/assignment.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import type { Seating } from '../subscribers/seating.js';
import { CLOSED } from '../subscribers/subscriber.js';
import type { Feeder, LiveCatalog } from './live-catalog.js';
import { beforePastStart, beginAfter, type Beginning, type StartContext } from './past-start.js';
import { hidesChanges } from './registered-query.js';

interface Context extends StartContext {
  readonly catalog: LiveCatalog;
  readonly seating: Seating;
  /** Makes ready what a query reads, or refuses it. */
  readonly prepare: (query: CompiledQuery, after: number | undefined) => Promise<void>;
}

/** Each must start early enough to fill the windows of its readers. Its output is whole from a tick after its start. */
function startsOf(feeders: readonly Feeder[], reader: CompiledQuery, after: number): Map<string, number> {
  const starts = new Map<string, number>();
  const need = ({ program, reach }: CompiledQuery, from: number): void => {
    for (const name of program.derived) starts.set(name, Math.min(starts.get(name) ?? Infinity, from - reach - 1));
  };
  need(reader, after);
  for (const { timeline, output } of feeders.toReversed()) need(timeline.query, starts.get(output.name) ?? after);
  return starts;
}

export class OwnText {
  readonly #context: Context;
  /** By the names of their outputs. */
  readonly #feeding = new Map<string, Evaluation>();

  constructor(context: Context) {
    this.#context = context;
  }

  async start(
    source: QuerySource,
    asked: number | undefined,
    takesChanges: boolean,
    drained: () => void,
  ): Promise<Beginning<Evaluation>> {
    const { catalog, network } = this.#context;
    const { name } = source;
    const { timeline, feeders } = catalog.compile(name, source);
    const { query } = timeline;
    const starts = asked === undefined ? undefined : startsOf(feeders, query, asked);
    try {
      for (const { timeline: own, output } of feeders) {
        const { begun } = await this.#run({ name: own.query.name, timeline: own }, starts?.get(output.name), true);
        this.#feeding.set(output.name, begun);
        network.openOutput(output, begun, begun.after);
      }
      const request = { name: query.alias ?? name, timeline, whole: takesChanges && hidesChanges(query) };
      return await this.#run(request, asked, !takesChanges, drained);
    } catch (error) {
      this.stopFeeders();
      throw error;
    }
  }

  stopFeeders(): void {
    const { network } = this.#context;
    for (const [name, evaluation] of this.#feeding) {
      network.stop(evaluation, CLOSED);
      network.closeOutput(name, CLOSED);
    }
    this.#feeding.clear();
  }

  async #run(
    request: Omit<Assignment, 'after'>,
    asked: number | undefined,
    heedsStart: boolean,
    drained = (): void => undefined,
  ): Promise<Beginning<Evaluation>> {
    const { seating, prepare, tick } = this.#context;
    const { query } = request.timeline;
    await prepare(query, asked);
    const beforeStart = heedsStart ? beforePastStart(query, this.#context) : undefined;
    return beginAfter(asked, beforeStart, tick, (after) => seating.startAlone(request, after, drained));
  }
}
