// GROUP BY or DISTINCT under the `retain` of a window that holds one pane at a time. All of its rows come within one
// instant, so it gives each group's final row at the close, and forgets the groups together.

import type { Accumulator } from '../accumulators/accumulator.js';
import { resultsOf } from '../accumulators/accumulator.js';
import type { Operator, Sink } from '../operator.js';
import type { KeyTable } from '../state/key-table.js';
import { keyTable } from '../state/key-table.js';
import type { Fed } from './aggregate.js';
import { feed } from './aggregate.js';

/** Millions of groups are handed on in batches that stay in the processor's cache. */
const MOST_GROUPS = 4096;

export class PaneAggregate implements Operator {
  readonly #keys: readonly number[];
  readonly #makers: readonly (() => Fed<Accumulator>)[];
  readonly #calls: Fed<Accumulator>[];
  readonly #sink: Sink;
  readonly #groups: KeyTable;
  #exit?: number;

  constructor(keys: readonly number[], makers: readonly (() => Fed<Accumulator>)[], sink: Sink) {
    this.#keys = keys;
    this.#makers = makers;
    this.#calls = makers.map((make) => make());
    this.#sink = sink;
    this.#groups = keyTable(keys.length);
  }

  readonly push: Sink = (change) => {
    this.#exit = change.exit;
    const keys = this.#keys.map((key) => change.vectors[key]);
    feed(this.#calls, this.#groups.intern(keys, change.size), this.#groups.limit, change);
  };

  close(): void {
    const { limit, keys } = this.#groups;
    if (limit === 0) return;
    const groups: number[] = [];
    for (let from = 0; from < limit; from += MOST_GROUPS) {
      const size = Math.min(limit - from, MOST_GROUPS);
      for (let i = 0; i < size; i++) groups[i] = from + i;
      groups.length = size;
      const results = this.#calls.map(({ accumulator }) => resultsOf(accumulator, groups));
      const vectors = keys.map((column) => column.slice(from, from + size));
      this.#sink({ size, vectors: [...vectors, ...results], sign: 1, exit: this.#exit });
    }
    this.#groups.clear();
    this.#calls.forEach(({ accumulator }, call) => {
      if (accumulator.clear) accumulator.clear(limit);
      else this.#calls[call] = this.#makers[call]();
    });
  }

  held(): unknown {
    return [this.#groups, this.#calls];
  }
}
