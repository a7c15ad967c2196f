// A replay's answers against those of the chase.

import { replay } from '../../src/index.js';
import { evaluate } from '../reference/evaluate.js';
import type { Answer, Scenario } from '../reference/scenario.js';
import { writeProject } from '../support/project.js';
import { collect, expectAmong, expectSameAnswers } from './answers.js';
import { filesOf } from './files.js';

export async function replayed(scenario: Scenario): Promise<{ answers: Answer[]; isIncomplete: boolean }> {
  let isIncomplete = false;
  const answers = await collect(
    replay(writeProject(filesOf(scenario)), {
      queries: ['q'],
      onWarning: ({ message }) => (isIncomplete ||= /incomplete/i.test(message)),
    }),
  );
  return { answers, isIncomplete };
}

export async function checkAgainstChase(scenario: Scenario): Promise<void> {
  expectSameAnswers(scenario.query, (await replayed(scenario)).answers, evaluate(scenario));
}

export async function checkUnlessIncomplete(scenario: Scenario): Promise<void> {
  const { answers, isIncomplete } = await replayed(scenario);
  if (!isIncomplete) expectSameAnswers(scenario.query, answers, evaluate(scenario), 'With no warning, Ontide');
}

/** For a query from which more facts never take an answer away. */
export async function checkBetweenChases(scenario: Scenario): Promise<void> {
  const { answers, isIncomplete } = await replayed(scenario);
  const most = evaluate(scenario);
  if (!isIncomplete) return expectSameAnswers(scenario.query, answers, most, 'With no warning, Ontide');
  expectAmong(answers, most, 'Ontide', 'the chase');
  expectAmong(
    evaluate({ ...scenario, infersAmongNamed: true }),
    answers,
    'Inference among named individuals',
    'Ontide',
  );
}
