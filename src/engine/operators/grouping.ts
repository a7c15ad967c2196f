// Makes the operator for each plan that groups rows.

import { retracts } from '../../plan/analyses/streams.js';
import { columnsOf } from '../../plan/columns.js';
import type * as P from '../../plan/plan.js';
import type { Column } from '../../values/value.js';
import type { Accumulator } from '../accumulators/accumulator.js';
import type { Leaving } from '../accumulators/choose.js';
import { accumulatorFor, divisibleFor } from '../accumulators/choose.js';
import { placesIn } from '../layout.js';
import type { Sink } from '../operator.js';
import type { Fed } from './aggregate.js';
import { Aggregate } from './aggregate.js';
import { PaneAggregate } from './pane-aggregate.js';
import { Panes } from './panes.js';

type Grouping = P.Aggregate | P.Distinct;

function keyPlaces(plan: Grouping | P.Panes): number[] {
  return placesIn(plan.input, plan.kind === 'distinct' ? columnsOf(plan.input) : plan.keys);
}

/** Unfolding has made every argument a column. */
function argumentPlaces(input: P.Plan, call: P.AggregateCall): number[] {
  return placesIn(input, call.args as readonly Column[]);
}

function makersOf(plan: Grouping, leaving: Leaving): (() => Fed<Accumulator>)[] {
  return (plan.kind === 'distinct' ? [] : plan.calls).map((call) => {
    const args = argumentPlaces(plan.input, call);
    return () => ({ accumulator: accumulatorFor(call, leaving), args });
  });
}

export function aggregateFor(plan: Grouping, sink?: Sink): Aggregate {
  const { input } = plan;
  const leaving = input.kind === 'retain' ? 'in order' : retracts(input) ? 'anyhow' : 'never';
  const calls = makersOf(plan, leaving).map((make) => make());
  return new Aggregate(keyPlaces(plan), calls, plan.kind === 'aggregate' && plan.total, sink);
}

/** For a plan under a `retain`. */
export function foldFor(plan: Grouping | P.Panes, sink: Sink): Panes | PaneAggregate {
  if (plan.kind !== 'panes') return new PaneAggregate(keyPlaces(plan), makersOf(plan, 'never'), sink);
  const calls = plan.calls.map((call) => ({ accumulator: divisibleFor(call), args: argumentPlaces(plan.input, call) }));
  return new Panes(keyPlaces(plan), calls, sink);
}
