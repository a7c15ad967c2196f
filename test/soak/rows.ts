// The soak's project and its rows. A step's rows follow from the seed, so the replay makes them again and none is kept.

import { randomFrom } from '../crash/script.js';
import { EX, PREFIXES, type Files } from '../support/project.js';

export interface Amounts {
  readonly readings: number;
  readonly events: number;
  /** Many, for a single query, since a small leak for each row needs many rows to show. */
  readonly pulses: number;
  /** Of each kind: late, repeated and unreadable. */
  readonly bad: number;
}

export const USUAL: Amounts = { readings: 120, events: 12, pulses: 2000, bad: 1 };
export const KINDS = 8;
export const SENSORS = 10;
export const HEADER = 'id,sensor,kind,v,t\n';
export const PULSE_HEADER = 'id,sensor,kind,height,t\n';

const START = Date.UTC(2026, 2, 1);

/** A step has the rows within half a second of its instant, so it completes that instant in every language. */
export const instantOf = (step: number): number => START + step * 1000;
export const watermarkOf = (step: number): number => instantOf(step) + 500;
export const stepOf = (time: number): number => Math.round((time - START) / 1000);
export const iso = (time: number): string => new Date(time).toISOString();

export function projectFiles(areInFiles: boolean): Files {
  const from = (file: string): string => (areInFiles ? `from: ${file}` : 'retain: PT1M');
  const shape = (
    value: string,
  ): string => `columns: { id: string, sensor: string, kind: string, ${value}: integer, t: integer },
    time: { column: t, unit: ms }, key: [id, t]`;
  return {
    'ontide.yaml': `streams:
  readings: { ${shape('v')}, lateness: PT1S, ${from('readings.csv')} }
  pulses: { ${shape('height')}, lateness: PT1S, ${from('pulses.csv')} }
  events: { format: trig, time: { property: "${EX}at", unit: ms }, ${from('events.trig')} }
mappings: mapping.ttl
ontologies: ontology/*
data: data/*
`,
    'mapping.ttl': `${PREFIXES}:m rr:logicalTable [ rr:tableName "readings" ] ;
  rr:subjectMap [ rr:template "${EX}reading/{id}" ] ;
  rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "${EX}{kind}" ] ] ,
    [ rr:predicate :by ; rr:objectMap [ rr:template "${EX}{sensor}" ] ] ,
    [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .
:p rr:logicalTable [ rr:tableName "pulses" ] ; rr:subjectMap [ rr:template "${EX}pulse/{id}" ] ;
  rr:predicateObjectMap [ rr:predicate :height ; rr:objectMap [ rr:column "height" ] ] .`,
    'ontology/base.ttl': `${PREFIXES}:K0 rdfs:subClassOf :Alert .`,
    'data/site.ttl': `${PREFIXES}:s0 :in :hall . :s1 :in :yard .`,
  };
}

/** All have one length, so the newest rows, which the server keeps in memory, always take the same room. */
const idOf = (step: number, row: number): string => `row-${1e9 + step}-${1e4 + row}`;

/** Lines of CSV, out of time order, of which up to a thousand have a millisecond each. */
export function readingsOf(seed: number, step: number, count = USUAL.readings): string[] {
  const random = randomFrom(seed * 1_000_003 + step);
  return Array.from({ length: count }, (_, row) => {
    const time = watermarkOf(step - 1) + ((row * 37) % 1000);
    return `${idOf(step, row)},s${random(SENSORS)},K${random(KINDS)},${random(1000)},${time}\n`;
  });
}

export function badReadingsOf(step: number, readings: readonly string[], count: number): string[] {
  return readings
    .slice(0, count)
    .flatMap((repeated, row) => [
      repeated,
      `${idOf(step, 2000 + row)},s0,K0,999,${watermarkOf(step - 1) - 1 - row}\n`,
      `${idOf(step, 3000 + row)},s0,K0,warm,${instantOf(step)}\n`,
    ]);
}

/** In TriG, with no prefixes declared. Each is about one of the step's readings. */
export function eventsOf(step: number, count = USUAL.events): string {
  return Array.from({ length: count }, (_, row) => {
    const id = idOf(step, row);
    return `:g${id} { :e${id} :checks <${EX}reading/${id}> } :g${id} :at ${watermarkOf(step - 1) + row} .\n`;
  }).join('');
}
