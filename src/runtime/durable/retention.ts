// Drops from the store the rows and answers that are older than their streams' `retain`, unless a query could still
// need them: to fill a window now, or to go on after a restart.

import { windowsRead } from '../../engine/program.js';
import { windowKey } from '../../plan/window.js';
import type { RowLog } from '../../store/row-log.js';
import type { Intake } from '../intake/intake.js';
import type { Evaluation } from '../live/evaluation/evaluation.js';
import type { Network } from '../live/network/network.js';
import type { RegisteredQuery } from '../live/queries/registered-query.js';
import type { Registry } from '../live/queries/registry.js';
import type { Journal } from './journal.js';
import { dropWrites } from './stream-records.js';

/** A drop waits until it takes this share of `retain`, since each has a cost of its own. */
const LEAST_SHARE = 1 / 16;

interface Context {
  readonly intakes: readonly Intake[];
  readonly network: Network;
  readonly queries: Registry;
  readonly journal: Journal;
  readonly log: RowLog;
}

/** From when a reader would need a stream's rows, were it to start again from where it has safely come to. */
function neededBy(reader: Evaluation, stream: string): number {
  const { ledger, query, timeline } = reader;
  const progress = ledger ? ledger.standing.progress : Math.max(reader.progress ?? -Infinity, reader.after);
  const growing = windowsRead(query.program).filter(({ window }) => window.from.kind === 'at');
  if (!ledger || growing.length === 0) return progress - query.keep;
  const { stored } = reader.outbox.checkpoints;
  // A plan that has yet to take over fills its windows from what there is.
  const checkpoint = stored?.era === timeline.era ? stored : undefined;
  const floors = growing
    .filter((each) => each.stream === stream)
    .map((each) => checkpoint?.floors.get(windowKey(each)) ?? (each.window.from as { time: number }).time);
  return Math.min(Math.min(progress, checkpoint?.time ?? Infinity) - query.keep, ...floors);
}

export class Retention {
  readonly #context: Context;
  /** By stream or query, the time before which it last dropped. */
  readonly #dropped = new Map<string, number>();

  constructor(context: Context) {
    this.#context = context;
  }

  get isWanted(): boolean {
    const { journal, intakes } = this.#context;
    return journal.store !== undefined && intakes.some(({ definition }) => definition.retain !== undefined);
  }

  /** To be called in a turn, which need not wait for it: once it has decided, no query can count on what goes. */
  async sweep(): Promise<void> {
    const { intakes, queries } = this.#context;
    const names = new Set([...intakes, ...queries.registered.map(({ query }) => query)].map(({ name }) => name));
    for (const name of this.#dropped.keys()) if (!names.has(name)) this.#dropped.delete(name);
    await Promise.all([
      ...intakes.map((intake) => this.#dropRows(intake)),
      ...queries.registered.map((entry) => this.#dropAnswers(entry)),
    ]);
  }

  #dropRows({ name, watermark, definition: { retain = Infinity } }: Intake): Promise<void> {
    const { journal, log } = this.#context;
    return this.#drop(name, watermark, retain, (before) => {
      log.forget(name, before);
      return journal.commit(dropWrites(name, before, Math.max(before, log.wholeFrom(name))));
    });
  }

  /** They stay for as long as the rows of any stream that they come from. */
  #dropAnswers({ query, shared }: RegisteredQuery): Promise<void> {
    const { network, queries } = this.#context;
    const retain = Math.max(
      0,
      ...network.graph.sourcesOf(query).map(({ definition }) => definition.retain ?? Infinity),
    );
    const progress = shared.ending ? -Infinity : (shared.ledger?.standing.progress ?? -Infinity);
    return this.#drop(query.name, progress, retain, (before) => queries.dropAnswersBefore(query.name, before));
  }

  async #drop(stream: string, now: number, retain: number, drop: (before: number) => Promise<void>): Promise<void> {
    const { network, log } = this.#context;
    const needs = network.graph.readersOf(stream).map((reader) => neededBy(reader, stream));
    const before = Math.min(now - retain, log.neededFrom(stream), ...needs);
    const last = this.#dropped.get(stream) ?? -Infinity;
    if (!Number.isFinite(before) || before <= last + retain * LEAST_SHARE) return;
    await drop(before);
    this.#dropped.set(stream, before);
  }
}
