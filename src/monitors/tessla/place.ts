// Where a thing is written. Lines and columns are counted only when they are asked for.

import type { ErrorCode, Location, SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';

export interface Place {
  readonly source: SourceText & { readonly isLibrary?: boolean };
  readonly offset: number;
}

export function locationOf({ source, offset }: Place): Location {
  return locate(source, offset);
}

export function faultAt(place: Place, code: ErrorCode, message: string, hint?: string): OntideError {
  return new OntideError(code, message, locationOf(place), hint);
}
