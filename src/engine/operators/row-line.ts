// Rows in order of a position. Adding the newest and removing the oldest, as a window does, takes constant time.

import type { Vector } from '../../values/batch.js';
import { newValues, TINY_VECTOR } from '../../values/batch.js';
import type { Integer } from '../../values/value.js';
import { sameValue } from '../../values/value.js';
import { itemsAs } from '../../values/weight.js';

/** A row, left in the batch that brought it. */
export interface Placed {
  readonly position: Integer;
  readonly vectors: readonly Vector[];
  readonly row: number;
}

function isSameRow({ vectors, row }: Placed, others: readonly Vector[], otherRow: number): boolean {
  for (let column = 0; column < vectors.length; column++) {
    if (!sameValue(vectors[column][row], others[column][otherRow])) return false;
  }
  return true;
}

/** For weighing: a row stands for its share of its batch. */
export function heldRows(rows: readonly (Placed | undefined)[]): unknown {
  return itemsAs(rows, ({ vectors, row }) => vectors.map((vector) => vector[row]), 32);
}

/** The first `width` columns of some rows. */
export function columnsOfPlaced(rows: readonly Placed[], width: number): Vector[] {
  const columns: Vector[] = [];
  for (let column = 0; column < width; column++) {
    const isNumbers = rows.length > TINY_VECTOR && rows.every(({ vectors }) => vectors[column] instanceof Float64Array);
    const vector = isNumbers ? new Float64Array(rows.length) : newValues(rows.length);
    for (let i = 0; i < rows.length; i++) vector[i] = rows[i].vectors[column][rows[i].row];
    columns.push(vector);
  }
  return columns;
}

/** Places run from `start` to just before `end`, and are good until the next change. */
export class RowLine<T extends Placed> {
  start = 0;
  #rows: (T | undefined)[] = [];

  get end(): number {
    return this.#rows.length;
  }

  get all(): T[] {
    return this.#rows.slice(this.start) as T[];
  }

  at(place: number): T {
    return this.#rows[place] as T;
  }

  /** The place of the first row that lies beyond `position` or, if `orAt`, at it. */
  search(position: Integer, orAt: boolean): number {
    const isFound = (place: number): boolean => {
      const found = this.at(place).position;
      return found > position || (orAt && found === position);
    };
    let [low, high] = [this.start, this.end];
    if (low === high || !isFound(high - 1)) return high;
    // Most rows sought are at one end, where bisection would touch rows that have long left the cache.
    for (const place of [low, low + 1]) if (isFound(place)) return place;
    if (!isFound(high - 2)) return high - 1;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (isFound(middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  add(row: T): void {
    const place = this.search(row.position, false);
    if (place === this.end) this.#rows.push(row);
    else this.#rows.splice(place, 0, row);
  }

  /** Takes out the rows up to and at a position. */
  dropThrough(position: Integer): void {
    [this.#rows, this.start] = [this.#rows.slice(this.search(position, false)), 0];
  }

  /** Takes out a row that equals this one. There is one. */
  remove(position: Integer, vectors: readonly Vector[], row: number): T {
    let place = this.search(position, true);
    while (!isSameRow(this.at(place), vectors, row)) place++;
    const removed = this.at(place);
    if (place > this.start) {
      this.#rows.splice(place, 1);
    } else {
      this.#rows[this.start++] = undefined;
      if (this.start * 2 >= this.end) [this.#rows, this.start] = [this.#rows.slice(this.start), 0];
    }
    return removed;
  }

  held(): unknown {
    return heldRows(this.#rows);
  }
}
