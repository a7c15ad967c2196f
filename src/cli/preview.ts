// `ontide preview`: shows the first rows of each stream and table beside their triples, and what gives none.

import { shortTerm } from '../compiler/why/wording.js';
import { plainText } from '../runtime/answers/answer-text.js';
import { previewProject } from '../runtime/preview.js';
import type { Preview, PreviewedRow } from '../runtime/preview.js';
import { loadProject } from '../runtime/project/project.js';
import { prefixesOf } from '../runtime/vocabulary/prefixes.js';
import { groupBy } from '../values/collections.js';
import { counted, shortened } from '../values/phrases.js';
import { printable, spellTerm } from '../values/spell.js';
import { kindOf, RDF_TYPE, textOf } from '../values/term.js';
import type { Term } from '../values/term.js';
import { EXIT, reportFault, reportWarning, write } from './report.js';
import { prefixed, type Prefixes } from './table.js';
import { readWait, sayListening } from './wait.js';

export interface PreviewFlags {
  readonly rows: number;
  readonly wait: string;
  readonly source?: ReadonlyMap<string, string>;
}

/** So many rows are searched for those that give nothing. */
const LOOKED_AT = 50;
const MOST_LISTED = 10;
const WIDEST_CELL = 44;

function spell(term: Term, prefixes: Prefixes, used: Set<string>): string {
  const name = kindOf(term) === 'iri' ? prefixed(textOf(term), prefixes) : undefined;
  const spelled = name ?? spellTerm(term, prefixes);
  const prefix = name?.split(':')[0] ?? /"\^\^([^<:]*):[^"]*$/.exec(spelled)?.[1];
  if (prefix !== undefined) used.add(prefix);
  return shortTerm(spelled);
}

function tripleLines({ triples }: PreviewedRow, name: (term: Term) => string): string[] {
  if (triples.length === 0) return ['(no triples)'];
  return [...groupBy(triples, ([subject]) => subject)].flatMap(([subject, about]) => {
    const statements = about
      .toSorted((a, b) => Number(b[1] === RDF_TYPE) - Number(a[1] === RDF_TYPE))
      .map(([, predicate, object]) => `  ${predicate === RDF_TYPE ? 'a' : name(predicate)} ${name(object)}`);
    return [name(subject), ...statements.map((line, i) => `${line} ${i === statements.length - 1 ? '.' : ';'}`)];
  });
}

function clipped(text: string): string {
  const plain = printable(text);
  return plain.length > WIDEST_CELL ? shortened(plain, WIDEST_CELL - 1) : plain;
}

function placeOf({ file, line }: Pick<PreviewedRow, 'file' | 'line'>): string {
  return file === undefined ? `row ${line}` : `${file}:${line}`;
}

function rowLines({ source }: Preview, row: PreviewedRow, name: (term: Term) => string): string[] {
  const names = row.values.map((_, i) => clipped(source.columns[i].name));
  const nameWidth = Math.max(0, ...names.map(({ length }) => length));
  const cells = row.values.map((value, i) => {
    return `${names[i].padEnd(nameWidth)}  ${value === null ? '(missing)' : clipped(plainText(source.columns[i].type, value))}`;
  });
  const triples = tripleLines(row, name);
  const width = Math.max(0, ...cells.map(({ length }) => length));
  const lines = Array.from({ length: Math.max(cells.length, triples.length) }, (_, i) =>
    `  ${(cells.at(i) ?? '').padEnd(width)}  | ${triples.at(i) ?? ''}`.trimEnd(),
  );
  return [placeOf(row), ...lines, ''];
}

function findings({ source, rows, rejected, isMapped, unusedColumns, origin }: Preview): string[] {
  const barren = rows.filter(({ triples }) => triples.length === 0);
  const more = (count: number): string[] => (count > MOST_LISTED ? [`and ${count - MOST_LISTED} more`] : []);
  const lines: string[] = [];
  if (rows.length + rejected.length === 0) {
    const sample = `To see some from a file, add --source ${source.name}=FILE.`;
    if (origin === 'pushed') lines.push(`Its rows are pushed to a server. ${sample}`);
    else lines.push(origin === 'live' ? `No row came. Wait longer, as with --wait 1min. ${sample}` : 'It has no rows.');
  }
  if (!isMapped) lines.push(`No mapping makes triples of the rows of ${source.name}.`);
  if (unusedColumns.length > 0 && (isMapped || unusedColumns.length < source.columns.length)) {
    lines.push(`No mapping uses: ${unusedColumns.join(', ')}.`);
  } else if (isMapped && !source.rdf) lines.push('Every column is used.');
  if (isMapped && barren.length > 0) {
    const places = [...barren.slice(0, MOST_LISTED).map(placeOf), ...more(barren.length)].join(', ');
    lines.push(`Of the first ${counted(rows.length, 'row')}, these give no triple: ${places}.`);
    lines.push('A mapping leaves out a row that fails its condition, or lacks a value for its subject.');
  } else if (isMapped && rows.length > 0)
    lines.push(rows.length === 1 ? 'The row gives triples.' : `Each of the first ${rows.length} rows gives triples.`);
  const bad = rejected.slice(0, MOST_LISTED).map((row) => `${placeOf(row)}: rejected row: ${row.message}`);
  return [...lines, ...bad, ...more(rejected.length)];
}

function previewText(preview: Preview, shown: number, prefixes: Prefixes): string {
  const used = new Set<string>();
  const rows = preview.rows
    .slice(0, shown)
    .flatMap((row) => rowLines(preview, row, (term) => spell(term, prefixes, used)));
  const declared = [...used].sort().map((prefix) => `  @prefix ${prefix}: <${prefixes[prefix]}> .`);
  const { kind, name } = preview.source;
  return [`${kind} ${name}`, ...declared, '', ...rows, ...findings(preview), ''].map(printable).join('\n');
}

export async function preview(path: string, { rows, wait, source }: PreviewFlags): Promise<void> {
  const milliseconds = readWait(wait);
  const project = await loadProject(path, { sources: source });
  try {
    project.warnings.forEach(reportWarning);
    const prefixes = prefixesOf(project);
    const onWait = (name: string): void => sayListening(name, milliseconds);
    const options = { rows: Math.max(rows, LOOKED_AT), liveRows: rows, milliseconds, onWait };
    const outcomes = await previewProject(project, options);
    const texts = outcomes.flatMap((outcome) =>
      outcome.status === 'fulfilled' ? previewText(outcome.value, rows, prefixes) : [],
    );
    await write(outcomes.length > 0 ? texts.join('\n') : `${project.file} has no stream or table.\n`);
    for (const outcome of outcomes) {
      if (outcome.status === 'fulfilled') continue;
      reportFault(outcome.reason);
      process.exitCode = EXIT.fault;
    }
  } finally {
    await project.close();
  }
}
