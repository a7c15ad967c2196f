// Builds runs of filters, projections and joins. What needs no state of its own is fused into one generated loop.

import { readsResident } from '../plan/analyses/resident.js';
import { isStatic, retracts } from '../plan/analyses/streams.js';
import { columnsOf } from '../plan/columns.js';
import type { Expr } from '../plan/expr.js';
import { conjuncts, isVolatile } from '../plan/expr.js';
import type { IndexedJoin, Keyed, KeyedInput, SplitJoin } from '../plan/join-keys.js';
import { indexedJoin, keyedBy, keyedInput } from '../plan/join-keys.js';
import { isSummary } from '../plan/passes/keep-growing-state.js';
import type * as P from '../plan/plan.js';
import type { StreamWindow } from '../plan/window.js';
import type { Batch } from '../values/batch.js';
import type { Tick } from '../values/time.js';
import type { Column } from '../values/value.js';
import type { Awaiting, Pacing } from './awaiting.js';
import { compilePairsTest } from './codegen/pair-test.js';
import { compileFunction, compilePipeline } from './codegen/pipeline.js';
import type { Stage } from './codegen/stages.js';
import type { Layout } from './layout.js';
import { layoutOf, placesIn, sideBySide } from './layout.js';
import type { Holder, Operator, Restorable, Sink } from './operator.js';
import type { TimedRows } from './operators/at-instant.js';
import { AtInstant, testedByClock } from './operators/at-instant.js';
import { hashJoin } from './operators/hash-join.js';
import { JoinSide } from './operators/join-side.js';
import { Limit } from './operators/limit.js';
import { OuterJoin } from './operators/outer-join.js';
import { remember } from './operators/remember.js';
import type { ResidentJoin } from './resident/fetching.js';
import { lookahead } from './resident/lookahead.js';
import { rowOrder } from './sort.js';
import { SpatialLookup } from './spatial/spatial-lookup.js';
import { ChangingIndex } from './state/changing-index.js';
import type { RowIndex } from './state/static-index.js';
import { StaticIndex } from './state/static-index.js';
import type { WindowFeed } from './windows/feed.js';

type AnyJoin = P.Join | P.Optional | P.Exists;

/** Makes the sink for rows of some layout. */
type SinkFor = (layout: Layout) => Sink;

/** The dataflow that has the operators below and beside a chain. */
interface Host {
  readonly summaries: Restorable[];
  readonly parts: unknown[];
  connect(plan: P.Plan, sink: Sink, entering?: boolean): void;
  hold(plan: P.Plan): Holder;
  add(operator: Operator): void;
  waitFor(operator: Awaiting): void;
  feedOf(window: StreamWindow): WindowFeed;
}

interface Setting {
  readonly tick: Tick;
  /** For a plan that reads no stream. */
  readonly rowsOf: (plan: P.Plan) => Batch;
  readonly residentJoin: (right: Keyed, leftKeys: readonly Expr[]) => ResidentJoin;
  readonly pacing: Pacing | undefined;
}

function isJoin(plan: P.Plan): plan is AnyJoin {
  return plan.kind === 'join' || plan.kind === 'optional' || plan.kind === 'exists';
}

function isRowByRow(plan: P.Plan): plan is P.Filter | P.Project | P.Unnest {
  return plan.kind === 'filter' || plan.kind === 'project' || plan.kind === 'unnest';
}

/** A join, as what looks its right rows up. */
function lookupStages(join: AnyJoin, split: IndexedJoin, right: KeyedInput, index: RowIndex): Stage[] {
  const { leftKeys, rest } = split;
  const most = join.kind === 'exists' && conjuncts(rest).length === 0 ? 1 : Infinity;
  const spatial = split.spatial && new SpatialLookup(index, split.spatial, right.places, most);
  const lookup = { keys: leftKeys, index, layout: layoutOf(right.plan), spatial, condition: rest };
  if (join.kind === 'exists') return [{ kind: 'exists', name: join.name, ...lookup }];
  if (join.kind === 'optional') return [{ kind: 'optional', ...lookup }];
  return [
    { kind: 'lookup', ...lookup },
    { kind: 'filter', condition: rest },
  ];
}

export class Chains {
  readonly #host: Host;
  readonly #setting: Setting;

  constructor(host: Host, setting: Setting) {
    this.#host = host;
    this.#setting = setting;
  }

