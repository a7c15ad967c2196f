// What a caller is told of a change to a document, with bindings in the form that it likes.

import type { Answer } from '../../../engine/answer.js';
import { gather, placesUpTo } from '../../../values/batch.js';
import type { Diagnostic } from '../../../values/errors.js';
import { formatTime, type Tick } from '../../../values/time.js';
import type { ChangeReport } from '../../contract.js';
import type { Change } from './live-documents.js';

const MOST_LISTED = 100;

export function reportOf<Binding>(
  { name, version, replanned, warnings, effects, jobs = [] }: Change,
  tick: Tick,
  bindingsOf: (answer: Answer) => Binding[],
): ChangeReport<Binding, Diagnostic> {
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
