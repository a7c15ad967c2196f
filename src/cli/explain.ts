// `ontide explain`: prints queries after each stage of their compilation.

import { explain } from '../compiler/explain.js';
import { compileChosen, compilerFor, projectWarnings, withUpstream } from '../runtime/compilation.js';
import { loadProject } from '../runtime/project/project.js';
import { reportWarning, say } from './report.js';

export async function explainQueries(path: string, names?: readonly string[]): Promise<void> {
  const project = await loadProject(path);
  const compiler = compilerFor(project);
  const queries = compileChosen(project, compiler, names);
  projectWarnings(project, compiler, withUpstream(project, compiler, queries)).forEach(reportWarning);
  if (queries.length === 0) say(`${project.file} names no query.`);
  process.stdout.write(queries.map((query) => `${explain(query).trimEnd()}\n`).join('\n'));
}
