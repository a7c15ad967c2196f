// Sets up the plans of an evaluation, each with its own way into the row log.

import { RunningQuery } from '../../../engine/running-query.js';
import { JobRun } from '../jobs/job-run.js';
import { historyFor, type History } from '../supply/history.js';
import { Supply } from '../supply/supply.js';
import type { Assignment, Run } from './assignment.js';
import type { Evaluation } from './evaluation.js';
import { retry } from './outage.js';
import type { Reign } from './reign.js';
import { Succession } from './succession.js';
import { Successor } from './successor.js';
import type { Era } from './timeline.js';

type Start = Assignment & Pick<Run, 'history' | 'opening' | 'began'>;

function firstReign(era: Era, run: Start, now: number): Reign {
  const { timeline, after, whole, givesCheckpoints, opening, history } = run;
  if (era.job) {
    const job = new JobRun(era.job, era.program, { steps: timeline, after, whole });
    return { era, after, running: job, supply: job };
  }
  const { wholeFrom, checkpoint } = history;
  const options = { after, whole, began: run.began(), wholeFrom, checkpoint, givesCheckpoints, now, retry };
  const running = new RunningQuery(era.program, { ...options, takesTurns: true });
  const supply = new Supply(history, { after, opening, retry });
  supply.attach(running, era.program);
  return { era, after, running, supply };
}

/** The plan that stood at `after`, and those that have followed it. `now` is in ticks. */
export function plansFor(run: Start, now: number, isStarved: boolean): Succession {
  const { timeline, after, whole, givesCheckpoints, opening } = run;
  const [era, ...later] = timeline.erasFrom(after);
  const history = historyFor(era.program, run.history, after);
  const plans = new Succession(firstReign(era, { ...run, history }, now), era.job ? [] : history.shortfalls);
  later.forEach((next, i) => {
    const start = { after: Math.max(after, next.after), opening, whole, givesCheckpoints, steps: timeline, isStarved };
    plans.add(new Successor(next, later[i - 1] ?? era, history, start));
  });
  return plans;
}

/** When a new plan fills its windows. Up to `present`, every instant is complete. */
export function successionTime({ after, opening, progress = -Infinity }: Evaluation, present: number): number {
  // Before any watermark, a run may have given the instants of a stream's history.
  return Math.max(present > -Infinity || opening ? present : progress, after);
}

export function successorFor(
  evaluation: Evaluation,
  era: Era,
  history: History,
  after: number,
  now: number,
  isStarved: boolean,
): Successor {
  const { timeline, whole, opening, ledger } = evaluation;
  const lastStep = timeline.latestStep(after);
  const givesCheckpoints = ledger !== undefined;
  const start = { after, opening, lastStep, whole, now, givesCheckpoints, steps: timeline, isStarved };
  return new Successor(era, timeline.era, history, start);
}
