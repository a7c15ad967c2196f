// Operators with no input.

import type { Batch } from '../../values/batch.js';
import { batchOf } from '../../values/batch.js';
import type { Tick } from '../../values/time.js';
import { ticksToMicros } from '../../values/time.js';
import type { Operator, Sink } from '../operator.js';
import { added, retracted } from '../operator.js';

/** Gives its rows at the first instant, for good. */
export function fixedRows(rows: Batch, sink: Sink): Operator {
  let pending = rows.size > 0;
  return {
    open(): void {
      if (pending) sink(added(rows));
      pending = false;
    },
  };
}

/** One row, with a time that follows from the instant. */
export function clock(timeAt: (instant: number) => number, tick: Tick, sink: Sink): Operator {
  let shown: { readonly time: number; readonly row: Batch } | undefined;
  return {
    open(instant): void {
      const time = timeAt(instant);
      if (time === shown?.time) return;
      if (shown) sink(retracted(shown.row));
      shown = { time, row: batchOf([[Number.isFinite(time) ? ticksToMicros(time, tick) : null]], 1) };
      sink(added(shown.row));
    },
  };
}
