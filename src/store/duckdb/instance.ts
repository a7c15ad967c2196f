// A DuckDB instance and the reads that are going on in it, so that it can be closed at any time.

import { availableParallelism, totalmem } from 'node:os';
import duckdb from '@duckdb/node-bindings';
import type { Statement } from '../../plan/database.js';
import type { Batch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { Gate } from '../../waiting/gate.js';
import { Session, openInstance } from './session.js';

const MEGABYTE = 2 ** 20;
const INTERRUPT_EVERY_MS = 20;

/** A quarter of what the machine or container has, from 256 MB to 2 GB, unless the environment says otherwise. */
function memoryLimit(): string {
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity) / MEGABYTE;
  return process.env.ONTIDE_STORE_MEMORY ?? `${Math.round(Math.min(2048, Math.max(256, available / 4)))}MiB`;
}

// Node has four threads for such calls. Reads get three, so that a commit never waits for one.
const STATEMENTS = new Gate(2);
const PAGES = new Gate(1);

async function* results(
  connecting: Promise<Session>,
  statement: Statement,
  signal: AbortSignal,
): AsyncGenerator<Batch> {
  const session = await connecting;
  try {
    yield* session.stream(statement, (call) => STATEMENTS.pass(call, signal));
  } finally {
    session.close();
  }
}

export class Instance {
  readonly #database: duckdb.Database;
  readonly #closing = new AbortController();
  readonly #uses = new Set<Promise<unknown>>();
  /** Each ends one query, and resolves when it has let go of the database. */
  readonly #queries = new Set<(reason: unknown) => Promise<void>>();

  private constructor(database: duckdb.Database) {
    this.#database = database;
  }

  /** `spill` is a folder for what does not fit in memory. `setUp` runs before all other files are put out of reach. */
  static async open(path: string, spill: string, setUp: string): Promise<Instance> {
    const threads = process.env.ONTIDE_STORE_THREADS ?? String(Math.min(8, availableParallelism()));
    const instance = new Instance(
      await openInstance(path, { memory_limit: memoryLimit(), threads, temp_directory: spill }),
    );
    try {
      const locked = `SET GLOBAL TimeZone = 'UTC'; SET enable_external_access = false; SET lock_configuration = true`;
      await instance.use((session) => session.run(`${setUp}; ${locked}`));
    } catch (error) {
      await instance.close();
      throw error;
    }
    return instance;
  }

  /** The caller closes it, before the instance. */
  connect(): Promise<Session> {
    return Session.to(this.#database);
  }

  /** For a short piece of work. */
  async use<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const done = PAGES.pass(async () => {
      this.#closing.signal.throwIfAborted();
      const session = await this.connect();
      return work(session).finally(() => session.close());
    });
    this.#uses.add(done);
    return done.finally(() => this.#uses.delete(done));
  }

  async *query(statement: Statement, signal?: AbortSignal): AsyncGenerator<Batch> {
    signal?.throwIfAborted();
    this.#closing.signal.throwIfAborted();
    const ending = new AbortController();
    const connecting = this.connect();
    const batches = results(connecting, statement, ending.signal);
    const end = async (reason: unknown): Promise<void> => {
      ending.abort(reason);
      const session = await connecting.catch(() => undefined);
      // DuckDB forgets an interrupt that comes just before a statement starts.
      const timer = setInterval(() => session?.interrupt(), INTERRUPT_EVERY_MS);
      await batches.return(undefined).finally(() => clearInterval(timer));
    };
    const abort = (): void => void end(signal?.reason);
    this.#queries.add(end);
    signal?.addEventListener('abort', abort);
    try {
      yield* batches;
    } finally {
      this.#queries.delete(end);
      signal?.removeEventListener('abort', abort);
      // A result that was cut short must not pass for a whole one.
      ending.signal.throwIfAborted();
    }
  }

  async endQueries(reason: OntideError): Promise<void> {
    await Promise.allSettled([...this.#queries].map((end) => end(reason)));
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    const reason = new OntideError('io', 'the database was closed while it was being read');
    this.#closing.abort(reason);
    await Promise.allSettled([...this.#uses, this.endQueries(reason)]);
    duckdb.close_sync(this.#database);
  }
}
