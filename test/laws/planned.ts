// A replay of the query `q`, with or without the optimiser.

import { withTerms } from '../../src/runtime/answers/answer-terms.js';
import { compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { Replay } from '../../src/runtime/replay/replay.js';
import type { Answer } from '../reference/scenario.js';
import { answerOf } from './answers.js';

export async function plannedAnswers(folder: string, optimise: boolean): Promise<Answer[]> {
  const project = await loadProject(folder);
  const compiler = compilerFor(project);
  const chosen = project.queries.filter(({ name }) => name === 'q');
  const queries = chosen.map(({ name, source }) => compiler.compile(name, source, { optimise }));
  const answers: Answer[] = [];
  for await (const spell of new Replay(project, compiler, queries, {}).spells()) {
    for (const { query, answer } of spell) answers.push(answerOf(withTerms(query.name, answer, project.catalog.tick)));
  }
  return answers;
}
