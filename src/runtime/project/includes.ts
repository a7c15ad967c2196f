// The files that a monitor includes. A path is relative to the file in which it is written.

import { dirname, resolve } from 'node:path';
import type { Location, SourceText } from '../../values/errors.js';
import { existingFile, readText } from './files.js';
import { ownFile } from './own-files.js';
import type { Watchlist } from './watchlist.js';

/** For a monitor that the user runs by itself. */
export function includeFromFiles(path: string, from: Location): SourceText {
  return readText(existingFile(resolve(dirname(from.file), path), from));
}

/** For a project's monitor. `folders` are the project's and its own. */
export function includeFromProject(path: string, from: Location, folders: string[], watchlist?: Watchlist): SourceText {
  const full = resolve(dirname(from.file), path);
  watchlist?.addFile(full);
  return readText(ownFile(full, { by: 'monitor', folders, extensions: ['tessla', 'inc'] }, path, from));
}
