// The W3C's entailment cases for OWL 2 QL and RDFS, with their data as a project's ontology.

import { fileURLToPath } from 'node:url';
import type { Note, Suite } from '../suite.js';
import { assertAgreement } from './agreement.js';
import { answersOf } from './answers.js';
import { readEntries, type EvaluationEntry } from './manifest.js';
import { factsOf, readQuery } from './query-file.js';
import { readResults, spellResults } from './results.js';

const MANIFEST = 'sparql11/entailment/manifest.ttl';
const TAGS = ['QL', 'RDFS'];

async function evaluate(entry: EvaluationEntry, note: Note): Promise<void> {
  const query = readQuery(entry.query);
  note('query', query);
  const ontologies = entry.data.map((url) => fileURLToPath(url));
  note('ontologies', ontologies.join('\n'));
  const expected = await readResults(entry.result);
  note('expected', spellResults(expected));
  const actual = (await answersOf({ query, settings: { ontologies }, format: 'ndjson' }))();
  note('actual', spellResults(actual));
  assertAgreement('the answer', expected, actual, factsOf(query));
}

export const W3C_ENTAILMENT: Suite = {
  name: 'w3c-entailment',
  leastRate: 0.9,
  cases: async (folder) =>
    (await readEntries(folder, [MANIFEST]))
      .filter((entry) => entry.kind === 'evaluation')
      .filter(({ tags }) => tags.some((tag) => TAGS.includes(tag)))
      .map((entry) => ({ name: entry.name, run: (note) => evaluate(entry, note) })),
};
