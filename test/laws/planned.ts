// A replay of the query `q`, with or without the optimiser.

import { replay } from '../../src/index.js';
import { withTerms } from '../../src/runtime/answers/answer-terms.js';
import { compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { Replay } from '../../src/runtime/replay/replay.js';
import type { Answer } from '../reference/scenario.js';
import { isoTime } from '../reference/terms.js';
import { type Files, writeProject } from '../support/project.js';
import { answerOf, collect } from './answers.js';

export function replayedUntil(files: Files, until: number | undefined): Promise<Answer[]> {
  return collect(replay(writeProject(files), { until: until === undefined ? undefined : isoTime(until) }));
}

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
