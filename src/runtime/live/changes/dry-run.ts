// What a query would gain and lose by a new plan: both plans are run over the row log, for one instant.

import { emptyAnswer, type Answer } from '../../../engine/answer.js';
import { difference } from '../../../engine/output/difference.js';
import { answerColumns } from '../../../engine/output/output.js';
import type { Program } from '../../../engine/program.js';
import { RunningQuery } from '../../../engine/running-query.js';
import { historyFor, type History } from '../supply/history.js';
import { Supply } from '../supply/supply.js';

/** A query's latest instant, or for one that reads no stream the time by the clock, and what its windows then hold. */
export interface Moment {
  readonly time: number;
  readonly history: History;
  /** The time of the first event on its source streams. */
  readonly began: number;
  /** Until this is called, the log keeps its rows. */
  readonly release: () => void;
}

/** Whole answers are compared, whatever the stream operator. */
export interface Effect {
  readonly query: string;
  /** Absent if it reads no stream, or has had no instant. */
  readonly time?: number;
  readonly added: Answer;
  readonly removed: Answer;
}

/** Work that may have to wait for the row log or a database. */
type Reading<Result> = Generator<Promise<void> | undefined, Result>;

/** `next`, with a pause for as long as it waits for a database. */
function* patiently(running: RunningQuery, limit?: number): Reading<Answer | undefined> {
  for (;;) {
    const answer = running.next(limit);
    if (answer || !running.waiting) return answer;
    yield running.waiting;
  }
}

export function* answerAt(program: Program, moment: Moment | undefined): Reading<Answer> {
  const nothing = emptyAnswer(answerColumns(program));
  if (!moment) return nothing;
  const { time, history, began } = moment;
  if (program.windows.length === 0) {
    return (yield* patiently(new RunningQuery(program, { now: time, whole: true, takesTurns: true }))) ?? nothing;
  }
  const probe = new RunningQuery(program, { after: time, began, whole: true, role: 'probe', takesTurns: true });
  const supply = new Supply(historyFor(program, history, time), { after: time });
  supply.attach(probe, program);
  try {
    for (let step; (step = supply.step(time));) {
      yield step === true ? undefined : step;
      yield* patiently(probe, time);
    }
    return probe.peek() ?? nothing;
  } finally {
    supply.close();
  }
}

export function* effectOf(query: string, old: Program, next: Program, moment: Moment | undefined): Reading<Effect> {
  const before = yield* answerAt(old, moment);
  yield;
  const after = yield* answerAt(next, moment);
  yield;
  return { query, time: old.windows.length > 0 ? moment?.time : undefined, ...difference(before, after) };
}
