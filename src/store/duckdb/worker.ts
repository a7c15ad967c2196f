// The store's worker thread: it holds the folder, and answers the main thread's calls.

import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parentPort } from 'node:worker_threads';
import duckdb from '@duckdb/node-bindings';
import type { Residence } from '../../plan/database.js';
import type { TimedBatch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import type { Tick } from '../../values/time.js';
import type { Write } from '../store.js';
import { copyStore } from './backup.js';
import { failure, unusable } from './faults.js';
import type { Manifest } from './folder.js';
import { DATABASE, LOCK, LOG, readManifest, writeManifest } from './folder.js';
import { residenceIn } from './layout.js';
import type { Calls, Read, Reply, Request, StreamShape } from './protocol.js';
import { faultOf } from './protocol.js';
import { PagedReads } from './reads.js';
import { readRecords } from './records.js';
import { openInstance } from './session.js';
import { StoreFile } from './store-file.js';
import { Writer } from './writer.js';

interface Opened {
  readonly folder: string;
  readonly manifest: Manifest;
  readonly writer: Writer;
}

const reading = (error: unknown): Promise<never> => Promise.reject(failure('read the store', error));

/**
 * Node cannot lock a file, and DuckDB locks those that it opens. The store's own would not do: that lock goes when a
 * backup has read the file, and while the database is opened again.
 */
async function lockFolder(folder: string): Promise<duckdb.Database> {
  const lock = (): Promise<duckdb.Database> => openInstance(join(folder, LOCK), { threads: '1' });
  return lock().catch(async (error: unknown) => {
    if (!/not a valid DuckDB|could not read/i.test(String(error))) throw error;
    // A first start was cut short while it made the file.
    await rm(join(folder, LOCK));
    return lock();
  });
}

class StoreWorker implements Calls {
  readonly #cursors = new Map<number, { pages: AsyncGenerator<unknown>; stopping: AbortController }>();
  readonly #backups = new Set<Promise<void>>();
  #lock: duckdb.Database | undefined;
  #opened: Opened | undefined;

  get #store(): Opened {
    if (!this.#opened) throw new OntideError('io', 'the store is closed');
    return this.#opened;
  }

  async open(folder: string, tick: Tick | undefined): Promise<string> {
    try {
      await readManifest(folder, tick);
      this.#lock = await lockFolder(folder);
      // Another server may have made the store meanwhile.
      const { isNew = false, ...stored } = await readManifest(folder, tick);
      const manifest = { ...stored, tick: stored.tick ?? tick };
      if (isNew) {
        await writeManifest(folder, { ...manifest, isNew });
        for (const name of [DATABASE, LOG]) await rm(join(folder, name), { force: true });
      }
      this.#opened = { folder, manifest, writer: new Writer(folder, await StoreFile.open(folder, isNew)) };
      if (isNew || manifest.tick !== stored.tick) await writeManifest(folder, manifest);
      return manifest.identity;
    } catch (error) {
      throw unusable(folder, error);
    }
  }

  async declare(shape: StreamShape): Promise<void> {
    await this.#store.writer.declare(shape);
  }

  async commit(writes: readonly Write[], round: number): Promise<void> {
    await this.#store.writer.commit(writes, round);
  }

  async records(prefix: string): Promise<Map<string, Uint8Array>> {
    const { instance } = await this.#store.writer.settled().catch(reading);
    return instance.use((session) => readRecords(session, 'user', prefix)).catch(reading);
  }

  async columns(stream: string): Promise<StreamShape['columns']> {
    const layout = (await this.#store.writer.settled().catch(reading)).state.streams.get(stream);
    return layout?.current.map((place) => layout.columns[place]).map(({ name, type }) => ({ name, type })) ?? [];
  }

  async residence(stream: string): Promise<Pick<Residence, 'from' | 'columns'>> {
    const layout = (await this.#store.writer.settled().catch(reading)).state.streams.get(stream);
    if (!layout) throw new OntideError('unknown', `the store has no stream ${stream}`);
    return residenceIn(layout, 'stream');
  }

  async start(cursor: number, { name, args }: Read): Promise<unknown> {
    const stopping = new AbortController();
    const reads = new PagedReads(this.#store.writer, stopping.signal);
    const pages =
      name === 'rows' ? reads.rows(...args) : name === 'answers' ? reads.answers(...args) : reads.query(...args);
    this.#cursors.set(cursor, { pages, stopping });
    return this.next(cursor);
  }

  async next(cursor: number): Promise<unknown> {
    return (await this.#cursors.get(cursor)?.pages.next().catch(reading))?.value;
  }

  async stop(cursor: number): Promise<void> {
    const read = this.#cursors.get(cursor);
    this.#cursors.delete(cursor);
    read?.stopping.abort(new OntideError('io', 'the store was closed while it was being read'));
    await read?.pages.return(undefined).catch(() => undefined);
  }

  async backup(to: string): Promise<void> {
    const { folder, manifest, writer } = this.#store;
    const done = writer.withoutCheckpoints(() =>
      copyStore(folder, resolve(to), manifest, (work) => writer.inTurn(work)),
    );
    this.#backups.add(done);
    await done
      .catch((error: unknown) => Promise.reject(failure(`write a backup to ${to}`, error)))
      .finally(() => this.#backups.delete(done));
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#backups, ...[...this.#cursors.keys()].map((cursor) => this.stop(cursor))]);
    await this.#opened?.writer.close();
    this.#opened = undefined;
    if (this.#lock) duckdb.close_sync(this.#lock);
  }
}

/** The buffers of a batch are its own, so they can be moved. */
function buffersOf(result: unknown): ArrayBuffer[] {
  const { vectors = [], times } = (result ?? {}) as Partial<TimedBatch>;
  return [...vectors, times].flatMap((vector) =>
    vector instanceof Float64Array ? [vector.buffer as ArrayBuffer] : [],
  );
}

const worker = new StoreWorker();

parentPort?.on('message', ({ id, name, args }: Request) => {
  (worker[name] as (...args: readonly unknown[]) => Promise<unknown>)(...args).then(
    (result) => parentPort?.postMessage({ id, result } satisfies Reply, buffersOf(result)),
    (error: unknown) => parentPort?.postMessage({ id, fault: faultOf(error) } satisfies Reply),
  );
});
