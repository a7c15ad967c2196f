// A small project to ask questions about, and the way to ask one.

import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import type { Explanation } from '../../src/runtime/why/explanation.js';
import { whyInReplay } from '../../src/runtime/why/from-replay.js';
import { explanationText } from '../../src/runtime/why/text.js';
import { EX, PREFIXES, writeProject, type Files } from '../support/project.js';

export function second(seconds: number): string {
  return new Date(Date.UTC(2026, 2, 1, 10, 0, seconds)).toISOString().replace('.000', '');
}

/** From rows as in `s1:20@3`: sensor s1 reads 20 at second 3. */
export function readings(rows: string): string {
  const lines = rows.split(' ').map((row) => {
    const [sensor, value, time] = row.split(/[:@]/);
    return `${second(Number(time))},${sensor},${value},n${value}\n`;
  });
  return `ts,sensor,value,note\n${lines.join('')}`;
}

export const STREAM =
  'columns: { ts: timestamp, sensor: string, value: double, note: string }, time: ts, key: [sensor, ts]';

/** `ON` stands for a tumbling window `:w` of ten seconds on the readings. */
export function queryText(text: string): string {
  return PREFIXES + text.replace(/\bON (?!<)/, 'FROM NAMED WINDOW :w ON <readings> [RANGE PT10S STEP PT10S] ');
}

export interface Site {
  /** Turtle, whose first line is line 2 of ontology.ttl. */
  readonly axioms?: string;
  readonly data?: string;
  readonly rows?: string;
  readonly files?: Files;
}

export function siteFiles(query: string, { axioms = '', data = '', rows, files }: Site = {}): Files {
  return {
    'ontide.yaml': `
streams:
  readings: { from: readings.csv, ${STREAM}, lateness: PT0S }
tables:
  sensors: { from: sensors.csv, key: [id] }
mappings: [mapping.ttl]
ontologies: [ontology.ttl]
data: [data.trig]
queries: ["*.rq"]`,
    'readings.csv': readings(rows ?? 's1:20@1 s2:31@2 s1:40@3 s1:22@11 s1:24@12 s3:5@21'),
    'sensors.csv': 'id,kind,room\ns1,Pyro,hall\ns2,Pyro,lab\ns3,Baro,\n',
    'mapping.ttl': `${PREFIXES}:readings rr:logicalTable [ rr:tableName "readings" ] ; rr:subjectMap [ rr:template "${EX}o/{sensor}/{ts}" ] ;
  rr:predicateObjectMap [ rr:predicate :by ; rr:objectMap [ rr:template "${EX}{sensor}" ] ] ,
    [ rr:predicate :reads ; rr:objectMap [ rr:column "value" ] ] , [ rr:predicate :note ; rr:objectMap [ rr:column "note" ] ] ,
    [ rr:predicate :device ; rr:objectMap [ rr:template "http://devices.example/{sensor}" ] ] .
:sensors rr:logicalTable [ rr:tableName "sensors" ] ; rr:subjectMap [ rr:template "${EX}{id}" ] ;
  rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "${EX}{kind}meter" ] ] ,
    [ rr:predicate :in ; rr:objectMap [ rr:template "${EX}{room}" ] ] .`,
    'ontology.ttl': PREFIXES + axioms,
    'data.trig': PREFIXES + data,
    'q.rq': queryText(query),
    ...files,
  };
}

export interface Asked extends Site {
  readonly at?: number;
  readonly answer?: Record<string, unknown>;
}

export async function why(
  query: string,
  { at, answer = {}, ...site }: Asked = {},
): Promise<Explanation & { text: string }> {
  const folder = writeProject(siteFiles(query, site));
  const project = await loadProject(folder);
  const compiler = compilerFor(project);
  const [compiled] = compileChosen(project, compiler, ['q']);
  const explanation = await whyInReplay(project, compiler, compiled, {
    time: at === undefined ? at : second(at),
    answer,
  });
  const text = explanationText(explanation).replace(/\S*project-\w+\//g, '');

  return { ...explanation, text };
}
