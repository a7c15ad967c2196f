// Holds a stream's rows until the watermark reaches them, and lets them go in time order.
//
// Rows wait in sorted runs, oldest arrival first. Each run is kept more than twice as long as the next, so there are
// few, and a row is copied a logarithmic number of times however it came. Only neighbours are merged, which keeps
// equal times in order of arrival.

import { inTimeOrder, mergeInTimeOrder } from '../../values/time-order.js';
import { firstRowFrom, sliceTimed, type TimedBatch } from '../../values/batch.js';

interface Run {
  readonly rows: TimedBatch;
  /** The rows before this one have been released. */
  from: number;
}

function lengthOf({ rows, from }: Run): number {
  return rows.size - from;
}

function restOf({ rows, from }: Run): TimedBatch {
  return sliceTimed(rows, from, rows.size);
}

function followOneAnother(pieces: readonly TimedBatch[]): boolean {
  return pieces.every((piece, i) => i === 0 || pieces[i - 1].times[pieces[i - 1].size - 1] <= piece.times[0]);
}

export class ReorderBuffer {
  #runs: Run[] = [];

  get held(): TimedBatch[] {
    return this.#runs.map(restOf);
  }

  add(rows: TimedBatch): void {
    if (rows.size > 0) this.#runs.push({ rows: inTimeOrder(rows), from: 0 });
  }

  /** The rows stamped up to and including the watermark: a row that is on time can only come after them. */
  release(watermark: number): TimedBatch[] {
    const pieces: TimedBatch[] = [];
    for (const run of this.#runs) {
      const end = firstRowFrom(run.rows, watermark + 1, run.from);
      if (end > run.from) pieces.push(sliceTimed(run.rows, run.from, end));
      run.from = end;
    }
    this.#compact();
    return followOneAnother(pieces) ? pieces : [mergeInTimeOrder(pieces)];
  }

  #compact(): void {
    const kept: Run[] = [];
    for (let run of this.#runs) {
      if (lengthOf(run) === 0) continue;
      while (kept.length > 0 && lengthOf(kept[kept.length - 1]) <= 2 * lengthOf(run)) {
        run = { rows: mergeInTimeOrder([restOf(kept[kept.length - 1]), restOf(run)]), from: 0 };
        kept.pop();
      }
      kept.push(run);
    }
    this.#runs = kept;
  }
}
