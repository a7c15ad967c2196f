// A project whose stream is a file of fruit, in which apples are always :Wanted, and berries only under an axiom.

import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { deployQuery } from '../../../src/runtime/cluster/deploy.js';
import { compileChosen, compilerFor } from '../../../src/runtime/compilation.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { EX, PREFIXES, writeProject, type Files } from '../../support/project.js';

/** In seconds. */
export const [RANGE, STEP] = [20, 10];
export const TICKS = 1e6;
export const BERRIES_TOO = `${PREFIXES}:Berry rdfs:subClassOf :Wanted .`;

export interface Fruit {
  readonly id: number;
  readonly kind: string;
  readonly v: number;
  readonly t: number;
}

export function wanted(head = 'SELECT ?v', operator = 'RSTREAM', name = 'q'): string {
  return `${PREFIXES}REGISTER ${operator} :${name} AS ${head}
    FROM NAMED WINDOW :w ON <a> [RANGE PT${RANGE}S STEP PT${STEP}S] { WINDOW :w { [] a :Wanted ; :v ?v } } ORDER BY ?v`;
}

export const CONSTRUCTING = 'CONSTRUCT { [] :value ?v }';
/** Gives the values of `q`, if that is `CONSTRUCTING`. */
export const READER = `${PREFIXES}SELECT ?v FROM NAMED WINDOW :w ON <q> [NOW] { WINDOW :w { ?s :value ?v } }`;

const csv = (rows: readonly Fruit[]): string => rows.map(({ id, kind, v, t }) => `${id},${kind},${v},${t}\n`).join('');

export function orchard(rows: readonly Fruit[], files: Files, { from = 'from: a.csv', rest = '' } = {}): string {
  return writeProject({
    'ontide.yaml': `streams:
  a:
    ${from}
    columns: { id: integer, kind: string, v: integer, t: integer }
    time: { column: t, unit: s }
    key: [id, t]
mappings: [mapping.ttl]
ontologies: [base.ttl]
queries: ["*.rq"]
${rest}`,
    'a.csv': `id,kind,v,t\n${csv(rows)}`,
    'mapping.ttl': `${PREFIXES}:a rr:logicalTable [ rr:tableName "a" ] ;
  rr:subjectMap [ rr:template "${EX}a/{id}/{t}" ] ;
  rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "${EX}{kind}" ] ] ,
    [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .`,
    'base.ttl': `${PREFIXES}:Apple rdfs:subClassOf :Wanted .`,
    ...files,
  });
}

export function append(folder: string, rows: readonly Fruit[]): void {
  appendFileSync(join(folder, 'a.csv'), csv(rows));
}

/** As `ontide deploy` does. Gives the job's id. */
export async function deploy(folder: string, options: Parameters<typeof deployQuery>[3], name = 'q'): Promise<string> {
  const project = await loadProject(folder);
  try {
    const compiler = compilerFor(project);
    const query = compileChosen(project, compiler, [name])[0];
    return (await deployQuery(project, compiler, query, options)).job.id;
  } finally {
    await project.close();
  }
}

/** The values in the window that ends at this second, in order. */
export function valuesAt(rows: readonly Fruit[], time: number, hasBerries: boolean): number[] {
  const isWanted = (kind: string): boolean => kind === 'Apple' || (hasBerries && kind === 'Berry');
  const held = rows.filter(({ kind, t }) => isWanted(kind) && time - RANGE <= t && t < time);
  return held.map(({ v }) => v).sort((a, b) => a - b);
}
