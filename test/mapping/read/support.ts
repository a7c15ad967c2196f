// Runs a small project's mappings from its files to its answers.

import { replay } from '../../../src/index.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { fromRdfjs } from '../../../src/values/rdfjs.js';
import type { Fault } from '../../languages/support.js';
import { faultOf, showTerm } from '../../languages/support.js';
import type { Files } from '../../support/project.js';
import { writeProject } from '../../support/project.js';

const ALL_QUADS = 'SELECT ?s ?p ?o ?g { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }';

/** The triples of each event, for a stream named `r`. */
export const ALL_EVENTS = 'SELECT ?s ?p ?o FROM NAMED WINDOW :w ON <r> [NOW] { WINDOW :w { ?s ?p ?o } }';

/** One line long, so that positions are easy to count. */
export function prefixes(rml = 'http://w3id.org/rml/'): string {
  const known = { '': 'http://e/', rr: 'http://www.w3.org/ns/r2rml#', xsd: 'http://www.w3.org/2001/XMLSchema#', rml };
  const declarations = Object.entries(known).map(([prefix, iri]) => `PREFIX ${prefix}: <${iri}>`);
  return `${declarations.join(' ')}\n`;
}

/** The rows of all answers, sorted, and the warnings about the project. */
export async function run(files: Files, query = ALL_QUADS): Promise<{ rows: string[]; warnings: string[] }> {
  const settings = `${String(files['ontide.yaml'] ?? 'mappings: [m.ttl]')}\nqueries: ['*.rq']`;
  const folder = writeProject({ ...files, 'ontide.yaml': settings, 'q.rq': prefixes() + query });
  const rows: string[] = [];
  for await (const { bindings } of replay(folder, { queries: ['q'] })) {
    for (const binding of bindings) {
      const terms = Object.values(binding).flatMap((term) => (term ? [showTerm(fromRdfjs(term))] : []));
      rows.push(terms.join(' '));
    }
  }
  const { warnings } = await loadProject(folder);
  return { rows: rows.sort(), warnings: warnings.map(({ message, hint }) => `${message}. ${hint ?? ''}`) };
}

export async function rowsOf(files: Files, query?: string): Promise<string[]> {
  return (await run(files, query)).rows;
}

export async function refusalOf(files: Files): Promise<Fault> {
  const error: unknown = await run(files).then(
    () => new Error('it was accepted'),
    (thrown: unknown) => thrown,
  );
  return faultOf(() => {
    throw error;
  });
}
