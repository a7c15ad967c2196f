// Builds the operators of a plan, and connects them into a circuit.

import { readsResident, residentScans } from '../plan/analyses/resident.js';
import { isStatic, streamScans } from '../plan/analyses/streams.js';
import { turnsOver } from '../plan/analyses/turnover.js';
import { columnsOf } from '../plan/columns.js';
import type { Monitoring } from '../plan/monitoring.js';
import { isSummary } from '../plan/passes/keep-growing-state.js';
import type * as P from '../plan/plan.js';
import { eventScope } from '../plan/scope.js';
import type { Lasting, Nearest, Streaming } from '../plan/temporal.js';
import type { StreamWindow } from '../plan/window.js';
import { onlyGrows, windowKey } from '../plan/window.js';
import type { Batch } from '../values/batch.js';
import { batchOf, concat } from '../values/batch.js';
import { holding } from '../values/effort.js';
import { OntideError, unreachable } from '../values/errors.js';
import type { Tick } from '../values/time.js';
import { Chains } from './chains.js';
import { Circuit } from './circuit.js';
import type { Nested } from './lasting/chronicle.js';
import { Chronicles } from './lasting/chronicles.js';
import { placesIn } from './layout.js';
import { MonitorOperator } from './monitor/operator.js';
import type { Holder, Operator, Restorable, Sink } from './operator.js';
import { Closure } from './operators/closure.js';
import { Defer } from './operators/defer.js';
import { Fixpoint } from './operators/fixpoint.js';
import { aggregateFor, foldFor } from './operators/grouping.js';
import { JoinSide } from './operators/join-side.js';
import { clock, fixedRows } from './operators/leaves.js';
import { NearestJoin } from './operators/nearest-join.js';
import { NextMatch } from './operators/next-match.js';
import { Numbering } from './operators/numbering.js';
import { Retain } from './operators/retain.js';
import { starJoin } from './operators/star-join.js';
import { Tally } from './operators/tally.js';
import type { Selections, Tables } from './program.js';
import type { Fetching } from './resident/fetching.js';
import { residentRows, ResidentJoin } from './resident/fetching.js';
import { WindowFeed } from './windows/feed.js';
import { scanReader } from './windows/scan.js';
import type { Selector } from './windows/selector.js';
import { selector } from './windows/selector.js';

export class Dataflow extends Circuit {
  /** The operators whose state stands for the rows of windows that only grow. */
  readonly summaries: Restorable[] = [];
  readonly lasting: Chronicles;
  /** Set once a plan with a monitor is held. It stands in for the feed of that plan's window. */
  monitor: MonitorOperator | undefined;
  readonly #tables: Tables;
  readonly #tick: Tick;
  readonly #selections: Selections;
  readonly #chains: Chains;
  readonly #feeds = new Map<string, WindowFeed>();
  /** By the name of a `let`, what reads its rows. */
  readonly #uses = new Map<string, Sink[]>();
  /** Its static rows have outgrown a limit. It is built all the same, so that it fails where any query may. */
  #refusal: OntideError | undefined;
  readonly #fetching: Fetching | undefined;
  /** Set in the dataflow of a `lasting`'s inputs, for the others among them. */
  readonly #nested: Nested | undefined;

