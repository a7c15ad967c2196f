// The first rows of each stream and table, with the triples that the mappings make of each, before any reasoning.

import { Compiler } from '../compiler/compiler.js';
import { snapshotAt } from '../engine/snapshot.js';
import type { HeldRows } from '../engine/snapshot.js';
import type { Program } from '../engine/program.js';
import type { Rule } from '../mapping/rule.js';
import { readOntology } from '../ontology/read.js';
import { project as projected } from '../plan/build.js';
import { STATIC_TRIPLES, TIME_COLUMN } from '../plan/catalog.js';
import type { Source } from '../plan/catalog.js';
import { pruneColumns } from '../plan/passes/prune-columns.js';
import type { Plan, Scan } from '../plan/plan.js';
import { nodesOf, transform } from '../plan/walk.js';
import type { Chunk, RejectedRow } from '../sources/chunk.js';
import type { StreamDefinition } from '../sources/definition.js';
import { replayStream } from '../sources/files/stream-files.js';
import { batchOf, gather, rowsOf, sliceTimed } from '../values/batch.js';
import type { Batch } from '../values/batch.js';
import { toTerm } from '../values/lexical.js';
import type { Term } from '../values/term.js';
import type { Value } from '../values/value.js';
import { millisToTicks } from './clock.js';
import { listen } from './listen.js';
import type { Project } from './project/project.js';

export interface PreviewedRow {
  /** Where it was read, if that has a name. */
  readonly file?: string;
  readonly line: number;
  /** For the source's columns. */
  readonly values: readonly Value[];
  readonly triples: readonly (readonly Term[])[];
}

export interface Preview {
  readonly source: Source;
  readonly rows: readonly PreviewedRow[];
  readonly rejected: readonly RejectedRow[];
  /** Whether any mapping makes triples of its rows. */
  readonly isMapped: boolean;
  readonly unusedColumns: readonly string[];
  /** Where its rows were looked for. */
  readonly origin: 'stored' | 'live' | 'pushed';
}

export interface PreviewOptions {
  /** How many rows are looked at, of those that are stored. */
  readonly rows: number;
  /** How many are waited for, of those that are live, and for how long. */
  readonly liveRows: number;
  readonly milliseconds: number;
  readonly onWait: (name: string) => void;
}

/** No project can give a table this name. */
const ONE_ROW = '\0row';

function scansOf(plan: Plan): Scan[] {
  return nodesOf(plan).filter((node) => node.kind === 'scan');
}

/** The scan to whose rows the rule's triples belong. */
function ownerOf({ body }: Rule): Scan | undefined {
  const scans = scansOf(body);
  return scans.find(({ source }) => source.kind === 'stream') ?? scans.at(0);
}

function unusedColumns(source: Source, rules: readonly Rule[]): string[] {
  const used = new Set<string | undefined>();
  for (const { body, subject, predicate, object, graph } of rules) {
    const outputs = [subject, predicate, object, ...(graph ? [graph] : [])].map((expr, i) => ({ name: `?${i}`, expr }));
    for (const scan of scansOf(pruneColumns(projected(body, outputs)))) {
      if (scan.source.name !== source.name) continue;
      for (const { from } of scan.columns) used.add(from === TIME_COLUMN.name ? source.time : from);
    }
  }
  return source.rdf ? [] : source.columns.map(({ name }) => name).filter((name) => !used.has(name));
}

async function triplesOf(program: Program, held: HeldRows, instant: number): Promise<Term[][]> {
  const work = snapshotAt(program, held, instant);
  for (let step = work.next(); ; step = work.next()) {
    if (!step.done) await step.value;
    else return rowsOf(step.value.rows).map((row) => row.map((value, i) => toTerm(step.value.columns[i].type, value)));
  }
}

function compile(project: Project, rules: readonly Rule[], text: string, row?: [Source, Batch]): Program {
  const catalog = { ...project.catalog, sources: [...project.catalog.sources, ...(row ? [row[0]] : [])] };
  const tables = new Map(project.tables).set(STATIC_TRIPLES.name, batchOf([], STATIC_TRIPLES.columns.length));
  if (row) tables.set(ONE_ROW, row[1]);
  const compiler = new Compiler({ catalog, rules, ontology: readOntology([]), tables });
  return compiler.compile('preview', { name: 'preview', text }, { warn: false }).program;
}

