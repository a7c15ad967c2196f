// Merges rows that lie in sorted runs, with one page of each run in memory. Rows with equal times come in the order of
// their runs.

import { firstRowFrom, sliceTimed, type TimedBatch } from '../values/batch.js';
import { mergeInTimeOrder } from '../values/time-order.js';

/** Some rows in time order. */
export interface Page {
  readonly earliest: number;
  readonly latest: number;
  readonly size: number;
  load(): TimedBatch;
}

/** No page has a row earlier than the last of the page before. */
export type Run = readonly Page[];

interface Cursor {
  readonly rank: number;
  readonly pages: Run;
  page: number;
  /** What is left of that page. */
  rows?: TimedBatch;
}

function latestOf({ pages, page }: Cursor): number {
  return pages[page].latest;
}

function between(rows: TimedBatch, from: number, to: number): TimedBatch {
  const start = firstRowFrom(rows, from);
  return sliceTimed(rows, start, firstRowFrom(rows, to + 1, start));
}

/** Those stamped from `from` to `to` inclusive. */
export function* mergeRuns(runs: readonly Run[], from: number, to: number): Generator<TimedBatch, void> {
  const waiting = runs
    .map((run, rank): Cursor => {
      return { rank, pages: run.filter(({ earliest, latest }) => latest >= from && earliest <= to), page: 0 };
    })
    .filter(({ pages }) => pages.length > 0)
    .sort((a, b) => b.pages[0].earliest - a.pages[0].earliest);
  let open: Cursor[] = [];
  while (open.length + waiting.length > 0) {
    let frontier = open.reduce((least, cursor) => Math.min(least, latestOf(cursor)), Infinity);
    for (let next; (next = waiting.at(-1)) && next.pages[0].earliest <= frontier; waiting.pop()) {
      open.push(next);
      frontier = Math.min(frontier, latestOf(next));
    }
    open.sort((a, b) => a.rank - b.rank);
    const pieces: TimedBatch[] = [];
    // The first run whose page ends at the frontier may go on with that time, so later runs keep their rows of it.
    let end = frontier + 1;
    for (const cursor of open) {
      const rows = cursor.rows ?? between(cursor.pages[cursor.page].load(), from, to);
      const taken = firstRowFrom(rows, end);
      const isDone = latestOf(cursor) < end;
      if (taken > 0) pieces.push(sliceTimed(rows, 0, taken));
      cursor.rows = isDone ? undefined : sliceTimed(rows, taken, rows.size);
      if (!isDone) continue;
      cursor.page++;
      end = frontier;
    }
    open = open.filter(({ pages, page }) => page < pages.length);
    if (pieces.length > 0) yield mergeInTimeOrder(pieces);
  }
}

/** A time from which the runs have at least `count` rows up to `to`, and not many pages more. -Infinity if none. */
export function timeOfLast(runs: readonly Run[], to: number, count: number): number {
  const pages = runs.flat().filter(({ latest }) => latest <= to);
  let wanted = count;
  for (const { earliest, size } of pages.sort((a, b) => b.earliest - a.earliest)) {
    if ((wanted -= size) <= 0) return earliest;
  }
  return -Infinity;
}

export function pageOf(rows: TimedBatch): Page {
  return { earliest: rows.times[0], latest: rows.times[rows.size - 1], size: rows.size, load: () => rows };
}