  /** Without `fetching`, it cannot wait, and so cannot read a table that stays in a database. */
  constructor(tables: Tables, tick: Tick, selections: Selections = new Map(), fetching?: Fetching, nested?: Nested) {
    super(fetching?.pacing);
    this.lasting = new Chronicles(
      tables,
      tick,
      (inner) => new Dataflow(tables, tick, undefined, fetching && { ...fetching, pacing: undefined }, inner),
    );
    this.#nested = nested;
    this.#fetching = fetching;
    this.#tables = tables;
    this.#tick = tick;
    this.#selections = selections;
    this.#chains = new Chains(this, {
      tick,
      rowsOf: (plan) => this.#staticRows(plan),
      residentJoin: (keyed, keys) =>
        new ResidentJoin(
          keyed,
          keys,
          this.#fetchingFor(keyed.plan),
          (own) => new Dataflow(tables, tick, undefined, own),
        ),
      pacing: fetching?.pacing,
    });
  }

  feedOf(window: StreamWindow): WindowFeed {
    const key = windowKey(window);
    let feed = this.#feeds.get(key);
    if (!feed) {
      const selection = this.#selections.get(key);
      feed = new WindowFeed(window, this.#tick, selection && this.#selector(window.stream, selection));
      this.#feeds.set(key, feed);
      this.parts.push(feed);
    }
    return feed;
  }

  assertIsWhole(): void {
    if (this.#refusal) throw this.#refusal;
  }

  override open(instant: number): void {
    this.assertIsWhole();
    super.open(instant);
  }

  /** Sends the plan's changes to `sink`. Under a `retain`, rows are only `entering`. */
  connect(plan: P.Plan, sink: Sink, entering = false): void {
    switch (plan.kind) {
      case 'scan':
        return this.#scan(plan, sink);
      case 'values':
        return this.add(fixedRows(batchOf(plan.rows, plan.columns.length), sink));
      case 'clock':
        return this.#clock(plan, sink);
      case 'let':
        return this.connect(this.#define(plan), sink);
      case 'use':
        return void (this.#uses.get(plan.name) as Sink[]).push(sink);
      case 'union':
        return plan.inputs.forEach((input) => this.connect(input, sink, entering));
      case 'filter':
      case 'project':
      case 'unnest':
      case 'join':
      case 'optional':
      case 'exists':
      case 'limit':
        return this.#chains.connect(plan, sink, entering);
      case 'star':
        return this.#star(plan, sink);
      case 'closure':
        return this.#above(plan.input, new Closure(placesIn(plan.input, columnsOf(plan)), plan.start, sink));
      case 'fixpoint':
        return this.#above(plan.input, new Fixpoint(placesIn(plan.input, columnsOf(plan)), plan.rules, sink));
      case 'nearest':
        return plan.streaming ? this.#nextMatch(plan, plan.streaming, sink) : this.#nearest(plan, sink);
      case 'numbered':
        return this.#above(plan.input, new Numbering(placesIn(plan.input, [plan.order])[0], sink));
      case 'lasting':
        return this.#nested ? this.#nested(plan, sink) : this.#chronicle(plan, sink);
      case 'panes':
        return this.#above(plan.input, foldFor(plan, sink), true);
      case 'distinct':
      case 'aggregate':
        return entering ? this.#above(plan.input, foldFor(plan, sink), true) : void this.#holder(plan, sink);
      case 'retain':
        return void this.#holder(plan, sink);
      case 'monitor':
        throw new Error('a monitor stands only at the top of a plan');
      case 'pattern':
      case 'minus':
        throw new Error('the plan is not unfolded');
      default:
        return unreachable(plan);
    }
  }

  /** Makes the plan's rows readable after each close. */
  hold(plan: P.Plan): Holder {
    if (plan.kind === 'retain' || plan.kind === 'distinct' || plan.kind === 'aggregate') return this.#holder(plan);
    if (plan.kind === 'let') return this.hold(this.#define(plan));
    if (plan.kind === 'monitor') return this.#monitor(plan);
    if (turnsOver(plan)) return this.#chains.afresh(plan);
    const tally = new Tally(columnsOf(plan).length);
    this.parts.push(tally);
    this.connect(plan, tally.push);
    return tally;
  }

  #staticRows(plan: P.Plan): Batch {
    try {
      if (!this.#refusal) return evaluate(plan, this.#tables, this.#tick);
    } catch (error) {
      if (!(error instanceof OntideError) || error.code !== 'limit') throw error;
      this.#refusal = error;
    }
    return concat([], columnsOf(plan).length);
  }

  #above(input: P.Plan, operator: Operator & { readonly push: Sink }, entering = false): void {
    this.connect(input, operator.push, entering);
    this.add(operator);
  }

  /** Gives the plan that uses it. */
  #define({ name, inputs: [shared, rest] }: P.Let): P.Plan {
    const sinks: Sink[] = [];
    this.#uses.set(name, sinks);
    this.connect(shared, (change) => sinks.forEach((sink) => sink(change)));
    return rest;
  }

  #chronicle(plan: Lasting, sink: Sink): void {
    const chronicle = this.lasting.connect(plan, sink);
    if (!chronicle) return;
    this.add(chronicle.window);
    this.parts.push(chronicle);
    if (readsResident(plan)) this.waitFor(chronicle);
  }

  #monitor(plan: Monitoring): Holder {
    this.monitor = new MonitorOperator(plan, this.#tick);
    this.waitFor(this.monitor);
    this.parts.push(this.monitor);
    return this.monitor;
  }

  #selector(stream: string, selection: P.Plan): Selector {
    const dataflow = new Dataflow(this.#tables, this.#tick);
    const feed = dataflow.feedOf(eventScope(stream).windows[0]);
    return selector(dataflow, (pane, exit) => feed.give(pane, 1, exit), dataflow.hold(selection));
  }

  #scan(scan: P.Scan, sink: Sink): void {
    const { source, window, columns } = scan;
    if (window) return void this.feedOf(window).readers.push(scanReader(scan, this.#tick, sink));
    if (source.residence ?? source.read) {
      const operator = residentRows(scan, this.#fetchingFor(scan), sink);
      this.waitFor(operator);
      return this.add(operator);
    }
    const { size, vectors } = this.#tables.get(source.name) as Batch;
    const places = columns.map(({ from }) => source.columns.findIndex(({ name }) => name === from));
    this.add(fixedRows({ size, vectors: places.map((place) => vectors[place]) }, sink));
  }

  #fetchingFor(plan: P.Plan): Fetching {
    if (this.#fetching) return this.#fetching;
    const message = `table ${residentScans(plan)[0].source.name} stays in its database, and cannot be read here`;
    throw new OntideError(
      'unsupported',
      message,
      undefined,
      "A window's WHERE or PARTITION BY needs its tables loaded.",
    );
  }

  #clock({ of }: P.Clock, sink: Sink): void {
    const timing = of && this.feedOf(of.window).timing;
    this.add(clock((instant) => (of && timing ? timing.edge(of.edge, instant) : instant), this.#tick, sink));
  }

  #holder(plan: P.Retain | P.Distinct | P.Aggregate, sink?: Sink): Holder {
    const operator = plan.kind === 'retain' ? new Retain(columnsOf(plan).length, sink) : aggregateFor(plan, sink);
    this.#above(plan.input, operator, plan.kind === 'retain');
    if (isSummary(plan)) this.summaries.push(operator);
    return operator;
  }

  /** A static plan never retracts, so its left rows wait until no nearer match can come. */
  #nearest(plan: Nearest, sink: Sink): void {
    const defer = isStatic(plan) ? new Defer() : undefined;
    const join = new NearestJoin(plan, sink);
    this.parts.push(join);
    join.sides.forEach(({ plan: input }, side) => {
      const push: Sink = (change) => join.push(side, change);
      this.connect(input, side === 0 && defer ? defer.before(push) : push);
    });
    if (defer) this.add(defer);
  }

  #nextMatch(plan: Nearest, streaming: Streaming, sink: Sink): void {
    const operator = new NextMatch(plan, streaming, this.#tick, sink);
    operator.sides.forEach(({ plan: input }, side) => this.connect(input, (rows) => operator.push(side, rows), true));
    this.add(operator);
    if (streamScans(plan).some(({ window }) => window && onlyGrows(window.window))) this.summaries.push(operator);
  }

  #star({ inputs, keys }: P.Star, sink: Sink): void {
    const arms = inputs.map((input, i) => ({ width: columnsOf(input).length, keys: placesIn(input, keys[i]) }));
    const sides = JoinSide.ofJoin(arms);
    this.parts.push(sides);
    starJoin(sides, sink).forEach((push, i) => this.connect(inputs[i], push));
  }
}

/** The rows of a plan that reads no stream. */
export function evaluate(plan: P.Plan, tables: Tables, tick: Tick): Batch {
  const dataflow = new Dataflow(tables, tick);
  const parts: Batch[] = [];
  holding([dataflow, parts], () => {
    dataflow.connect(plan, (change) => parts.push(change));
    dataflow.open(0);
    dataflow.close(0);
  });
  return concat(parts, columnsOf(plan).length);
}
