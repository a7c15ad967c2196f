// A job's answers with their stream operator and template applied, as a server's evaluation would give them.

import type { Answer, FreshAnswer } from '../../../src/engine/answer.js';
import { emptyAnswer } from '../../../src/engine/answer.js';
import { Finisher } from '../../../src/engine/output/finisher.js';
import type { Following } from '../../../src/flink/answers/vigil.js';
import {
  readSolutions,
  Schedule,
  type AnsweringJob,
  type Reading,
  type Step,
} from '../../../src/runtime/cluster/answers.js';

export interface AnswerReading extends Reading {
  /** The last solutions of the plan before, which ISTREAM and DSTREAM compare the job's first with. */
  readonly before?: () => Promise<Answer | undefined>;
}

/** The job's solutions at its last instant up to `time`, if it has one. */
export async function solutionsAt(
  job: AnsweringJob,
  time: number,
  following: Following = {},
): Promise<Answer | undefined> {
  const instant = new Schedule(job.shape).atOrBefore(
    Math.min(time, (job.until ?? Infinity) - 1, job.shape.last ?? Infinity),
  );
  for await (const { answer } of readSolutions({ ...job, until: instant + 1 }, { ...following, after: instant - 1 })) {
    if (answer) return answer;
  }
  return undefined;
}

export async function* readAnswers(job: AnsweringJob, reading: AnswerReading = {}): AsyncGenerator<Step<FreshAnswer>> {
  const { shape } = job;
  const { after = -Infinity } = reading;
  const finisher = new Finisher(shape);
  const compares = shape.operator !== 'rstream';
  // A difference needs the instant before the first that is given.
  const start = compares ? new Schedule(shape).atOrBefore(after) - 1 : after;
  let before: Answer | undefined;
  for await (const { answer: solutions, ...step } of readSolutions(job, { ...reading, after: start })) {
    if (!solutions) yield step;
    else if (solutions.time > after) {
      if (compares) before ??= (await reading.before?.()) ?? emptyAnswer(solutions.columns);
      yield { ...step, answer: { ...finisher.answer(solutions, solutions.time, before), time: solutions.time } };
    }
    if (compares) before = solutions ?? before;
  }
}
