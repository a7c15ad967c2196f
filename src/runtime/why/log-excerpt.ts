// The rows of a stream that an explanation needs from the row log: those in and around its windows at some instants.

import type { Window } from '../../plan/window.js';
import type { RowLog } from '../../store/row-log.js';
import type { TimedBatch } from '../../values/batch.js';
import type { Tick } from '../../values/time.js';
import { reachOf } from '../../windows/timing.js';
import type { LoggedStream } from '../live/supply/history.js';

/** With fewer rows than this in the windows, more of the log is read. */
const FEW_ROWS = 5000;
/** Of a window with no sliding start, only the newest so many are looked at. */
const MOST_ROWS = 1_000_000;
/** Of those that lie outside the windows, on either side. */
const MOST_AROUND = 100_000;

type Stretch = readonly [from: number, to: number];

export interface Excerpt {
  /** In time order. */
  readonly batches: TimedBatch[];
  /** The windows have all their rows from this time on. */
  readonly wholeFrom: number;
}

export interface Focus {
  readonly windows: readonly Window[];
  readonly tick: Tick;
  readonly instant: number;
  /** Rows after the instant matter too, since it is only the latest that is complete. */
  readonly isOpenEnded: boolean;
}

/** With the instants on either side, which ISTREAM, DSTREAM and the hints look at. The time that a lag skips is left out. */
function stretchOf(window: Window, { tick, instant }: Focus): Stretch {
  const { from, to } = window;
  if (to.kind === 'at') return [from.kind === 'at' ? from.time : -Infinity, to.time];
  const lag = reachOf({ ...window, from: to, step: undefined }, tick) - 1;
  if (from.kind === 'at') return [from.time, instant];
  const reach = reachOf(window, tick);
  // Days and months are taken at their longest, so a lag of them may be shorter than it seems.
  const leastLag = to.span.months + to.span.days > 0 ? Math.floor(0.8 * lag) : lag;
  return [instant - 2 * reach + lag, instant - leastLag + 2 * (reach - lag)];
}

function sizeOf(batches: readonly TimedBatch[]): number {
  return batches.reduce((sum, { size }) => sum + size, 0);
}

function joined(stretches: readonly Stretch[]): Stretch[] {
  const all: [number, number][] = [];
  for (const [from, to] of stretches.filter(([from, to]) => from <= to).sort(([a], [b]) => (a < b ? -1 : 1))) {
    const last = all.at(-1);
    if (last && from <= last[1] + 1) last[1] = Math.max(last[1], to);
    else all.push([from, to]);
  }
  return all;
}

export async function excerptOf(log: RowLog, stream: LoggedStream, focus: Focus): Promise<Excerpt> {
  const { name } = stream;
  const boundary = log.prehistoryOf(name)?.boundary() ?? -Infinity;
  const held: Stretch[] = [];
  let wholeFrom = -Infinity;
  for (const window of focus.windows) {
    const [start, to] = stretchOf(window, focus);
    let from = to < boundary ? start : Math.max(start, stream.wholeFrom);
    if (window.from.kind === 'at') from = (await log.timeOfLast(name, from, to, MOST_ROWS)) ?? from;
    if (from > start) wholeFrom = Math.max(wholeFrom, from);
    held.push([from, to]);
  }
  const read = async (stretches: readonly Stretch[], most = Infinity): Promise<TimedBatch[]> => {
    const batches: TimedBatch[] = [];
    let size = 0;
    for (const [from, to] of joined(stretches)) {
      for await (const rows of log.read(name, from, to)) {
        batches.push(rows);
        if ((size += rows.size) > most) return batches;
      }
    }
    return batches;
  };
  const inside = await read(held);
  const first = Math.min(focus.instant, ...held.map(([from]) => from));
  const last = Math.max(...held.map(([, to]) => to));
  const isSparse = sizeOf(inside) < FEW_ROWS;
  if (!isSparse) {
    const later = focus.isOpenEnded ? await read([[Math.max(last, focus.instant) + 1, Infinity]], MOST_AROUND) : [];
    return { batches: [...inside, ...later], wholeFrom: Math.max(wholeFrom, first) };
  }
  // A row that would have done at another time may lie further off, also in the time that a lag skips.
  const floor = stream.wholeFrom;
  if (held.some(([from]) => from < floor)) return { batches: inside, wholeFrom: Math.max(wholeFrom, first) };
  const earlier = (await log.timeOfLast(name, floor, first - 1, MOST_AROUND)) ?? floor;
  const around = await read([[earlier, Infinity]], 3 * MOST_AROUND);
  const isCovered = sizeOf(around) <= 3 * MOST_AROUND || (around.at(-1) as TimedBatch).times[0] > last;
  return { batches: isCovered ? around : inside, wholeFrom: Math.max(wholeFrom, isCovered ? earlier : first) };
}
