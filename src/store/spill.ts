// Sorts more rows than fit in memory: they are written in sorted runs to a temporary file, and merged as they are read.

import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { StreamHistory, TimeRange } from '../plan/history.js';
import { sliceTimed, type TimedBatch } from '../values/batch.js';
import { OntideError } from '../values/errors.js';
import { mergeInTimeOrder } from '../values/time-order.js';
import { mergeRuns, pageOf, timeOfLast, type Page } from './runs.js';

const RUN_ROWS = 131_072;
const PAGES_IN_RUN = 64;

export class SortedRows implements StreamHistory {
  earliest = Infinity;
  latest = -Infinity;
  readonly #runRows: number;
  readonly #runs: Page[][] = [];
  #waiting: TimedBatch[] = [];
  #waitingRows = 0;
  #file: number | undefined;
  #written = 0;
  #isClosed = false;

  /** Fewer rows than `runRows` stay in memory. */
  constructor(runRows = RUN_ROWS) {
    this.#runRows = runRows;
  }

  add(rows: TimedBatch): void {
    if (rows.size === 0) return;
    this.#waiting.push(rows);
    this.#waitingRows += rows.size;
    if (this.#waitingRows >= this.#runRows) this.#endRun(true);
  }

  /** After the last rows. */
  seal(): void {
    if (this.#waitingRows > 0) this.#endRun(this.#file !== undefined);
  }

  rows({ from, to, last }: TimeRange): Iterable<TimedBatch> {
    return mergeRuns(this.#runs, last === undefined ? from : Math.max(from, timeOfLast(this.#runs, to, last)), to);
  }

  close(): Promise<void> {
    if (this.#file !== undefined && !this.#isClosed) closeSync(this.#file);
    this.#isClosed = true;
    return Promise.resolve();
  }

  #endRun(isSpilt: boolean): void {
    const rows = mergeInTimeOrder(this.#waiting);
    const pageRows = Math.ceil(this.#runRows / PAGES_IN_RUN);
    const continues = this.#runs.length > 0 && rows.times[0] >= this.latest;
    if (!continues) this.#runs.push([]);
    for (let from = 0; from < rows.size; from += pageRows) {
      const page = sliceTimed(rows, from, Math.min(from + pageRows, rows.size));
      this.#runs[this.#runs.length - 1].push(isSpilt ? this.#write(page) : pageOf(page));
    }
    this.earliest = Math.min(this.earliest, rows.times[0]);
    this.latest = Math.max(this.latest, rows.times[rows.size - 1]);
    this.#waiting = [];
    this.#waitingRows = 0;
  }

  #write(rows: TimedBatch): Page {
    const bytes = serialize({ size: rows.size, vectors: rows.vectors, times: rows.times });
    try {
      writeFileSync((this.#file ??= unnamedFile()), bytes);
    } catch (error) {
      const message = `rows cannot be sorted in ${tmpdir()}: ${(error as Error).message}`;
      throw new OntideError('io', message, undefined, 'Set TMPDIR to a folder with room for a copy of them.');
    }
    const load = this.#loader(this.#written, bytes.length);
    this.#written += bytes.length;
    return { ...pageOf(rows), load };
  }

  /** Made apart from the page's rows, so that it does not keep them. */
  #loader(offset: number, length: number): () => TimedBatch {
    return () => {
      if (this.#isClosed) throw new OntideError('invalid', 'the service has stopped');
      const bytes = Buffer.alloc(length);
      readSync(this.#file as number, bytes, 0, length, offset);
      return deserialize(bytes) as TimedBatch;
    };
  }
}

/** It is gone once it is closed, even if the process is killed. */
function unnamedFile(): number {
  const path = join(tmpdir(), `ontide-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  rmSync(path);
  return file;
}
