// The facts that are to expire, soonest first. All have the same time to live, so a new deadline is always the last,
// and a fact has one entry however often it is renewed.

import { grownFloats, grownInts } from '../state/arrays.js';
import { ABSENT } from '../state/key-table.js';

export class Deadlines {
  /** The id of the fact that expires first, or ABSENT. */
  first = ABSENT;
  #last = ABSENT;
  #next: Int32Array = new Int32Array(0);
  #previous: Int32Array = new Int32Array(0);
  #isListed: Int32Array = new Int32Array(0);
  #times: Float64Array = new Float64Array(0);

  get soonest(): number {
    return this.first === ABSENT ? Infinity : this.#times[this.first];
  }

  of(id: number): number {
    return this.#has(id) ? this.#times[id] : Infinity;
  }

  set(id: number, time: number): void {
    this.clear(id);
    if (time === Infinity) return;
    if (id >= this.#times.length) {
      this.#times = grownFloats(this.#times, id + 1);
      this.#next = grownInts(this.#next, id + 1);
      this.#previous = grownInts(this.#previous, id + 1);
      this.#isListed = grownInts(this.#isListed, id + 1);
    }
    this.#times[id] = time;
    this.#isListed[id] = 1;
    this.#link(this.#last, id);
    this.#link(id, ABSENT);
  }

  clear(id: number): void {
    if (!this.#has(id)) return;
    this.#isListed[id] = 0;
    this.#link(this.#previous[id], this.#next[id]);
  }

  held(): unknown {
    return [this.#next, this.#previous, this.#isListed, this.#times];
  }

  #has(id: number): boolean {
    return id < this.#isListed.length && this.#isListed[id] === 1;
  }

  #link(before: number, after: number): void {
    if (before === ABSENT) this.first = after;
    else this.#next[before] = after;
    if (after === ABSENT) this.#last = before;
    else this.#previous[after] = before;
  }
}
