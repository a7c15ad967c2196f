// The top of a dataflow: applies the stream operator, and builds terms for the rows that leave.

import { columnsOf } from '../plan/columns.js';
import type { Plan } from '../plan/plan.js';
import type { Batch } from '../values/batch.js';
import type { Column } from '../values/value.js';
import type { Stage } from './codegen/pipeline.js';
import { compileFunction } from './codegen/pipeline.js';
import { construct, TRIPLE_COLUMNS } from './construct.js';
import type { Dataflow } from './dataflow.js';
import { layoutOf } from './dataflow.js';
import { Tally } from './operators/tally.js';
import type { Program } from './program.js';

export function answerColumns({ outputs, template }: Program): readonly Column[] {
  return template ? TRIPLE_COLUMNS : outputs.map(({ name, expr }) => ({ name: name.slice(1), type: expr.type }));
}

/** Gives a function to call after each close, for that instant's rows. */
export function connectOutput(dataflow: Dataflow, program: Program): (instant: number) => Batch {
  const { operator, outputs, template } = program;
  const top: Plan = { kind: 'project', input: program.plan, outputs };
  const stages: Stage[] = [top];
  let plan = program.plan;
  let rows: () => Batch;
  if (operator === 'rstream') {
    // The whole answer leaves anyway, so its projections can wait, and the operator below need not give changes.
    for (; plan.kind === 'project'; plan = plan.input) stages.unshift(plan);
    const holder = dataflow.hold(plan);
    rows = () => holder.contents();
  } else {
    const tally = new Tally(columnsOf(plan).length);
    dataflow.connect(plan, tally.push);
    rows = () => tally.drain(operator === 'istream' ? 1 : -1);
  }
  const finish = compileFunction(layoutOf(plan), stages, layoutOf(top));
  const variables = outputs.map(({ name }) => name);
  return (instant) => (template ? construct(template, variables, finish(rows()), `${instant}`) : finish(rows()));
}
