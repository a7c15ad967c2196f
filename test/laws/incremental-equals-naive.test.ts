import { describe } from 'vitest';
import { replay } from '../../src/index.js';
import { evaluate } from '../reference/evaluate.js';
import type { Answer } from '../reference/scenario.js';
import { writeProject } from '../support/project.js';
import { answerOf, expectSameAnswers } from './answers.js';
import { filesOf } from './files.js';
import { law } from './law.js';

describe('law 1: incremental equals naive', () => {
  law('a replay gives the answers of plain SPARQL, asked afresh at every instant', 400, async (scenario) => {
    const answers: Answer[] = [];
    for await (const answer of replay(writeProject(filesOf(scenario)))) answers.push(answerOf(answer));
    expectSameAnswers(answers, evaluate(scenario));
  });
});
