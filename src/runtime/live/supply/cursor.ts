// Reads a stretch of the row log a little ahead of its reader, which takes the rows without waiting.

import type { RowLog } from '../../../store/row-log.js';
import { sliceTimed, type TimedBatch } from '../../../values/batch.js';
import { Queue } from '../../../values/queue.js';
import { STRIDE } from '../../work.js';
import { markAfterRows, rowsBetween, type Mark } from './mark.js';

/** It stops reading while it holds so many rows. */
const AHEAD = 16_384;

/** Resolves when a read that has failed should be tried again, and otherwise rejects. */
export type Retry = (error: unknown) => Promise<void>;

export class Cursor {
  readonly end: Mark;
  readonly #open: () => AsyncGenerator<TimedBatch>;
  readonly #retry: Retry | undefined;
  readonly #ready = new Queue<TimedBatch>();
  #rows = 0;
  #readUpTo: Mark;
  #batches: AsyncGenerator<TimedBatch> | undefined;
  #reading: Promise<void> | undefined;
  #isOver = false;
  #fault: { readonly error: unknown } | undefined;

  constructor(log: RowLog, stream: string, from: Mark, end: Mark, retry?: Retry) {
    this.end = end;
    this.#readUpTo = from;
    this.#retry = retry;
    this.#open = () => rowsBetween(log, stream, this.#readUpTo, end);
  }

  /** A few rows, or a promise after which to ask again, or at the end nothing. */
  next(): TimedBatch | Promise<void> | undefined {
    if (this.#fault) throw this.#fault.error;
    const rows = this.#ready.first;
    if (rows) {
      this.#ready.shift();
      this.#rows -= rows.size;
    }
    if (!this.#isOver && this.#rows < AHEAD) this.#reading ??= this.#read();
    return rows ?? this.#reading;
  }

  close(): void {
    this.#isOver = true;
    // Nobody is left to hear of a fault.
    this.#batches?.return(undefined).catch(() => undefined);
  }

  async #read(): Promise<void> {
    try {
      await this.#fill().catch((error: unknown) => {
        this.#batches = undefined;
        if (!this.#retry) throw error;
        return this.#retry(error);
      });
    } catch (error) {
      this.#fault = { error };
    }
    this.#reading = undefined;
  }

  async #fill(): Promise<void> {
    for (let read = 0; read < AHEAD && !this.#isOver;) {
      const next = await (this.#batches ??= this.#open()).next();
      if (next.done) {
        this.#isOver = true;
        return;
      }
      const rows = next.value;
      for (let from = 0; from < rows.size; from += STRIDE) {
        this.#ready.push(sliceTimed(rows, from, Math.min(from + STRIDE, rows.size)));
      }
      this.#readUpTo = markAfterRows(this.#readUpTo, rows);
      this.#rows += rows.size;
      read += rows.size;
    }
  }
}
