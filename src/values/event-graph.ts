// An event of an RDF stream is one row, whose one cell holds its whole graph. So watermarks, the row log and count
// windows treat it as they treat any row, and only a scan takes it apart.

import type { Term } from './term.js';

/** `terms` has the subject, predicate and object of each triple in turn. */
export function packGraph(terms: readonly Term[]): string {
  return JSON.stringify(terms);
}

export function unpackGraph(cell: string): Term[] {
  return JSON.parse(cell) as Term[];
}
