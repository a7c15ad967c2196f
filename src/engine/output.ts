// The top of a dataflow: applies the stream operator, and builds terms for the rows that leave.

import { streamScans } from '../plan/analyses/streams.js';
import { TRIPLE_COLUMNS } from '../plan/catalog.js';
import { columnsOf } from '../plan/columns.js';
import type { Plan } from '../plan/plan.js';
import type { Batch, TimedBatch } from '../values/batch.js';
import { newValues } from '../values/batch.js';
import { toTerm } from '../values/lexical.js';
import type { Column } from '../values/value.js';
import type { FreshAnswer } from './answer.js';
import { compileFunction } from './codegen/pipeline.js';
import type { Stage } from './codegen/stages.js';
import { Construct } from './construct.js';
import type { Dataflow } from './dataflow.js';
import { layoutOf } from './layout.js';
import { Tally } from './operators/tally.js';
import type { Program } from './program.js';
import { sorter } from './sort.js';

export function answerColumns({ outputs, template }: Program): readonly Column[] {
  return template ? TRIPLE_COLUMNS : outputs.map(({ name, expr }) => ({ name: name.slice(1), type: expr.type }));
}

/** Gives a function to call after each close, for the rows of `top` that the stream operator lets out. */
function connect(dataflow: Dataflow, { operator, order, plan: solutions }: Program, top: Plan & Stage): () => Batch {
  const stages: Stage[] = [top];
  let plan = solutions;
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
  // One stream's rows stay in their own order. Any other order would depend on batches and on when the query began.
  const isInOrder = operator === 'rstream' && plan.kind === 'retain' && streamScans(plan).length === 1;
  if (isInOrder || order.length > 0) return () => finish(rows());
  const sort = sorter(columnsOf(plan));
  return () => finish(sort(rows()));
}

function sortedSolutions(dataflow: Dataflow, program: Program): () => Batch {
  const { plan, outputs, order } = program;
  const keys = order.map(({ expr }, i) => ({ name: `order ${i}`, expr }));
  const top = { kind: 'project', input: plan, outputs: [...outputs, ...keys] } as const;
  const solutions = connect(dataflow, program, top);
  if (order.length === 0) return solutions;
  const columns = order.map(({ descending }, i) => ({ place: outputs.length + i, descending }));
  const sort = sorter(columnsOf(top), columns);
  return () => {
    const { size, vectors } = sort(solutions());
    return { size, vectors: vectors.slice(0, outputs.length) };
  };
}

/** A SELECT's output stream holds terms, whatever types the plan happens to have. */
function asTerms({ size, vectors }: Batch, columns: readonly Column[]): Batch {
  const terms = vectors.map((vector, i) =>
    newValues(size).map((_, row) => (vector[row] === null ? null : toTerm(columns[i].type, vector[row]))),
  );
  return { size, vectors: terms };
}

export class Output {
  readonly #columns: readonly Column[];
  readonly #solutions: () => Batch;
  readonly #construct: Construct | undefined;

  constructor(dataflow: Dataflow, program: Program) {
    const { template, outputs, name } = program;
    const variables = outputs.map((output) => output.name);
    this.#columns = answerColumns(program);
    this.#solutions = sortedSolutions(dataflow, program);
    this.#construct = template && new Construct(template, variables, name);
  }

  /** To be called once after each close. */
  at(time: number, pastEnd: boolean): FreshAnswer {
    const columns = this.#columns;
    const solutions = this.#solutions();
    const events = (): TimedBatch => {
      const { size, vectors } = this.#construct?.events(solutions, time) ?? asTerms(solutions, columns);
      return { size, vectors, times: new Float64Array(size).fill(time) };
    };
    return { time, columns, rows: this.#construct?.triples(solutions, time) ?? solutions, events, pastEnd };
  }
}
