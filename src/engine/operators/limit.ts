// ORDER BY with LIMIT and OFFSET. It keeps each partition's rows in order, since any may be retracted, and at the
// close of an instant gives the difference in the stretch that shows.

import { batchOf, rowsOf } from '../../values/batch.js';
import type { Operator, Restorable, Sink } from '../operator.js';
import { added, replaceRows } from '../operator.js';
import type { Row } from '../sort.js';
import { Groups } from '../state/groups.js';
import { SortedBag } from '../state/sorted-bag.js';

export interface LimitOptions {
  /** The places of the partition's key. */
  readonly partition: readonly number[];
  /** It gives 0 only for equal rows. */
  readonly compare: (a: Row, b: Row) => number;
  readonly offset: number;
  readonly count: number;
  /** If not, a row past the stretch can never show, and is not kept. */
  readonly retracts: boolean;
}

interface Partition {
  readonly rows: SortedBag<Row>;
  shown: readonly Row[];
}

export class Limit implements Operator, Restorable {
  readonly #options: LimitOptions;
  readonly #sink: Sink;
  readonly #groups: Groups;
  readonly #partitions: Partition[] = [];
  #restored: readonly Row[] = [];

  constructor(options: LimitOptions, sink: Sink) {
    this.#options = options;
    this.#sink = sink;
    this.#groups = new Groups(options.partition.length);
  }

  readonly push: Sink = (change) => {
    const { partition, compare, offset, count, retracts } = this.#options;
    const keys = partition.map((place) => change.vectors[place]);
    const ids = this.#groups.count(keys, change.size, change.sign);
    rowsOf(change).forEach((row, i) => {
      const { rows } = (this.#partitions[ids[i]] ??= { rows: new SortedBag(compare), shown: [] });
      if (change.sign > 0) rows.add(row);
      else rows.remove(row);
      if (!retracts && rows.size > offset + count) rows.remove(rows.last);
    });
  };

  open(): void {
    if (this.#restored.length === 0) return;
    this.push(added(batchOf(this.#restored, this.#restored[0].length)));
    this.#restored = [];
  }

  /** Only over rows that are never retracted, of which it keeps no more than can show. */
  save(): Row[] {
    return this.#partitions.flatMap(({ rows }) => rows.slice());
  }

  restore(state: Row[]): void {
    this.#restored = state;
  }

  close(): void {
    const { compare, offset, count } = this.#options;
    const gone: Row[] = [];
    const come: Row[] = [];
    for (const id of this.#groups.touched) {
      const partition = this.#partitions[id];
      const before = partition.shown;
      const now = (partition.shown = partition.rows.slice(offset, offset + count));
      for (let i = 0, j = 0; i < before.length || j < now.length;) {
        const order = i === before.length ? 1 : j === now.length ? -1 : compare(before[i], now[j]);
        if (order < 0) gone.push(before[i]);
        if (order > 0) come.push(now[j]);
        if (order <= 0) i++;
        if (order >= 0) j++;
      }
    }
    this.#groups.settle();
    replaceRows(this.#sink, gone, come);
  }

  held(): unknown {
    return [this.#groups, this.#partitions];
  }
}
