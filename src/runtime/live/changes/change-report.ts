// What a caller is told of a change to a document, with bindings in the form that it likes.

import type { Answer } from '../../../engine/answer.js';
import { gather, placesUpTo } from '../../../values/batch.js';
import type { Diagnostic } from '../../../values/errors.js';
import { formatTime, type Tick } from '../../../values/time.js';
import type { Change } from './live-documents.js';

const MOST_LISTED = 100;

/** What a dry run finds of one query. */
export interface QueryEffect<Binding> {
  readonly query: string;
  /** Its latest instant. Absent if it reads no stream, or has had no instant. */
  readonly time?: string;
  /** How many rows its whole answer there would gain and lose. */
  readonly gained: number;
  readonly lost: number;
  /** The first hundred of each. */
  readonly added: Binding[];
  readonly removed: Binding[];
}

export interface ChangeReport<Binding> {
  /** The document's. */
  readonly name: string;
  /** The one now in force. */
  readonly version: number;
  /** The queries that have a new plan, or in a dry run would have. */
  readonly replanned: readonly string[];
  readonly warnings: readonly Diagnostic[];
  /** The Flink jobs that replace those of deployed queries, each with its first instant. In a dry run they have no `id`. */
  readonly jobs?: readonly { readonly query: string; readonly id?: string; readonly from?: string }[];
  /** In a dry run, one for each of `replanned`. */
  readonly queries?: readonly QueryEffect<Binding>[];
}

export function reportOf<Binding>(
  { name, version, replanned, warnings, effects, jobs = [] }: Change,
  tick: Tick,
  bindingsOf: (answer: Answer) => Binding[],
): ChangeReport<Binding> {
  const listed = ({ columns, rows }: Answer): Binding[] =>
    bindingsOf({ columns, rows: gather(rows, placesUpTo(Math.min(rows.size, MOST_LISTED))) });
  const queries = effects?.map(({ query, time, added, removed }) => ({
    query,
    ...(time !== undefined && { time: formatTime(time, tick) }),
    gained: added.rows.size,
    lost: removed.rows.size,
    added: listed(added),
    removed: listed(removed),
  }));
  return { name, version, replanned, warnings, ...(jobs.length > 0 && { jobs }), ...(queries && { queries }) };
}
