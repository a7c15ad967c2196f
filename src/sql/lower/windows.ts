// The window of a stream in a view. CQL's windows are closed at both ends, and a bare number counts ticks.

import type { WrittenSpan } from '../../languages/sparql/clauses/duration.js';
import type { WrittenWindow } from '../../languages/sparql/clauses/window-clause.js';
import { lowerWindow } from '../../languages/sparql/lower/window.js';
import type { Source } from '../../plan/catalog.js';
import { EVENT_COLUMN } from '../../plan/catalog.js';
import type { Plan } from '../../plan/plan.js';
import { eventScope } from '../../plan/scope.js';
import type { Selection, Window } from '../../plan/window.js';
import { THE_BEGINNING, THE_INSTANT } from '../../plan/window.js';
import { column } from '../../plan/expr.js';
import { formatDuration } from '../../values/time.js';
import type { WindowClause } from '../parse/tree.js';
import type { Context, Continuous, Field } from './context.js';
import { fault } from './context.js';
import { findField } from './names.js';

export const UNBOUNDED: Window = { from: THE_BEGINNING, to: THE_INSTANT, closed: 'both' };

export function isUnbounded({ from, to, step, rows }: Window): boolean {
  return from.kind === 'at' && from.time === -Infinity && to === THE_INSTANT && !step && rows === undefined;
}

export function warnIfBare({ catalog }: Context, { warnings }: Continuous, span: WrittenSpan | undefined): void {
  if (!span?.bare || catalog.tickIsSet) return;
  const message = `${span.text} has no unit, so it counts ticks of ${formatDuration(1, catalog.tick)}`;
  warnings.add(span.token, message, `Write ${span.text} SECONDS, or set "tick" in the project file.`);
}

function lowerWritten(context: Context, view: Continuous, written: WrittenWindow): Window {
  const [{ catalog }, { source, warnings }] = [context, view];
  const { step } = written;
  const range = written.from?.kind === 'ago' ? written.from.span : undefined;
  const isNow = written.from?.kind === 'ago' && (!range || range.months + range.days + Number(range.nanoseconds) === 0);
  if (!isNow) warnIfBare(context, view, range?.bare ? range : step);
  // TUMBLING gives one span for both, and its windows must not share an edge.
  const closed = written.closed ?? (isNow || (step && step === range) ? undefined : 'both');
  const from = isNow ? { kind: 'ago' as const } : written.from;
  const window = lowerWindow({ ...written, from, closed }, { source, warnings, tick: catalog.tick, tickIsSet: true });
  // RANGE 0 holds what NOW does, but its emptying is an instant, as for any range.
  return isNow && range ? { ...window, momentary: false } : window;
}

export function slidingWindow(
  context: Context,
  view: Continuous,
  span: WrittenSpan,
  closed?: Window['closed'],
): Window {
  const stretch = { from: { kind: 'ago', span }, to: { kind: 'ago' } } as const;
  return lowerWritten(context, view, { ...stretch, start: span.token, partition: [], closed });
}

function selectionBy(source: Source, fields: readonly Field[]): Selection {
  const keys = [...new Map(fields.map(({ name, expr }) => [name, { name, type: expr.type }])).values()];
  const columns = [EVENT_COLUMN, ...keys].map((each) => ({ ...each, from: each.name }));
  const plan: Plan = { kind: 'scan', source, window: eventScope(source.name).windows[0], columns };
  const names = keys.map(({ name }) => name);
  return { plan, partition: keys.map(column), key: JSON.stringify(names), partitionText: names.join(', ') };
}

/** `fields` are the stream's columns. */
export function windowOf(
  context: Context,
  view: Continuous,
  { written, partition }: WindowClause,
  source: Source,
  fields: readonly Field[],
): Window {
  const window = lowerWritten(context, view, written);
  if (partition.length === 0) return window;
  if (source.rdf) {
    const message = `PARTITION BY in SQL is not supported over the RDF stream ${source.name}`;
    throw fault(context, 'unsupported', message, partition[0], 'Partition by a property, in RSP-QL.');
  }
  const keys = partition.map((name) => findField(context, fields, name, source.name));
  return { ...window, selection: selectionBy(source, keys) };
}
