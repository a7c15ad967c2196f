// The triples that mappings and documents state at an instant, before any reasoning, each with the rows that make it.
// A window's rows are read as a table, and each scan of a mapping carries the place of its row up to the triple.

import { Dataflow, evaluate } from '../../engine/dataflow.js';
import type { Tables } from '../../engine/program.js';
import { contentsAt } from '../../engine/snapshot.js';
import type { Rule } from '../../mapping/rule.js';
import { notNullColumns } from '../../plan/analyses/not-null.js';
import { readsResident } from '../../plan/analyses/resident.js';
import { streamScans } from '../../plan/analyses/streams.js';
import { filter, keep, project } from '../../plan/build.js';
import type { Source } from '../../plan/catalog.js';
import { DEFAULT_GRAPH, readableColumns, TIME_COLUMN } from '../../plan/catalog.js';
import { columnsOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, column, constant, constantTerm, FALSE, member, termConstant } from '../../plan/expr.js';
import { optimise } from '../../plan/optimise.js';
import type { Plan } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { simplifyCondition } from '../../plan/simplify.js';
import { transform } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import { pushDown } from '../../sql/write/index.js';
import type { Batch, TimedBatch } from '../../values/batch.js';
import { batchOf, concat, gatherTimed, placesUpTo, rowsOf } from '../../values/batch.js';

import { unpackGraph } from '../../values/event-graph.js';
import { fromTerm } from '../../values/lexical.js';
import type { Term } from '../../values/term.js';
import { ticksToMicros } from '../../values/time.js';
import type { Value } from '../../values/value.js';
import type { Probe, RowPlace } from './probe.js';
import type { MappingUse } from './report.js';
import { placeOf } from './report.js';

/** The graph in which a pattern has matched. */
export interface Graph extends Pick<Scope, 'lags' | 'stretch'> {
  readonly windows: readonly StreamWindow[];
  /** The static graphs in it. */
  readonly graphs: readonly Term[] | 'all';
  /** The time of the one state that counts. */
  readonly state?: Term;
}

export const ALL_DATA: Graph = { windows: [], graphs: 'all' };

export interface StatedTriple {
  readonly subject: Term;
  readonly predicate: Term;
  readonly object: Term;
  /** Unless RDF states it. */
  readonly mapping?: MappingUse;
  readonly rows: readonly RowPlace[];
}

export interface Lookup {
  readonly subject?: Term;
  readonly predicate: Term;
  readonly object?: Term;
}

const PLACE = '\u{4}place';

/** The body over tables alone, and the source of each column that holds a place. Those under an aggregate are lost. */
function traced(body: Plan): { plan: Plan; places: Map<string, Source> } {
  const places = new Map<string, Source>();
  const placesIn = (plan: Plan): ReturnType<typeof keep> =>
    keep(columnsOf(plan).filter(({ name }) => places.has(name)));
  const plan = transform(body, (node): Plan => {
    if (node.kind === 'project') return { ...node, outputs: [...node.outputs, ...placesIn(node.input)] };
    if (node.kind === 'union') {
      const padded = (input: Plan): Plan => {
        const own = new Map(columnsOf(input).map((each) => [each.name, column(each)]));
        const outputs = columnsOf(node).map(({ name, type }) => ({
          name,
          expr: own.get(name) ?? constant(type, null),
        }));
        return project(input, outputs);
      };
      return { ...node, inputs: node.inputs.map(padded) };
    }
    if (node.kind !== 'scan') return node;
    if (node.source.residence) {
      // Its rows have no places, so they are carried up whole.
      const cells = node.source.columns.map(({ name, type }, i) => ({
        name: PLACE + (places.size + i),
        type,
        from: name,
      }));
      for (const { name } of cells) places.set(name, node.source);
      return { ...node, columns: [...node.columns, ...cells] };
    }
    const place = { name: PLACE + places.size, type: 'integer', from: PLACE } as const;
    places.set(place.name, node.source);
    const columns = [...readableColumns(node.source), { name: PLACE, type: place.type }];
    const source = { kind: 'table', name: node.source.name, columns } as const;
    return { kind: 'scan', source, columns: [...node.columns, place] };
  });
  return { plan, places };
}

