// Loads the static RDF of a project, in its default graph and its named graphs.

import type { Triple } from '../../languages/rdf/document.js';
import { loadRdf } from '../../languages/rdf/load.js';
import { DEFAULT_GRAPH, STATIC_TRIPLES } from '../../plan/catalog.js';
import { batchOf } from '../../values/batch.js';
import type { Batch } from '../../values/batch.js';
import type { Diagnostic } from '../../values/errors.js';
import { iri } from '../../values/term.js';
import type { Term } from '../../values/term.js';
import { RDFS } from '../../values/vocabulary.js';
import { findSomeFiles, readText } from './files.js';
import type { FoundFile } from './files.js';
import { checkIri } from './schema.js';
import type { ProjectSettings } from './schema.js';
import type { ProjectText } from './text.js';

interface DataFile {
  readonly file: FoundFile;
  /** The IRI of the graph that takes the file's default graph. */
  readonly graph?: string;
}

/** A file counts once for each graph that it is read into. */
export function findData(text: ProjectText, folder: string, { data = [] }: ProjectSettings): DataFile[] {
  const found = data.flatMap(({ from, graph }, i) => {
    if (graph !== undefined) checkIri(text, ['data', i, 'graph'], graph);
    return findSomeFiles(folder, from, text.locate(['data', i, 'from'])).map((file) => ({ file, graph }));
  });
  return [...new Map(found.map((entry) => [`${entry.graph ?? ''} ${entry.file.path}`, entry])).values()];
}

/** For a project with no `ontologies`, whose author may well expect the data's own hierarchy to count. */
export function hierarchyWarnings(text: ProjectText, { vectors: [, predicates] }: Batch): Diagnostic[] {
  const present = new Set<unknown>(predicates);
  const used = ['subClassOf', 'subPropertyOf'].find((name) => present.has(iri(RDFS + name)));
  if (used === undefined) return [];
  const hint = 'To reason with it, list its file under "ontologies" too. Otherwise write "ontologies: []".';
  return [text.warning(['data'], `the data has rdfs:${used}, but only ontologies are used for reasoning`, hint)];
}

/** The rows of STATIC_TRIPLES, and the names of the graphs. `facts` join the default graph. */
export async function loadData(
  files: readonly DataFile[],
  facts: readonly Triple[],
): Promise<{ rows: Batch; graphs: Term[] }> {
  const rows = new Map<string, Term[]>();
  const graphs = new Set<Term>();
  const add = ({ subject, predicate, object }: Triple, graph: Term): void => {
    graphs.add(graph);
    // Only the object can be a literal, so only it can hold a space.
    rows.set(`${graph} ${subject} ${predicate} ${object}`, [subject, predicate, object, graph]);
  };
  for (const { file, graph } of files) {
    const document = await loadRdf(readText(file), { base: graph });
    const home = graph === undefined ? DEFAULT_GRAPH : iri(graph);
    graphs.add(home);
    for (const triple of document.triples) add(triple, document.graphs.get(triple) ?? home);
  }
  for (const fact of facts) add(fact, DEFAULT_GRAPH);
  graphs.delete(DEFAULT_GRAPH);
  return { rows: batchOf([...rows.values()], STATIC_TRIPLES.columns.length), graphs: [...graphs] };
}
