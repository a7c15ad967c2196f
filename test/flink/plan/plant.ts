// A small plant for queries that a job runs or refuses.

import { PREFIXES, writeProject, type Files } from '../../support/project.js';

const READINGS = Array.from({ length: 60 }, (_, i) => [i < 40 ? i >> 1 : i, (i * 7) % 5, (i * 13) % 11].join());

const MAPPING = `${PREFIXES}
:readings rr:logicalTable [ rr:tableName "readings" ] ;
  rr:subjectMap [ rr:template "http://example.org/sensor/{sensor}" ] ;
  rr:predicateObjectMap [ rr:predicate :reads ; rr:objectMap [ rr:column "v" ] ] .
:sensors rr:logicalTable [ rr:tableName "sensors" ] ;
  rr:subjectMap [ rr:template "http://example.org/sensor/{id}" ] ;
  rr:predicateObjectMap [ rr:predicate :in ; rr:objectMap [ rr:template "http://example.org/room/{room}" ] ] .
`;

export interface Plant {
  /** How many rows the table has. Sensor 0 is not among them. */
  readonly sensors?: number;
  readonly settings?: string;
  /** By query, what the project file says of its output. */
  readonly declared?: Readonly<Record<string, object>>;
}

/** Each `.rq` gets a first line of prefixes. The stream is silent from 20 s to 40 s. */
export function plant(
  queries: Readonly<Record<string, string>>,
  { sensors = 3, settings = '', declared = {} }: Plant = {},
  more: Files = {},
): string {
  const texts = Object.entries(queries).map(([name, text]) => [name, name.endsWith('.rq') ? PREFIXES + text : text]);
  return writeProject({
    'ontide.yaml': `streams:
  readings: { from: readings.csv, columns: { ts: integer, sensor: integer, v: integer }, time: { column: ts, unit: s } }
tables:
  sensors: { from: sensors.csv, columns: { id: integer, room: string }, key: [id] }
mappings: [mapping.ttl]
queries: ${JSON.stringify(Object.keys(queries).map((from) => ({ from, ...declared[from.split('.')[0]] })))}
${settings}`,
    'readings.csv': `ts,sensor,v\n${READINGS.join('\n')}\n`,
    'sensors.csv': `id,room\n${Array.from({ length: sensors }, (_, i) => `${i + 1},hall ${i % 2}\n`).join('')}`,
    'mapping.ttl': MAPPING,
    ...Object.fromEntries(texts),
    ...more,
  });
}

/** A query over one window on a stream. */
export function over(head: string, window: string, pattern: string, tail = '', stream = 'readings'): string {
  return `${head}\nFROM NAMED WINDOW :w ON <${stream}> [${window}]\nWHERE { ${pattern} } ${tail}`;
}

export const READS = 'WINDOW :w { ?s :reads ?v }';
