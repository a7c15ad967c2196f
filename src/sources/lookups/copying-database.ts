// The DuckDB of a table whose rows never change. Look-ups start as statements. Once those of one join have cost enough,
// the rows and columns that it reads are copied in order of its key, in the background, and the copy answers instead.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Statement } from '../../plan/database.js';
import type { KeyedDatabase, KeyReading } from '../../plan/key-reading.js';
import { failure } from '../../store/duckdb/faults.js';
import type { Batch } from '../../values/batch.js';
import { OrderedCopy } from './ordered-copy.js';

/** A fraction of what a copy costs, since a join that has got this far mostly goes on. */
const PATIENCE_MS_A_ROW = 5e-6;
const LEAST_PATIENCE_MS = 250;
/** One slow statement, such as a one-shot query's, says nothing of more to come. */
const LEAST_STATEMENTS = 4;
const WAIT_A_STATEMENT = 8;
const LONGEST_WAIT_MS = 1000;
const MOST_REMEMBERED = 64;

/** The look-ups that read the same rows by the same columns. */
interface Use {
  statements: number;
  millis: number;
  /** How many are reading the copy now. */
  readers: number;
  readonly stop: AbortController;
  /** It never rejects. Where a copy fails, statements go on answering. */
  copying?: Promise<void>;
  copy?: OrderedCopy;
}

/** Statements back to back would take most of the processors from the copy that is to replace them. */
async function giveWay(copying: Promise<void>, statementMillis: number, signal?: AbortSignal): Promise<void> {
  const timer = new AbortController();
  const wait = Math.min(LONGEST_WAIT_MS, WAIT_A_STATEMENT * statementMillis);
  await Promise.race([copying, sleep(wait, undefined, { signal: timer.signal })]);
  timer.abort();
  signal?.throwIfAborted();
}

async function forget(use: Use): Promise<void> {
  use.stop.abort();
  await use.copying;
  const { copy } = use;
  use.copy = undefined;
  await copy?.close();
}

export class CopyingDatabase implements KeyedDatabase {
  readonly #database: Database;
  readonly #name: string;
  readonly #patience: number;
  /** The one that was used longest ago comes first. */
  readonly #uses = new Map<string, Use>();
  /** Copies are made one at a time, which leaves DuckDB room for statements. */
  #queue: Promise<void> = Promise.resolve();

  /** `patience` is the milliseconds of statements after which a copy is made. */
  constructor(
    database: Database,
    { name, size }: { readonly name: string; readonly size: number },
    patience = Math.max(LEAST_PATIENCE_MS, size * PATIENCE_MS_A_ROW),
  ) {
    this.#database = database;
    this.#name = name;
    this.#patience = patience;
  }

  query(statement: Statement, signal?: AbortSignal): AsyncIterable<Batch> {
    return this.#database.query(statement, signal);
  }

  async *lookUp(reading: KeyReading, signal?: AbortSignal): AsyncGenerator<Batch> {
    const use = this.#useOf(reading);
    if (use.copying && !use.copy) await giveWay(use.copying, use.millis / use.statements, signal);
    if (use.copy) {
      yield* this.#fromCopy(use, use.copy, reading, signal);
      return;
    }
    const start = performance.now();
    yield* this.query(reading.narrowed(), signal);
    use.millis += performance.now() - start;
    if (++use.statements < LEAST_STATEMENTS || use.millis < this.#patience || use.copying) return;
    this.#queue = use.copying = this.#queue
      .then(async () => void (use.copy = await OrderedCopy.of(this.#database, reading, use.stop.signal)))
      .catch(() => undefined);
  }

  async close(): Promise<void> {
    await Promise.allSettled(Array.from(this.#uses.values(), forget));
    await this.#database.close();
  }

  async *#fromCopy(use: Use, copy: OrderedCopy, reading: KeyReading, signal?: AbortSignal): AsyncGenerator<Batch> {
    // Nobody asks a cancelled look-up for its next batch, so the signal has to count as its end.
    let isReading = true;
    const leave = (): void => {
      if (isReading) use.readers--;
      isReading = false;
      signal?.removeEventListener('abort', leave);
    };
    use.readers++;
    signal?.addEventListener('abort', leave);
    try {
      yield* copy.lookUp(reading, signal);
    } catch (error) {
      throw signal?.aborted ? error : failure(`read table ${this.#name}`, error);
    } finally {
      leave();
    }
  }

  #useOf({ all, places }: KeyReading): Use {
    const parameters = all.parameters.map(({ type, value }) => [type, value === null ? null : String(value)]);
    const id = JSON.stringify([all.text, parameters, all.columns.map(({ type }) => type), places]);
    const use = this.#uses.get(id) ?? { statements: 0, millis: 0, readers: 0, stop: new AbortController() };
    this.#uses.delete(id);
    for (const [oldId, old] of this.#uses) {
      if (this.#uses.size < MOST_REMEMBERED) break;
      if (old.readers > 0) continue;
      this.#uses.delete(oldId);
      forget(old).catch(() => undefined);
    }
    this.#uses.set(id, use);
    return use;
  }
}
