// Reads a project's mappings, and the files that they name as logical sources.

import { existsSync } from 'node:fs';
import { dirname, extname, relative, resolve } from 'node:path';
import type { Document, UnreadPaths } from '../../mapping/read/logical-table.js';
import { readsKeysOnly } from '../../mapping/read/nested-rows.js';
import { readMappings } from '../../mapping/read/read.js';
import type { Rules } from '../../mapping/read/rules.js';
import { makeRules } from '../../mapping/read/rules.js';
import type { LogicalSource, Reference } from '../../mapping/read/triples-map.js';
import { logicalSourcesOf } from '../../mapping/read/triples-map.js';
import type { Catalog, Source } from '../../plan/catalog.js';
import { STATIC_TRIPLES } from '../../plan/catalog.js';
import { readDocument } from '../../sources/documents/document.js';
import type { Batch } from '../../values/batch.js';
import type { SourceText } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import type { FoundFile } from './files.js';
import { readData } from './files.js';
import { ownFile } from './own-files.js';
import type { Watchlist } from './watchlist.js';

export interface MappingText {
  readonly path: string;
  readonly source: SourceText;
}

export interface LoadedMappings extends Rules {
  /** The tables that the mappings bring, which the catalog lacks. */
  readonly sources: Source[];
  readonly tables: Map<string, Batch>;
}

export interface MappingContext {
  /** The project's. */
  readonly folder: string;
  /** The absolute paths of each stream's and table's files, by its name. */
  readonly fileOf: ReadonlyMap<string, readonly string[]>;
  readonly unreadPaths: UnreadPaths;
  readonly watchlist?: Watchlist;
}

/** A file that logical sources read in the same way, with all that they refer to. */
interface Reading {
  readonly file: FoundFile;
  readonly sources: readonly LogicalSource[];
  readonly references: readonly Reference[];
}

const SOURCES = {
  by: 'mapping',
  extensions: ['csv', 'tsv', 'tab', 'txt', 'dat', 'json', 'ndjson', 'jsonl', 'geojson'],
  hint: 'Declare it as a table or a stream in the project file, and name that.',
} as const;

/** Undefined for what can only be a name, which is looked up with those of R2RML. */
function findOrigin(
  logical: LogicalSource,
  references: readonly Reference[],
  mappingFolder: string,
  catalog: Catalog,
  { folder, fileOf, watchlist }: MappingContext,
): Source | FoundFile | undefined {
  const { name, location, root } = logical;
  const sources = catalog.sources.filter((source) => source.name !== STATIC_TRIPLES.name);
  const path = resolve(root === 'mapping' ? mappingFolder : folder, name);
  const readerOf = (file: string): Source | undefined => sources.find((each) => fileOf.get(each.name)?.includes(file));
  const named = sources.find((source) => source.name === name || source.aliases?.includes(name));
  if (named) return named;
  // A table's rows do not have all that its file has.
  const reader = readerOf(path) ?? (existsSync(path) ? undefined : readerOf(resolve(folder, name)));
  if (reader && (reader.kind === 'stream' || readsKeysOnly(logical, references))) return reader;
  if (/^[a-z][a-z\d+.:-]+:\/\//i.test(name)) {
    const hint = 'Name a local file, or a stream or table of the project.';
    throw new OntideError(
      'unsupported',
      'a URL as a source is not supported',
      { ...location, excerpt: undefined },
      hint,
    );
  }
  if (extname(name) === '' && !existsSync(path)) return undefined;
  watchlist?.addFile(path);
  return ownFile(path, { ...SOURCES, folders: [folder, mappingFolder] }, name, location);
}

/** Tells a file's table from every other. */
function tableName({ file, sources: [{ iterator }] }: Reading, folder: string, taken: readonly Source[]): string {
  let name = [relative(folder, file.path), iterator?.name].join(' ').trim();
  while (taken.some((source) => source.name === name)) name += "'";
  return name;
}

export function loadMappings(files: readonly MappingText[], catalog: Catalog, context: MappingContext): LoadedMappings {
  const { maps, warnings } = readMappings(files.map(({ source }) => source));
  const folders = new Map(files.map(({ path, source }) => [source.name, dirname(path)]));
  const origins = new Map<LogicalSource, Source | Document>();
  const readings = new Map<string, Reading>();
  for (const [logical, references] of logicalSourcesOf(maps)) {
    const mappingFolder = folders.get(logical.mapping) ?? context.folder;
    const origin = findOrigin(logical, references, mappingFolder, catalog, context);
    if (origin && 'path' in origin) {
      const { format, iterator, delimiter, nulls, legacy } = logical;
      const key = JSON.stringify([origin.path, format, iterator?.name, delimiter, nulls, legacy]);
      const { sources = [], references: known = [] } = readings.get(key) ?? {};
      readings.set(key, { file: origin, sources: [...sources, logical], references: [...known, ...references] });
    } else if (origin) {
      origins.set(logical, origin);
    }
  }

  const sources: Source[] = [];
  const tables = new Map<string, Batch>();
  for (const reading of readings.values()) {
    const name = tableName(reading, context.folder, [...catalog.sources, ...sources]);
    const read = readDocument(name, readData(reading.file, catalog.limits), reading.sources[0], reading.references);
    for (const logical of reading.sources) origins.set(logical, read.document);
    for (const [source, rows] of read.tables) {
      sources.push(source);
      tables.set(source.name, rows);
    }
    warnings.push(...read.warnings);
  }
  const made = makeRules(maps, catalog, origins, context.unreadPaths);
  return { ...made, warnings: [...warnings, ...made.warnings], sources, tables };
}
