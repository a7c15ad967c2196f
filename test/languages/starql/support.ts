// STARQL over the stream `readings`, whose rows are written as in `a5@1`: sensor a read 5 at second 1.

import { replay } from '../../../src/index.js';
import { EX, writeProject, type Files } from '../../support/project.js';
import { linesOf } from '../../support/readings.js';

export const PREFIX = `PREFIX : <${EX}>\n`;

/** a rises and b falls. */
export const ROWS = 'a1@1 b9@1 a2@4 b7@6 a3@8 b7@9';

export function rowsOf(rows: string): { sensor: string; v: number; t: number }[] {
  return Array.from(rows.matchAll(/([a-z])(\d+)@(\d+)/g), ([, sensor, v, t]) => ({ sensor, v: +v, t: +t }));
}

export function csvOf(rows: string): string {
  return ['sensor,v,t', ...rowsOf(rows).map((row) => Object.values(row).join())].join('\n') + '\n';
}

/** With no `rows`, they are pushed. `settings` are lines of YAML for `readings`. The stream `alarms` has one row, b's. */
export function projectOf(script: string, rows?: string, settings: string[] = [], files: Files = {}): string {
  const stream = (name: string, lines: string[]): string =>
    [
      `  ${name}:`,
      'columns: { sensor: string, v: integer, t: integer }',
      'time: { column: t, unit: s }',
      ...lines,
    ].join('\n    ');
  const map = (name: string, property: string): string => `
:${name} rr:logicalTable [ rr:tableName "${name}" ] ; rr:subjectMap [ rr:template "${EX}{sensor}" ] ;
  rr:predicateObjectMap [ rr:predicate ${property} ; rr:objectMap [ rr:column "v" ] ] .`;
  return writeProject({
    'ontide.yaml': `streams:
${stream('readings', [...(rows === undefined ? [] : ['from: readings.csv']), ...settings])}
${stream('alarms', ['from: alarms.csv'])}
mappings: [mapping.ttl]
data: [site.ttl, { from: annex.ttl, graph: "${EX}annex" }]
queries: ["*.starql"]
`,
    'readings.csv': csvOf(rows ?? ''),
    'alarms.csv': csvOf('b1@7'),
    'mapping.ttl': `${PREFIX}PREFIX rr: <http://www.w3.org/ns/r2rml#>${map('readings', ':v')}${map('alarms', ':alarm')}`,
    'site.ttl': `${PREFIX}:a a :Sensor ; :limit 2 . :b a :Sensor ; :limit 8 .`,
    'annex.ttl': `${PREFIX}:c a :Sensor .`,
    'script.starql': PREFIX + script,
    ...files,
  });
}

export async function replayed(folder: string, queries?: string[]): Promise<string[]> {
  const lines: string[] = [];
  for await (const answer of replay(folder, { queries })) lines.push(...linesOf(answer));
  return lines;
}

export function answersTo(script: string, rows = ROWS): Promise<string[]> {
  return replayed(projectOf(script, rows));
}
