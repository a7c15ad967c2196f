// Runs a program that has no windows, and gives its answer in parts, as fast as they are taken.

import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Answer } from '../../engine/answer.js';
import { Dataflow } from '../../engine/dataflow.js';
import { Meter } from '../../engine/meter.js';
import type { Program } from '../../engine/program.js';
import { RunningQuery } from '../../engine/running-query.js';
import { readsResident } from '../../plan/analyses/resident.js';
import { columnsOf } from '../../plan/columns.js';
import type { Scan } from '../../plan/plan.js';
import type { Batch } from '../../values/batch.js';
import { concat } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import type { ValueFaults } from '../../values/value-faults.js';
import { Pacer } from './pacer.js';

/** An answer of up to so many rows is one part, and so comes in the order that a subscription has. */
const ROWS_A_PART = 20_000;
/** Of an answer that has to be whole before any of it can be given. */
const MOST_HELD = 2_000_000;

/** What the program makes of some rows of its plan. */
function finished(program: Program, batches: readonly Batch[]): Answer {
  const columns = columnsOf(program.plan).map(({ name, type }) => ({ name, type, from: name }));
  const plan: Scan = { kind: 'scan', source: { kind: 'table', name: 'solutions', columns }, columns };
  const tables = new Map([[plan.source.name, concat(batches, columns.length)]]);
  return new RunningQuery({ ...program, plan, tables }).next() as Answer;
}

/** There is at least one part. The signal, or leaving the loop, cancels what has been asked of databases. */
export async function* answerOnce(
  program: Program,
  faults: ValueFaults,
  signal?: AbortSignal,
): AsyncGenerator<Answer, void> {
  const stop = new AbortController();
  const cancel = (): void => stop.abort();
  const isStreamable = program.order.length === 0 && !program.template;
  const isDivisible = isStreamable && readsResident(program.plan);
  const held: Batch[] = [];
  let size = 0;
  signal?.throwIfAborted();
  signal?.addEventListener('abort', cancel);
  try {
    const pacing = new Pacer();
    const dataflow = new Dataflow(program.tables, program.tick, undefined, { signal: stop.signal, pacing });
    const meter = new Meter('the query', program.limits, program.tables);
    const watched = <Result>(work: () => Result): Result => meter.during(() => faults.during(work));
    const hold = (rows: Batch): void => {
      size += held[held.push(rows) - 1].size;
      meter.take(rows);
    };
    meter.add(() => [...dataflow.parts, pacing, held]);
    watched(() => dataflow.connect(program.plan, hold));
    watched(() => dataflow.open(0));
    for (; !watched(() => dataflow.close(0)); watched(() => dataflow.resume())) {
      if (isDivisible && size > ROWS_A_PART) {
        size = 0;
        yield finished(program, held.splice(0));
      } else if (!isStreamable && size > MOST_HELD) {
        const message = `a query with ORDER BY, CONSTRUCT or DESCRIBE may have ${MOST_HELD} solutions at most`;
        throw new OntideError('limit', message, undefined, 'Add a LIMIT, or ask for a shorter stretch of time.');
      }
      await dataflow.waiting;
      // Rows in memory are there at once, and would leave no turn for anything else.
      await nextTurn();
      signal?.throwIfAborted();
    }
    yield finished(program, held);
  } finally {
    signal?.removeEventListener('abort', cancel);
    cancel();
  }
}
