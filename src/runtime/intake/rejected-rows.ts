// A stream's newest rejected rows, which wait to be sent again or dismissed. Like the intake, it decides ahead of the
// store, and shows only what has been confirmed.

import type { RejectedRow } from '../../sources/chunk.js';
import { shortened } from '../../values/phrases.js';

export interface KeptRow extends Pick<RejectedRow, 'file' | 'line' | 'position' | 'message' | 'original'> {
  /** Counts a stream's rejected rows from 1. */
  readonly id: number;
  /** When it was first rejected, by the clock. */
  readonly time: number;
}

export interface Rejections {
  /** By place in the ring, where a row pushes out the one that came `MOST_REJECTED` before. Undefined empties one. */
  readonly places: ReadonlyMap<number, KeptRow | undefined>;
  readonly lastId: number;
}

export const MOST_REJECTED = 1000;
/** In characters. A longer text is left out, since a part of it could pass for the row. */
const LONGEST_TEXT = 65_536;
const LONGEST_MESSAGE = 1000;

function bounded({ id, time, file, line, position, message, original }: KeptRow): KeptRow {
  const fits = original && original.text.length + (original.header?.length ?? 0) <= LONGEST_TEXT;
  const row = { id, time, file, line, position, message: shortened(message, LONGEST_MESSAGE) };
  // A copy, since a piece of a string keeps the whole body alive.
  return structuredClone({ ...row, original: fits ? original : undefined });
}

export class RejectedRows {
  readonly #places = new Map<number, KeptRow>();
  #lastId = 0;
  #lastDecided = 0;

  get size(): number {
    return this.#places.size;
  }

  /** Oldest first. */
  get all(): KeptRow[] {
    return [...this.#places.values()].sort((a, b) => a.id - b.id);
  }

  get(id: number): KeptRow | undefined {
    const row = this.#places.get(id % MOST_REJECTED);
    return row?.id === id ? row : undefined;
  }

  /** `amended` has, by id, what becomes of rows that it holds. */
  decide(rows: readonly RejectedRow[], time: number, amended?: ReadonlyMap<number, KeptRow | undefined>): Rejections {
    const lastId = (this.#lastDecided += rows.length);
    const places = new Map<number, KeptRow | undefined>();
    for (const [id, row] of amended ?? []) {
      if (id > lastId - MOST_REJECTED) places.set(id % MOST_REJECTED, row && bounded(row));
    }
    const newest = rows.slice(-MOST_REJECTED);
    for (const [at, row] of newest.entries()) {
      const id = lastId - newest.length + 1 + at;
      places.set(id % MOST_REJECTED, bounded({ ...row, id, time }));
    }
    return { places, lastId };
  }

  /** In the order of the decisions. */
  confirm({ places, lastId }: Rejections): void {
    for (const [place, row] of places) {
      if (row) this.#places.set(place, row);
      else this.#places.delete(place);
    }
    this.#lastId = lastId;
    this.#lastDecided = Math.max(this.#lastDecided, lastId);
  }

  rollBack(): void {
    this.#lastDecided = this.#lastId;
  }
}
