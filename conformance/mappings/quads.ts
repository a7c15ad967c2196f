// The quads that a mapping case expects, and those that its project gives.

import { fromTerm, toTerm } from '../../src/values/lexical.js';
import type { Term } from '../../src/values/term.js';
import { blank, iri, languageLiteral, literal } from '../../src/values/term.js';
import type { Row } from '../compare.js';
import type { Run } from '../w3c/answers.js';
import { answersOf } from '../w3c/answers.js';

export type MappedProject = Pick<Run, 'settings' | 'files'>;

const ALL_QUADS = 'SELECT ?s ?p ?o ?g { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }';

const TERM = /<(?<iri>[^>]*)>|_:(?<label>\S+)|(?<text>"(?:[^"\\]|\\.)*")(?:\^\^<(?<datatype>[^>]*)>|@(?<tag>[\w-]+))?/g;

function termOf({ groups }: RegExpExecArray): Term {
  const { iri: name, label, text = '""', datatype, tag }: Partial<Record<string, string>> = groups ?? {};
  if (name !== undefined) return iri(name);
  if (label !== undefined) return blank(label);
  const value = JSON.parse(text) as string;
  return tag === undefined ? literal(value, datatype) : languageLiteral(value, tag);
}

/** A literal keeps its datatype and takes the canonical spelling of its value. A time with no zone is in UTC. */
function byValue(row: Row): Row {
  return row.map((term) => {
    if (term === null) return null;
    const { type, value } = fromTerm(term);
    return toTerm(type, value);
  });
}

/** A strict parser of N-Quads will not do, since rml:UnsafeIRI is expected to give IRIs with spaces. */
export function expectedQuads(nquads: string): Row[] {
  const lines = nquads.split('\n').filter((line) => !/^\s*(#|$)/.test(line));
  const quads = lines.map((line) => byValue([...Array.from(line.matchAll(TERM), termOf), null].slice(0, 4)));
  return [...new Map(quads.map((quad) => [JSON.stringify(quad), quad])).values()];
}

/** A quad that is given twice stays twice, since that would be a fault. */
export async function mappedQuads(project: MappedProject): Promise<Row[]> {
  const answers = await answersOf({ ...project, query: ALL_QUADS, format: 'ndjson' });
  return answers().rows.map(byValue);
}
