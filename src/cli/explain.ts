// `ontide explain`: prints queries after each stage of their compilation.

import type { CompiledQuery } from '../compiler/compiler.js';
import { explain } from '../compiler/explain.js';
import { isPart } from '../compiler/languages.js';
import { compileChosen, compilerFor, projectWarnings, withUpstream } from '../runtime/compilation.js';
import { loadProject } from '../runtime/project/project.js';
import { reportWarning, say } from './report.js';

export async function explainQueries(path: string, names?: readonly string[]): Promise<void> {
  const project = await loadProject(path);
  const compiler = compilerFor(project);
  const queries = compileChosen(project, compiler, names);
  const all = withUpstream(project, compiler, queries);
  projectWarnings(project, compiler, all).forEach(reportWarning);
  if (queries.length === 0) say(`${project.file} names no query.`);
  const withParts = (query: CompiledQuery): CompiledQuery[] => [
    query,
    ...all.filter((each) => isPart(each) && query.program.derived.includes(each.name)).flatMap(withParts),
  ];
  process.stdout.write(
    [...new Set(queries.flatMap(withParts))].map((query) => `${explain(query).trimEnd()}\n`).join('\n'),
  );
}
