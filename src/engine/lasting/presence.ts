// What an input of a `lasting` gains and loses. Each time has two turns: one with its events, and one after they have
// gone. A row is gained in the first, unless the input has had it through both turns of the time before.

import type { Batch } from '../../values/batch.js';
import { placesUpTo } from '../../values/batch.js';
import type { Change, Restorable, Sink } from '../operator.js';
import { added } from '../operator.js';
import { grownFloats, grownInts } from '../state/arrays.js';
import type { KeyTable } from '../state/key-table.js';
import { keyTable } from '../state/key-table.js';

export interface Presence extends Restorable {
  readonly push: Sink;
  /** Whatever it gains, it loses at the same time. */
  readonly isMomentary: boolean;
  /** It has a row that came only as events went, and so needs a turn at the next tick. */
  readonly isPending: boolean;
  /** Ends a first turn. A row is gained if the changes add it on balance. */
  gains(): readonly Change[];
  /** Ends a second turn, and comes before `gains` in a first. */
  losses(): Batch | undefined;
}

const NONE: readonly Change[] = [];

/** For an input that is empty without events, of which nothing need be kept. */
export class Moment implements Presence {
  readonly isMomentary = true;
  readonly isPending = false;
  readonly #turn: { readonly hasEvents: boolean };
  #changes: Change[] = [];

  constructor(turn: { readonly hasEvents: boolean }) {
    this.#turn = turn;
  }

  readonly push: Sink = (change) => {
    if (this.#turn.hasEvents) this.#changes.push(change);
  };

  gains(): readonly Change[] {
    const changes = this.#changes;
    if (changes.length === 0) return NONE;
    this.#changes = [];
    return changes;
  }

  losses(): undefined {}

  save(): undefined {}

  restore(): void {}

  held(): unknown {
    return this.#changes;
  }
}

export class RowSet implements Presence {
  readonly isMomentary = false;
  readonly #rows: KeyTable;
  #counts: Float64Array = new Float64Array(0);
  /** The row has been gained, and not lost since. */
  #isHad: Int32Array = new Int32Array(0);
  #isTouched: Int32Array = new Int32Array(0);
  #touched: number[] = [];

  constructor(width: number) {
    this.#rows = keyTable(width);
  }

  get isPending(): boolean {
    return this.#touched.length > 0;
  }

  readonly push: Sink = (change) => {
    for (const id of this.#touch(change)) this.#counts[id] += change.sign;
  };

  gains(): readonly Change[] {
    const gained = this.#touched;
    if (gained.length === 0) return NONE;
    this.#touched = [];
    for (const id of gained) {
      this.#isTouched[id] = 0;
      this.#isHad[id] = 1;
    }
    return [added(this.#rows.keysOf(gained))];
  }

  /** It leaves as touched just the rows that are there and have yet to be gained. */
  losses(): Batch | undefined {
    if (this.#touched.length === 0) return undefined;
    const fresh: number[] = [];
    const gone: number[] = [];
    for (const id of this.#touched) {
      if (this.#counts[id] === 0) gone.push(id);
      if (this.#counts[id] > 0 && !this.#isHad[id]) fresh.push(id);
      else this.#isTouched[id] = 0;
    }
    this.#touched = fresh;
    const lost = gone.filter((id) => this.#isHad[id]);
    const rows = lost.length > 0 ? this.#rows.keysOf(lost) : undefined;
    for (const id of gone) {
      this.#isHad[id] = 0;
      this.#rows.remove(id);
    }
    return rows;
  }

  /** Not the counts, since the input gives its rows again. */
  save(): Batch {
    return this.#rows.keysOf(placesUpTo(this.#rows.limit).filter((id) => this.#isHad[id]));
  }

  restore(rows: Batch): void {
    for (const id of this.#touch(rows)) this.#isHad[id] = 1;
  }

  held(): unknown {
    return [this.#rows, this.#counts, this.#isHad, this.#isTouched, this.#touched];
  }

  #touch({ vectors, size }: Batch): Int32Array {
    const ids = this.#rows.intern(vectors, size);
    const { limit } = this.#rows;
    this.#counts = grownFloats(this.#counts, limit);
    this.#isHad = grownInts(this.#isHad, limit);
    this.#isTouched = grownInts(this.#isTouched, limit);
    for (const id of ids) {
      if (!this.#isTouched[id]) this.#touched.push(id);
      this.#isTouched[id] = 1;
    }
    return ids;
  }
}
