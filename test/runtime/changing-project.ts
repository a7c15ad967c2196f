// A project with the pushed streams <a> and <b>, whose rows are written as in `A5@1 B7@4`: an :A with the value 5 at
// second 1. Its ontology, `base`, makes each :A an :X, and its data, `site`, has :p1 an :A and :p2 a :B.

import { EX, PREFIXES, writeProject, type Files } from '../support/project.js';

export const B_IS_X = `${PREFIXES}:B rdfs:subClassOf :X .`;

/** Over the values of the things of some class. */
export function ofClass(name: string, window: string, { select = '?v', operator = 'RSTREAM' } = {}): string {
  return `${PREFIXES}REGISTER ${operator} :q AS SELECT ${select} FROM NAMED WINDOW :w ON <a> [${window}]
WHERE { WINDOW :w { ?o a ${name} ; :v ?v } }`;
}

/** `queries` has their texts by their names. */
export function changingProject(queries: Readonly<Record<string, string>>, files: Files = {}): string {
  const stream = (name: string): string => `
  ${name}:
    columns: { id: integer, kind: string, v: integer, t: integer }
    time: { column: t, unit: s }
    key: [id, t]`;
  const map = (name: string): string => `
:${name} rr:logicalTable [ rr:tableName "${name}" ] ;
  rr:subjectMap [ rr:template "${EX}${name}/{id}/{t}" ] ;
  rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "${EX}{kind}" ] ] ,
    [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .`;
  const texts = Object.entries(queries).map(([name, text]) => [`${name}.rq`, text.replace(':q AS', `:${name} AS`)]);
  return writeProject({
    'ontide.yaml': `streams:${stream('a')}${stream('b')}
mappings: [mapping.ttl]
ontologies: [base.ttl]
data: [site.ttl]
queries: [${texts.map(([file]) => file).join(', ')}]
`,
    'mapping.ttl': PREFIXES + map('a') + map('b'),
    'base.ttl': `${PREFIXES}:A rdfs:subClassOf :X .`,
    'site.ttl': `${PREFIXES}:p1 a :A . :p2 a :B .`,
    ...(Object.fromEntries(texts) as Files),
    ...files,
  });
}

let nextId = 0;

export function kindedRows(rows: string): { id: number; kind: string; v: number; t: number }[] {
  return rows.split(' ').map((row) => {
    const [v, t] = row.slice(1).split('@').map(Number);
    return { id: nextId++, kind: row[0], v, t };
  });
}
