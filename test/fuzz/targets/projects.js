// A file of a project: it is loaded with the others, checked, and replayed for a few answers.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { explain } from '../../../dist/compiler/explain.js';
import { reportOn } from '../../../dist/ontology/report.js';
import { withTerms } from '../../../dist/runtime/answers/answer-terms.js';
import { cascadeFaults } from '../../../dist/runtime/cascade.js';
import { compileEach, compilerFor, projectWarnings } from '../../../dist/runtime/compilation.js';
import { initProject } from '../../../dist/runtime/init/init.js';
import { loadProject } from '../../../dist/runtime/project/project.js';
import { Replay } from '../../../dist/runtime/replay/replay.js';
import { withPrefixes } from '../corpus.js';
import { demand } from '../judge.js';

/** A query may rightly have answers without end. */
const MOST_ANSWERS = 40;

async function replay(project, compiler, queries, judge) {
  const run = new Replay(project, compiler, queries, {});
  let count = 0;
  for await (const spell of run.spells()) {
    for (const { query, answer } of spell) {
      withTerms(query.name, answer, project.catalog.tick);
      if (++count === MOST_ANSWERS) return;
    }
  }
  for (const warning of run.warnings) judge.remark(warning);
}

/** Compiles each query, and runs those that have no fault. */
export async function tryQueries(project, compiler, judge) {
  const { queries, faults } = compileEach(project, compiler);
  for (const fault of [...faults, ...cascadeFaults(queries)]) judge.refusal(fault);
  for (const query of queries) {
    for (const warning of query.warnings) judge.remark(warning);
    explain(query);
  }
  if (judge.isRefused) return queries;
  // A stream may have no file to replay, and a query may be stopped by a limit.
  await judge.attempt(() => replay(project, compiler, queries, judge), true);
  judge.isRefused = false;
  return queries;
}

export async function projectFile({ project: path, file, text, isBytes }, judge) {
  const original = existsSync(file) ? readFileSync(file) : undefined;
  writeFileSync(file, text, isBytes ? 'latin1' : 'utf8');
  let project;
  try {
    await judge.attempt(async () => {
      project = await loadProject(path);
      const compiler = compilerFor(project);
      const queries = await tryQueries(project, compiler, judge);
      for (const warning of projectWarnings(project, compiler, queries)) judge.remark(warning);
      reportOn(compiler.usages, queries);
    });
  } finally {
    if (original) writeFileSync(file, original);
    else rmSync(file);
    await project?.close();
  }
}

/** As an iterator and as a reference. */
export function jsonPath({ text }, judge) {
  const map = (name, iterator, reference) => `:${name} rml:logicalSource [ rml:iterator ${JSON.stringify(iterator)} ;
    rml:source [ rml:root rml:MappingDirectory ; rml:path "rooms.json" ] ; rml:referenceFormulation rml:JSONPath ] ;
    rml:subject :s ; rml:predicateObjectMap [ rml:predicate :p ; rml:objectMap [ rml:reference ${JSON.stringify(reference)} ] ] .\n`;
  const mapping = withPrefixes(map('a', text, '$.id') + map('b', '$', text));
  return projectFile({ project: 'small/mapping.yaml', file: 'small/given.ttl', text: mapping }, judge);
}

/** What `ontide init` writes for a file must have no fault. */
export async function init({ file, text }, judge) {
  rmSync('new', { recursive: true, force: true });
  mkdirSync('new');
  writeFileSync(`new/${file}`, text, 'latin1');
  // A file with no time in it is at fault as a whole.
  if (!(await judge.attempt(() => initProject(file, resolve('new'), {}), true))) return;
  const project = await loadProject('new');
  await tryQueries(project, compilerFor(project), judge);
  demand(!judge.isRefused, 'init wrote a query with a fault', judge.way);
}
