// The way of every change into the store. Changes to streams are decided ahead of the disk, so that many share a
// flush, and take effect in their order once they are durable. Without a store, they take effect in order all the same.

import { randomBytes } from 'node:crypto';
import type { Store, Write } from '../../store/store.js';
import { OntideError } from '../../values/errors.js';
import { removal } from './records.js';

/** The store would not take a change, and nothing came of it. */
export class NotStored extends OntideError {}

/** A store that has refused is tried this often, in milliseconds, with so many bytes. */
const PROBE = { key: 'probe', interval: 2000, bytes: 1 << 20 };

interface Listeners {
  /** Takes back all that was decided and has not taken effect. */
  readonly rollBack: () => void;
  readonly onRefusal: (fault: NotStored) => void;
}

function notStored(error: unknown): NotStored {
  const message = error instanceof Error ? error.message : String(error);
  const hint = (error instanceof OntideError && error.hint) || 'Nothing was changed. Make room, and try again.';
  return new NotStored('io', message, undefined, hint);
}

export class Journal {
  readonly store: Store | undefined;
  /** Why the last commit failed. */
  fault: NotStored | undefined;
  readonly #listeners: Listeners;
  #last: Promise<unknown> = Promise.resolve();
  #isBroken = false;
  /** Of the first change that failed. Those behind it were decided on its strength, and fail with it. */
  #failure: NotStored | undefined;
  #probe: NodeJS.Timeout | undefined;
  #isClosed = false;
  /** By the keys of their records. */
  readonly #owed = new Map<string, Write & { kind: 'record' }>();

  constructor(store: Store | undefined, listeners: Listeners) {
    this.store = store;
    this.#listeners = listeners;
  }

  /** Nothing may be decided until `drain` has put things back. */
  get isBroken(): boolean {
    return this.#isBroken;
  }

  /** For what is not decided ahead. It rejects with `NotStored`. */
  async commit(writes: readonly Write[]): Promise<void> {
    if (this.store && writes.length > 0) await this.#watch(this.store.commit(writes));
  }

  /** For a record that nobody waits for. If it is refused, it is offered again until it or a newer one is taken. */
  insist(record: Write & { kind: 'record' }): void {
    if (this.#isClosed) return;
    this.#owed.set(record.key, record);
    const paid = (): unknown => this.#owed.get(record.key) === record && this.#owed.delete(record.key);
    this.commit([record]).then(paid, () => undefined);
  }

  /** To be called in a turn, which need not wait for it. `takeEffect` follows that of every earlier change. */
  enter(writes: readonly Write[], takeEffect: () => void): Promise<void> {
    const flush = this.store && writes.length > 0 ? this.store.commit(writes) : undefined;
    flush?.catch(() => (this.#isBroken = true));
    const refusal = flush && this.#watch(flush).catch((fault: NotStored) => fault);
    const done = this.#last.then(async () => {
      this.#failure ??= (await refusal) ?? undefined;
      if (this.#failure) throw this.#failure;
      takeEffect();
    });
    this.#last = done.catch(() => undefined);
    return done;
  }

  /** To be called in a turn. From then to its end, what is decided, what is stored and what queries have are one. */
  async drain(): Promise<void> {
    await this.#last;
    if (!this.#isBroken) return;
    this.#listeners.rollBack();
    this.#isBroken = false;
    this.#failure = undefined;
  }

  /** Resolves when the changes entered so far are over. */
  async settled(): Promise<void> {
    await this.#last;
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#probe);
  }

  async #watch(flush: Promise<void>): Promise<void> {
    try {
      await flush;
      this.fault = undefined;
    } catch (error) {
      const isNews = this.fault === undefined;
      this.fault = notStored(error);
      if (isNews) this.#listeners.onRefusal(this.fault);
      this.#probeLater();
      throw this.fault;
    }
  }

  /** A balancer sends nothing to a server that is not ready, so no push may come to show that there is room again. */
  #probeLater(): void {
    if (this.#isClosed) return;
    this.#probe ??= setTimeout(() => {
      this.#probe = undefined;
      for (const record of this.#owed.values()) this.insist(record);
      if (!this.fault) return;
      this.commit([{ kind: 'record', key: PROBE.key, value: randomBytes(PROBE.bytes) }])
        .then(() => (this.#isClosed ? undefined : this.commit([removal(PROBE.key)])))
        .catch(() => undefined);
    }, PROBE.interval).unref();
  }
}
