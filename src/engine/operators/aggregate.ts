// GROUP BY, and DISTINCT as its case with no aggregates. It takes changes as they come, and at the close of an
// instant replaces the row of each group whose results changed.

import type { Batch, Vector } from '../../values/batch.js';
import { gatherVector, newValues, placesUpTo } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import { sameValue } from '../../values/value.js';
import type { Accumulator } from '../accumulators/accumulator.js';
import { resultsOf } from '../accumulators/accumulator.js';
import type { Change, Holder, Operator, Restorable, Sink } from '../operator.js';
import { added, retracted } from '../operator.js';
import { grownValues } from '../state/arrays.js';
import { Groups } from '../state/groups.js';

/** An accumulator, and the places of its arguments among the input's columns. */
export interface Fed<A extends Accumulator> {
  readonly accumulator: A;
  readonly args: readonly number[];
}

export function feed(calls: readonly Fed<Accumulator>[], groups: Int32Array, limit: number, change: Change): void {
  for (const { accumulator, args } of calls) {
    const vectors = args.map((arg) => change.vectors[arg]);
    accumulator.reserve(limit);
    accumulator.update(groups, vectors, change.sign);
  }
}

export class Aggregate implements Operator, Holder, Restorable {
  readonly #keys: readonly number[];
  readonly #calls: readonly Fed<Accumulator>[];
  readonly #sink?: Sink;
  readonly #groups: Groups;
  /** The results last given, by call and then by group. */
  #given: Value[][];

  constructor(keys: readonly number[], calls: readonly Fed<Accumulator>[], total: boolean, sink?: Sink) {
    this.#keys = keys;
    this.#calls = calls;
    this.#sink = sink;
    this.#groups = new Groups(keys.length, sink ? 'all' : 'empty');
    this.#given = calls.map(() => []);
    if (total) {
      // A row that no accumulator sees keeps the one group alive.
      this.#groups.count([], 1, 1);
      for (const { accumulator } of calls) accumulator.reserve(1);
    }
  }

  readonly push: Sink = (change) => {
    const keys = this.#keys.map((key) => change.vectors[key]);
    const groups = this.#groups.count(keys, change.size, change.sign);
    feed(this.#calls, groups, this.#groups.limit, change);
  };

  close(): void {
    if (this.#sink && this.#groups.touched.length > 0) this.#giveChanges(this.#sink);
    this.#groups.settle();
  }

  contents(): Batch {
    const { live } = this.#groups;
    const results = this.#calls.map(({ accumulator }) => resultsOf(accumulator, live));
    return this.#rows(live, results);
  }

  /** Only for an input that never retracts: groups then get the same ids if they are counted in the same order. */
  save(): [Batch, unknown[]] {
    const keys = this.#groups.keysOf(placesUpTo(this.#groups.limit));
    return [keys, this.#calls.map(({ accumulator }) => accumulator.save())];
  }

  restore(state: [Batch, unknown[]]): void {
    const [keys, states] = state;
    this.#groups.count(keys.vectors, keys.size, 1);
    this.#calls.forEach(({ accumulator }, i) => accumulator.restore(states[i]));
  }

  held(): unknown {
    return [this.#groups, this.#calls, this.#given];
  }

  #giveChanges(sink: Sink): void {
    const groups = this.#groups;
    const given = (this.#given = this.#given.map((results) => grownValues(results, groups.limit)));
    const gone: number[] = [];
    const come: number[] = [];
    const before = given.map(() => newValues(groups.touched.length));
    for (const group of groups.touched) {
      const isLive = groups.counts[group] > 0;
      let changed = isLive !== groups.wasLive(group);
      for (let call = 0; call < given.length; call++) {
        const result = isLive ? this.#calls[call].accumulator.result(group) : null;
        changed ||= !sameValue(result, given[call][group]);
        before[call][gone.length] = given[call][group];
        given[call][group] = result;
      }
      if (changed && groups.wasLive(group)) gone.push(group);
      if (changed && isLive) come.push(group);
    }
    if (gone.length > 0) sink(retracted(this.#rows(gone, before)));
    const after = given.map((results) => gatherVector(results, come, come.length));
    if (come.length > 0) sink(added(this.#rows(come, after)));
  }

  #rows(groups: readonly number[], results: readonly Vector[]): Batch {
    return { size: groups.length, vectors: [...this.#groups.keysOf(groups).vectors, ...results] };
  }
}
