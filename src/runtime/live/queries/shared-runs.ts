// Starts the evaluation that a registered query's subscribers share, with its ledger and its output, and starts it
// again beyond a gap in time that nobody waits for.

import type { Source } from '../../../plan/catalog.js';
import type { Store, Write } from '../../../store/store.js';
import { Ledger } from '../../ledger/ledger.js';
import type { latestOf, Opening } from '../../ledger/opening.js';
import { outputIn } from '../../ledger/reading.js';
import { skippingTo, standingWrite, type Standing } from '../../ledger/standing.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import type { Timeline } from '../evaluation/timeline.js';
import type { OutputStream } from '../streams/output-stream.js';
import type { Seating, SeatingContext } from '../subscribers/seating.js';
import { CLOSED } from '../subscribers/subscriber.js';
import type { History } from '../supply/history.js';
import type { Candidate } from './live-catalog.js';
import type { RegisteredQuery } from './registered-query.js';

export interface RunsContext extends SeatingContext {
  readonly store: Store | undefined;
}

/** Where a registered query starts. `stream` is its forerunner's output, if it is to carry that on. */
export interface Start {
  readonly after: number;
  readonly history: History;
  readonly stream?: OutputStream;
}

type Latest = Awaited<ReturnType<typeof latestOf>>;

export class SharedRuns {
  readonly #context: RunsContext;
  readonly #seating: Seating;

  constructor(context: RunsContext, seating: Seating) {
    this.#context = context;
    this.#seating = seating;
  }

  /** Makes a change while all that a query has given is stored, and it gives no more. */
  async whileStill<T>(entry: RegisteredQuery | undefined, change: () => Promise<T>): Promise<T> {
    const ledger = entry?.shared.ledger;
    await (entry?.shared.ending ? ledger?.close() : ledger?.pause());
    try {
      return await change();
    } finally {
      ledger?.resume();
    }
  }

  async commit(writes: readonly Write[]): Promise<void> {
    if (writes.length > 0) await this.#context.store?.commit(writes);
  }

  /** That of the stored answers, for a query that is to start after this time. */
  standingAt(after: number, opening: Opening, candidate: Candidate, old?: RegisteredQuery): Standing | undefined {
    const { standing, isKept } = opening;
    if (!standing || !isKept || candidate.resume) return standing && skippingTo(standing, after);
    const isThrough = old !== undefined && old.shared.isDrained && !old.shared.ending;
    const progress = Math.max(
      standing.progress,
      isThrough ? Math.min(after, this.#context.network.frontier.presentOf(old.timeline)) : -Infinity,
    );
    return skippingTo({ ...standing, progress, latest: undefined, textFrom: after + 1 }, after);
  }

  start(
    entry: () => RegisteredQuery,
    timeline: Timeline,
    { after, history }: Start,
    standing: Standing | undefined,
    latest?: Latest,
  ): Evaluation {
    const { store, scheduler, inTurn } = this.#context;
    const { name, program } = timeline.query;
    const shared = this.#context.network.start(
      { name, timeline, after, givesCheckpoints: standing !== undefined },
      history,
      {
        drained: () => entry().merge(),
        unheard: () => inTurn(() => this.#skipAhead(entry())),
      },
    );
    if (!store || !standing) return shared;
    const context = { store, hold: (work: Promise<void>) => scheduler.hold(work) };
    shared.keepIn(new Ledger(context, name, standing, program.template !== undefined, latest?.answer), latest);
    return shared;
  }

  openOutput(output: Source, shared: Evaluation): void {
    const { store } = this.#context;
    const { ledger, after } = shared;
    if (!store || !ledger) return this.#context.network.openOutput(output, shared, after);
    const { outputFrom } = ledger.standing;
    this.#context.network.openOutput(output, shared, after, {
      source: outputIn(store, output),
      wholeFrom: outputFrom,
    });
    if (outputFrom === undefined)
      ledger.amend({ outputFrom: this.#context.network.graph.output(output.name)?.wholeFrom });
  }

  /** COUNT(*) has an answer at every instant of a long gap in time. If nobody takes them, the query goes to its end. */
  async #skipAhead(entry: RegisteredQuery): Promise<void> {
    const { network } = this.#context;
    const { query, timeline, shared } = entry;
    const { name } = query;
    if (shared.audience.members.size > 0 || network.graph.readersOf(name).length > 0 || shared.ledger?.failure) return;
    const after = timeline.latestStep(network.frontier.present(query)) - 1;
    const history = await this.#seating.historyToSkipTo(shared, after);
    if (!history) return;
    await this.whileStill(entry, async () => {
      const standing = shared.ledger && skippingTo(shared.ledger.standing, after);
      await this.commit(standing ? [standingWrite(name, standing)] : []);
      const output = network.graph.output(name)?.source;
      entry.shared = this.start(() => entry, timeline, { after, history }, standing);
      // They have come meanwhile, from the stored answers.
      for (const member of shared.audience.members) shared.audience.release(member);
      network.stop(shared, CLOSED);
      network.closeOutput(name, CLOSED);
      if (output) this.openOutput(output, entry.shared);
    });
  }
}
