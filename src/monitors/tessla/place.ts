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

/** Turns an overflow of the stack into an error at the place that the work had reached. */
export function withinStack<Result>(work: () => Result, reached: () => Place, hint?: string): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError && error.message.includes('call stack'))) throw error;
    throw faultAt(reached(), 'limit', 'this is nested too deeply', hint);
  }
}
