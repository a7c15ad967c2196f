// A project with the pushed streams <a> and <b>, whose rows are written as in `5@1 7@4`: the value 5 at second 1.

import { EX, PREFIXES, writeProject, type Files } from '../support/project.js';

export function windowed(select: string, window = 'RANGE PT10S STEP PT10S', rest = ''): string {
  return `${PREFIXES}SELECT ${select} FROM NAMED WINDOW :w ON <a> [${window}] WHERE { WINDOW :w { ?o :v ?v } } ${rest}`;
}

export const SUM = windowed('(SUM(?v) AS ?sum)');
export const COUNT = windowed('(COUNT(*) AS ?n)');

/** `settings` are lines of YAML for both streams, or for <a> alone if they name a file. The query is `q`. */
export function liveProject(query: string, settings: readonly string[] = [], files: Files = {}): string {
  const stream = (name: string): string => `
  ${name}:
    columns: { id: integer, v: integer, t: integer }
    time: { column: t, unit: s }
    key: [id, t]
    ${settings.filter((line) => name === 'a' || !line.startsWith('from')).join('\n    ')}`;
  const map = (name: string): string => `
:${name} rr:logicalTable [ rr:tableName "${name}" ] ;
  rr:subjectMap [ rr:template "${EX}${name}/{id}/{t}" ] ;
  rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .`;
  return writeProject({
    'ontide.yaml': `streams:${stream('a')}${stream('b')}\nmappings: [mapping.ttl]\nqueries: ["*.rq"]\n`,
    'mapping.ttl': PREFIXES + map('a') + map('b'),
    'q.rq': query,
    ...files,
  });
}

let nextId = 0;

export function readings(rows: string): { id: number; v: number; t: number }[] {
  return rows.split(' ').map((row) => {
    const [v, t] = row.split('@').map(Number);
    return { id: nextId++, v, t };
  });
}

export function second(seconds: number): string {
  return new Date(seconds * 1000).toISOString().replace('.000', '');
}
