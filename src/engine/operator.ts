// The operator contract.
//
// A dataflow moves from instant to instant. It opens one, pushes the changes that lead up to it, in any number of
// batches and as early as rows arrive, and closes it. After the close, the changes that an operator has given add
// up to its plan's rows at that instant. At no time has it retracted a row that it did not give.

import type { Batch } from '../values/batch.js';
import { batchOf } from '../values/batch.js';
import type { Row } from './sort.js';

/** Rows that are all added, or all retracted. A row that counts twice is there twice. */
export interface Change extends Batch {
  readonly sign: 1 | -1;
  /** On the way from a scan to its `retain`: the instant at which these rows leave their window. */
  readonly exit?: number;
}

export type Sink = (change: Change) => void;

/** An operator that acts at instants, and not only when it is pushed. Its inputs are called before it is. */
export interface Operator {
  open?(instant: number): void;
  close?(instant: number): void;
}

/** An operator that holds its own output. At the top of a plan, it saves keeping that a second time. */
export interface Holder {
  contents(): Batch;
}

/** State that a checkpoint holds. It is plain data, which is copied at once, and is restored to a new instance. */
export interface Restorable {
  save(): unknown;
  restore(state: unknown): void;
}

export function added({ size, vectors }: Batch): Change {
  return { size, vectors, sign: 1 };
}

export function retracted({ size, vectors }: Batch): Change {
  return { size, vectors, sign: -1 };
}

/** For an operator that works its changes out row by row. */
export function replaceRows(sink: Sink, gone: readonly Row[], come: readonly Row[]): void {
  if (gone.length > 0) sink(retracted(batchOf(gone, gone[0].length)));
  if (come.length > 0) sink(added(batchOf(come, come[0].length)));
}
