// What the row log holds for a query that starts after some time, and whether that is all that its windows need. The
// rows themselves are read later, by a `Supply`.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import type { Checkpoint } from '../../../engine/checkpoint.js';
import { feedingAfresh } from '../../../engine/lasting/chronicles.js';
import { windowsRead, type Program } from '../../../engine/program.js';
import { windowKey, type StreamWindow, type Window } from '../../../plan/window.js';
import { RETAIN_HINT, type RowLog } from '../../../store/row-log.js';
import { OntideError } from '../../../values/errors.js';
import { formatTime, type Tick } from '../../../values/time.js';
import { reachOf, Timing } from '../../../windows/timing.js';
import { OutOfReach } from '../subscribers/subscriber.js';
import type { Mark } from './mark.js';
import { earliestNeeded, startOfFull } from './window-start.js';

export { RETAIN_HINT };

const OUTPUT_HINT = "An output begins when its query is registered, and is kept as long as its streams' rows.";

/** No stream moves while a count window is tried, so it is given up after this many rows. */
const MOST_ROWS_TRIED = 100_000;

export interface LoggedStream {
  readonly name: string;
  readonly watermark: number;
  /** The time from which all its rows are there. -Infinity if none is missing. */
  readonly wholeFrom: number;
}

/** A window that lacks the rows of this stream from before `wholeFrom`, and is answered all the same. */
export interface Shortfall {
  readonly stream: string;
  readonly wholeFrom: number;
  /** The window, if it feeds lasting facts. Otherwise it is one with a fixed start, or none. */
  readonly feeding?: Window;
}

export interface History {
  readonly log: RowLog;
  readonly tick: Tick;
  readonly windows: readonly StreamWindow[];
  /** Each with how far it had been fed. */
  readonly streams: readonly (LoggedStream & { readonly mark: Mark })[];
  /** It stands for the older rows of the windows that have a fixed start, or none. */
  readonly checkpoint?: Checkpoint;
  /** For the streams that lack rows which a window would hold. */
  readonly wholeFrom: ReadonlyMap<string, number>;
  readonly shortfalls: readonly Shortfall[];
}

/** The time from which a window's rows are all there. One that lies in a stream's `history` loses none to `retain`. */
export function floorOf(log: RowLog, stream: LoggedStream, { window }: StreamWindow, tick: Tick): number {
  const boundary = log.prehistoryOf(stream.name)?.boundary() ?? -Infinity;
  return new Timing(window, tick).ceiling <= boundary ? -Infinity : stream.wholeFrom;
}

/** To be called while no stream moves. */
export async function surveyHistory(
  log: RowLog,
  { program }: CompiledQuery,
  logged: readonly LoggedStream[],
  after: number,
  checkpoint?: Checkpoint,
): Promise<History> {
  const { windows, tick } = program;
  const wholeFrom = new Map<string, number>();
  const shortfalls = new Map<string, Shortfall>();
  for (const stream of logged) {
    const { name, watermark } = stream;
    for (const window of windows.filter((each) => each.stream === name)) {
      const from = floorOf(log, stream, window, tick);
      if (from <= earliestNeeded(window, after, tick, checkpoint)) continue;
      wholeFrom.set(name, from);
      if (window.window.from.kind === 'ago') continue;
      const search = { log, program, after, from, watermark, most: MOST_ROWS_TRIED };
      const isFull = !checkpoint?.floors.has(windowKey(window)) && (await startOfFull(window, search)) !== undefined;
      if (!isFull) shortfalls.set(name, { stream: name, wholeFrom: from });
    }
  }
  const streams = logged.map((stream) => {
    return { ...stream, mark: { time: stream.watermark, count: log.countAt(stream.name, stream.watermark) } };
  });
  const history = { log, tick, windows, streams, checkpoint, wholeFrom, shortfalls: [...shortfalls.values()] };
  return historyFor(program, history, after);
}

/**
 * The same for another plan of the query, whose lasting facts may need other rows. One that follows a `predecessor`
 * takes over the facts that both have, and runs that plan once more.
 */
export function historyFor(program: Program, history: History, after: number, predecessor?: Program): History {
  const { log, tick, streams } = history;
  const checkpoint = predecessor ? undefined : history.checkpoint;
  const shortfalls = history.shortfalls.filter(({ feeding }) => !feeding);
  for (const window of feedingAfresh(program, predecessor)) {
    const stream = streams.find(({ name }) => name === window.stream);
    const wholeFrom = stream ? floorOf(log, stream, window, tick) : -Infinity;
    const isKnown = shortfalls.some((each) => each.stream === window.stream && each.feeding?.from.kind !== 'ago');
    if (isKnown || wholeFrom <= earliestNeeded(window, after, tick, checkpoint)) continue;
    shortfalls.push({ stream: window.stream, wholeFrom, feeding: window.window });
  }
  return { ...history, windows: [...windowsRead(program), ...(predecessor?.feeding ?? [])], checkpoint, shortfalls };
}

/** Keeps in the log what a run that starts after this time would read. Gives the way to let it go. */
export function claimHistory({ log, windows, tick }: History, after: number): () => void {
  const releases = windows.map((each) => log.claim(each.stream, { neededFrom: earliestNeeded(each, after, tick) }));
  return () => releases.forEach((release) => release());
}

/** Why a run from `after` would give other answers than an uninterrupted one, if it would. */
export function gapIn(history: History, { program }: CompiledQuery, after: number): OntideError | undefined {
  const { windows, tick } = program;
  const shortfall = history.shortfalls.find(({ feeding }) => feeding?.from.kind !== 'ago');
  if (shortfall) {
    const time = formatTime(shortfall.wholeFrom, tick);
    const message = `the row log reaches back only to ${time}, and a window on ${shortfall.stream} holds older rows`;
    return new OntideError('limit', message, undefined, `Subscribe without after. ${RETAIN_HINT}`);
  }
  let earliest = after;
  let short = { stream: '', wholeFrom: -Infinity };
  const lacking = [
    ...windows.map(({ stream, window }) => ({ stream, window, wholeFrom: history.wholeFrom.get(stream) })),
    ...history.shortfalls.flatMap(({ feeding: window, ...rest }) => (window ? { ...rest, window } : [])),
  ];
  for (const { stream, window, wholeFrom } of lacking) {
    if (wholeFrom === undefined || window.from.kind === 'at' || wholeFrom + reachOf(window, tick) <= earliest) continue;
    earliest = wholeFrom + reachOf(window, tick);
    short = { stream, wholeFrom };
  }
  if (earliest === after) return undefined;
  const isOutput = program.derived.includes(short.stream);
  const [reach, time] = [short.wholeFrom, earliest].map((each) => formatTime(each, tick));
  const message = `the row log reaches back only to ${reach}${isOutput ? ` for the output of query ${short.stream}` : ''}`;
  const hint = `The earliest after for this query is ${time}. ${isOutput ? OUTPUT_HINT : RETAIN_HINT}`;
  return new OutOfReach(message, hint, time);
}
