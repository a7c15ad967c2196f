// A one-shot query reads rows that are all there already. So its windows become tables, which are read where they
// lie, and the plan is answered once.

import { evaluate } from '../engine/dataflow.js';
import { lastingIn } from '../engine/lasting/feeding.js';
import { factsOver } from '../engine/lasting/past.js';
import type { Program } from '../engine/program.js';
import { scanReader } from '../engine/windows/scan.js';
import { streamScans } from '../plan/analyses/streams.js';
import { distinct, empty, filter, join, keep, project, union } from '../plan/build.js';
import type { Source } from '../plan/catalog.js';
import { readableColumns, TIME_COLUMN } from '../plan/catalog.js';
import { columnsOf } from '../plan/columns.js';
import type { Residence, ResidentColumn } from '../plan/database.js';
import { and, call, column, constant } from '../plan/expr.js';
import type { TimeRange } from '../plan/history.js';
import { patternsOf } from '../plan/patterns.js';
import type { Clock, Plan, Query, Scan, Star } from '../plan/plan.js';
import type { Lasting } from '../plan/temporal.js';
import { mapInputs } from '../plan/walk.js';
import type { StreamWindow, Window } from '../plan/window.js';
import { isWholeHistory } from '../plan/window.js';
import { quoteName } from '../sql/quoting.js';
import { pushDown } from '../sql/write/index.js';
import type { Batch, TimedBatch } from '../values/batch.js';
import { OntideError } from '../values/errors.js';
import { iri } from '../values/term.js';
import type { Tick } from '../values/time.js';
import { DEFAULT_TICK, ticksToMicros } from '../values/time.js';
import type { Column } from '../values/value.js';
import { spellWindow } from '../windows/describe.js';

/** Where one stream's retained rows are. Each key is there once. */
export interface Past {
  /** In any order. */
  rows(range: TimeRange): AsyncIterable<TimedBatch>;
  /** The same rows, if SQL reaches them all. Each part counts only for those stamped before a time. */
  readonly parts?: readonly { readonly residence: Residence; readonly before: number }[];
}

const TICKS: Column = { name: '_ticks', type: 'integer' };

export function isFixed({ to, step, rows, selection }: Window): boolean {
  return to.kind === 'at' && step === undefined && rows === undefined && selection === undefined;
}

/** The streams whose whole history the query reads. It cannot be a continuous one too. */
export function historiesIn(query: Query, tick: Tick): string[] {
  const shown = lastingIn(query.plan).flatMap(({ window }) => window ?? []);
  const windows = [...patternsOf(query).flatMap(({ scope }) => scope.windows), ...shown];
  const streams = [...new Set(windows.filter(isWholeHistory).map(({ stream }) => stream))];
  const moving = query.windows.find(({ window }) => !isFixed(window));
  if (streams.length === 0 || !moving) return streams;
  const message = `the whole history of ${streams[0]} is not supported beside the window ${spellWindow(moving.window, tick)}`;
  const hint = `In a continuous query, write FROM NAMED WINDOW :all ON <${streams[0]}> [UNBOUNDED].`;
  throw new OntideError('unsupported', message, query.locate(iri(streams[0])), hint);
}

export function assertOneShot({ windows, tick }: Program, isSql: boolean): void {
  const moving = windows.find(({ window }) => !isFixed(window));
  if (!moving) return;
  const { stream, window } = moving;
  // A view often has a window that its author did not write.
  const what = isSql ? `SQL over the stream ${stream}` : `the window ${spellWindow(window, tick)} on ${stream}`;
  const once = isSql
    ? `ask in SPARQL, with GRAPH <${stream}> { … }`
    : `write GRAPH <${stream}> { … }, or a window [FROM "time" TO "time"] with no STEP, ROWS or WHERE`;
  const hint = `Subscribe to it, as with ontide subscribe --after start. For one answer, ${once}.`;
  throw new OntideError('unsupported', `${what} is not supported in a one-shot query`, undefined, hint);
}

function edgesOf({ window: { from, to } }: StreamWindow): Record<'start' | 'end', number> {
  return { start: from.kind === 'at' ? from.time : -Infinity, end: to.kind === 'at' ? to.time : Infinity };
}

function rangeOf(of: StreamWindow): TimeRange {
  const { start, end } = edgesOf(of);
  return { from: of.window.closed === 'right' ? start + 1 : start, to: of.window.closed === 'left' ? end - 1 : end };
}

function inBatches(scan: Scan, past: Past, range: TimeRange, tick: Tick): Scan {
  async function* read(): AsyncGenerator<Batch, void> {
    const ready: Batch[] = [];
    const reader = scanReader(scan, tick, (rows) => ready.push(rows));
    for await (const rows of past.rows(range)) {
      reader(rows, 1, Infinity);
      yield* ready.splice(0);
    }
  }
  const columns = scan.columns.map(({ name, type }) => ({ name, type, from: name }));
  return { kind: 'scan', source: { kind: 'table', name: scan.source.name, columns, read }, columns };
}