/** `at` has the places, and the cells of rows that have none, which are all of these sources. */
function rowsAt(sources: readonly Source[], at: readonly Value[]): RowPlace[] {
  const rows: RowPlace[] = [];
  for (let i = 0; i < sources.length;) {
    const source = sources[i];
    const own = at.slice(i, (i += source.residence ? source.columns.length : 1));
    if (own.every((value) => value === null)) continue;
    rows.push(
      source.residence ? { source, row: 0, fetched: batchOf([own], own.length) } : { source, row: Number(own[0]) },
    );
  }
  return rows;
}

/** A column holds values and not spellings. */
function equals(term: Expr, wanted: Term): Expr {
  const { type, value } = fromTerm(wanted);
  return call('sameTerm', term, type === term.type ? constant(type, value) : termConstant(wanted));
}

export class Stated {
  readonly #probe: Probe;
  readonly #contents = new Map<StreamWindow, Promise<number[]>>();
  readonly #tables = new Map<string, Batch>();
  readonly #found = new Map<string, StatedTriple[]>();
  readonly #windowIds = new Map<StreamWindow, number>();

  constructor(probe: Probe) {
    this.#probe = probe;
  }

  async find(graph: Graph, lookup: Lookup, most: number): Promise<StatedTriple[]> {
    const key = JSON.stringify([this.#keyOf(graph), lookup, most]);
    let found = this.#found.get(key);
    if (found) return found;
    found = [];
    for (const rule of this.#probe.inquiry.rules) {
      const mayGive =
        rule.vocabulary?.has(lookup.predicate) ??
        (constantTerm(rule.predicate) ?? lookup.predicate) === lookup.predicate;
      if (found.length >= most || !mayGive) continue;
      await this.#probe.inquiry.pause();
      found.push(...(await this.#ofRule(rule, graph, lookup, most - found.length)));
    }
    this.#found.set(key, found);
    return found;
  }

  #keyOf({ windows, graphs, state, lags, stretch }: Graph): string {
    for (const of of windows) if (!this.#windowIds.has(of)) this.#windowIds.set(of, this.#windowIds.size);
    return JSON.stringify([
      windows.map((of) => this.#windowIds.get(of)),
      graphs,
      state,
      String([lags, stretch?.length]),
    ]);
  }

  async #ofRule(rule: Rule, graph: Graph, lookup: Lookup, most: number): Promise<StatedTriple[]> {
    const { inquiry } = this.#probe;
    const stream = streamScans(rule.body).at(0)?.source;
    if (stream && !graph.windows.some((of) => of.stream === stream.name)) return [];
    const parts = ['subject', 'predicate', 'object'] as const;
    const tests = parts.flatMap((part) => {
      const wanted = lookup[part];
      return [call('bound', rule[part]), ...(wanted === undefined ? [] : [equals(rule[part], wanted)])];
    });
    const home = call('term', rule.graph ?? termConstant(DEFAULT_GRAPH));
    if (!stream && graph.graphs !== 'all') tests.push(member(home, graph.graphs));
    const condition = simplifyCondition(and(tests), notNullColumns(rule.body));
    if (condition === FALSE) return [];

    const { plan, places } = traced(rule.body);
    const tables = new Map<string, Batch>();
    for (const source of places.values()) {
      if (!source.residence) tables.set(source.name, await this.#table(source, graph));
    }
    const kept = columnsOf(plan).filter(({ name }) => places.has(name));
    const terms = parts.map((name) => ({ name, expr: call('term', rule[name]) }));
    const whole = optimise(project(filter(plan, condition), [...terms, ...keep(kept)]));
    await inquiry.pause();
    const rows = await this.#evaluate(whole, tables, most);
    const sources = kept.map(({ name }) => places.get(name) as Source);
    return rowsOf({ ...rows, size: Math.min(rows.size, most) }).map(([subject, predicate, object, ...at]) => ({
      ...({ subject, predicate, object } as Record<(typeof parts)[number], Term>),
      mapping: rule.location && { name: rule.name, ...placeOf(rule.location) },
      rows: rowsAt(sources, at),
    }));
  }

  /** From a database, it reads little more than the `most` rows that are wanted. */
  async #evaluate(plan: Plan, tables: Tables, most: number): Promise<Batch> {
    const { query, pause } = this.#probe.inquiry;
    const { tick } = query.program;
    if (!readsResident(plan)) return evaluate(plan, tables, tick);
    const stop = new AbortController();
    const dataflow = new Dataflow(tables, tick, undefined, { signal: stop.signal });
    const parts: Batch[] = [];
    let size = 0;
    const pushed = pushDown(plan, (part) => evaluate(part, tables, tick));
    dataflow.connect(pushed, (rows) => (size += parts[parts.push(rows) - 1].size));
    try {
      for (dataflow.open(0); !dataflow.close(0) && size < most; dataflow.resume()) {
        await dataflow.waiting;
        await pause();
      }
    } finally {
      stop.abort();
    }
    return concat(parts, columnsOf(plan).length);
  }

  /** The columns that a scan can read, then each row's place. */
  async #table(source: Source, graph: Graph): Promise<Batch> {
    const key = source.kind === 'table' ? source.name : `${source.name} ${this.#keyOf(graph)}`;
    let table = this.#tables.get(key);
    if (table) return table;
    if (source.kind === 'table') {
      const { size, vectors } = this.#probe.inquiry.query.program.tables.get(source.name) as Batch;
      table = { size, vectors: [...vectors, placesUpTo(size)] };
    } else {
      table = await this.#windowTable(source, graph);
    }
    this.#tables.set(key, table);
    return table;
  }

  async #windowTable(source: Source, { windows, state, lags, stretch }: Graph): Promise<Batch> {
    const { inquiry, rows } = this.#probe;
    const held = rows.get(source.name) as TimedBatch;
    const timeOf = (row: number): Value => ticksToMicros(held.times[row], inquiry.query.program.tick);
    const inState = async (of: StreamWindow, place: number): Promise<number[]> => {
      const all = of.stream === source.name ? await this.#rowsIn(of) : [];
      if (!state) return all;
      const start = Number(fromTerm(state).value) - Number(lags?.[place] ?? 0);
      const end = start + Number(stretch?.length ?? 1);
      return all.filter((row) => Number(timeOf(row)) >= start && Number(timeOf(row)) < end);
    };
    const places = [...new Set((await Promise.all(windows.map(inState))).flat())];
    if (!source.rdf) {
      const { vectors } = gatherTimed({ ...held, vectors: held.vectors.slice(0, source.columns.length) }, places);
      // A mapping reads `_time` as the event time, even where a column has that name.
      const times = places.map(timeOf);
      const columns = vectors.map((vector, i) => (source.columns[i].name === TIME_COLUMN.name ? times : vector));
      return { size: places.length, vectors: [...columns, times, places] };
    }
    const triples: Value[][] = [];
    for (const row of places) {
      const terms = unpackGraph(held.vectors[0][row] as string);
      for (let at = 0; at < terms.length; at += 3) triples.push([...terms.slice(at, at + 3), timeOf(row), row]);
      if (row % 256 === 0) await inquiry.pause();
    }
    return batchOf(triples, readableColumns(source).length + 1);
  }

  #rowsIn(of: StreamWindow): Promise<number[]> {
    const probe = this.#probe;
    let places = this.#contents.get(of);
    if (!places) {
      const held = probe.rows.get(of.stream) as TimedBatch;
      const numbered = new Map([[of.stream, { ...held, vectors: [...held.vectors, placesUpTo(held.size)] }]]);
      const work = contentsAt(probe.inquiry.query.program, of, numbered, probe.instant);
      this.#contents.set(of, (places = probe.finish(work).then((rows) => [...rows])));
    }
    return places;
  }
}
