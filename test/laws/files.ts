// A scenario as the files of a project.

import type { Axiom, ParentJoin, Row, Scenario, Source, TermMap, TriplesMap } from '../reference/scenario.js';
import { PREFIXES } from '../support/project.js';
import { queryText } from './query-text.js';

function csvCell(value: Row[string]): string {
  const text = String(value ?? '');
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function rowsText({ format, columns, rows }: Source): string {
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

function mapText({ name, source, subject, classes, pairs }: TriplesMap): string {
  const parts = [
    `:${name} rr:logicalTable [ rr:tableName "${source}" ]`,
    `rr:subjectMap [ ${[termMapText(subject), ...classes.map((term) => `rr:class ${term}`)].join(' ; ')} ]`,
    ...pairs.map(
      ({ predicate, object }) =>
        `rr:predicateObjectMap [ rr:predicateMap [ ${termMapText(predicate)} ] ; rr:objectMap [ ${termMapText(object)} ] ]`,
    ),
  ];
  return `${parts.join(' ;\n  ')} .\n`;
}

function axiomText({ kind, left, right }: Axiom): string {
  if (kind === 'some' || kind === 'someInverse') {
    const role = kind === 'some' ? left : `[ owl:inverseOf ${left} ]`;
    return `[ a owl:Restriction ; owl:onProperty ${role} ; owl:someValuesFrom owl:Thing ] rdfs:subClassOf ${right} .\n`;
  }
  return `${left} ${/^(equivalent|inverse)/.test(kind) ? 'owl' : 'rdfs'}:${kind} ${right} .\n`;
}

export interface StreamSettings {
  /** The streams have no files. */
  readonly pushed?: boolean;
  readonly retain?: string;
}

export function filesOf(scenario: Scenario, { pushed, retain }: StreamSettings = {}): Record<string, string> {
  const files: Record<string, string> = {};
  const sections: Record<Source['kind'], Record<string, object>> = { stream: {}, table: {} };
  for (const source of scenario.sources) {
    const from = pushed && source.kind === 'stream' ? undefined : `${source.name}.${source.format}`;
    if (from) files[from] = rowsText(source);
    sections[source.kind][source.name] = {
      from,
      columns: source.columns,
      key: source.key,
      time: source.kind === 'stream' ? { column: 't', unit: 's' } : undefined,
      retain: source.kind === 'stream' ? retain : undefined,
      lateness: source.lateness === undefined ? undefined : `PT${source.lateness}S`,
    };
  }
  return {
    ...files,
    'ontide.yaml': [
      `streams: ${JSON.stringify(sections.stream)}`,
      `tables: ${JSON.stringify(sections.table)}`,
      'mappings: [mapping.ttl]\nontologies: [ontology.ttl]\ndata: [data.ttl]\nqueries: [q.rq]\n',
    ].join('\n'),
    'mapping.ttl': PREFIXES + scenario.maps.map(mapText).join(''),
    'ontology.ttl': PREFIXES + scenario.axioms.map(axiomText).join(''),
    'data.ttl': scenario.data.map((triple) => `${triple.join(' ')} .\n`).join(''),
    'q.rq': queryText(scenario.query),
  };
}
