// Finds and reads the query files of a project, and makes streams of their outputs.

import { basename, dirname, extname } from 'node:path';
import { faultOfScript, isPart, isScript, queriesIn } from '../../compiler/languages.js';
import { VIOLATIONS, VIOLATIONS_SOURCE } from '../../compiler/violations/stream.js';
import { isMonitor } from '../../monitors/index.js';
import type { QuerySource, Source } from '../../plan/catalog.js';
import { isSql } from '../../sql/views.js';
import { OntideError } from '../../values/errors.js';
import type { Diagnostic, Location, SourceText } from '../../values/errors.js';
import type { Limits } from '../../values/limits.js';
import { listSome } from '../../values/phrases.js';
import { outputSource } from '../output-source.js';
import { findFiles, readText } from './files.js';
import type { FoundFile } from './files.js';
import { includeFromProject } from './includes.js';
import type { ProjectSettings } from './schema.js';
import type { Path, ProjectText } from './text.js';
import type { Watchlist } from './watchlist.js';

export interface QueryFile {
  readonly name: string;
  readonly source: QuerySource;
  /** Of its file, which a script's queries share. */
  readonly path: string;
}

export interface QueryText extends FoundFile {
  readonly source: QuerySource;
}

interface Reading {
  readonly warnings: Diagnostic[];
  readonly watchlist?: Watchlist;
  readonly limits: Limits;
}

type Entry = NonNullable<ProjectSettings['queries']>[number];

/** What an editor keeps beside a file, which `queries/*` would match. */
const EDITOR_COPY = /~$|^#.*#$|___jb_\w+___$/;

function stemOf(path: string): string {
  return basename(path, extname(path));
}

/** With what its entry says of it, if it is a monitor. */
function textOf(
  file: FoundFile,
  { on, origin }: Entry,
  path: Path,
  text: ProjectText,
  { folder, watchlist, limits }: Reading & { readonly folder: string },
): QuerySource {
  const source = readText(file, limits, 'query');
  if (isMonitor(source)) {
    const places = {
      on: text.locate([...path, on === undefined ? 'from' : 'on']),
      origin: text.locate([...path, 'origin']),
    };
    const folders = [folder, dirname(file.path)];
    const include = (name: string, from: Location): SourceText => ({
      ...includeFromProject(name, from, folders, watchlist),
      limits,
    });
    return { ...source, monitor: { stem: stemOf(file.path), on, origin, places, include } };
  }
  if (on === undefined && origin === undefined) return source;
  const key = on === undefined ? 'origin' : 'on';
  const hint = 'A monitor is a .tessla or .lola file. Any other query names its streams itself.';
  throw text.keyError('invalid', [...path, key], `"${key}" is for monitors, and ${file.name} is none`, hint);
}

/** A file that several entries match counts once, as the one that says how it is to run has it. */
export function findQueries(
  text: ProjectText,
  folder: string,
  settings: ProjectSettings,
  reading: Reading,
): QueryText[] {
  const found = new Map<string, QueryText>();
  for (const [i, entry] of (settings.queries ?? []).entries()) {
    const at = ['queries', i, 'from'];
    const files = findFiles(folder, entry.from, text.locate(at)).filter(
      ({ path }) => !EDITOR_COPY.test(basename(path)),
    );
    if (files.length === 0) reading.warnings.push(text.warning(at, `no file matches ${entry.from}`));
    for (const file of files) {
      const known = found.get(file.path);
      if (known && (entry.on ?? entry.origin) === undefined) continue;
      const { on, origin } = known?.source.monitor ?? {};
      if ((on ?? origin) !== undefined && (on !== entry.on || origin !== entry.origin)) {
        const hint = 'Its outputs would have the same names. Give each stream a file with outputs of its own.';
        throw text.error('invalid', at, `${file.name} is listed twice, with another "on" or "origin"`, hint);
      }
      found.set(file.path, { ...file, source: textOf(file, entry, ['queries', i], text, { ...reading, folder }) });
    }
  }
  return [...found.values()];
}

function namingOf(source: SourceText): string {
  if (isMonitor(source)) return 'out or output';
  return isSql(source) ? 'CREATE VIEW' : isScript(source) ? 'CREATE STREAM' : 'file';
}

/** A monitor with a fault comes first, since others may fail only for want of its outputs. */
export function readQueries(files: readonly QueryText[]): QueryFile[] {
  const named = new Map<string, QueryFile>();
  for (const file of files) {
    const { path, source } = file;
    for (const name of queriesIn(source, stemOf(path))) {
      const other = named.get(name);
      // Two bare queries may make the very same part.
      if (other && !isPart(other)) {
        const message = `two queries are named ${name}: ${other.source.name} and ${file.name}`;
        const hint = `A query is named after its ${namingOf(source)}. Rename one of them.`;
        throw new OntideError('invalid', message, file.location, hint);
      }
      named.set(name, { name, source, path });
    }
  }
  const isBroken = ({ source }: QueryFile): number => Number(isMonitor(source) && faultOfScript(source) !== undefined);
  return [...named.values()].sort((a, b) => isBroken(b) - isBroken(a));
}

/** The streams and tables of the project file keep their names, and a query that has one cannot be read by others. */
export function outputsOf(queries: readonly QueryFile[], inputs: readonly Source[], warnings: Diagnostic[]): Source[] {
  const ownerOf = (name: string): Source | undefined =>
    inputs.find((input) => input.name === name || input.aliases?.includes(name));
  const outputs = queries.flatMap(({ name, source }) => (ownerOf(name) ? [] : (outputSource(name, source) ?? [])));
  for (const alias of new Set(outputs.flatMap(({ aliases = [] }) => aliases))) {
    const owner = ownerOf(alias);
    if (!owner) continue;
    const names = outputs.filter(({ aliases }) => aliases?.includes(alias)).map(({ name }) => name);
    const message = `the REGISTER name ${alias} of ${listSome(names)} names no output, since it is the ${owner.kind} ${owner.name}`;
    warnings.push({ message });
  }
  const isTaken = (name: string): boolean =>
    !!ownerOf(name) || queries.some((query) => query.name === name) || outputs.some((o) => o.aliases?.includes(name));
  return [
    ...outputs.map((output) => ({ ...output, aliases: output.aliases?.filter((alias) => !ownerOf(alias)) })),
    ...(isTaken(VIOLATIONS) ? [] : [VIOLATIONS_SOURCE]),
  ];
}
