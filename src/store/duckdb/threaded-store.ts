// The store as the main thread holds it: each call is a message to the worker thread, which has the database.

import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Source } from '../../plan/catalog.js';
import type { Database, Residence } from '../../plan/database.js';
import type { Batch, TimedBatch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import type { Tick } from '../../values/time.js';
import type { RowRange, Store, StoredAnswer, Write } from '../store.js';
import type { Calls, Read, Reply, Request } from './protocol.js';
import { errorOf } from './protocol.js';

/** Moving a buffer to another thread costs more than copying one of fewer numbers. */
const MOVED_FROM = 1024;

interface Waiter {
  readonly name: keyof Calls;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** A view would take all of its buffer along. */
function ownBytes(bytes: Uint8Array): Uint8Array {
  return bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
}

/** With no more in it than is to be stored. The caller keeps its own vectors, so what can be moved is a copy. */
function packed(write: Write, moved: ArrayBuffer[]): Write {
  if (write.kind === 'record') return { ...write, value: write.value && ownBytes(write.value) };
  if (write.kind === 'answer') {
    const { time, version, body } = write.answer;
    return { ...write, answer: { time, version, body: ownBytes(body) } };
  }
  if (write.kind !== 'rows') return write;
  const { size } = write.rows;
  const copy = (numbers: Float64Array): Float64Array => {
    const own = numbers.slice(0, size);
    if (size >= MOVED_FROM) moved.push(own.buffer);
    return own;
  };
  const vectors = write.rows.vectors.map((vector) => {
    if (vector instanceof Float64Array) return copy(vector);
    return vector.length === size ? vector : vector.slice(0, size);
  });
  return { ...write, rows: { size, vectors, times: copy(write.rows.times) } };
}

export class ThreadedStore implements Store {
  identity = '';
  // package.json says where it is, which holds for the sources, the library and the bundled command alike.
  readonly #worker = new Worker(createRequire(import.meta.url).resolve('#store-worker'), { execArgv: [] });
  readonly #waiters = new Map<number, Waiter>();
  readonly #onClosed: () => void;
  #lastId = 0;
  #round = 0;
  /** Why no more calls are taken. */
  #ended: Error | undefined;
  #closing: Promise<void> | undefined;

  readonly #database: Database = {
    query: ({ text, parameters, columns }, signal) =>
      this.#read<Batch>({ name: 'query', args: [{ text, parameters, columns }] }, signal),
    close: () => Promise.resolve(),
  };

  constructor(onClosed: () => void) {
    this.#onClosed = onClosed;
    this.#worker.on('message', (reply: Reply) => this.#hear(reply));
    this.#worker.on('error', (error) => this.#end(`the store has stopped: ${error.message}`));
    this.#worker.on('exit', () => this.#end('the store has stopped'));
  }

  async open(folder: string, tick: Tick | undefined): Promise<void> {
    this.identity = await this.#call('open', [folder, tick]);
  }

  declare({ name, columns, time, key, rdf }: Source): Promise<void> {
    return this.#call('declare', [
      { name, columns: columns.map(({ name, type }) => ({ name, type })), time, key, rdf },
    ]);
  }

  columnsOf(stream: string): Promise<Source['columns']> {
    return this.#call('columns', [stream]);
  }

  commit(writes: readonly Write[]): Promise<void> {
    const moved: ArrayBuffer[] = [];
    return this.#call('commit', [writes.map((write) => packed(write, moved)), this.#round], moved);
  }

  rows(stream: string, { from, to, isLate, last }: RowRange): AsyncIterable<TimedBatch> {
    return this.#read({ name: 'rows', args: [stream, { from, to, isLate, last }] });
  }

  async *answers(query: string, after: number): AsyncIterable<StoredAnswer> {
    for await (const page of this.#read<StoredAnswer[]>({ name: 'answers', args: [query, after] })) yield* page;
  }

  records(prefix: string): Promise<ReadonlyMap<string, Uint8Array>> {
    return this.#call('records', [prefix]);
  }

  async residenceOf(stream: string): Promise<Residence> {
    return { database: this.#database, dialect: 'duckdb', ...(await this.#call('residence', [stream])) };
  }

  backup(folder: string): Promise<void> {
    return this.#call('backup', [folder]);
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    const closed = this.#ended ? undefined : this.#call('close', []);
    this.#ended ??= new OntideError('io', 'the store is closed');
    try {
      await closed;
    } finally {
      await this.#worker.terminate();
      this.#onClosed();
    }
  }

  /** The worker reads one page ahead of the caller. */
  async *#read<Page>(read: Read, signal?: AbortSignal): AsyncGenerator<Page> {
    signal?.throwIfAborted();
    const cursor = ++this.#lastId;
    const stop = (): void => void this.#call('stop', [cursor]).catch(() => undefined);
    signal?.addEventListener('abort', stop);
    try {
      for (let coming = this.#call('start', [cursor, read]); ;) {
        const page = await coming.finally(() => signal?.throwIfAborted());
        if (page === undefined) return;
        coming = this.#call('next', [cursor]);
        // Nobody hears of its failure if the caller leaves first.
        coming.catch(() => undefined);
        yield page as Page;
      }
    } finally {
      signal?.removeEventListener('abort', stop);
      stop();
    }
  }

  #call<Name extends keyof Calls>(
    name: Name,
    args: Parameters<Calls[Name]>,
    moved?: ArrayBuffer[],
  ): ReturnType<Calls[Name]> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      const id = ++this.#lastId;
      this.#worker.postMessage({ id, name, args } satisfies Request, moved);
      // An idle store does not keep the process alive.
      if (this.#waiters.size === 0) this.#worker.ref();
      this.#waiters.set(id, { name, resolve, reject });
    }) as ReturnType<Calls[Name]>;
  }

  #hear({ id, result, fault }: Reply): void {
    const waiter = this.#waiters.get(id);
    this.#waiters.delete(id);
    if (!fault) waiter?.resolve(result);
    else waiter?.reject(errorOf(fault));
    if (fault && waiter?.name === 'commit') {
      // The worker makes none of those behind it. They fail in this same step, before another can be sent.
      this.#round++;
      for (const [later, each] of this.#waiters) {
        if (each.name === 'commit' && this.#waiters.delete(later)) each.reject(errorOf(fault));
      }
    }
    if (this.#waiters.size === 0 && !this.#closing) this.#worker.unref();
  }

  #end(message: string): void {
    this.#ended ??= new OntideError('io', message, undefined, 'Start the server again. What was acknowledged is safe.');
    for (const waiter of this.#waiters.values()) waiter.reject(this.#ended);
    this.#waiters.clear();
  }
}
