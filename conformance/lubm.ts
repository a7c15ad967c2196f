// The Lehigh University Benchmark: Lehigh's queries and answers, over LUBM(1) as tables under Ontop's mapping.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import { iri, literal, type Term } from '../src/values/term.js';
import { difference } from './compare.js';
import { readDatabase, type Database } from './mappings/database.js';
import type { Case, Suite } from './suite.js';
import { answersOf } from './w3c/answers.js';
import { spellResults, type Results } from './w3c/results.js';

/** One vocabulary has two namespaces: that of Lehigh's queries and ontology, and that of the mapping. */
const LEHIGH = 'http://www.lehigh.edu/~zhp2/2004/0401/univ-bench.owl#';
const ONTOP = 'http://swat.cse.lehigh.edu/onto/univ-bench.owl#';

const FULL_ONTOLOGY = 'reference/ontology/univ-bench.ttl';
const ALL_QUERIES = Array.from({ length: 14 }, (_, index) => index + 1);

interface Variant {
  readonly name: string;
  readonly ontology: string;
  /** The ontology's. The mapping and the queries are brought into it. */
  readonly namespace: string;
  readonly queries: readonly number[];
  readonly editMapping?: (mapping: string) => string;
}

/** The mapping states two things that OWL 2 QL cannot infer: who is a chair, and the university of a research group. */
function withoutShortcuts(mapping: string): string {
  const shortcuts = [/a :Chair ;/, /; :subOrganizationOf <http:\/\/www\.University\{uniid\}\.edu>/];
  return shortcuts.reduce((text, shortcut) => {
    if (!shortcut.test(text)) throw new Error(`the mapping does not have ${shortcut.source}`);
    return text.replace(shortcut, '');
  }, mapping);
}

const VARIANTS: readonly Variant[] = [
  { name: 'ql', ontology: 'ontop/lubm.owl', namespace: ONTOP, queries: ALL_QUERIES },
  { name: 'ql-iswc', ontology: 'relational/univ-benchQL.owl', namespace: ONTOP, queries: ALL_QUERIES },
  { name: 'full', ontology: FULL_ONTOLOGY, namespace: LEHIGH, queries: ALL_QUERIES },
  { name: 'inferred', ontology: FULL_ONTOLOGY, namespace: LEHIGH, queries: [11, 12], editMapping: withoutShortcuts },
];

/** Lehigh's files do not mark IRIs, and one with no rows has no header. */
function readAnswers(text: string, variablesOfQuery: readonly string[]): Results {
  if (text.startsWith('NO ANSWERS')) return { variables: variablesOfQuery, rows: [] };
  const [variables, ...rows] = parseCsv(text, { skip_empty_lines: true });
  const termOf = (cell: string): Term => (cell.startsWith('http://') ? iri(cell) : literal(cell));
  return { variables, rows: rows.map((row) => row.map(termOf)) };
}

function caseOf(folder: string, { tables, files }: Database, variant: Variant, number: number): Case {
  const read = (path: string): string => readFileSync(join(folder, path), 'utf8');
  const { namespace, editMapping = (mapping) => mapping } = variant;
  return {
    name: `${variant.name}/q${number}`,
    run: async (note) => {
      const query = read(`reference/queries/q${number}.rq`).replaceAll(LEHIGH, namespace);
      note('query', query);
      const mapping = editMapping(read('ontop/lubm.obda').replaceAll(ONTOP, namespace));
      const settings = { tables, mappings: ['lubm.obda'], ontologies: [join(folder, variant.ontology)] };
      const answers = await answersOf({ query, settings, files: { ...files, 'lubm.obda': mapping }, format: 'ndjson' });
      const actual = answers();
      note('actual', spellResults(actual));
      const expected = readAnswers(read(`reference/answers/answers_query${number}.csv`), actual.variables);
      note('expected', spellResults(expected));
      const [wanted, given] = [expected, actual].map(({ variables }) => variables.join(', '));
      const fault = wanted === given ? difference(expected.rows, actual.rows) : `expected ${wanted}, got ${given}`;
      if (fault !== undefined) throw new Error(fault);
    },
  };
}

export const LUBM: Suite = {
  name: 'lubm',
  leastRate: 1,
  cases: (suites) => {
    const folder = join(suites, 'lubm');
    const dumps = join(folder, 'relational/sql');
    const scripts = readdirSync(dumps).map((name) => readFileSync(join(dumps, name), 'latin1'));
    const database = readDatabase(scripts.join('\n'));
    return VARIANTS.flatMap((variant) => variant.queries.map((number) => caseOf(folder, database, variant, number)));
  },
};
