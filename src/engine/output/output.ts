// The top of a dataflow: applies the stream operator, and builds terms for the rows that leave.

import { identifies } from '../../plan/analyses/keys.js';
import { isNeverNull, notNullColumns } from '../../plan/analyses/not-null.js';
import { windowsRowByRow } from '../../plan/analyses/streams.js';
import { TRIPLE_COLUMNS } from '../../plan/catalog.js';
import { columnsOf } from '../../plan/columns.js';
import type { Plan, Project } from '../../plan/plan.js';
import { expiresByTime } from '../../plan/window.js';
import type { Batch } from '../../values/batch.js';
import { keep } from '../../values/effort.js';
import type { Column } from '../../values/value.js';
import type { Answer, FreshAnswer } from '../answer.js';
import { compileFunction } from '../codegen/pipeline.js';
import type { Stage } from '../codegen/stages.js';
import type { Dataflow } from '../dataflow.js';
import { Finisher } from './finisher.js';
import { layoutOf } from '../layout.js';
import { Tally } from '../operators/tally.js';
import type { Program } from '../program.js';
import { sorter } from '../sort.js';

/** Of a term in an answer. */
const CELL_BYTES = 48;

/** Gives the rows that the stream operator lets out, or else those gained on balance since it was last called. */
type Solutions = (gained: boolean) => Batch;

export function solutionColumns({ outputs }: Program): readonly Column[] {
  return outputs.map(({ name, expr }) => ({ name: name.slice(1), type: expr.type }));
}

export function answerColumns(program: Program): readonly Column[] {
  return program.template ? TRIPLE_COLUMNS : solutionColumns(program);
}

/** One stream's rows stay in their own order. Any other order would depend on batches and on when the query began. */
export function isInOrder({ operator }: Program, plan: Plan): boolean {
  if (operator !== 'rstream') return false;
  if (plan.kind !== 'retain') return plan.kind === 'monitor';
  return expiresByTime(plan.window.window) && windowsRowByRow(plan.input).length === 1;
}

/** The plan whose rows are put in order, and the projections that then make solutions of them, the lowest first. */
export function splitTop({ operator, plan: solutions }: Program): { plan: Plan; stages: Project[] } {
  const stages: Project[] = [];
  let plan = solutions;
  // The whole answer leaves anyway, so its projections can wait, and the operator below need not give changes.
  for (; operator === 'rstream' && plan.kind === 'project'; plan = plan.input) stages.unshift(plan);
  return { plan, stages };
}

/** Gives a function to call after a close, for the rows of `top`. */
function connect(dataflow: Dataflow, program: Program, top: Plan & Stage): Solutions {
  const { operator, order } = program;
  const { plan, stages } = splitTop(program);
  let rows: Solutions;
  if (operator === 'rstream') {
    const holder = dataflow.hold(plan);
    rows = () => holder.contents();
  } else {
    const tally = new Tally(columnsOf(plan).length);
    dataflow.parts.push(tally);
    dataflow.connect(plan, tally.push);
    rows = (gained) => tally.drain(gained || operator === 'istream' ? 1 : -1);
  }
  const finish = compileFunction(layoutOf(plan), [...stages, top], layoutOf(top));
  const sort = isInOrder(program, plan) || order.length > 0 ? undefined : sorter(columnsOf(plan));
  const rowBytes = CELL_BYTES * (columnsOf(top).length + 3 * (program.template?.length ?? 0));
  return (gained) => {
    const leaving = rows(gained);
    keep(rowBytes * leaving.size);
    return finish(sort ? sort(leaving) : leaving);
  };
}

function sortedSolutions(dataflow: Dataflow, program: Program): Solutions {
  const { plan, outputs, order } = program;
  const keys = order.map(({ expr }, i) => ({ name: `order ${i}`, expr }));
  const top = { kind: 'project', input: plan, outputs: [...outputs, ...keys] } as const;
  const solutions = connect(dataflow, program, top);
  if (order.length === 0) return solutions;
  const columns = order.map(({ descending }, i) => ({ place: outputs.length + i, descending }));
  const sort = sorter(columnsOf(top), columns);
  return (gained) => {
    const { size, vectors } = sort(solutions(gained));
    return { size, vectors: vectors.slice(0, outputs.length) };
  };
}

function keyProver({ plan, outputs }: Program): (places: readonly number[]) => boolean {
  const proven = new Map<string, boolean>();
  const prove = (key: Program['outputs']): boolean =>
    key.every(({ expr }) => isNeverNull(expr, notNullColumns(plan))) &&
    identifies(new Set(key.map(({ name }) => name)), { kind: 'project', input: plan, outputs });
  return (places) => {
    const id = places.join();
    if (!proven.has(id)) proven.set(id, prove(places.map((place) => outputs[place])));
    return proven.get(id) === true;
  };
}

export class Output {
  readonly #columns: readonly Column[];
  readonly #solutions: Solutions;
  readonly #finisher: Finisher;

  constructor(dataflow: Dataflow, program: Program) {
    this.#columns = solutionColumns(program);
    this.#solutions = sortedSolutions(dataflow, program);
    this.#finisher = new Finisher(program, keyProver(program));
  }

  /**
   * To be called after a close. ISTREAM and DSTREAM compare with the call before. At the first call they may be given
   * the solutions of another plan to compare with.
   */
  at(time: number, pastEnd: boolean, before?: Answer): FreshAnswer {
    const solutions = { columns: this.#columns, rows: this.#solutions(before !== undefined) };
    return this.#finisher.answer(solutions, time, before, pastEnd);
  }
}
