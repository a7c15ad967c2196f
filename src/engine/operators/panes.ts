// Folds the rows of a pane, those that enter and leave their window together, into partial aggregates for each
// group. The window then keeps these and no rows.

import type { Batch, Vector } from '../../values/batch.js';
import { gather, newValues } from '../../values/batch.js';
import type { Divisible } from '../accumulators/accumulator.js';
import type { Operator, Sink } from '../operator.js';
import type { KeyTable } from '../state/key-table.js';
import { keyTable } from '../state/key-table.js';
import type { Fed } from './aggregate.js';
import { feed } from './aggregate.js';

function groupsWithAny(parts: readonly Vector[], limit: number): number[] {
  const groups: number[] = [];
  for (let group = 0; group < limit; group++) {
    let call = 0;
    while (call < parts.length && (parts[call][group] === 0 || parts[call][group] === null)) call++;
    if (call < parts.length) groups.push(group);
  }
  return groups;
}

function startsWith(vector: Vector, start: Vector): boolean {
  let row = 0;
  // A loop that sees only typed arrays boxes no number.
  if (vector instanceof Float64Array && start instanceof Float64Array) {
    while (row < start.length && vector[row] === start[row]) row++;
  } else {
    while (row < start.length && vector[row] === start[row]) row++;
  }
  return row === start.length;
}

export class Panes implements Operator {
  readonly #keys: readonly number[];
  readonly #calls: readonly Fed<Divisible>[];
  readonly #sink: Sink;
  readonly #groups: KeyTable;
  #exit?: number;
  /** The last pane's vectors. Keys and counts often repeat, and the window then holds them once. */
  #last: readonly Vector[] = [];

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
    const drained = this.#calls.map(({ accumulator }) => accumulator.drain(limit));
    const again = (vector: Vector, place: number): Vector | undefined =>
      this.#last[place]?.length === limit && startsWith(vector, this.#last[place]) ? this.#last[place] : undefined;
    const groups = keys.map((column, place) => again(column, place) ?? column.slice(0, limit));
    this.#last = [...groups, ...drained.map(([first], call) => again(first, keys.length + call) ?? first)];
    this.#groups.clear();
    this.#give({ size: limit, vectors: this.#last });
    // A group whose sum is not exactly a double gives more rows, for the remainder.
    for (let layer = 1; drained.some(({ length }) => layer < length); layer++) {
      const parts = drained.map((layers, call) => layers[layer] ?? this.#nothing(call, limit));
      this.#give(gather({ size: limit, vectors: [...groups, ...parts] }, groupsWithAny(parts, limit)));
    }
  }

  held(): unknown {
    return [this.#groups, this.#calls];
  }

  #nothing(call: number, size: number): Vector {
    return this.#calls[call].accumulator.nothing === 0 ? new Float64Array(size) : newValues(size);
  }

  #give({ size, vectors }: Batch): void {
    this.#sink({ size, vectors, sign: 1, exit: this.#exit });
  }
}
