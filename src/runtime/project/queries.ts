// Finds and reads the query files of a project, and makes streams of their outputs.

import { basename, extname } from 'node:path';
import { isPart, isScript, queriesIn } from '../../compiler/languages.js';
import { VIOLATIONS, VIOLATIONS_SOURCE } from '../../compiler/violations/stream.js';
import type { Source } from '../../plan/catalog.js';
import { isSql } from '../../sql/views.js';
import { OntideError } from '../../values/errors.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { listSome } from '../../values/suggest.js';
import { outputSource } from '../output-source.js';
import { distinctFiles, findFiles, readText } from './files.js';
import type { FoundFile } from './files.js';
import type { ProjectSettings } from './schema.js';
import type { ProjectText } from './text.js';

export interface QueryFile {
  readonly name: string;
  readonly source: SourceText;
  /** Of its file, which a script's queries share. */
  readonly path: string;
}

export interface QueryText extends FoundFile {
  readonly source: SourceText;
}

const UNSUPPORTED_LANGUAGES = new Map([
  ['tessla', 'TeSSLa'],
  ['lola', 'RTLola'],
]);

export function findQueries(
  text: ProjectText,
  folder: string,
  settings: ProjectSettings,
  warnings: Diagnostic[],
): QueryText[] {
  const found = (settings.queries ?? []).flatMap(({ from, on }, i) => {
    const at = ['queries', i, 'from'];
    const files = findFiles(folder, from, text.locate(at));
    if (files.length === 0) warnings.push(text.warning(at, `no file matches ${from}`));
    for (const { name, extension } of files) {
      const language = UNSUPPORTED_LANGUAGES.get(extension);
      if (!language) continue;
      const message = `${name} is in ${language}, which is not supported`;
      throw text.error(
        'unsupported',
        at,
        message,
        'Queries are in RSP-QL or SPARQL, in .rq files, or in STARQL or SQL.',
      );
    }
    if (on === undefined) return files;
    throw text.keyError('unsupported', ['queries', i, 'on'], '"on" is for monitors, which are not supported');
  });
  return distinctFiles(found).map((file) => ({ ...file, source: readText(file) }));
}

export function readQueries(files: readonly QueryText[]): QueryFile[] {
  const named = new Map<string, QueryFile>();
  for (const file of files) {
    const { path, source } = file;
    for (const name of queriesIn(source, basename(path, extname(path)))) {
      const other = named.get(name);
      // Two bare queries may make the very same part.
      if (other && !isPart(other)) {
        const message = `two queries are named ${name}: ${other.source.name} and ${file.name}`;
        const hint = `A query is named after its ${isSql(source) ? 'CREATE VIEW' : isScript(source) ? 'CREATE STREAM' : 'file'}. Rename one of them.`;
        throw new OntideError('invalid', message, file.location, hint);
      }
      named.set(name, { name, source, path });
    }
  }
  return [...named.values()];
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
