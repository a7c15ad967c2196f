// Numbers a set of times without gaps. When the oldest leave and newer ones come, the rest keep their numbers.

import { batchOf } from '../../values/batch.js';
import { compareIntegers } from '../../values/integer.js';
import type { Integer } from '../../values/value.js';
import type { Operator, Sink } from '../operator.js';

/** Its input has each time at most once. */
export class Numbering implements Operator {
  readonly #place: number;
  readonly #sink: Sink;
  /** In order. */
  readonly #times: Integer[] = [];
  #first = 0;
  /** Since the last close: 1 for a time that came, and -1 for one that left. */
  readonly #changes = new Map<Integer, number>();

  constructor(place: number, sink: Sink) {
    this.#place = place;
    this.#sink = sink;
  }

  readonly push: Sink = ({ vectors, size, sign }) => {
    for (let row = 0; row < size; row++) {
      const time = vectors[this.#place][row] as Integer;
      if (!this.#changes.delete(time)) this.#changes.set(time, sign);
    }
  };

  close(): void {
    const [times, changes] = [this.#times, this.#changes];
    if (changes.size === 0) return;
    let expired = 0;
    while (expired < times.length && changes.delete(times[expired])) expired++;
    this.#give(times.splice(0, expired), this.#first, -1);
    this.#first += expired;

    // All that follows the earliest other change is numbered again.
    const changed = [...changes.keys()].sort(compareIntegers);
    let kept = times.length;
    while (changed.length > 0 && kept > 0 && times[kept - 1] >= changed[0]) kept--;
    const before = times.splice(kept);
    const after = [
      ...before.filter((time) => !changes.has(time)),
      ...changed.filter((time) => changes.get(time) === 1),
    ];
    for (const time of after.sort(compareIntegers)) times.push(time);
    changes.clear();
    this.#give(before, this.#first + kept, -1);
    this.#give(after, this.#first + kept, 1);
  }

  held(): unknown {
    return [this.#times, this.#changes];
  }

  #give(times: readonly Integer[], first: number, sign: 1 | -1): void {
    const rows = times.map((time, i) => [time, first + i]);
    if (rows.length > 0) this.#sink({ ...batchOf(rows, 2), sign });
  }
}
