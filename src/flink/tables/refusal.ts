// What Flink would not read as we do is refused at its place.

import type { Note } from '../../sources/notes.js';
import { OntideError, type Location } from '../../values/errors.js';

export function refusal(what: string, location: Location | undefined, hint?: string): OntideError {
  return new OntideError('unsupported', `${what} is not supported on Flink`, location, hint);
}

export function lineOf(file: string | undefined, line: number): Location | undefined {
  return file === undefined ? undefined : { file, line, column: 1 };
}

/** A job cuts lines as they were found to be cut. Of all else that was detected, it knows only what is declared. */
export function refuseFindings(file: string | undefined, notes: readonly Note[] = [], hasTime = false): void {
  // A row with no time is left out in any case.
  const followed: Note['kind'][] = ['separator', 'skip', 'names', ...(hasTime ? (['blank rows'] as const) : [])];
  const note = notes.find(({ kind }) => !followed.includes(kind));
  if (!note) return;
  const remedy = note.kind === 'nulls' ? 'List the markers under "nulls".' : 'Mend the file.';
  throw refusal(`reading a file with ${note.what}`, lineOf(file, 1), note.setting ? `Set ${note.setting}.` : remedy);
}
