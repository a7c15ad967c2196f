// A project with the streams <a> and <b>, whose rows are written as in `On1@3 Off1@8`: an event of the class :On about
// the thing :t1 at second 3, with that number as its :n.

import { EX, PREFIXES, type Files } from '../support/project.js';

export function rowsOf(rows: string): { kind: string; n: number; t: number }[] {
  return Array.from(rows.matchAll(/([A-Za-z]+)(\d+)@(\d+)/g), ([, kind, n, t]) => ({ kind, n: +n, t: +t }));
}

export const csvOf = (rows: string): string =>
  `kind,n,t\n${rowsOf(rows)
    .map(({ kind, n, t }) => `${kind},${n},${t}\n`)
    .join('')}`;

export const IS_ON = 'HOLDS { [] a :On ; :of ?x } UNTIL { [] a :Off ; :of ?x }';

export function over(window: string, pattern = IS_ON, { operator = 'RSTREAM', select = '?x', rest = '' } = {}): string {
  return `${PREFIXES}REGISTER ${operator} :q AS SELECT ${select} FROM NAMED WINDOW :w ON <a> [${window}]
WHERE { WINDOW :w { ${pattern} } ${rest} }`;
}

interface Parts {
  /** The rows of their files. A stream with none is pushed to. */
  readonly a?: string;
  readonly b?: string;
  /** For the stream <a>, in YAML. */
  readonly settings?: string;
  readonly axioms?: string;
}

export function filesFor(query: string, { settings, axioms = '', ...rows }: Parts = {}): Files {
  const stream = (name: 'a' | 'b'): string => `
  ${name}:
    columns: { kind: string, n: integer, t: integer }
    time: { column: t, unit: s }
    key: [kind, n, t]
    ${rows[name] === undefined ? '' : `from: ${name}.csv`}
    ${(name === 'a' && settings) || ''}`;
  const map = (name: string): string => `
:${name} rr:logicalTable [ rr:tableName "${name}" ] ;
  rr:subjectMap [ rr:template "${EX}${name}/{kind}/{n}/{t}" ] ;
  rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "${EX}{kind}" ] ] ,
    [ rr:predicate :of ; rr:objectMap [ rr:template "${EX}t{n}" ] ] , [ rr:predicate :n ; rr:objectMap [ rr:column "n" ] ] .`;
  return {
    'ontide.yaml': `streams:${stream('a')}${stream('b')}
mappings: [mapping.ttl]
ontologies: [base.ttl]
data: [site.ttl]
queries: ["*.rq"]
`,
    'a.csv': csvOf(rows.a ?? ''),
    'b.csv': csvOf(rows.b ?? ''),
    'mapping.ttl': PREFIXES + map('a') + map('b'),
    'base.ttl': `${PREFIXES}PREFIX ontide: <urn:ontide:> :Boot rdfs:subClassOf :On . ${axioms}`,
    'site.ttl': `${PREFIXES}:t1 a :Pump . :t2 a :Fan .`,
    'q.rq': query,
  };
}
