// The W3C's query evaluation and syntax cases, with their data as a project's static data.

import { fileURLToPath } from 'node:url';
import { loadProject } from '../../src/runtime/project/project.js';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { formatDiagnostic, OntideError } from '../../src/values/errors.js';
import { withProject, type Note, type Suite } from '../suite.js';
import { assertAgreement } from './agreement.js';
import { answersOf, formatFor } from './answers.js';
import { readEntries, type EvaluationEntry, type SyntaxEntry } from './manifest.js';
import { factsOf, readQuery } from './query-file.js';
import { readResults, spellResults } from './results.js';

async function evaluate(entry: EvaluationEntry, note: Note): Promise<void> {
  const query = readQuery(entry.query);
  note('query', query);
  const facts = factsOf(query);
  // Ontide never fetches a graph, so the files that FROM names are loaded as graphs of the project.
  const graphs = new Set([...entry.namedGraphs, ...facts.dataset]);
  const data = [
    ...entry.data.map((url) => ({ from: fileURLToPath(url) })),
    ...[...graphs].map((url) => ({ from: fileURLToPath(url), graph: url })),
  ];
  note('data', JSON.stringify(data, undefined, 2));
  const expected = await readResults(entry.result);
  note('expected', spellResults(expected));
  const actual = (await answersOf({ query, settings: { data }, format: formatFor(entry.result) }))();
  note('actual', spellResults(actual));
  assertAgreement('the answer', expected, actual, facts);
}

/** The compiler's objection to the query, if it has one, in a project with these empty graphs. */
function objectionTo(query: string, graphs: readonly string[]): Promise<OntideError | undefined> {
  const settings = { data: graphs.map((graph) => ({ from: 'empty.ttl', graph })), queries: ['query.rq'] };
  const files = { 'ontide.yaml': JSON.stringify(settings), 'empty.ttl': '', 'query.rq': query };
  return withProject(files, async (folder) => {
    const project = await loadProject(folder);
    try {
      compileChosen(project, compilerFor(project));
      return undefined;
    } catch (error) {
      if (error instanceof OntideError) return error;
      throw error;
    }
  });
}

async function checkSyntax(entry: SyntaxEntry, note: Note): Promise<void> {
  const query = readQuery(entry.query);
  note('query', query);
  const objection = await objectionTo(query, entry.wellFormed ? factsOf(query).dataset : []);
  if (objection) note(objection.code, formatDiagnostic(objection));
  if (entry.wellFormed) {
    if (objection) throw new Error(`refused as ${objection.code}: ${objection.message}`);
  } else if (!objection) {
    throw new Error('the query was accepted');
  } else if (objection.code !== 'syntax' && objection.code !== 'invalid') {
    throw new Error(`refused as ${objection.code}, and not for its fault: ${objection.message}`);
  } else if (!objection.location) {
    throw new Error(`refused with no position: ${objection.message}`);
  }
}

export const W3C_SPARQL: Suite = {
  name: 'w3c-sparql',
  leastRate: 0.98,
  cases: async (folder) =>
    (await readEntries(folder)).map((entry) => ({
      name: entry.name,
      run: (note) => (entry.kind === 'syntax' ? checkSyntax(entry, note) : evaluate(entry, note)),
    })),
};
