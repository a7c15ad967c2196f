// The time of a reading as a number, for slopes and integrals. A plain number counts seconds.

import { fromTerm } from '../lexical.js';
import { DOUBLE, numericOf, rankOf } from '../numeric.js';
import type { Term } from '../term.js';
import { MICROS_PER_SECOND } from '../time.js';
import type { FunctionTable } from './table.js';
import { partial, total } from './table.js';

/** No query can spell this name. */
export const MICROSECONDS = 'in microseconds';

function ofTerm(term: Term): number | null {
  if (rankOf(term) !== undefined) {
    const seconds = numericOf(term, DOUBLE) as number | undefined;
    return seconds === undefined ? null : seconds * MICROS_PER_SECOND;
  }
  const { type, value } = fromTerm(term);
  return type === 'timestamp' ? Number(value) : null;
}

export const TIME_AXIS: FunctionTable = {
  [MICROSECONDS]: [total(['timestamp'], 'double', Number), partial(['term'], 'double', ofTerm)],
};
