// Small projects for the faults that neighbouring systems are known for.
// `5@1` is the value 5 at second 1, and `10: n=2` an answer at 10.

import { Ontide } from '../../src/index.js';
import { formatDiagnostic } from '../../src/values/errors.js';
import { EX, type Files, PREFIXES, writeProject } from '../support/project.js';
import { linesOf } from '../support/readings.js';

export const TUMBLING = 'RANGE PT10S STEP PT10S';

export function select(columns: string, { window = TUMBLING, pattern = '?o :v ?v', rest = '' } = {}): string {
  return `SELECT ${columns} FROM NAMED WINDOW :w ON <s> [${window}] WHERE { WINDOW :w { ${pattern} } } ${rest}`;
}

/** A triples map whose objects are given by predicate, each as the inside of its term map. */
export function map(source: string, subject: string, objects: Record<string, string>): string {
  const pairs = Object.entries(objects).map(
    ([predicate, object]) => `rr:predicateObjectMap [ rr:predicate ${predicate} ; rr:objectMap [ ${object} ] ]`,
  );
  const head = `:${source}Map rr:logicalTable [ rr:tableName "${source}" ] ; rr:subjectMap [ ${template(subject)} ]`;
  return `${[head, ...pairs].join(' ;\n')} .\n`;
}

export const template = (path: string): string => `rr:template "${EX}${path}"`;
export const column = (name: string): string => `rr:column "${name}"`;

interface Parts {
  /** The settings of the stream <s>, whose time is `t` in seconds. */
  readonly stream?: string;
  readonly tables?: string;
  readonly mapping?: string;
  readonly ontology?: string;
  readonly data?: string;
  readonly query: string;
  readonly rows?: Files;
}

export function project({ stream, tables = '', mapping = '', ontology = '', data = '', query, rows }: Parts): Files {
  return {
    'ontide.yaml': `
streams: { ${stream ? `s: { ${stream}, time: { column: t, unit: s } }` : ''} }
tables: { ${tables} }
mappings: [${mapping && 'mapping.ttl'}]
ontologies: [ontology.ttl]
data: [data.ttl]
queries: [q.rq]`,
    'mapping.ttl': PREFIXES + mapping,
    'ontology.ttl': PREFIXES + ontology,
    'data.ttl': PREFIXES + data,
    'q.rq': PREFIXES + query,
    ...rows,
  };
}

export async function warningsOf(files: Files): Promise<string> {
  const warnings: string[] = [];
  const ontide = await Ontide.open(writeProject(files), {
    onWarning: (warning) => warnings.push(formatDiagnostic({ ...warning, location: undefined })),
  });
  await ontide.close();
  return warnings.join('\n');
}

/** Pushes the rows one at a time, then a watermark. */
export async function liveAnswersOf(files: Files, rows: object[], watermark: string, pause = 0): Promise<string[]> {
  const ontide = await Ontide.open(writeProject(files));
  const subscription = await ontide.subscribe({ query: 'q' });
  for (const row of rows) {
    await ontide.push('s', [row]);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  await ontide.watermark('s', watermark);
  await ontide.settled();
  await ontide.close();
  const lines: string[] = [];
  for await (const answer of subscription) lines.push(...linesOf(answer));
  return lines;
}
