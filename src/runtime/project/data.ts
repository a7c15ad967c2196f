// Loads the static RDF of a project, in its default graph and its named graphs.

import type { Triple } from '../../languages/rdf/document.js';
import { DEFAULT_GRAPH, STATIC_TRIPLES } from '../../plan/catalog.js';
import { batchOf } from '../../values/batch.js';
import type { Batch } from '../../values/batch.js';
import type { Diagnostic } from '../../values/errors.js';
import { iri } from '../../values/term.js';
import type { Term } from '../../values/term.js';
import { RDFS } from '../../values/vocabulary.js';
import { STRIDE, type Work } from '../work.js';
import type { DocumentFile, ProjectDocument } from './documents.js';
import { findSomeFiles } from './files.js';
import { checkIri } from './schema.js';
import type { ProjectSettings } from './schema.js';
import type { ProjectText } from './text.js';

/** A file counts once for each graph that it is read into. */
export function findData(text: ProjectText, folder: string, { data = [] }: ProjectSettings): DocumentFile[] {
  const found = data.flatMap(({ from, graph }, i) => {
    if (graph !== undefined) checkIri(text, ['data', i, 'graph'], graph);
    return findSomeFiles(folder, from, text.locate(['data', i, 'from'])).map((file) => ({ file, graph }));
  });
  return [...new Map(found.map((entry) => [`${entry.graph ?? ''} ${entry.file.path}`, entry])).values()];
}

/** What to say of data with these predicates, if its author may well expect a hierarchy in it to count. */
export function hierarchyIn(predicates: Iterable<unknown>): string | undefined {
  const present = new Set(predicates);
  const used = ['subClassOf', 'subPropertyOf'].find((name) => present.has(iri(RDFS + name)));
  return used && `the data has rdfs:${used}, but only ontologies are used for reasoning`;
}

/** For a project with no `ontologies`. */
export function hierarchyWarnings(text: ProjectText, { vectors: [, predicates] }: Batch): Diagnostic[] {
  const message = hierarchyIn(predicates);
  const hint = 'To reason with it, list its file under "ontologies" too. Otherwise write "ontologies: []".';
  return message ? [text.warning(['data'], message, hint)] : [];
}

/** The rows of STATIC_TRIPLES, and the names of the graphs. `facts` join the default graph. */
export function* staticRows(
  documents: readonly ProjectDocument[],
  facts: readonly Triple[],
): Work<{ rows: Batch; graphs: Term[] }> {
  const rows = new Map<string, Term[]>();
  const graphs = new Set<Term>();
  const add = ({ subject, predicate, object }: Triple, graph: Term): void => {
    graphs.add(graph);
    // Only the object can be a literal, so only it can hold a space.
    rows.set(`${graph} ${subject} ${predicate} ${object}`, [subject, predicate, object, graph]);
  };
  let count = 0;
  for (const { rdf, graph } of documents.filter(({ kind }) => kind === 'data')) {
    const home = graph === undefined ? DEFAULT_GRAPH : iri(graph);
    graphs.add(home);
    for (const triple of rdf.triples) {
      add(triple, rdf.graphs.get(triple) ?? home);
      if (++count % STRIDE === 0) yield;
    }
  }
  for (const fact of facts) {
    add(fact, DEFAULT_GRAPH);
    if (++count % STRIDE === 0) yield;
  }
  graphs.delete(DEFAULT_GRAPH);
  return { rows: batchOf([...rows.values()], STATIC_TRIPLES.columns.length), graphs: [...graphs] };
}
