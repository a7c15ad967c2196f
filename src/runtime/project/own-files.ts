// The files that a mapping, an ontology or a monitor names. It may be someone else's work, so it reaches only files
// of its own kind, in the project's folder or its own: not the project file, a key or a `.env`, and not by a link.

import { realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { OntideError, type Location } from '../../values/errors.js';
import { existingFile, extensionOf, type FoundFile } from './files.js';

export interface Reach {
  /** What names the file. */
  readonly by: 'mapping' | 'ontology' | 'monitor';
  readonly folders: readonly string[];
  readonly extensions: readonly string[];
  readonly hint?: string;
}

/** The names that lead from the folder to the path, or undefined if it is outside. */
function stepsTo(path: string, folder: string): string[] | undefined {
  const way = relative(folder, path);
  const steps = way.split(sep);
  return steps[0] === '..' || isAbsolute(way) ? undefined : steps;
}

function faultOf(path: string, folders: readonly string[], { by, extensions }: Reach): string | undefined {
  const ways = folders.map((folder) => stepsTo(path, folder)).filter((steps) => steps !== undefined);
  if (ways.length === 0) return `is outside the project's and the ${by}'s folder`;
  if (ways.every((steps) => steps.some((step) => step.startsWith('.')))) return `is hidden, so no ${by} may read it`;
  if (extensions.includes(extensionOf(path))) return undefined;
  return `is of a kind that no ${by} may read: its name must end in .${extensions.slice(0, -1).join(', .')} or .${extensions.at(-1)}`;
}

/** `name` is the path as it is written. What is out of reach is refused alike, whether or not it is there. */
export function ownFile(path: string, reach: Reach, name: string, location?: Location): FoundFile {
  const check = (fault: string | undefined): void => {
    if (fault) throw new OntideError('invalid', `${name} ${fault}`, location, reach.hint);
  };
  check(faultOf(path, reach.folders, reach));
  const file = existingFile(path, location);
  const [real, ...folders] = [path, ...reach.folders].map((each) => realpathSync(each));
  check(faultOf(real, folders, reach));
  check(statSync(real).isFile() ? undefined : 'is not a regular file');
  return file;
}
