// A scenario as the files of a project.

import { sourceNamed } from '../reference/mapping.js';
import { timeOf } from '../reference/rows.js';
import type { ParentJoin, Row, Scenario, Source, TermMap, Triple, TriplesMap, World } from '../reference/scenario.js';
import { UPSTREAM } from '../reference/scenario.js';
import { dateTime } from '../reference/terms.js';
import { PREFIXES } from '../support/project.js';
import { ontologyText } from './ontology-text.js';
import { queryText } from './query-text.js';

function csvCell(value: Row[string]): string {
  const text = String(value ?? '');
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The triple that gives an event's time stands before, in or after its graph. */
export function trigText(rows: readonly Row[]): string {
  const events = rows.map((row, index) => {
    const name = `<urn:event:${index}>`;
    const stamp = `${name} <http://www.w3.org/ns/prov#generatedAtTime> ${dateTime(timeOf(row))} .`;
    const triples = `${String(row.graph).replaceAll('\t', ' ').replaceAll('\n', ' . ')} .`;
    const layouts = [
      `${name} { ${triples} } ${stamp}`,
      `${stamp} ${name} { ${triples} }`,
      `${name} { ${stamp} ${triples} }`,
    ];
    return `${layouts[index % layouts.length]}\n`;
  });
  return events.join('');
}

function rowsText({ format, columns, rows }: Source): string {
  if (format === 'trig') return trigText(rows);
  const names = Object.keys(columns);
  const lines =
    format === 'csv'
      ? [names.join(), ...rows.map((row) => names.map((name) => csvCell(row[name])).join())]
      : rows.map((row) => JSON.stringify(row));
  return lines.map((line) => `${line}\n`).join('');
}

function termMapText(map: TermMap | ParentJoin): string {
  if (map.kind === 'constant') return `rr:constant ${map.term}`;
  if (map.kind === 'parent') {
    const conditions = map.on.map((on) => `rr:joinCondition [ rr:child "${on.child}" ; rr:parent "${on.parent}" ]`);
    return [`rr:parentTriplesMap :${map.map}`, ...conditions].join(' ; ');
  }
  const parts = [`rr:${map.kind} "${map.text}"`, `rr:termType rr:${map.termType}`];
  if (map.language) parts.push(`rr:language "${map.language}"`);
  if (map.datatype) parts.push(`rr:datatype ${map.datatype}`);
  return parts.join(' ; ');
}

function logicalTableText(scenario: World, { source, view }: TriplesMap): string {
  if (!view) return `rr:tableName "${source}"`;
  const { computed, join, where } = view;
  const columns = Object.keys(sourceNamed(scenario, source).columns);
  const clauses = [
    `SELECT ${columns.map((name) => (name in computed ? `${computed[name]} AS ${name}` : `r.${name}`)).join(', ')}`,
    `FROM ${source} AS r`,
    join && `${join.kind} ${join.table} AS o ON ${join.on}`,
    where && `WHERE ${where}`,
  ];
  return `rr:sqlQuery "${clauses.filter(Boolean).join(' ')}"`;
}

function mapText(scenario: World, map: TriplesMap): string {
  const { name, subject, classes, pairs } = map;
  const parts = [
    `:${name} rr:logicalTable [ ${logicalTableText(scenario, map)} ]`,
    `rr:subjectMap [ ${[termMapText(subject), ...classes.map((term) => `rr:class ${term}`)].join(' ; ')} ]`,
    ...pairs.map(
      ({ predicate, object }) =>
        `rr:predicateObjectMap [ rr:predicateMap [ ${termMapText(predicate)} ] ; rr:objectMap [ ${termMapText(object)} ] ]`,
    ),
  ];
  return `${parts.join(' ;\n  ')} .\n`;
}

export function triplesText(triples: readonly Triple[]): string {
  return triples.map((triple) => `${triple.join(' ')} .\n`).join('');
}

export interface StreamSettings {
  /** The streams have no files. */
  readonly pushed?: boolean;
  readonly retain?: string;
}

/** All but the query `q`. */
export function worldFiles(scenario: World, { pushed, retain }: StreamSettings = {}): Record<string, string> {
  const files: Record<string, string> = {};
  const sections: Record<Source['kind'], Record<string, object>> = { stream: {}, table: {} };
  for (const source of scenario.sources) {
    const from = pushed && source.kind === 'stream' ? undefined : `${source.name}.${source.format}`;
    if (from) files[from] = rowsText(source);
    const time = source.kind === 'stream' ? { column: 't', unit: 's' } : undefined;
    sections[source.kind][source.name] = {
      from,
      ...(source.format === 'trig' ? { format: 'trig' } : { columns: source.columns, key: source.key, time }),
      retain: source.kind === 'stream' ? retain : undefined,
      lateness: source.lateness === undefined ? undefined : `PT${source.lateness}S`,
    };
  }
  const data: object[] = [{ from: 'data.ttl' }];
  for (const [index, { name, triples }] of scenario.graphs.entries()) {
    files[`graph${index}.ttl`] = triplesText(triples);
    data.push({ from: `graph${index}.ttl`, graph: name.slice(1, -1) });
  }
  if (scenario.upstream) files[`${UPSTREAM}.rq`] = queryText(scenario.upstream, UPSTREAM);
  return {
    ...files,
    'ontide.yaml': [
      `streams: ${JSON.stringify(sections.stream)}`,
      `tables: ${JSON.stringify(sections.table)}`,
      `data: ${JSON.stringify(data)}`,
      `mappings: [${scenario.maps.length > 0 ? 'mapping.ttl' : ''}]`,
      'ontologies: [ontology.ttl]\nqueries: ["*.rq"]\n',
    ].join('\n'),
    'mapping.ttl': PREFIXES + scenario.maps.map((map) => mapText(scenario, map)).join(''),
    'ontology.ttl': ontologyText(scenario.axioms),
    'data.ttl': triplesText(scenario.data),
  };
}

export function filesOf(scenario: Scenario, settings?: StreamSettings): Record<string, string> {
  return { ...worldFiles(scenario, settings), 'q.rq': queryText(scenario.query, 'q') };
}
