// Works out a `lasting` over a fixed stretch of the past, for a query that is answered once.

import { columnsOf } from '../../plan/columns.js';
import type { TimeRange } from '../../plan/history.js';
import type { Lasting } from '../../plan/temporal.js';
import type { StreamWindow } from '../../plan/window.js';
import { isWholeHistory } from '../../plan/window.js';
import type { Batch, TimedBatch } from '../../values/batch.js';
import { concat } from '../../values/batch.js';
import { stopper } from '../awaiting.js';
import { Dataflow } from '../dataflow.js';
import { Meter } from '../meter.js';
import type { Program } from '../program.js';
import { withStraysInPlace } from './strays.js';

/** In place of the whole history's end: later than any row, and than any expiry that a timestamp can tell. */
const LAST_TIME = Number.MAX_SAFE_INTEGER - 1;

function withAnEnd(of: StreamWindow): StreamWindow {
  return isWholeHistory(of) ? { ...of, window: { ...of.window, to: { kind: 'at', time: LAST_TIME } } } : of;
}

/** Its window must have a fixed end. `rowsOf` may give rows in any order. */
export async function* factsOver(
  plan: Lasting,
  { tables, tick, limits }: Program,
  rowsOf: (stream: string, range: TimeRange) => AsyncIterable<TimedBatch>,
): AsyncGenerator<Batch, void> {
  const window = withAnEnd(plan.window as StreamWindow);
  const instant = window.window.to.kind === 'at' ? window.window.to.time : LAST_TIME;
  const stop = stopper();
  const dataflow = new Dataflow(tables, tick, undefined, { signal: stop.signal });
  const parts: Batch[] = [];
  const meter = new Meter('the query', limits, tables);
  meter.add(() => [...dataflow.parts, parts]);
  meter.during(() => dataflow.connect({ ...plan, window }, (rows) => parts.push(rows)));
  const open = dataflow.lasting.feedings.map((feeding) => {
    const { stream, timing } = feeding;
    const read = (upTo: number): AsyncIterable<TimedBatch> =>
      rowsOf(stream, { from: timing.start(instant), to: Math.min(upTo, timing.ceiling - 1) });
    return { feeding, batches: withStraysInPlace(read, stream) };
  });
  try {
    dataflow.open(instant);
    for (;;) {
      meter.during(() => dataflow.lasting.feed(instant));
      for (; dataflow.isBlocked; meter.during(() => dataflow.resume())) await dataflow.waiting;
      if (open.length === 0) break;
      const [{ feeding, batches }] = open.sort((a, b) => (a.feeding.wholeTo < b.feeding.wholeTo ? -1 : 1));
      const next = await batches.next();
      if (next.done) {
        feeding.watermark = Infinity;
        open.shift();
      } else if (next.value.size > 0) {
        feeding.append(next.value);
      }
      // An empty batch lets the reader give up, or let other work run.
      yield concat([], columnsOf(plan).length);
    }
    dataflow.close(instant);
    yield* parts;
  } finally {
    stop.abort();
    for (const { batches } of open) await batches.return();
  }
}
