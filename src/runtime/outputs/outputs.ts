// The outputs of a live service, and their positions in the store.

import type { Store, Write } from '../../store/store.js';
import type { Diagnostic } from '../../values/errors.js';
import { readRecords, recordWrite, removal } from '../durable/records.js';
import type { OutputDefinition } from '../project/outputs.js';
import type { Destination } from './destination.js';
import { Publisher, type OutputStatus, type Position, type PublisherContext } from './publisher.js';

interface Context extends Pick<PublisherContext, 'subscribe' | 'beginningOf'> {
  readonly store: Store | undefined;
  readonly onWarning?: (warning: Diagnostic) => void;
}

interface Place {
  readonly query: string;
  readonly after: Position;
}

const PREFIX = 'output/';
/** Milliseconds for which a position that only progress has moved may go unstored. */
const LEISURE = 5000;

async function destinationOf({ name, target }: OutputDefinition): Promise<Destination> {
  if (target.kind === 'mqtt') return (await import('./mqtt.js')).mqttTopic(target);
  return (await import('./webhook.js')).webhook(name, target);
}

export class Outputs {
  readonly #definitions: readonly OutputDefinition[];
  readonly #context: Context;
  readonly #publishers: Publisher[] = [];
  /** By output, for the next commit. */
  readonly #unstored = new Map<string, Write>();
  #lastCommit: Promise<unknown> = Promise.resolve();
  #nextCommit: Promise<void> | undefined;
  #storedAt = -Infinity;

  constructor(definitions: readonly OutputDefinition[], context: Context) {
    this.#definitions = definitions;
    this.#context = context;
  }

  /** Those that publish a query of one of these names. */
  statusOf(names: readonly (string | undefined)[]): OutputStatus[] {
    return this.#publishers.filter(({ definition }) => names.includes(definition.query)).map(({ status }) => status);
  }

  /** Nothing is published without this. */
  async start(): Promise<void> {
    const { store, subscribe, beginningOf, onWarning = () => undefined } = this.#context;
    const places = store ? await readRecords<Place>(store, PREFIX) : new Map<string, Place>();
    // One that comes back after a month is not to publish that month.
    const gone = [...places.keys()].filter((name) => !this.#definitions.some((each) => each.name === name));
    if (gone.length > 0) await store?.commit(gone.map((name) => removal(PREFIX + name)));
    for (const definition of this.#definitions) {
      const { name, query } = definition;
      const place = places.get(name);
      const keep = (after: Position, isUrgent: boolean): Promise<void> => this.#keep(name, { query, after }, isUrgent);
      const position = place?.query === query ? place.after : undefined;
      const context = { subscribe, beginningOf, keep, onWarning };
      const publisher = new Publisher(definition, await destinationOf(definition), position, context);
      this.#publishers.push(publisher);
      await publisher.start();
    }
  }

  /** After a query has been registered. */
  review(): void {
    for (const publisher of this.#publishers) publisher.review();
  }

  async close(): Promise<void> {
    await Promise.all(this.#publishers.map((publisher) => publisher.close()));
    await this.#commit().catch(() => undefined);
  }

  async #keep(name: string, place: Place, isUrgent: boolean): Promise<void> {
    if (!this.#context.store) return;
    this.#unstored.set(name, recordWrite(PREFIX + name, place));
    if (isUrgent || performance.now() - this.#storedAt > LEISURE) await this.#commit();
  }

  /** One at a time, with the latest of each. */
  #commit(): Promise<void> {
    this.#nextCommit ??= this.#lastCommit.then(async () => {
      const writes = [...this.#unstored];
      this.#nextCommit = undefined;
      this.#storedAt = performance.now();
      if (writes.length > 0) await this.#context.store?.commit(writes.map(([, write]) => write));
      for (const [name, write] of writes) if (this.#unstored.get(name) === write) this.#unstored.delete(name);
    });
    this.#lastCommit = this.#nextCommit.catch(() => undefined);
    return this.#nextCommit;
  }
}
