// Reads a stream, a table or another view that FROM names.

import { scan } from '../../plan/build.js';
import type { Source } from '../../plan/catalog.js';
import { TIME_COLUMN } from '../../plan/catalog.js';
import { column } from '../../plan/expr.js';
import type { Scan } from '../../plan/plan.js';
import type { Window } from '../../plan/window.js';
import { windowKey } from '../../plan/window.js';
import { iri } from '../../values/term.js';
import type { Name, NamedTable } from '../parse/tree.js';
import { parseLength } from '../parse/windows.js';
import type { TimeBound } from './clock.js';
import type { Context, Continuous, Field, Relation } from './context.js';
import { fault } from './context.js';
import { findSource, matching, named } from './names.js';
import { slidingWindow, UNBOUNDED, windowOf } from './windows.js';

const ARRIVAL = 'arrival_timestamp';

function scanned(context: Context, source: Source, alias: Name, { offset }: Name): Relation & { plan: Scan } {
  const rows = scan(source, alias.text);
  const rename = context.names.renaming();
  const columns = rows.columns.map((each) => ({ ...each, name: rename(each.name) }));
  const fields = columns.map((each) => ({ name: each.from, quoted: true, expr: column(each), offset }));
  return { plan: { ...rows, columns }, fields };
}

/** The event time is there under two names, but `*` leaves it out: a view's rows get a time of their own. */
export function withEventTime(fields: readonly Field[]): Field[] {
  const own = fields.filter(({ name }) => name !== TIME_COLUMN.name);
  const time = { ...fields[fields.length - 1], isHidden: true };
  const isTaken = own.some(({ name }) => name.toLowerCase() === ARRIVAL);
  return [...own, time, ...(isTaken ? [] : [{ ...time, name: ARRIVAL }])];
}

function impliedWindow(context: Context, view: Continuous, bound: TimeBound | undefined): Window {
  const { slidingWindow: range, isTransform } = view.body;
  if (range) return slidingWindow(context, view, range);
  if (!bound || isTransform) return UNBOUNDED;
  bound.isTaken = true;
  return slidingWindow(context, view, parseLength(view.source, bound.length, bound), bound.closed);
}

function boundOn(
  source: Source,
  fields: readonly Field[],
  alias: Name,
  bounds: readonly TimeBound[],
): TimeBound | undefined {
  const isTime = ({ name, isHidden, expr }: Field): boolean =>
    isHidden === true || (name === source.time && expr.type === 'timestamp');
  return bounds.find(
    ({ column: { table, name } }) =>
      (!table || matching([named(alias)], table).length > 0) && matching(fields, name).some(isTime),
  );
}

export function readSource(context: Context, from: NamedTable, alias: Name, bounds: readonly TimeBound[]): Relation {
  const { continuous: view } = context;
  const name = from.path[from.path.length - 1];
  const found = findSource(context, from.path);
  const source = view ? view.settle(found, name) : found;
  if (source.view?.fault) throw source.view.fault;
  if (!view) return scanned(context, source, alias, name);
  if (source.view?.isRelation && !from.window && !from.isOutput) return view.contentOf(source, name);

  const { plan, fields: columns } = scanned(context, source, alias, name);
  if (source.kind === 'table') {
    if (!from.window && !from.isOutput) return { plan, fields: columns };
    const what = from.window ? 'have a window' : 'be read with output_of';
    throw fault(context, 'invalid', `${source.name} is a table, so it cannot ${what}`, from.window ?? name);
  }
  if (source.view?.onlyGrows && from.window && !from.isOutput) {
    const message = `${source.name} is a relation that only grows, so this window is given all of its rows again at each instant`;
    const hint = `To take each row once, write ISTREAM(${source.name}) before the window, or UNION ALL for a UNION in it.`;
    view.warnings.add(name, message, hint);
  }
  const fields = withEventTime(columns);
  const window = from.window
    ? windowOf(context, view, from.window, source, fields)
    : impliedWindow(context, view, boundOn(source, fields, alias, bounds));
  const own = { stream: source.name, window };
  view.mention(iri(source.name), name);
  view.mention(windowKey(own), from.window ?? name);
  return { plan: { ...plan, window: own }, fields };
}
