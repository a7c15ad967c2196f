// The rows of a statement in a temporary file, in order of some columns. The first key of each block stays in memory,
// so that finding a key costs one small read, where DuckDB would decode a whole row group.

import { readSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { open, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Database } from '../../plan/database.js';
import type { KeyReading } from '../../plan/key-reading.js';
import { ScratchFolder } from '../../store/duckdb/scratch.js';
import type { Batch } from '../../values/batch.js';
import { batchOf } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import type { Block } from './blocks.js';
import { BlockWriter, readBlock } from './blocks.js';
import { KeyOrder } from './key-order.js';

/** Numbers are read in place. Any other column is decoded whole, so its blocks are shorter. */
const NUMBERS_A_BLOCK = 1024;
const VALUES_A_BLOCK = 128;
const READS_A_TURN = 32;
/** Of the disk's free space, which a store may need too. */
const MOST_ROOM = 0.5;

/** The first of `0..count` that passes a test which all later ones pass too, or else `count`. */
function firstWhere(count: number, passes: (at: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class OrderedCopy {
  readonly #scratch: ScratchFolder;
  readonly #file: FileHandle;
  #order: KeyOrder;
  /** For each part of the key, its value in each block's first row. */
  #firsts: Value[][] = [];
  /** Where each block starts, and the last ends. */
  #offsets = [0];

  private constructor(scratch: ScratchFolder, file: FileHandle, order: KeyOrder) {
    this.#scratch = scratch;
    this.#file = file;
    this.#order = order;
  }

  /** Rows that do not come in order by themselves are sorted by the database. It fails if they cannot be, or kept. */
  static async of(
    database: Database,
    { all, places }: Pick<KeyReading, 'all' | 'places'>,
    signal: AbortSignal,
  ): Promise<OrderedCopy> {
    const scratch = new ScratchFolder();
    const path = join(scratch.path, 'rows');
    let copy: OrderedCopy | undefined;
    try {
      copy = new OrderedCopy(scratch, await open(path, 'w+'), new KeyOrder(all.columns, places));
      // Where an open file can be removed, not even a process that is killed leaves it behind.
      await rm(path).catch(() => undefined);
      const names = places.map((place) => `c${place}`);
      const text = `SELECT * FROM (${all.text}) WHERE ${names.map((name) => `${name} IS NOT NULL`).join(' AND ')}`;
      const rows = (tail: string): AsyncIterable<Batch> => database.query({ ...all, text: text + tail }, signal);
      if (await copy.#fill(rows(''), (first) => KeyOrder.guess(all.columns, places, first))) return copy;
      if (await copy.#fill(rows(` ORDER BY ${names.join(', ')}`), () => new KeyOrder(all.columns, places))) return copy;
      throw new Error('the database sorts these keys in another order');
    } catch (error) {
      if (copy) await copy.close();
      else scratch.remove();
      throw error;
    }
  }

  /** Just the rows with the keys. `places` are those that it was made for. */
  async *lookUp({ all, places, values }: KeyReading, signal?: AbortSignal): AsyncGenerator<Batch> {
    const parts = this.#order.places.map((place) => values[places.indexOf(place)]);
    let rows: Value[][] = [];
    let reads = 0;
    for (const [place, keys] of this.#keysByBlock(parts)) {
      const block = this.#read(place);
      for (const key of keys) this.#pick(block, key, rows);
      if (++reads % READS_A_TURN !== 0) continue;
      if (rows.length > 0) yield batchOf(rows, all.columns.length);
      rows = [];
      await setImmediate();
      signal?.throwIfAborted();
    }
    if (rows.length > 0) yield batchOf(rows, all.columns.length);
  }

  async close(): Promise<void> {
    await this.#file.close();
    this.#scratch.remove();
  }

  /** False as soon as a row is out of order. */
  async #fill(batches: AsyncIterable<Batch>, orderOf: (first: Batch) => KeyOrder): Promise<boolean> {
    await this.#file.truncate();
    const { bavail, bsize } = await statfs(this.#scratch.path);
    const writer = new BlockWriter();
    this.#firsts = this.#order.places.map(() => []);
    this.#offsets = [0];
    let last: Value[] | undefined;
    let written = 0;
    for await (const batch of batches) {
      const { size, vectors } = batch;
      if (size === 0) continue;
      if (!last) this.#order = orderOf(batch);
      if (!this.#order.holds(batch, last)) return false;
      last = this.#order.keyAt(vectors, size - 1);
      const step = vectors.every((vector) => vector instanceof Float64Array) ? NUMBERS_A_BLOCK : VALUES_A_BLOCK;
      for (let from = 0; from < size; from += step) {
        this.#order.keyAt(vectors, from).forEach((value, part) => this.#firsts[part].push(value));
        writer.add(batch, from, Math.min(size, from + step));
        this.#offsets.push(written + writer.length);
      }
      const bytes = writer.take();
      const hasRoom = written + bytes.length <= MOST_ROOM * bavail * bsize;
      if (!hasRoom || (await this.#file.write(bytes, 0, bytes.length, written)).bytesWritten < bytes.length) {
        throw new Error('there is no room for the copy');
      }
      written += bytes.length;
    }
    return true;
  }

  /** Each key once, under every block that may have it. */
  #keysByBlock(parts: readonly (readonly Value[])[]): Map<number, Value[][]> {
    const order = this.#order;
    const count = this.#offsets.length - 1;
    const keys = parts[0].map((_, at) => parts.map((values) => values[at])).filter((key) => !key.includes(null));
    const compareKeys = (a: Value[], b: Value[]): number => order.compare((part) => a[part], b);
    const blocks = new Map<number, Value[][]>();
    keys.sort(compareKeys).forEach((key, at) => {
      if (at > 0 && compareKeys(keys[at - 1], key) === 0) return;
      const compareFirst = (block: number): number => order.compare((part) => this.#firsts[part][block], key);
      // The key's rows may begin at the end of the block before.
      const start = Math.max(0, firstWhere(count, (block) => compareFirst(block) >= 0) - 1);
      for (let block = start; block < count && compareFirst(block) <= 0; block++) {
        if (!blocks.get(block)?.push(key)) blocks.set(block, [key]);
      }
    });
    return blocks;
  }

  /** It is mostly in the system's cache, from where reading takes less than handing the job to another thread. */
  #read(block: number): Block {
    const bytes = new Uint8Array(this.#offsets[block + 1] - this.#offsets[block]);
    const bytesRead = readSync(this.#file.fd, bytes, 0, bytes.length, this.#offsets[block]);
    if (bytesRead < bytes.length) throw new Error('its temporary copy is cut short');
    return readBlock(bytes.buffer);
  }

  #pick({ size, columns }: Block, key: readonly Value[], rows: Value[][]): void {
    const order = this.#order;
    const compareRow = (row: number): number => order.compare((part) => columns[order.places[part]](row), key);
    for (let row = firstWhere(size, (at) => compareRow(at) >= 0); row < size && compareRow(row) === 0; row++) {
      rows.push(columns.map((valueAt) => valueAt(row)));
    }
  }
}
