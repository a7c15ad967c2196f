// Loads a project: its file, and the tables, mappings, ontologies, static data and queries that it names.

import { dirname, resolve } from 'node:path';
import { faultOfScript } from '../../compiler/languages.js';
import { declaredPrefixes } from '../../languages/prefixes.js';
import type { Rule } from '../../mapping/rule.js';
import { isMonitor } from '../../monitors/index.js';
import type { Ontology } from '../../ontology/read.js';
import { readOntology } from '../../ontology/read.js';
import { STATIC_TRIPLES } from '../../plan/catalog.js';
import type { Catalog, Source } from '../../plan/catalog.js';
import { schemeOf } from '../../sources/address.js';
import type { StreamDefinition } from '../../sources/definition.js';
import type { TableReport } from '../../sources/table.js';
import { encodingWarnings } from '../../sources/transcoder.js';
import { withViewsSettled } from '../../sql/views.js';
import type { Batch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import type { Diagnostic } from '../../values/errors.js';
import type { Limits } from '../../values/limits.js';
import { choices } from '../../values/suggest.js';
import { invalidTermWarnings, uncheckedTermWarnings } from '../invalid-terms.js';
import { finish } from '../work.js';
import { readAccess, type AccessSection } from './access.js';
import { readLimits } from './limits.js';
import { loadMappings, type LoadedMappings, type MappingText } from './mappings.js';
import { findData, hierarchyWarnings, staticRows } from './data.js';
import { withDeclarations } from './declared-outputs.js';
import { withDeclaredStreams } from './script-streams.js';
import { loadDocuments, type ProjectDocument } from './documents.js';
import { distinctFiles, findProjectFile, findSomeFiles, readText } from './files.js';
import type { FoundFile } from './files.js';
import type { FlinkSection } from './flink.js';
import { loadOntologies } from './imports.js';
import { invalidGeometryWarnings } from './invalid-geometries.js';
import { OpenSources, publishingIn, type Origins, type SourceOptions } from './open-sources.js';
import type { OutputDefinition } from './outputs.js';
import { findQueries, outputsOf, readQueries } from './queries.js';
import type { QueryFile } from './queries.js';
import { readSettings } from './schema.js';
import type { ProjectSettings } from './schema.js';
import type { SourceDefinition } from './sources.js';
import { ProjectText } from './text.js';
import type { Watchlist } from './watchlist.js';

export interface Project {
  /** The project file, as messages call it. */
  readonly file: string;
  readonly catalog: Catalog;
  readonly limits: Limits;
  readonly streams: readonly StreamDefinition[];
  /** By source name, with the static triples among them. Keys hold. */
  readonly tables: ReadonlyMap<string, Batch>;
  /** One for each table of the project file that does not stay in a database. */
  readonly tableReports: readonly TableReport[];
  readonly mappings: readonly MappingText[];
  readonly rules: readonly Rule[];
  /** Each with its namespace, as the mappings declare them. */
  readonly mappingPrefixes: readonly (readonly [string, string])[];
  /** Those that the ontology and the static triples are read from. */
  readonly documents: readonly ProjectDocument[];
  readonly ontology: Ontology;
  readonly queries: readonly QueryFile[];
  /** Only `serve` publishes them. */
  readonly outputs: readonly OutputDefinition[];
  readonly flink: FlinkSection;
  readonly access: AccessSection;
  readonly origins: Origins;
  readonly warnings: readonly Diagnostic[];
  /** The project as its files have it now. It shares this one's streams and connections. */
  readonly reread: (options?: ReadOptions) => Promise<Project>;
  /** Ends its connections to databases. Idle ones do not keep the process alive. */
  readonly close: () => Promise<void>;
}

export type ProjectOptions = SourceOptions;

interface ReadOptions {
  /** Is told of each file that the reading looks for, even if it then fails. */
  readonly watchlist?: Watchlist;
  /** In place of those that the files have. */
  readonly mappings?: readonly MappingText[];
}

function checkSourceNames(text: ProjectText, settings: ProjectSettings, overridden: Iterable<string>): void {
  const tables = [...(settings.tables?.keys() ?? [])];
  const clash = tables.find((name) => settings.streams?.has(name));
  if (clash !== undefined) throw text.keyError('invalid', ['tables', clash], `a stream is named ${clash} too`);
  const names = [...(settings.streams?.keys() ?? []), ...tables];
  for (const name of overridden) {
    if (names.includes(name)) continue;
    throw new OntideError(
      'unknown',
      `unknown stream or table ${name}`,
      undefined,
      choices('This project has', name, names),
    );
  }
}

/** A file that the project names still stands for its source when another is read in its place. */
function pathsOf({ source, files }: SourceDefinition, settings: ProjectSettings, folder: string): string[] {
  const { from = [] } = (source.kind === 'stream' ? settings.streams : settings.tables)?.get(source.name) ?? {};
  const read = files.flatMap(({ bytes }) => (bytes.kind === 'file' ? [bytes.path] : []));
  return [...new Set([...read, ...from.flatMap((path) => (schemeOf(path) ? [] : resolve(folder, path)))])];
}

function withAliases(source: Source, aliases: readonly string[] | undefined): Source {
  return aliases ? { ...source, aliases: [...new Set([...(source.aliases ?? []), ...aliases])] } : source;
}

/** `path` is a project file, or a folder with an ontide.yaml. */
export async function loadProject(path: string, options: ProjectOptions = {}): Promise<Project> {
  const open = new OpenSources(options);
  try {
    const file = findProjectFile(path);
    return await readProject(file, open).catch((error: unknown) => {
      const isMissing = error instanceof OntideError && error.code === 'unknown';
      if (isMissing && open.startOverPatiently()) return readProject(file, open);
      throw error;
    });
  } catch (error) {
    await open.close();
    throw error;
  }
}

function patternsIn({ mappings = [], ontologies = [], data = [], queries = [], tables }: ProjectSettings): string[] {
  const entries = [...data, ...queries, ...(tables?.values() ?? [])];
  return [...mappings, ...ontologies, ...entries.flatMap(({ from = [] }) => from)].filter((each) => !schemeOf(each));
}

async function readProject(file: FoundFile, open: OpenSources, options: ReadOptions = {}): Promise<Project> {
  const { watchlist } = options;
  const folder = dirname(file.path);
  watchlist?.addFile(file.path);
  const own = readText(file);
  const text = new ProjectText(own);
  const written = readSettings(text);
  const access = readAccess(text, written);
  const limits = readLimits(text, written);
  watchlist?.addPatterns(folder, patternsIn(written));
  const warnings: Diagnostic[] = [];
  const queryFiles = findQueries(text, folder, written, { warnings, watchlist, limits });
  const scripts = queryFiles.map(({ source }) => source);
  const settings = withDeclaredStreams(written, scripts);
  checkSourceNames(text, settings, open.overridden);

  // Every name is checked before any large file is read.
  const find = (section: string, patterns: readonly string[] = []): FoundFile[] =>
    distinctFiles(patterns.flatMap((pattern, i) => findSomeFiles(folder, pattern, text.locate([section, i]))));
  const mappingFiles = find('mappings', settings.mappings);
  const ontologyFiles = find('ontologies', settings.ontologies);
  const dataFiles = findData(text, folder, settings);
  const queries = readQueries(queryFiles);
  const flink = settings.flink && (await (await import('./flink.js')).readFlinkSection(text, folder, settings));

  const sources = await open.open({ text, folder, settings, scripts, limits });
  const { streams, tables: definitions } = sources;
  const ontologies = await loadOntologies(folder, ontologyFiles, limits);
  for (const { rdf } of ontologies) watchlist?.addFile(rdf.name);
  const ontology = readOntology(ontologies.map(({ rdf }) => rdf));
  const documents = [...ontologies, ...(await loadDocuments('data', dataFiles, limits))];
  const data = finish(staticRows(documents, ontology.facts));

  const declared = [...streams, ...definitions];
  const inputs = [
    ...declared.map(({ source, timeUnit }) => (timeUnit ? { ...source, timeUnit } : source)),
    STATIC_TRIPLES,
  ];
  const derived = withDeclarations(outputsOf(queries, inputs, warnings), queries, { text, folder, settings });
  const unsettled = {
    tick: sources.tick,
    tickIsSet: settings.tick !== undefined,
    sources: [...inputs, ...derived],
    graphs: data.graphs,
    limits,
  };
  const mappable = { ...unsettled, sources: withViewsSettled(unsettled) };
  const hasOutputs = publishingIn(settings).length > 0;
  const surroundings = { text, folder, queries, streams: mappable.sources, warnings };
  const outputs = hasOutputs ? (await import('./outputs.js')).readOutputs(settings, surroundings) : [];
  const mappingTexts =
    options.mappings ?? mappingFiles.map((mapping) => ({ path: mapping.path, source: readText(mapping, limits) }));
  let mappings: LoadedMappings;
  try {
    mappings = loadMappings(mappingTexts, mappable, {
      folder,
      watchlist,
      unreadPaths: sources.unreadPaths,
      fileOf: new Map(declared.map((each) => [each.source.name, pathsOf(each, settings, folder)])),
    });
  } catch (error) {
    // The table that a mapping misses may be an output of a monitor that cannot be read.
    const isMissing = error instanceof OntideError && error.code === 'unknown';
    throw (isMissing && scripts.filter(isMonitor).map(faultOfScript).find(Boolean)) || error;
  }
  const named = mappable.sources.map((source) => withAliases(source, mappings.streamIris.get(source.name)));
  const catalog = { ...mappable, sources: [...named, ...mappings.sources] };

  const loaded = [];
  for (const table of definitions) {
    if (!table.source.residence) loaded.push(await open.load(table));
  }
  const tables = new Map([...loaded.map(({ rows, report }) => [report.name, rows] as const), ...mappings.tables]);
  tables.set(STATIC_TRIPLES.name, data.rows);
  return {
    file: file.name,
    catalog,
    limits,
    streams,
    tables,
    tableReports: [...loaded, ...definitions].flatMap(({ report }) => report ?? []),
    mappings: mappingTexts,
    rules: mappings.rules,
    mappingPrefixes: mappingTexts.flatMap(({ source }) => declaredPrefixes(source)),
    documents,
    ontology,
    queries,
    outputs,
    flink: flink ?? { settings: {}, streams: [] },
    access,
    origins: { text, settings, inputs: sources.inputs, tables: definitions },
    reread: (again) => readProject(file, open, again),
    close: () => open.close(),
    warnings: [
      ...warnings,
      ...encodingWarnings([own, ...scripts, ...mappingTexts.map(({ source }) => source)]),
      ...documents.flatMap((document) => document.warnings ?? []),
      ...open.databaseWarnings,
      ...sources.warnings,
      ...mappings.warnings,
      ...invalidTermWarnings(tables, mappings.rules),
      ...invalidGeometryWarnings(documents.map(({ rdf }) => rdf)),
      ...uncheckedTermWarnings(inputs, mappings.rules),
      ...ontology.warnings,
      ...(settings.ontologies ? [] : hierarchyWarnings(text, data.rows)),
    ],
  };
}
