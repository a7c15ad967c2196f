// A program's answer at one instant, from rows that are all at hand. It runs the operators that a running query does.

import type { StreamWindow } from '../plan/window.js';
import type { TimedBatch } from '../values/batch.js';
import { firstRowFrom, sliceTimed } from '../values/batch.js';
import type { Answer } from './answer.js';
import { Dataflow } from './dataflow.js';
import { Meter } from './meter.js';
import { Output } from './output/output.js';
import type { Program } from './program.js';
import type { WindowFeed } from './windows/feed.js';

/** By stream, in time order. A batch may have vectors after those of its columns. */
export type HeldRows = ReadonlyMap<string, TimedBatch>;

/** Work that pauses often, so that its caller can let other work run. It yields what it has to wait for. */
export type Pausing<T> = Generator<Promise<void> | undefined, T>;

const ROWS_BETWEEN_PAUSES = 512;

/** Gives a window the rows that enter it between two instants. */
function* fill(
  dataflow: Dataflow,
  feed: WindowFeed,
  held: HeldRows,
  instant: number,
  previous?: number,
): Pausing<void> {
  const rows = held.get(feed.stream);
  if (!rows) return;
  const { timing } = feed;
  const start = Math.max(timing.start(instant), previous === undefined ? -Infinity : timing.end(previous));
  const end = firstRowFrom(rows, timing.end(instant));
  for (let row = firstRowFrom(rows, start); row < end; row += ROWS_BETWEEN_PAUSES) {
    feed.append(sliceTimed(rows, row, Math.min(end, row + ROWS_BETWEEN_PAUSES)));
    for (feed.feed(instant, dataflow); dataflow.isBlocked; feed.feed(instant, dataflow)) {
      yield dataflow.waiting;
      dataflow.resume();
    }
    yield;
  }
}

/** Brings the lasting facts up to an instant. They have all the rows already, and pause at some of their times. */
function* fillLasting(dataflow: Dataflow, held: HeldRows, instant: number): Pausing<void> {
  const { lasting } = dataflow;
  const pauses: number[] = [];
  for (const { stream } of lasting.feedings) {
    const { size = 0, times = [] } = held.get(stream) ?? {};
    for (let row = 0; row < size; row += ROWS_BETWEEN_PAUSES) pauses.push(times[row]);
  }
  for (const before of [...pauses.sort((a, b) => a - b), Infinity]) {
    for (lasting.feed(instant, before); dataflow.isBlocked; dataflow.resume()) yield dataflow.waiting;
    yield;
  }
}

function* metered<Result>(work: Pausing<Result>, meter: Meter): Pausing<Result> {
  for (;;) {
    const step = meter.during(() => work.next());
    if (step.done) return step.value;
    yield step.value;
  }
}

/** `previous` is the instant that ISTREAM and DSTREAM compare with, if there is one. */
export function* snapshotAt(program: Program, held: HeldRows, instant: number, previous?: number): Pausing<Answer> {
  const dataflow = new Dataflow(program.tables, program.tick, program.selections, {});
  const feeds = new Set(program.windows.map((window) => dataflow.feedOf(window)));
  const meter = new Meter(`query ${program.name}`, program.limits, program.tables);
  const output = meter.during(() => new Output(dataflow, program));
  meter.add(() => dataflow.parts);
  for (const feeding of dataflow.lasting.feedings) {
    const rows = held.get(feeding.stream);
    if (rows?.size) feeding.append(rows);
    feeding.watermark = Infinity;
  }
  function* step(time: number, before?: number): Pausing<Answer> {
    yield;
    dataflow.open(time);
    for (const feed of feeds) feed.expire(time);
    for (const feed of feeds) yield* fill(dataflow, feed, held, time, before);
    yield* fillLasting(dataflow, held, time);
    for (; !dataflow.close(time); dataflow.resume()) yield dataflow.waiting;
    return output.at(time, false);
  }
  if (previous !== undefined) yield* metered(step(previous), meter);
  return yield* metered(step(instant, previous), meter);
}

/** The rows that one of the program's windows holds. The last vector of a held batch must tell its rows apart. */
export function* contentsAt(program: Program, of: StreamWindow, held: HeldRows, instant: number): Pausing<Set<number>> {
  const dataflow = new Dataflow(program.tables, program.tick, program.selections);
  const feed = dataflow.feedOf(of);
  const counts = new Map<number, number>();
  feed.readers.push(({ size, vectors }, sign) => {
    const ids = vectors[vectors.length - 1] as ArrayLike<number>;
    for (let row = 0; row < size; row++) counts.set(ids[row], (counts.get(ids[row]) ?? 0) + sign);
  });
  yield* fill(dataflow, feed, held, instant);
  return new Set([...counts].filter(([, count]) => count > 0).map(([id]) => id));
}
