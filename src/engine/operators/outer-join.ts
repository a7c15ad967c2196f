// OPTIONAL and EXISTS over a right input that changes. Each left row knows how many matches it has, and what is
// given for it changes when that number leaves or reaches zero.

import type { Batch } from '../../values/batch.js';
import { gather, newValues, placesUpTo } from '../../values/batch.js';
import type { PairsTest } from '../codegen/pair-test.js';
import type { Change, Sink } from '../operator.js';
import { grownFloats } from '../state/arrays.js';
import type { JoinInput } from './join-side.js';
import { JoinSide } from './join-side.js';

/** OPTIONAL gives the left columns and the right, which has no null in its key. EXISTS gives the left and a boolean. */
export class OuterJoin {
  readonly #isOptional: boolean;
  readonly #rightWidth: number;
  readonly #test: PairsTest | undefined;
  readonly #sink: Sink;
  readonly #left: JoinSide;
  readonly #right: JoinSide;
  /** For each stored left row, summed over its copies. */
  #matches: Float64Array = new Float64Array(0);

  constructor(kind: 'optional' | 'exists', inputs: readonly JoinInput[], test: PairsTest | undefined, sink: Sink) {
    this.#isOptional = kind === 'optional';
    this.#rightWidth = inputs[1].width;
    this.#test = test;
    this.#sink = sink;
    [this.#left, this.#right] = JoinSide.ofJoin(inputs);
  }

  readonly pushLeft: Sink = (change) => {
    const keys = this.#left.keysOf(change);
    const found = new Float64Array(change.size);
    this.#right.probe(keys, (rows, matches) => {
      const vectors = [...gather(change, rows).vectors, ...this.#right.gather(matches)];
      for (const pair of this.#match({ size: rows.length, vectors, sign: change.sign })) found[rows[pair]]++;
    });
    const ids = this.#left.apply(change, keys);
    this.#matches = grownFloats(this.#matches, this.#left.counts.length);
    const unmatched: number[] = [];
    const matched: number[] = [];
    for (let row = 0; row < change.size; row++) {
      this.#matches[ids[row]] += change.sign * found[row];
      (found[row] > 0 ? matched : unmatched).push(row);
    }
    this.#give(gather(change, unmatched), false, change.sign);
    this.#give(gather(change, matched), true, change.sign);
  };

  readonly pushRight: Sink = (change) => {
    const { sign } = change;
    const keys = this.#right.keysOf(change);
    const flipped: number[] = [];
    this.#left.probe(keys, (rows, matches) => {
      const vectors = [...this.#left.gather(matches), ...gather(change, rows).vectors];
      for (const pair of this.#match({ size: rows.length, vectors, sign })) {
        const id = matches[pair];
        if ((this.#matches[id] += sign) !== (sign > 0 ? 1 : 0)) continue;
        for (let copy = 0; copy < this.#left.counts[id]; copy++) flipped.push(id);
      }
    });
    this.#right.apply(change, keys);
    if (flipped.length === 0) return;
    const rows = { size: flipped.length, vectors: this.#left.gather(flipped) };
    this.#give(rows, sign < 0, -1);
    this.#give(rows, sign > 0, 1);
  };

  held(): unknown {
    return [this.#left, this.#right, this.#matches];
  }

  /** Gives the places of the pairs that match. OPTIONAL passes those pairs on. */
  #match(pairs: Change): number[] {
    const places = this.#test?.(pairs) ?? placesUpTo(pairs.size);
    if (this.#isOptional && places.length > 0) {
      this.#sink(places.length === pairs.size ? pairs : { ...gather(pairs, places), sign: pairs.sign });
    }
    return places;
  }

  #give({ size, vectors }: Batch, isMatched: boolean, sign: 1 | -1): void {
    if (size === 0 || (isMatched && this.#isOptional)) return;
    const filler = newValues(size);
    const rest = this.#isOptional ? new Array<typeof filler>(this.#rightWidth).fill(filler) : [filler.fill(isMatched)];
    this.#sink({ size, vectors: [...vectors, ...rest], sign });
  }
}
