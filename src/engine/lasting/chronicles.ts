// The `lasting` nodes of one query at work. Equal ones share a chronicle.

import type { Lasting } from '../../plan/temporal.js';
import type { StreamWindow } from '../../plan/window.js';
import { windowKey } from '../../plan/window.js';
import type { Tick } from '../../values/time.js';
import { fingerprint } from '../fingerprint.js';
import type { Sink } from '../operator.js';
import type { Program, Tables } from '../program.js';
import type { Inner, Nested, SavedChronicle } from './chronicle.js';
import { Chronicle } from './chronicle.js';
import { Feeding, feedingWindows, lastingIn } from './feeding.js';
import { rowsKey } from './identity.js';

/** Saved chronicles, each under a name that fits only the same node over the same static rows. */
export type Legacy = ReadonlyMap<string, SavedChronicle>;

/** Undefined for a node that is filled again from its streams' newest rows, as a sliding window is. */
function legacyName(plan: Lasting, tables: Tables): string | undefined {
  const growing = feedingWindows(plan).some(({ window }) => window.from.kind === 'at');
  return growing ? fingerprint([rowsKey(plan)], [plan], tables) : undefined;
}

/** The program's windows that feed facts which it cannot take over from the other. */
export function feedingAfresh({ plan, tables }: Program, other?: Program): StreamWindow[] {
  const names = new Set(other && lastingIn(other.plan).flatMap((each) => legacyName(each, other.tables) ?? []));
  const isInherited = (each: Lasting): boolean => names.size > 0 && names.has(legacyName(each, tables) ?? '');
  return lastingIn(plan).flatMap((each) => (isInherited(each) ? [] : feedingWindows(each)));
}

export class Chronicles {
  readonly all: Chronicle[] = [];
  readonly #feedings = new Map<string, Feeding>();
  readonly #names = new Map<Chronicle, string | undefined>();
  readonly #tables: Tables;
  readonly #tick: Tick;
  readonly #dataflow: (nested: Nested) => Inner;

  constructor(tables: Tables, tick: Tick, dataflow: (nested: Nested) => Inner) {
    this.#tables = tables;
    this.#tick = tick;
    this.#dataflow = dataflow;
  }

  get feedings(): Feeding[] {
    return [...this.#feedings.values()];
  }

  feedingOf(window: StreamWindow): Feeding {
    const key = windowKey(window);
    let feeding = this.#feedings.get(key);
    if (!feeding) this.#feedings.set(key, (feeding = new Feeding(window, this.#tick)));
    return feeding;
  }

  /** Gives the chronicle, if it is a new one. */
  connect(plan: Lasting, sink: Sink): Chronicle | undefined {
    const known = this.all.find((each) => rowsKey(each.plan) === rowsKey(plan));
    if (known) return void known.window.sinks.push(sink);
    const feedings = feedingWindows(plan).map((window) => this.feedingOf(window));
    const chronicle = new Chronicle(plan, feedings, this.#tick, this.#dataflow);
    chronicle.window.sinks.push(sink);
    this.all.push(chronicle);
    return chronicle;
  }

  feed(instant: number, before = Infinity): void {
    for (const chronicle of this.all) chronicle.feed(instant, before);
  }

  /** The time of the first row that the facts need of the window with this key. Infinity if they do not read it. */
  floorOf(key: string): number {
    const readers = this.all.filter(({ feedings }) => feedings.some((feeding) => feeding.key === key));
    return Math.min(...readers.map(({ floor }) => floor));
  }

  save(): Legacy {
    const saved = new Map<string, SavedChronicle>();
    for (const chronicle of this.all) {
      const name = this.#nameOf(chronicle);
      if (name !== undefined) saved.set(name, chronicle.save());
    }
    return saved;
  }

  restore(legacy: Legacy): void {
    for (const chronicle of this.all) {
      const saved = legacy.get(this.#nameOf(chronicle) ?? '');
      if (saved) chronicle.restore(saved);
    }
  }

  #nameOf(chronicle: Chronicle): string | undefined {
    if (!this.#names.has(chronicle)) this.#names.set(chronicle, legacyName(chronicle.plan, this.#tables));
    return this.#names.get(chronicle);
  }
}
