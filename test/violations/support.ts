// Projects with constraints, whose stream `s` gives the triple that each row spells, and their violations as lines.

import { replay, type Answer } from '../../src/index.js';
import { EX, PREFIXES, writeProject, type Files } from '../support/project.js';

export interface Parts {
  readonly ontology?: string;
  readonly data?: string;
  /** `second subject property object`, where the property `a` gives a class. Absent for a pushed stream. */
  readonly rows?: readonly string[];
  /** That of the project's one query. */
  readonly window?: string;
  readonly files?: Files;
}

const MAPPING = `${PREFIXES}
  [] rr:logicalTable [ rr:sqlQuery "SELECT * FROM s WHERE p = 'a'" ] ; rr:subjectMap [ rr:template "${EX}{x}" ] ;
    rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "${EX}{y}" ] ] .
  [] rr:logicalTable [ rr:sqlQuery "SELECT * FROM s WHERE p <> 'a'" ] ; rr:subjectMap [ rr:template "${EX}{x}" ] ;
    rr:predicateObjectMap [ rr:predicateMap [ rr:template "${EX}{p}" ] ; rr:objectMap [ rr:template "${EX}{y}" ] ] .`;

export function queryOver(window: string): string {
  return `${PREFIXES} SELECT ?x FROM NAMED WINDOW :w ON <s> [${window}] WHERE { WINDOW :w { ?x ?p ?y } }`;
}

export function projectOf({ ontology = '', data = '', rows, window = 'RANGE PT10S', files }: Parts): string {
  return writeProject({
    'ontide.yaml': `
      streams:
        s: { ${rows ? 'from: s.csv, ' : ''}columns: { t: integer, x: string, p: string, y: string }, time: { column: t, unit: s } }
      mappings: [mapping.ttl]
      ontologies: [ontology.ttl]
      data: [data.ttl]
      queries: ["*.rq"]`,
    's.csv': ['t,x,p,y', ...(rows ?? []).map((row) => row.replaceAll(' ', ',')), ''].join('\n'),
    'mapping.ttl': MAPPING,
    'ontology.ttl': PREFIXES + ontology,
    'data.ttl': PREFIXES + data,
    'q.rq': queryOver(window),
    ...files,
  });
}

export function rowsOf(...rows: readonly string[]): object[] {
  return rows.map((row) => row.split(' ')).map(([t, x, p, y]) => ({ t: Number(t), x, p, y }));
}

type Bindings = readonly Record<string, { value: string }>[];

/** `second kind: facts`, or `static kind: facts`. */
export function linesOf({ time, bindings = [] }: { time?: string; bindings?: Bindings }): string[] {
  const when = time === undefined ? 'static' : Date.parse(time) / 1000;
  const short = (facts: string): string => facts.replace(/<http:\/\/example\.org\/([^>]*)>/g, '$1');
  return bindings.map(({ kind, facts }) => `${when} ${kind.value}: ${short(facts.value)}`);
}

export async function answersOf(folder: string, queries?: string[]): Promise<Answer[]> {
  const answers: Answer[] = [];
  for await (const answer of replay(folder, { queries })) answers.push(answer);
  return answers;
}

export async function violationsOf(parts: Parts): Promise<string[]> {
  return (await answersOf(projectOf(parts), ['violations'])).flatMap(linesOf);
}
