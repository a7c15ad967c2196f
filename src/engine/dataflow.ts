// Builds the operators of a plan, and moves them from instant to instant.

import { isStatic } from '../plan/analyses/streams.js';
import { notNullColumns } from '../plan/analyses/not-null.js';
import { columnsOf } from '../plan/columns.js';
import { isVolatile } from '../plan/expr.js';
import type { Keyed } from '../plan/join-keys.js';
import { keyedBy, splitJoin } from '../plan/join-keys.js';
import type * as P from '../plan/plan.js';
import { eventScope } from '../plan/scope.js';
import type { StreamWindow } from '../plan/window.js';
import { windowKey } from '../plan/window.js';
import type { Batch } from '../values/batch.js';
import { batchOf, concat } from '../values/batch.js';
import { unreachable } from '../values/errors.js';
import type { Tick } from '../values/time.js';
import type { Column } from '../values/value.js';
import { accumulatorFor, divisibleFor } from './accumulators/choose.js';
import type { Layout, Stage } from './codegen/pipeline.js';
import { compileFunction, compilePipeline } from './codegen/pipeline.js';
import type { Holder, Operator, Sink } from './operator.js';
import { added } from './operator.js';
import { Aggregate } from './operators/aggregate.js';
import { HashJoin } from './operators/hash-join.js';
import { Panes } from './operators/panes.js';
import { remember } from './operators/remember.js';
import { Retain } from './operators/retain.js';
import { Tally } from './operators/tally.js';
import type { Selections } from './program.js';
import { StaticIndex } from './static-index.js';
import { WindowFeed } from './windows/feed.js';
import { scanReader } from './windows/scan.js';
import type { Selector } from './windows/selector.js';
import { selector } from './windows/selector.js';

export type Tables = ReadonlyMap<string, Batch>;

export function layoutOf(plan: P.Plan): Layout {
  return { columns: columnsOf(plan), notNull: notNullColumns(plan) };
}

function placesIn(plan: P.Plan, wanted: readonly Column[]): number[] {
  const names = columnsOf(plan).map(({ name }) => name);
  return wanted.map(({ name }) => names.indexOf(name));
}

/** Unfolding has made every argument a column. */
function argumentPlaces(input: P.Plan, call: P.AggregateCall): number[] {
  return placesIn(input, call.args as readonly Column[]);
}

export class Dataflow {
  readonly #tables: Tables;
  readonly #tick: Tick;
  readonly #selections: Selections;
  readonly #feeds = new Map<string, WindowFeed>();
  /** Inputs come before the operators that they push to. */
  readonly #operators: Operator[] = [];

  constructor(tables: Tables, tick: Tick, selections: Selections = new Map()) {
    this.#tables = tables;
    this.#tick = tick;
    this.#selections = selections;
  }

  feedOf(window: StreamWindow): WindowFeed {
    const key = windowKey(window);
    let feed = this.#feeds.get(key);
    if (!feed) {
      const selection = this.#selections.get(key);
      feed = new WindowFeed(window, this.#tick, selection && this.#selector(window.stream, selection));
      this.#feeds.set(key, feed);
    }
    return feed;
  }

  open(instant: number): void {
    for (const operator of this.#operators) operator.open?.(instant);
  }

  close(instant: number): void {
    for (const operator of this.#operators) operator.close?.(instant);
  }

  /** Sends the plan's changes to `sink`. Under a `retain`, rows only enter. */
  connect(plan: P.Plan, sink: Sink, entering = false): void {
    switch (plan.kind) {
      case 'scan':
        return this.#scan(plan, sink);
      case 'values':
        return this.#constant(batchOf(plan.rows, plan.columns.length), sink);
      case 'union':
        return plan.inputs.forEach((input) => this.connect(input, sink, entering));
      case 'filter':
      case 'project':
      case 'join':
        return this.#chain(plan, sink, entering);
      case 'panes':
        return this.#panes(plan, sink);
      case 'retain':
      case 'distinct':
      case 'aggregate':
        return void this.#holder(plan, sink);
      case 'pattern':
        throw new Error('the plan is not unfolded');
      default:
        return unreachable(plan);
    }
  }

  /** Makes the plan's rows readable after each close. */
  hold(plan: P.Plan): Holder {
    if (plan.kind === 'retain' || plan.kind === 'distinct' || plan.kind === 'aggregate') return this.#holder(plan);
    const tally = new Tally(columnsOf(plan).length);
    this.connect(plan, tally.push);
    return tally;
  }

  #constant(rows: Batch, sink: Sink): void {
    let pending = rows.size > 0;
    this.#operators.push({
      open(): void {
        if (pending) sink(added(rows));
        pending = false;
      },
    });
  }