  /** Fuses the longest run of stateless operators that ends at `top`, and connects what is below it. */
  connect(top: P.Plan, sink: Sink, entering: boolean): void {
    const stages: Stage[] = [];
    const pacing = entering ? undefined : this.#setting.pacing;
    const fused: SinkFor = (input) => compilePipeline(input, stages, layoutOf(top), sink);
    for (let plan = top; ;) {
      if (plan.kind === 'project' && !entering && retracts(plan) && plan.outputs.some(({ expr }) => isVolatile(expr))) {
        const project = compileFunction(layoutOf(plan.input), [plan], layoutOf(plan));
        const { push } = this.#kept(remember(columnsOf(plan.input).length, project, fused(layoutOf(plan))));
        return this.#host.connect(plan.input, push);
      } else if (isRowByRow(plan)) {
        const timed = testedByClock(plan);
        stages.unshift(plan);
        plan = plan.input;
        if (timed) return this.#atInstant(timed, fused(layoutOf(plan)));
      } else if (isJoin(plan)) {
        const split = indexedJoin(plan);
        if (!isStatic(split.right)) {
          if (plan.kind === 'join') stages.unshift({ kind: 'filter', condition: split.rest });
          return this.#changingJoin(plan, split, fused);
        }
        const right = keyedInput(split, 1);
        const resident = readsResident(right.plan) ? this.#setting.residentJoin(right, split.leftKeys) : undefined;
        const index: RowIndex = resident?.cache ?? this.#staticIndex(right);
        stages.unshift(...lookupStages(plan, split, right, index));
        plan = split.left;
        if (resident) return this.#gate(resident, split, fused(layoutOf(plan)), entering);
        if (pacing && !index.isUnique) return this.#host.connect(plan, pacing.before(fused(layoutOf(plan))));
      } else if (plan.kind === 'limit') {
        return this.#limit(plan, fused);
      } else {
        const push = fused(layoutOf(plan));
        return this.#host.connect(plan, pacing?.before(push) ?? push, entering);
      }
    }
  }

  /**
   * For a plan that turns over. Its window's rows look up their matches when they are read, so they are neither
   * indexed nor taken back one by one.
   */
  afresh(top: P.Plan): Holder {
    const stages: Stage[] = [];
    const indexes: ChangingIndex[] = [];
    let plan = top;
    while (isRowByRow(plan) || isJoin(plan)) {
      if (!isJoin(plan)) {
        stages.unshift(plan);
        plan = plan.input;
        continue;
      }
      const split = indexedJoin(plan);
      const isTested = plan.kind === 'exists' && split.right.kind === 'distinct';
      const right = keyedInput(isTested ? { ...split, right: split.right.input } : split, 1);
      const index = isStatic(right.plan) ? this.#staticIndex(right) : this.#changingIndex(right);
      if (index instanceof ChangingIndex) indexes.push(index);
      stages.unshift(...lookupStages(plan, split, right, index));
      plan = split.left;
    }
    const window = this.#host.hold(plan);
    const rowsFor = compileFunction(layoutOf(plan), stages, layoutOf(top));
    this.#host.add({ close: () => indexes.forEach((index) => index.settle()) });
    return { contents: () => rowsFor(window.contents()) };
  }

  #kept<Part>(part: Part): Part {
    this.#host.parts.push(part);
    return part;
  }

  #staticIndex({ plan, keys }: Keyed): StaticIndex {
    return this.#kept(new StaticIndex(this.#setting.rowsOf(plan), keys));
  }

  #changingIndex({ plan, keys }: Keyed): ChangingIndex {
    const index = this.#kept(new ChangingIndex(columnsOf(plan).length, keys));
    this.#host.connect(plan, index.push);
    return index;
  }

  #atInstant({ rows, time }: TimedRows, sink: Sink): void {
    const operator = new AtInstant(time, this.#setting.tick, sink);
    this.#host.add(operator);
    this.#host.connect(rows, operator.push);
  }

  #gate(resident: ResidentJoin, { left, leftKeys }: SplitJoin, sink: Sink, entering: boolean): void {
    const upcoming = lookahead(left, leftKeys, (window) => this.#host.feedOf(window), this.#setting.tick);
    const gate = this.#kept(resident.gate(left, !entering && retracts(left), upcoming, sink));
    this.#host.connect(left, gate.push, entering);
    this.#host.waitFor(gate);
  }

  #changingJoin(join: AnyJoin, split: IndexedJoin, sinkFor: SinkFor): void {
    const { spatial: key, rest } = split;
    const keyed = [keyedInput(split, 0), keyedInput(split, 1)];
    const inputs = keyed.map(({ plan, keys, places }) => ({
      width: columnsOf(plan).length,
      keys,
      spatial: key && { key, places },
    }));
    const [a, b] = keyed.map(({ plan }) => layoutOf(plan));
    let sinks: Sink[];
    if (join.kind === 'join') {
      sinks = hashJoin(this.#kept(JoinSide.ofJoin(inputs)), sinkFor(sideBySide(a, b)));
    } else {
      const test = compilePairsTest(a, b, rest);
      const extra: readonly Column[] = join.kind === 'exists' ? [{ name: join.name, type: 'boolean' }] : b.columns;
      const sink = sinkFor(sideBySide(a, { columns: extra, notNull: new Set() }));
      const { pushLeft, pushRight } = this.#kept(new OuterJoin(join.kind, inputs, test, sink));
      sinks = [pushLeft, pushRight];
    }
    keyed.forEach(({ plan }, i) => this.#host.connect(plan, sinks[i]));
  }

  #limit(node: P.Limit, sinkFor: SinkFor): void {
    const { input, partition, order, offset, count } = node;
    const exprs = order.map(({ expr }) => expr);
    const { plan, keys } = keyedBy(input, exprs, false);
    const sortColumns = keys.map((place, i) => ({ place, descending: order[i].descending }));
    const compare = rowOrder(columnsOf(plan), sortColumns);
    const options = { partition: placesIn(plan, partition), compare, offset, count, retracts: retracts(plan) };
    const limit = new Limit(options, sinkFor(layoutOf(plan)));
    this.#host.connect(plan, limit.push);
    this.#host.add(limit);
    if (isSummary(node)) this.#host.summaries.push(limit);
  }
}
