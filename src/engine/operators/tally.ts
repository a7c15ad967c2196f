// Adds up a plan's changes for the stream operators.

import type { Batch } from '../../values/batch.js';
import { keep } from '../../values/effort.js';
import type { Holder, Sink } from '../operator.js';
import { Groups } from '../state/groups.js';

export class Tally implements Holder {
  readonly #rows: Groups;

  constructor(width: number) {
    this.#rows = new Groups(width);
  }

  readonly push: Sink = ({ vectors, size, sign }) => {
    this.#rows.count(vectors, size, sign);
  };

  contents(): Batch {
    this.#rows.settle();
    return this.#repeated(this.#rows.live, 1);
  }

  /** The rows gained (`sign` 1) or lost (-1) on balance. The tally then starts again from nothing. */
  drain(sign: 1 | -1): Batch {
    const { touched, counts } = this.#rows;
    const rows = this.#repeated(touched, sign);
    for (const id of touched) counts[id] = 0;
    this.#rows.settle();
    return rows;
  }

  held(): unknown {
    return this.#rows;
  }

  #repeated(ids: readonly number[], sign: number): Batch {
    let size = 0;
    for (const id of ids) size += Math.max(0, sign * this.#rows.counts[id]);
    keep(16 * size);
    const copies: number[] = [];
    for (const id of ids) for (let left = sign * this.#rows.counts[id]; left > 0; left--) copies.push(id);
    return this.#rows.keysOf(copies);
  }
}
