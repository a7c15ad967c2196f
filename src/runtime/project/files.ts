// Finds and reads the files that a project names.

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve } from 'node:path';
import { asReadError } from '../../sources/files/bytes.js';
import { expandGlob, isGlob } from '../../sources/files/glob.js';
import { decodeDocument } from '../../sources/transcoder.js';
import type { DecodedText } from '../../sources/transcoder.js';
import { OntideError } from '../../values/errors.js';
import type { Location } from '../../values/errors.js';
import { checkSize, type Limits, type SizeKey } from '../../values/limits.js';
import { didYouMean } from '../../values/suggest.js';

export interface FoundFile {
  readonly path: string;
  /** How messages call it: relative to the working directory. */
  readonly name: string;
  /** In lower case, without the dot. */
  readonly extension: string;
  /** Where the project file names it. */
  readonly location?: Location;
}

export const PROJECT_FILE = 'ontide.yaml';

export function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

function fileAt(path: string, location?: Location): FoundFile {
  return { path, name: relative(process.cwd(), path) || '.', extension: extensionOf(path), location };
}

/** Mends the first name along the path that is not there. */
function nearMiss(path: string): string | undefined {
  let missing = path;
  while (!existsSync(dirname(missing)) && dirname(missing) !== missing) missing = dirname(missing);
  const folder = dirname(missing);
  const spell = (name: string): string => fileAt(join(folder, name, relative(missing, path))).name;
  try {
    return didYouMean(basename(missing), readdirSync(folder), spell);
  } catch {
    return undefined;
  }
}

export function existingFile(path: string, location?: Location): FoundFile {
  const file = fileAt(path, location);
  if (!existsSync(path)) throw new OntideError('io', `there is no file ${file.name}`, location, nearMiss(path));
  if (!statSync(path).isDirectory()) return file;
  const hint = 'Name the files in it, with a pattern such as *.csv or *.rq.';
  throw new OntideError('invalid', `${file.name} is a folder`, location, hint);
}

export function findProjectFile(path: string): FoundFile {
  const full = resolve(path);
  if (!existsSync(full) || !statSync(full).isDirectory()) return existingFile(full);
  const inside = join(full, PROJECT_FILE);
  if (existsSync(inside)) return existingFile(inside);
  const hint =
    nearMiss(inside) ??
    `A project is a folder with an ${PROJECT_FILE}, or a YAML file. To make one, run ontide init SOURCE.`;
  throw new OntideError('io', `there is no file ${fileAt(inside).name}`, undefined, hint);
}

/** Only a pattern can give none. */
export function findFiles(folder: string, pattern: string, location?: Location): FoundFile[] {
  const scheme = /^([a-z][a-z\d+.:-]+):\/\//i.exec(pattern)?.[1];
  if (scheme !== undefined) {
    const place = location && { ...location, excerpt: undefined };
    const hint = 'Ontide reads local files, and rows that are pushed to a stream with no "from".';
    throw new OntideError('unsupported', `reading from ${scheme}:// is not supported`, place, hint);
  }
  const path = resolve(folder, pattern);
  if (!isGlob(pattern)) return [existingFile(path, location)];
  try {
    return expandGlob(folder, pattern).map((match) => fileAt(match, location));
  } catch (error) {
    throw asReadError(error, fileAt(path).name, location);
  }
}

export function findSomeFiles(folder: string, pattern: string, location?: Location): FoundFile[] {
  const files = findFiles(folder, pattern, location);
  if (files.length > 0) return files;
  throw new OntideError('io', `no file matches ${fileAt(resolve(folder, pattern)).name}`, location);
}

/** A file that several patterns match counts once. */
export function distinctFiles(files: readonly FoundFile[]): FoundFile[] {
  const byPath = new Map<string, FoundFile>();
  for (const file of files) if (!byPath.has(file.path)) byPath.set(file.path, file);
  return [...byPath.values()];
}

/** As it is, line ends and all. With no `limits`, it is of no project, and has the usual ones. */
export function readData({ path, name, location }: FoundFile, limits?: Limits, key: SizeKey = 'document'): DecodedText {
  let bytes: Buffer;
  try {
    checkSize({ limits }, key, name, statSync(path).size, location);
    bytes = readFileSync(path);
  } catch (error) {
    throw asReadError(error, name, location);
  }
  return { ...decodeDocument(name, bytes), limits };
}

/** The line ends that an editor has chosen must not get into long strings. Among line feeds, a CR is meant. */
export function readText(file: FoundFile, limits?: Limits, key?: SizeKey): DecodedText {
  const source = readData(file, limits, key);
  return /^[^\n]*\r/.test(source.text) ? { ...source, text: source.text.replace(/\r\n?/g, '\n') } : source;
}
