// What Flink would not read as we do is refused at its place.

import { OntideError, type Location } from '../../values/errors.js';

export function refusal(what: string, location: Location | undefined, hint?: string): OntideError {
  return new OntideError('unsupported', `${what} is not supported on Flink`, location, hint);
}

export function lineOf(file: string | undefined, line: number): Location | undefined {
  return file === undefined ? undefined : { file, line, column: 1 };
}
