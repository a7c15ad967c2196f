// A DuckDB instance and the reads that are going on in it, so that it can be closed at any time.

import { availableParallelism, totalmem } from 'node:os';
import duckdb from '@duckdb/node-bindings';
import type { Statement } from '../../plan/database.js';
import type { Batch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import type { Gate } from './session.js';
import { Session, openInstance } from './session.js';

const MEGABYTE = 2 ** 20;
const INTERRUPT_EVERY_MS = 20;

/** A quarter of what the machine or container has, from 256 MB to 2 GB, unless the environment says otherwise. */
function memoryLimit(): string {
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity) / MEGABYTE;
  return process.env.ONTIDE_STORE_MEMORY ?? `${Math.round(Math.min(2048, Math.max(256, available / 4)))}MiB`;
}

function gateFor(places: number): Gate {
  const waiting: (() => void)[] = [];
  let free = places;
  return async (call) => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await call();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}

// Node has four threads for such calls. Reads get three, so that a commit never waits for one.
const STATEMENTS = gateFor(2);
const PAGES = gateFor(1);

export class Instance {
  readonly #database: duckdb.Database;
  readonly #closing = new AbortController();
  /** Each ends one read, and resolves when it has let go of the database. */
  readonly #reads = new Set<() => Promise<unknown>>();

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
    const done = PAGES(async () => {
      this.#closing.signal.throwIfAborted();
      const session = await this.connect();
      return work(session).finally(() => session.close());
    });
    const end = (): Promise<unknown> => done;
    this.#reads.add(end);
    return done.finally(() => this.#reads.delete(end));
  }

  async *query(statement: Statement, signal?: AbortSignal): AsyncGenerator<Batch> {
    const check = (): void => {
      signal?.throwIfAborted();
      this.#closing.signal.throwIfAborted();
    };
    check();
    let session: Session | undefined;
    const batches = async function* (connecting: Promise<Session>): AsyncGenerator<Batch> {
      session = await connecting;
      try {
        yield* session.stream(statement, (call) => STATEMENTS(() => (check(), call())));
      } finally {
        session.close();
        session = undefined;
      }
    }.call(undefined, this.connect());
    const end = async (): Promise<void> => {
      // DuckDB forgets an interrupt that comes just before a statement starts.
      const timer = setInterval(() => session?.interrupt(), INTERRUPT_EVERY_MS);
      await batches.return(undefined).finally(() => clearInterval(timer));
    };
    const abort = (): void => void end();
    this.#reads.add(end);
    signal?.addEventListener('abort', abort);
    try {
      yield* batches;
    } finally {
      this.#reads.delete(end);
      signal?.removeEventListener('abort', abort);
      // A result that was cut short must not pass for a whole one.
      check();
    }
  }

  async close(): Promise<void> {
    this.#closing.abort(new OntideError('io', 'the database was closed while it was being read'));
    await Promise.allSettled([...this.#reads].map((end) => end()));
    duckdb.close_sync(this.#database);
  }
}
