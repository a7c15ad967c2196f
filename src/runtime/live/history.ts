// What the row log holds for a query that starts after some time, and whether that is all that its windows need.

import type { CompiledQuery } from '../../compiler/compiler.js';
import type { Window } from '../../plan/window.js';
import type { RowLog } from '../../store/row-log.js';
import { firstRowFrom, sliceTimed, type TimedBatch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { formatTime, type Tick } from '../../values/time.js';
import { reachOf, Timing } from '../../windows/timing.js';
import { STRIDE } from '../work.js';
import type { Input } from './inbox.js';

export interface LoggedStream {
  readonly name: string;
  readonly watermark: number;
  /** The time from which all its rows are there. -Infinity if none is missing. */
  readonly wholeFrom: number;
}

/** A window with a fixed start, or none, that lacks the rows of this stream from before `wholeFrom`. */
export interface Shortfall {
  readonly stream: string;
  readonly wholeFrom: number;
}

export interface History {
  readonly rows: ReadonlyMap<string, readonly TimedBatch[]>;
  /** Those of the streams when it was read. */
  readonly watermarks: ReadonlyMap<string, number>;
  /** For the streams that lack rows which a window would hold. */
  readonly wholeFrom: ReadonlyMap<string, number>;
  readonly shortfalls: readonly Shortfall[];
}

export const RETAIN_HINT = "A stream's retain setting keeps its rows for longer.";

function earliestNeeded(window: Window, after: number, tick: Tick): number {
  return window.from.kind === 'at' ? window.from.time : after - reachOf(window, tick);
}

/** Whether a count window is full without the missing rows. With a selection, only running it would tell. */
function isFilledBy(batches: readonly TimedBatch[], window: Window, after: number, tick: Tick): boolean {
  if (window.rows === undefined || window.selection) return false;
  const end = new Timing(window, tick).end(after);
  return batches.reduce((count, rows) => count + firstRowFrom(rows, end), 0) >= window.rows;
}

export async function readHistory(
  log: RowLog,
  { program: { windows, tick } }: CompiledQuery,
  streams: readonly LoggedStream[],
  after: number,
): Promise<History> {
  const history = { rows: new Map<string, TimedBatch[]>(), wholeFrom: new Map<string, number>() };
  const shortfalls: Shortfall[] = [];
  for (const { name, watermark, wholeFrom } of streams) {
    const own = windows.filter(({ stream }) => stream === name).map(({ window }) => window);
    const from = Math.min(...own.map((window) => earliestNeeded(window, after, tick)));
    const batches: TimedBatch[] = [];
    for await (const rows of await log.read(name, Math.max(from, wholeFrom), watermark)) batches.push(rows);
    history.rows.set(name, batches);
    if (wholeFrom > from) history.wholeFrom.set(name, wholeFrom);
    const isShort = (window: Window): boolean =>
      window.from.kind === 'at' && window.from.time < wholeFrom && !isFilledBy(batches, window, after, tick);
    if (own.some(isShort)) shortfalls.push({ stream: name, wholeFrom });
  }
  return { ...history, watermarks: new Map(streams.map(({ name, watermark }) => [name, watermark])), shortfalls };
}

/** A few rows at a time, so that filling a window from them can be interrupted. */
export function* replayOf({ rows, watermarks }: History): Generator<Input, void> {
  for (const [stream, watermark] of watermarks) {
    for (const batch of rows.get(stream) ?? []) {
      for (let from = 0; from < batch.size; from += STRIDE) {
        yield { kind: 'rows', stream, rows: sliceTimed(batch, from, Math.min(from + STRIDE, batch.size)) };
      }
    }
    if (watermark > -Infinity) yield { kind: 'watermark', stream, watermark };
  }
}

/** Why a run from `after` would give other answers than an uninterrupted one, if it would. */
export function gapIn(history: History, { program }: CompiledQuery, after: number): OntideError | undefined {
  const { windows, tick } = program;
  const [shortfall] = history.shortfalls;
  if (shortfall) {
    const time = formatTime(shortfall.wholeFrom, tick);
    const message = `the row log reaches back only to ${time}, and a window on ${shortfall.stream} holds older rows`;
    return new OntideError('limit', message, undefined, `Subscribe without after. ${RETAIN_HINT}`);
  }
  let earliest = after;
  let reachesTo = -Infinity;
  for (const { stream, window } of windows) {
    const wholeFrom = history.wholeFrom.get(stream);
    if (wholeFrom === undefined || window.from.kind === 'at' || wholeFrom + reachOf(window, tick) <= earliest) continue;
    earliest = wholeFrom + reachOf(window, tick);
    reachesTo = wholeFrom;
  }
  if (earliest === after) return undefined;
  const hint = `The earliest after for this query is ${formatTime(earliest, tick)}. ${RETAIN_HINT}`;
  return new OntideError('limit', `the row log reaches back only to ${formatTime(reachesTo, tick)}`, undefined, hint);
}