async function firstChunks(stream: StreamDefinition, options: PreviewOptions): Promise<Chunk[]> {
  const { milliseconds } = options;
  const isLive = originOf(stream) === 'live';
  const isEnough = (chunks: readonly Chunk[]): boolean =>
    chunks.reduce((sum, { rows, rejected }) => sum + rows.size + rejected.length, 0) >=
    (isLive ? options.liveRows : options.rows);
  if (isLive) options.onWait(stream.source.name);
  if (isLive && stream.connector) return listen(stream, { milliseconds, isEnough });
  const clock = (): number => millisToTicks(Date.now(), stream.tick);
  const signal = isLive ? AbortSignal.timeout(milliseconds) : undefined;
  const chunks: Chunk[] = [];
  // With a lateness, files are read in their own order, and so only as far as is needed.
  for await (const chunk of replayStream({ ...stream, lateness: 0 }, { clock, signal })) {
    chunks.push(chunk);
    if (isEnough(chunks)) break;
  }
  return chunks;
}

function originOf({ files, connector, replay }: StreamDefinition): Preview['origin'] {
  if (replay) return 'stored';
  if (connector ?? files.some(({ bytes }) => bytes.kind === 'pipe')) return 'live';
  return files.length > 0 ? 'stored' : 'pushed';
}

async function previewStream(project: Project, stream: StreamDefinition, options: PreviewOptions): Promise<Preview> {
  const { source, dialect } = stream;
  const rules = project.rules.filter((rule) => ownerOf(rule)?.source.name === source.name);
  const text = `SELECT DISTINCT ?s ?p ?o FROM NAMED WINDOW <urn:w> ON <${source.name}> [NOW] { WINDOW <urn:w> { ?s ?p ?o } }`;
  const program = compile(project, rules, text);
  const chunks = await firstChunks(stream, options);
  const rows: PreviewedRow[] = [];
  for (const { rows: batch, file, lines } of chunks) {
    for (let place = 0; place < batch.size && rows.length < options.rows; place++) {
      const row = sliceTimed(batch, place, place + 1);
      const triples = await triplesOf(program, new Map([[source.name, row]]), row.times[0]);
      rows.push({ file, line: lines[place], values: source.rdf ? [] : rowsOf(row)[0], triples });
    }
  }
  const last = rows.length < options.rows ? Infinity : rows[rows.length - 1].line;
  const unused = unusedColumns(source, project.rules);
  return {
    source,
    rows,
    rejected: chunks.flatMap(({ rejected }) => rejected).filter(({ line }) => line <= last),
    isMapped: rules.length > 0 || source.rdf === true,
    unusedColumns: unused.filter((name) => name !== dialect?.clock || unused.includes(source.time ?? '')),
    origin: originOf(stream),
  };
}

async function tableRows(project: Project, { name, columns, residence }: Source, most: number): Promise<Batch> {
  if (!residence) return project.tables.get(name) as Batch;
  const selected = columns.map((column) => residence.columns.get(column.name)?.sql).join(', ');
  const text = `SELECT ${selected} FROM ${residence.from} AS previewed LIMIT ${most}`;
  const rows: Value[][] = [];
  for await (const batch of residence.database.query({ text, parameters: residence.parameters ?? [], columns })) {
    rows.push(...rowsOf(batch));
  }
  return batchOf(rows, columns.length);
}

/** Each rule reads one row in place of its own table, and all the rows of the tables that it joins. */
async function previewTable(project: Project, source: Source, options: PreviewOptions): Promise<Preview> {
  const one: Source = { kind: 'table', name: ONE_ROW, columns: source.columns };
  const rules = project.rules.flatMap((rule) => {
    const owner = ownerOf(rule);
    if (owner?.source.name !== source.name) return [];
    const body = transform(rule.body, (node) => (node === owner ? { ...owner, source: one } : node));
    return [{ ...rule, body, graph: undefined }];
  });
  const all = await tableRows(project, source, options.rows);
  const report = project.tableReports.find(({ name }) => name === source.name);
  const rows: PreviewedRow[] = [];
  for (let place = 0; place < Math.min(all.size, options.rows); place++) {
    const row = gather(all, [place]);
    const program = rules.length > 0 && compile(project, rules, 'SELECT DISTINCT ?s ?p ?o { ?s ?p ?o }', [one, row]);
    const triples = program ? await triplesOf(program, new Map(), 0) : [];
    const where = source.residence ? undefined : report?.placeOf(place);
    rows.push({ line: place + 1, ...where, values: rowsOf(row)[0], triples });
  }
  const unused = unusedColumns(source, project.rules);
  return {
    source,
    rows,
    rejected: report?.rejected ?? [],
    isMapped: rules.length > 0,
    unusedColumns: unused,
    origin: 'stored',
  };
}

/** Live streams are all waited for at once. A source that cannot be read gives its fault, and harms no other. */
export function previewProject(project: Project, options: PreviewOptions): Promise<PromiseSettledResult<Preview>[]> {
  const tables = project.catalog.sources.filter(({ kind, name }) => kind === 'table' && name !== STATIC_TRIPLES.name);
  return Promise.allSettled([
    ...project.streams.map((stream) => previewStream(project, stream, options)),
    ...tables.map((table) => previewTable(project, table, options)),
  ]);
}
