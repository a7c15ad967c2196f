import { describe } from 'vitest';
import { Compiler } from '../../src/compiler/compiler.js';
import { RunningQuery } from '../../src/engine/running-query.js';
import { withTerms } from '../../src/runtime/answers/answer-terms.js';
import { type Project, loadProject } from '../../src/runtime/project.js';
import { decodeObjects } from '../../src/sources/decode.js';
import { sourceNamed } from '../reference/mapping.js';
import { acceptedRows, timeOf } from '../reference/rows.js';
import type { Answer, Scenario } from '../reference/scenario.js';
import { writeProject } from '../support/project.js';
import { answerOf, expectSameAnswers, withRows } from './answers.js';
import { filesOf } from './files.js';
import { law } from './law.js';

function answersOf(scenario: Scenario, project: Project, optimise: boolean): Answer[] {
  const [{ name, source }] = project.queries;
  const query = new Compiler(project).compile(name, source, { optimise });
  const running = new RunningQuery(query.program, project.tables);
  for (const stream of project.streams) {
    const rows = acceptedRows(sourceNamed(scenario, stream.source.name)).sort((a, b) => timeOf(a) - timeOf(b));
    running.append(stream.source.name, decodeObjects(stream, rows, Date.now).rows);
    running.advance(stream.source.name, Infinity);
  }
  const answers: Answer[] = [];
  for (let answer = running.next(); answer; answer = running.next()) {
    answers.push(answerOf(withTerms(name, answer, project.catalog.tick)));
  }
  return withRows(answers);
}

describe('the optimiser', () => {
  law('changes no answer', 150, async (scenario) => {
    const project = await loadProject(writeProject(filesOf(scenario, { pushed: true })));
    expectSameAnswers(answersOf(scenario, project, true), answersOf(scenario, project, false), 'The optimised plan');
  });
});