function inDatabase(scan: Scan, residence: Residence, { from, to }: TimeRange, tick: Tick): Plan {
  const { sql } = residence.columns.get(TIME_COLUMN.name) as ResidentColumn;
  const micros = tick === DEFAULT_TICK ? sql : `(${sql}) * ${tick / DEFAULT_TICK}`;
  const columns = new Map(residence.columns)
    .set(TICKS.name, { sql })
    .set(TIME_COLUMN.name, { sql: micros, isPlain: true });
  const source: Source = {
    kind: 'table',
    name: scan.source.name,
    columns: [...readableColumns(scan.source), TICKS],
    residence: { ...residence, columns },
  };
  const bounds = [['>=', from] as const, ['<=', to] as const].filter(([, time]) => Number.isFinite(time));
  if (bounds.length === 0) return { kind: 'scan', source, columns: scan.columns };
  const rows: Scan = { kind: 'scan', source, columns: [...scan.columns, { ...TICKS, from: TICKS.name }] };
  const tests = bounds.map(([operator, time]) => call(operator, column(TICKS), constant('integer', time)));
  return project(filter(rows, ...tests), keep(scan.columns));
}

function tableFor(scan: Scan, past: Past, tick: Tick): Plan {
  const range = rangeOf(scan.window as StreamWindow);
  const needsRounding = tick % DEFAULT_TICK !== 0 && scan.columns.some(({ from }) => from === TIME_COLUMN.name);
  if (!past.parts || scan.source.rdf || needsRounding) return inBatches(scan, past, range, tick);
  const parts = past.parts.flatMap(({ residence, before }) =>
    before > range.from ? inDatabase(scan, residence, { ...range, to: Math.min(range.to, before - 1) }, tick) : [],
  );
  return parts.length > 0 ? union(parts) : empty(scan.columns);
}

/** Lasting facts need their rows in time order, so the engine works them out, and they are then a table too. */
function factsTable(plan: Lasting, program: Program, pastOf: (stream: string) => Past): Scan {
  const pasts = new Map(streamScans(plan).map(({ source: { name } }) => [name, pastOf(name)]));
  const read = (): AsyncIterable<Batch> =>
    factsOver(plan, program, (stream, range) => (pasts.get(stream) as Past).rows(range));
  const columns = columnsOf(plan).map(({ name, type }) => ({ name, type, from: name }));
  return { kind: 'scan', source: { kind: 'table', name: 'lasting facts', columns, read }, columns };
}

/** What a star means, in words that a database has. */
function asJoin({ inputs, keys }: Star): Plan {
  return inputs.map(distinct).reduce((joined, arm, i) => {
    return join([joined, arm], and(keys[i].map((key, part) => call('sameTerm', keys[0][part], key))));
  });
}

/** The program must pass `assertOneShot`. `now` is its instant, unless it has fixed windows, which end at theirs. */
export function overPast(program: Program, pastOf: (stream: string) => Past, now: number): Program {
  const { windows, tables, tick } = program;
  const instant = windows.length > 0 ? Math.max(...windows.map((of) => edgesOf(of).end)) : now;
  const stopped = ({ name, of }: Clock): Plan => {
    const time = of ? edgesOf(of.window)[of.edge] : instant;
    const value = Number.isFinite(time) ? ticksToMicros(time, tick) : null;
    return { kind: 'values', columns: [{ name, type: 'timestamp' }], rows: [[value]] };
  };
  const fixed = (part: Plan): Plan => {
    if (part.kind === 'lasting') return factsTable(part, program, pastOf);
    const node = mapInputs(part, fixed);
    if (node.kind === 'scan' && node.window) return tableFor(node, pastOf(node.window.stream), tick);
    return node.kind === 'clock' ? stopped(node) : node.kind === 'star' ? asJoin(node) : node;
  };
  const plan = pushDown(fixed(program.plan), (part) => evaluate(part, tables, tick));
  return { ...program, plan, windows: [], feeding: [], derived: [] };
}

/** For `explain`: the plan as it would be over a store, if that called its tables and columns as the project does. */
export function asStored(program: Program): Plan {
  const unread = (): never => {
    throw new Error('this plan is only for show');
  };
  const database = { query: unread, close: unread };
  const pastOf = (stream: string): Past => {
    const { source } = streamScans(program.plan).find((scan) => scan.source.name === stream) as Scan;
    const columns = new Map(readableColumns(source).map(({ name }) => [name, { sql: quoteName(name) }]));
    const residence: Residence = { database, dialect: 'duckdb', from: quoteName(stream), columns };
    return { rows: unread, parts: source.derived ? undefined : [{ residence, before: Infinity }] };
  };
  return overPast(program, pastOf, 0).plan;
}
