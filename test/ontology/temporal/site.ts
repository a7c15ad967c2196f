// A stream of readings and events about a few things, for tests of temporal axioms.

import { compileChosen, compilerFor } from '../../../src/runtime/compilation.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { EX, type Files, ONTIDE, PREFIXES as USUAL, writeProject } from '../../support/project.js';
import { answersOf } from '../../support/readings.js';

export const PREFIXES = `PREFIX ontide: <${ONTIDE}> ${USUAL}`;

export const sub = (a: string, b: string): string => `${a} rdfs:subClassOf ${b} .\n`;
export const and = (...members: string[]): string => `[ owl:intersectionOf (${members.join(' ')}) ]`;
export const some = (property: string, filler: string): string =>
  `[ owl:onProperty ${property} ; owl:someValuesFrom ${filler} ]`;
export const temp = (bounds: string): string => `[ owl:onProperty :temp ; ${bounds} ]`;
export const was = (type: string, seconds: number): string => `[ ontide:was ${type} ; ontide:within "PT${seconds}S" ]`;
export const hasBeen = (type: string, seconds: number): string =>
  `[ ontide:hasBeen ${type} ; ontide:for "PT${seconds}S"^^xsd:duration ]`;
export const from = (start: string, end: string): string => `[ ontide:from ${start} ; ontide:until ${end} ]`;

export const HOT = sub(temp('ontide:above 90'), ':Hot') + sub(temp('ontide:below 80'), ':Cool');

/** `a:95@1` is `:a :temp 95` at second 1, `a:Start@2` is `:a a :Start`, and `a:b@3` is `:a :link :b`. */
export function csv(rows: string): string {
  const lines = rows.split(' ').map((row) => {
    const [thing, what, time] = row.split(/[:@]/);
    return [time, thing, ...[/^[\d.]+$/, /^[A-Z]/, /^[a-z]/].map((form) => (form.test(what) ? what : ''))].join();
  });
  return `t,thing,temp,kind,link\n${lines.join('\n')}\n`;
}

export interface Site {
  readonly axioms: string;
  /** Of the stream <s>. With none, its rows are pushed. */
  readonly rows?: string;
  /** Of the stream <other>, which gives only `:thing a :Reset`. */
  readonly resets?: string;
  readonly data?: string;
  readonly query?: string;
  readonly starql?: string;
}

export function changes(operator: 'ISTREAM' | 'DSTREAM' | 'RSTREAM', where: string, window = 'NOW'): string {
  return `REGISTER ${operator} :q AS SELECT * FROM NAMED WINDOW :w ON <s> [${window}] { WINDOW :w { ${where} } }`;
}

export function siteFiles({ axioms, rows, resets, data = '', query, starql }: Site): Files {
  const stream = (file: string | undefined): string =>
    `{ ${file ? `from: ${file}, ` : ''}time: { column: t, unit: s },
       columns: { t: integer, thing: string, temp: double, kind: string, link: string } }`;
  const subject = `rr:subjectMap [ rr:template "${EX}{thing}"`;
  const kinds = ['Start', 'Stop', 'Fault'].map(
    (kind) =>
      `[] rr:logicalTable [ rr:sqlQuery "SELECT * FROM s WHERE kind = '${kind}'" ] ; ${subject} ; rr:class :${kind} ] .`,
  );
  return {
    'ontide.yaml': `streams:
  s: ${stream(rows && 's.csv')}
  other: ${stream(resets && 'other.csv')}
mappings: [mapping.ttl]
ontologies: [o.ttl]
data: [data.ttl]
queries: [${starql ? 'q.starql' : 'q.rq'}]`,
    's.csv': csv(rows ?? ''),
    'other.csv': csv(resets ?? ''),
    'mapping.ttl': `${PREFIXES}${kinds.join('\n')}
[] rr:logicalTable [ rr:tableName "s" ] ; ${subject} ] ; rr:predicateObjectMap
  [ rr:predicate :temp ; rr:objectMap [ rr:column "temp" ] ] ,
  [ rr:predicate :link ; rr:objectMap [ rr:template "${EX}{link}" ] ] .
[] rr:logicalTable [ rr:tableName "other" ] ; ${subject} ; rr:class :Reset ] .`,
    'o.ttl': PREFIXES + axioms,
    'data.ttl': PREFIXES + data,
    'q.rq': PREFIXES + (query ?? changes('ISTREAM', '?x a :C')),
    'q.starql': PREFIXES + (starql ?? ''),
  };
}

/** As in `1: x=:a, 4: x=:b`. */
export async function answers(site: Site): Promise<string> {
  return (await answersOf(siteFiles(site))).join(', ');
}

/** When each solution comes and goes, as in `+a@1 -a@4`. */
export async function spans(site: Site, where = '?x a :C'): Promise<string> {
  const all: [number, string][] = [];
  for (const [sign, operator] of [['+', 'ISTREAM'] as const, ['-', 'DSTREAM'] as const]) {
    for (const line of await answersOf(siteFiles({ ...site, query: changes(operator, where) }))) {
      const [time, cells] = line.split(': ');
      all.push([Number(time), `${sign}${cells.replace(/\w+=:?/g, '').replaceAll(' ', '')}@${time}`]);
    }
  }
  return all
    .sort(([a], [b]) => a - b)
    .map(([, text]) => text)
    .join(' ');
}

export async function compiled(site: Site) {
  const project = await loadProject(writeProject(siteFiles(site)));
  const compiler = compilerFor(project);
  return { project, compiler, query: compileChosen(project, compiler, ['q'])[0] };
}