  #selector(stream: string, selection: P.Plan): Selector {
    const dataflow = new Dataflow(this.#tables, this.#tick);
    const feed = dataflow.feedOf(eventScope(stream).windows[0]);
    return selector(dataflow, (pane, exit) => feed.give(pane, 1, exit), dataflow.hold(selection));
  }

  #scan(scan: P.Scan, sink: Sink): void {
    const { source, window, columns } = scan;
    if (window) return void this.feedOf(window).readers.push(scanReader(scan, this.#tick, sink));
    const { size, vectors } = this.#tables.get(source.name) as Batch;
    const places = columns.map(({ from }) => source.columns.findIndex(({ name }) => name === from));
    this.#constant({ size, vectors: places.map((place) => vectors[place]) }, sink);
  }

  #holder(plan: P.Retain | P.Distinct | P.Aggregate, sink?: Sink): Holder {
    const { input } = plan;
    let operator: Retain | Aggregate;
    if (plan.kind === 'retain') {
      operator = new Retain(columnsOf(input).length, sink);
    } else if (plan.kind === 'distinct') {
      operator = new Aggregate(placesIn(input, columnsOf(input)), [], false, sink);
    } else {
      const calls = plan.calls.map((call) => ({
        accumulator: accumulatorFor(call, !isStatic(input)),
        args: argumentPlaces(input, call),
      }));
      operator = new Aggregate(placesIn(input, plan.keys), calls, plan.total, sink);
    }
    this.connect(input, operator.push, plan.kind === 'retain');
    this.#operators.push(operator);
    return operator;
  }

  #panes({ input, keys, calls }: P.Panes, sink: Sink): void {
    const fed = calls.map((call) => ({ accumulator: divisibleFor(call), args: argumentPlaces(input, call) }));
    const panes = new Panes(placesIn(input, keys), fed, sink);
    this.connect(input, panes.push, true);
    this.#operators.push(panes);
  }

  /** Fuses the longest run of stateless operators that ends at `top`, and connects what is below it. */
  #chain(top: P.Plan, sink: Sink, entering: boolean): void {
    const stages: Stage[] = [];
    const fused = (input: Layout): Sink => compilePipeline(input, stages, layoutOf(top), sink);
    for (let plan = top; ;) {
      if (plan.kind === 'filter') {
        stages.unshift(plan);
        plan = plan.input;
      } else if (plan.kind === 'project') {
        if (!entering && plan.outputs.some(({ expr }) => isVolatile(expr))) {
          const project = compileFunction(layoutOf(plan.input), [plan], layoutOf(plan));
          return this.connect(plan.input, remember(columnsOf(plan.input).length, project, fused(layoutOf(plan))));
        }
        stages.unshift(plan);
        plan = plan.input;
      } else if (plan.kind === 'join') {
        const { left, right, leftKeys, rightKeys, rest } = splitJoin(plan);
        stages.unshift({ kind: 'filter', condition: rest });
        const indexed = keyedBy(right, rightKeys, true);
        if (!isStatic(right)) return this.#hashJoin(keyedBy(left, leftKeys, false), indexed, fused);
        const index = new StaticIndex(evaluate(indexed.plan, this.#tables, this.#tick), indexed.keys);
        stages.unshift({ kind: 'lookup', keys: leftKeys, index, layout: layoutOf(indexed.plan) });
        plan = left;
      } else {
        return this.connect(plan, fused(layoutOf(plan)), entering);
      }
    }
  }

  #hashJoin(left: Keyed, right: Keyed, sinkFor: (pairs: Layout) => Sink): void {
    const [a, b] = [layoutOf(left.plan), layoutOf(right.plan)];
    const pairs = { columns: [...a.columns, ...b.columns], notNull: new Set([...a.notNull, ...b.notNull]) };
    const join = new HashJoin(
      { width: a.columns.length, keys: left.keys },
      { width: b.columns.length, keys: right.keys },
      sinkFor(pairs),
    );
    this.connect(left.plan, join.pushLeft);
    this.connect(right.plan, join.pushRight);
  }
}

/** The rows of a plan that reads no stream. */
export function evaluate(plan: P.Plan, tables: Tables, tick: Tick): Batch {
  const dataflow = new Dataflow(tables, tick);
  const parts: Batch[] = [];
  dataflow.connect(plan, (change) => parts.push(change));
  dataflow.open(0);
  dataflow.close(0);
  return concat(parts, columnsOf(plan).length);
}
