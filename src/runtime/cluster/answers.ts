// A job's records as the solutions that the engine would have found.

import type { Answer } from '../../engine/answer.js';
import { asTerms } from '../../engine/output/difference.js';
import { sorter } from '../../engine/sort.js';
import { readSink } from '../../flink/answers/access.js';
import type { Following } from '../../flink/answers/vigil.js';
import type { Shape } from '../../flink/answers/shape.js';
import { unpack } from '../../flink/answers/shape.js';
import type { Sink } from '../../flink/answers/sink.js';
import { rowsWhenEmpty } from '../../flink/answers/when-empty.js';
import type { Plan } from '../../plan/plan.js';
import type { Window } from '../../plan/window.js';
import type { Batch } from '../../values/batch.js';
import { batchOf } from '../../values/batch.js';
import type { Column } from '../../values/value.js';
import { Timing } from '../../windows/timing.js';

/** It answers the instants in `from <= t < until`. */
export interface AnsweringJob {
  readonly sink: Sink;
  readonly shape: Shape;
  readonly from?: number;
  readonly until?: number;
}

export interface Step<Given extends Answer = Answer> {
  /** At the next instant. Those that are passed over have no rows. */
  readonly answer?: Given & { readonly time: number };
  /** All instants up to this one have been given. */
  readonly progress: number | undefined;
  /** The next possible instant, which is the watermark of the query's output. Infinity after the query's last. */
  readonly watermark: number;
}

export interface Reading extends Following {
  /** Only later instants are given. */
  readonly after?: number;
}

/** The times at which a query answers. */
export class Schedule {
  readonly #all: readonly Timing[];
  readonly #scheduled: readonly Timing[];
  /** The tick after a NOW window's rows is an instant for ISTREAM and DSTREAM. */
  readonly #seesEmptying: boolean;

  constructor({ windows: packed, tick, operator }: Shape) {
    const windows = unpack(packed) as Window[];
    this.#all = windows.map((window) => new Timing(window, tick));
    this.#scheduled = this.#all.filter(({ isScheduled }) => isScheduled);
    this.#seesEmptying = operator !== 'rstream' && windows.some(({ momentary }) => momentary);
  }

  /** The first time after `time` that may be an instant. */
  after(time: number): number {
    return Math.min(...this.#all.map((timing) => timing.next(time)));
  }

  atOrBefore(time: number): number {
    return Math.max(...this.#all.map((timing) => timing.latest(time)));
  }

  /** The first instant after `time`, if none of them has a mark. */
  unmarkedAfter(time: number, isMarked: boolean): number {
    return isMarked && this.#seesEmptying ? time + 1 : Math.min(...this.#scheduled.map((timing) => timing.next(time)));
  }
}

function solutionColumns({ outputs, cells, template }: Shape): Column[] {
  return outputs.map(({ name }, i) => ({ name: name.slice(1), type: template ? 'term' : cells[i].type }));
}

/** From an instant's rows as the job has them. */
function solver(shape: Shape): (cells: Batch, time: number) => Answer & { time: number } {
  const columns = solutionColumns(shape);
  const sort = sorter(shape.cells, shape.order);
  return (cells, time) => {
    const { size, vectors } = sort(cells);
    const rows = { size, vectors: vectors.slice(0, columns.length) };
    return { time, columns, rows: shape.template ? asTerms(rows, shape.cells.slice(0, columns.length)) : rows };
  };
}

/**
 * The whole solutions, in order, with neither stream operator nor template. It gives the job's first instant, the first
 * after `after`, and each at which there are solutions or they have just gone. It ends when the job's last instant is
 * complete, or the job has finished.
 */
export async function* readSolutions(job: AnsweringJob, reading: Reading = {}): AsyncGenerator<Step> {
  const { sink, shape, from = -Infinity, until = Infinity } = job;
  const schedule = new Schedule(shape);
  const solve = solver(shape);
  const plan = shape.whenEmpty === undefined ? undefined : (unpack(shape.whenEmpty) as Plan);
  const unmarked = plan ? rowsWhenEmpty(plan, shape.tick) : (): Batch => batchOf([], shape.cells.length);
  const end = shape.last ?? Infinity;
  // Nothing need be waited for between the last instant and `until`.
  const last = schedule.atOrBefore(Math.min(until - 1, end));
  let done = Math.max(reading.after ?? -Infinity, from - 1, (shape.first ?? -Infinity) - 1);
  let isMarked = false;
  let hasBegun = shape.first !== undefined || job.from !== undefined;
  const stepTo = (time: number, answer?: Step['answer']): Step => {
    done = time;
    const next = schedule.after(time);
    const progress = schedule.atOrBefore(time);
    return {
      answer,
      progress: Number.isFinite(progress) ? progress : undefined,
      watermark: next > end ? Infinity : next,
    };
  };
  function* unmarkedTo(limit: number): Generator<Step> {
    for (let time; (time = schedule.unmarkedAfter(done, isMarked)) <= limit && Number.isFinite(time);) {
      reading.signal?.throwIfAborted();
      isMarked = false;
      yield stepTo(time, solve(unmarked(time), time));
      if (!plan) break;
    }
  }

  for await (const { instant, isFirst, rows } of readSink(sink, { after: done, last, cells: shape.cells }, reading)) {
    if (hasBegun || !isFirst) yield* unmarkedTo(Math.min(instant - 1, last));
    hasBegun = true;
    if (instant > last) break;
    isMarked = true;
    yield stepTo(instant, solve(rows, instant));
  }
  // Where no last instant is known, the answers end with the marks.
  const limit = last < Infinity ? last : done;
  if (hasBegun) yield* unmarkedTo(limit);
  const step = stepTo(limit);
  yield last < Infinity ? step : { ...step, watermark: Infinity };
}
