// When a query's instants begin, where a stream has a `history`. That fills the windows, and its instants can be asked
// for, but a query that is not asked for them starts with the streams' own rows, as it would with no history.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import type { Program } from '../../../engine/program.js';
import type { RowLog } from '../../../store/row-log.js';
import { Timing } from '../../../windows/timing.js';
import type { Intake } from '../../intake/intake.js';

/** Where a source stream begins, and how far it has come. */
export type Extent = Pick<Intake, 'name' | 'earliest' | 'watermark'>;

/** Of their own rows. Infinity while they have none. */
export function firstEventOf(sources: readonly Extent[]): number {
  return Math.min(...sources.map(({ earliest }) => earliest));
}

/** The output of a query has nothing of its streams' history, so only those that this one reads itself count. */
export function firstEventWithHistory(log: RowLog, { streams }: CompiledQuery, sources: readonly Extent[]): number {
  const older = streams.map((name) => log.prehistoryOf(name)?.history.earliest ?? Infinity);
  return Math.min(firstEventOf(sources), ...older);
}

/** Whether a query has instants without end. One whose windows are fixed gives its few answers wherever they lie. */
export function movesOn({ windows }: Program): boolean {
  return windows.some(({ window }) => window.to.kind === 'ago' || window.step !== undefined);
}

/**
 * Tells the time just before the first instant at which a window's end, lag aside, has passed the first own event, once
 * no stream can give an earlier one.
 */
export function openingOf({ windows, tick }: Program, sources: () => readonly Extent[]): () => number | undefined {
  let opening: number | undefined;
  return () => {
    if (opening !== undefined) return opening;
    const first = firstEventOf(sources());
    if (first === Infinity || sources().some(({ watermark }) => watermark < first)) return undefined;
    return (opening = Math.min(...windows.map(({ window }) => new Timing(window, tick).reaching(first))) - 1);
  };
}
