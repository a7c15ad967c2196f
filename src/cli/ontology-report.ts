// The report on an ontology as `ontide check` prints it: a table of kinds, then what is not used in full.

import type { Status } from '../ontology/read/usage.js';
import type { KindReport, OntologyReport, Lacking } from '../ontology/report.js';
import { total } from '../ontology/report.js';
import { counted, listSome } from '../values/phrases.js';

const STATUSES: readonly Status[] = ['used', 'partly used', 'unused'];

/** Of the axioms that lack the same part. */
const MOST_LISTED = 5;

function kindTable(kinds: readonly KindReport[]): string[] {
  const width = Math.max(...kinds.map(({ kind }) => kind.length));
  const row = (kind: string, cell: (status: Status) => string, queries: string): string => {
    const cells = STATUSES.map((status) => cell(status).padStart(status.length + 2));
    return `  ${kind.padEnd(width)}  ${cells.join('')}  ${queries}`.trimEnd();
  };
  return [
    row('kind', String, 'queries touched'),
    ...kinds.map(({ kind, counts, queries }) => row(kind, (status) => `${counts[status] || '-'}`, listSome(queries))),
  ];
}

function details(lacking: readonly Lacking[], most: number): string[] {
  const groups = new Map<string, Lacking[]>();
  for (const axiom of lacking) {
    const { status, leftOut } = axiom;
    const heading = status === 'unused' ? `Unused: ${leftOut}` : `Partly used, without ${leftOut}`;
    if (!groups.get(heading)?.push(axiom)) groups.set(heading, [axiom]);
  }
  return [...groups].flatMap(([heading, group]) => [
    '',
    heading,
    ...group.slice(0, most).flatMap(({ statement: { location, text }, queries }) => {
      const line = `  ${location.file}:${location.line}: ${text}`;
      return queries.length > 0 ? [line, `    touches ${listSome(queries)}`] : line;
    }),
    ...(group.length > most ? [`  and ${group.length - most} more, which --all lists`] : []),
  ]);
}

/** Nothing for a project without axioms. */
export function formatReport(
  { counts, kinds, lacking }: OntologyReport,
  files: readonly string[],
  all = false,
): string {
  if (kinds.length === 0) return '';
  const shares = STATUSES.map((status) => `${counts[status]} ${status}`).join(', ');
  const heading = `${listSome(files)}: ${counted(total(counts), 'axiom')}; ${shares}`;
  return [heading, ...kindTable(kinds), ...details(lacking, all ? Infinity : MOST_LISTED), '', ''].join('\n');
}
