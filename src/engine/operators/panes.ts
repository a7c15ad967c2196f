// Folds the rows of a pane, those that enter and leave their window together, into partial aggregates for each
// group. The window then keeps these and no rows.

import { gather, newValues, placesUpTo } from '../../values/batch.js';
import type { Divisible } from '../accumulators/accumulator.js';
import type { KeyTable } from '../key-table.js';
import { keyTable } from '../key-table.js';
import type { Operator, Sink } from '../operator.js';
import type { Fed } from './aggregate.js';
import { feed } from './aggregate.js';

export class Panes implements Operator {
  readonly #keys: readonly number[];
  readonly #calls: readonly Fed<Divisible>[];
  readonly #sink: Sink;
  readonly #groups: KeyTable;
  #exit?: number;

  constructor(keys: readonly number[], calls: readonly Fed<Divisible>[], sink: Sink) {
    this.#keys = keys;
    this.#calls = calls;
    this.#sink = sink;
    this.#groups = keyTable(keys.length);
  }

  readonly push: Sink = (change) => {
    if (change.exit !== this.#exit) this.close();
    this.#exit = change.exit;
    const keys = this.#keys.map((key) => change.vectors[key]);
    feed(this.#calls, this.#groups.intern(keys, change.size), this.#groups.limit, change);
  };

  close(): void {
    const { limit, keys } = this.#groups;
    if (limit === 0) return;
    let groups = placesUpTo(limit);
    // Every group gives a row. One whose sum is not exactly a double gives more, for the remainder.
    for (let first = true; groups.length > 0; first = false) {
      const parts = this.#calls.map(() => newValues(groups.length));
      const giving: number[] = [];
      for (const group of groups) {
        let gives = first;
        for (let call = 0; call < parts.length; call++) {
          if ((parts[call][giving.length] = this.#calls[call].accumulator.take(group)) !== null) gives = true;
        }
        if (gives) giving.push(group);
      }
      const vectors = [...gather({ size: limit, vectors: keys }, giving).vectors, ...parts];
      if (giving.length > 0) this.#sink({ size: giving.length, vectors, sign: 1, exit: this.#exit });
      groups = giving;
    }
    this.#groups.clear();
  }
}
