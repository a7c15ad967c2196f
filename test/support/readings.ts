// Rows in, a query, a small table out, over one stream of readings.

import type * as RDF from '@rdfjs/types';
import { replay } from '../../src/index.js';
import { EX, type Files, PREFIXES, writeProject } from './project.js';

export interface TimedBindings {
  readonly time?: string | Date;
  readonly bindings: readonly Record<string, RDF.Term>[];
}

/**
 * A project with the stream <s> and the query `q`. `rows` is like `5@1 7@4`: the value 5 at second 1, then 7 at 4.
 * Each row is an observation of its own, with the triple `?o :v value`. `query` may use the usual prefixes.
 */
export function readingsProject(rows: string, query: string, type = 'integer'): Files {
  const lines = rows.split(/\s+/).map((row, id) => `${id},${row.replace('@', ',')}\n`);
  return {
    'ontide.yaml': `
streams:
  s:
    from: s.csv
    columns: { id: integer, v: ${type}, t: integer }
    time: { column: t, unit: s }
    key: [id, t]
mappings: [mapping.ttl]
queries: [q.rq]
`,
    's.csv': `id,v,t\n${lines.join('')}`,
    'mapping.ttl': `${PREFIXES}
:readings rr:logicalTable [ rr:tableName "s" ] ;
  rr:subjectMap [ rr:template "${EX}o/{id}/{t}" ] ;
  rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .`,
    'q.rq': PREFIXES + query,
  };
}

function cell(term: RDF.Term): string {
  if (term.termType !== 'Literal') return term.value.replace(EX, ':');
  return term.datatype.value.endsWith('#double') || term.datatype.value.endsWith('#decimal')
    ? String(Number(term.value))
    : term.value;
}

/** One line for each row, such as `10: n=2 sum=12` at second 10. Variables, and an instant's rows, are sorted. */
export function linesOf({ time, bindings }: TimedBindings): string[] {
  const instant = time === undefined ? '' : `${new Date(time).getTime() / 1000}: `;
  return bindings
    .map((binding) => Object.entries(binding).map(([name, term]) => `${name}=${cell(term)}`))
    .map((cells) => instant + cells.sort().join(' '))
    .sort();
}

/** Replays a project and gives its answers as `linesOf` spells them. */
export async function answersOf(files: Files): Promise<string[]> {
  const lines: string[] = [];
  for await (const answer of replay(writeProject(files))) lines.push(...linesOf(answer));
  return lines;
}
