// A window's WHERE and PARTITION BY are a small query of their own, which is run on each pane as it arrives.

import type { TimedBatch, Vector } from '../../values/batch.js';
import { gatherVector, placesUpTo } from '../../values/batch.js';
import type { Holder, Operator } from '../operator.js';

export interface Selected {
  /** The rows that match, in order. A row is there once for each partition that it is in. */
  readonly rows: readonly number[];
  /** The key of that partition. */
  readonly partitions: readonly Vector[];
}

export type Selector = (pane: TimedBatch) => Selected;

/** `matches` has a row's place in the pane, then a partition's key. Each pane is an instant of `dataflow`. */
export function selector(
  dataflow: Required<Operator>,
  give: (pane: TimedBatch, exit: number) => void,
  matches: Holder,
): Selector {
  let turn = 0;
  return (pane) => {
    dataflow.open(++turn);
    give(pane, turn + 1);
    dataflow.close(turn);
    const { size, vectors } = matches.contents();
    const [places, ...keys] = vectors as [number[], ...Vector[]];
    const order = placesUpTo(size);
    if (order.some((match) => places[match] < places[match - 1])) order.sort((a, b) => places[a] - places[b]);
    return { rows: order.map((match) => places[match]), partitions: keys.map((key) => gatherVector(key, order, size)) };
  };
}
