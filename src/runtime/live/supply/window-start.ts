// From when a window needs its stream's rows, for a run that starts after some time.

import type { Checkpoint } from '../../../engine/checkpoint.js';
import { Dataflow } from '../../../engine/dataflow.js';
import type { Program } from '../../../engine/program.js';
import { windowKey, type StreamWindow } from '../../../plan/window.js';
import type { RowLog } from '../../../store/row-log.js';
import type { Tick } from '../../../values/time.js';
import { reachOf, Timing } from '../../../windows/timing.js';

/** Each search for the rows that match a selection goes back over so many times the rows of the last. */
const WIDENING = 8;

export function earliestNeeded(window: StreamWindow, after: number, tick: Tick, checkpoint?: Checkpoint): number {
  const { from } = window.window;
  const { last } = new Timing(window.window, tick);
  if (from.kind === 'ago') return Math.min(after, last, checkpoint?.time ?? Infinity) - reachOf(window.window, tick);
  return Math.max(from.time, checkpoint?.floors.get(windowKey(window)) ?? -Infinity);
}

export interface Search {
  readonly log: RowLog;
  readonly program: Program;
  readonly after: number;
  /** It looks at rows from this time on, and before the stream's watermark. */
  readonly from: number;
  readonly watermark: number;
  /** It gives up beyond so many rows. */
  readonly most?: number;
}

async function countHeld(
  window: StreamWindow,
  { log, program, after }: Search,
  from: number,
  to: number,
): Promise<number> {
  const feed = new Dataflow(program.tables, program.tick, program.selections).feedOf(window);
  let held = 0;
  feed.readers.push(({ size }, sign) => (held += sign * size));
  for await (const rows of log.read(window.stream, from, to)) {
    feed.append(rows);
    feed.feed(after);
  }
  return held;
}

/**
 * A time from which the rows fill a count window, if there is one. With PARTITION BY there is none, since any older row
 * may have a partition to itself.
 */
export async function startOfFull(window: StreamWindow, search: Search): Promise<number | undefined> {
  const { rows, selection } = window.window;
  const { log, program, after, from, watermark, most = Infinity } = search;
  if (rows === undefined || selection?.partition.length || !Number.isFinite(after)) return undefined;
  const to = Math.min(new Timing(window.window, program.tick).end(after), watermark) - 1;
  if (to < from || to === -Infinity) return undefined;
  if (!selection) return log.timeOfLast(window.stream, from, to, rows);
  for (let last = rows * WIDENING; ; last *= WIDENING) {
    const time = await log.timeOfLast(window.stream, from, to, last);
    if ((await countHeld(window, search, time ?? from, to)) >= rows) return time ?? from;
    if (time === undefined || last > most) return undefined;
  }
}
