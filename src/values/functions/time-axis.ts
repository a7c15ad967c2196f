// Arithmetic on event times that plans need, under names that no query can spell.

import { addIntegers, floorRemainder, subtractIntegers } from '../integer.js';
import { fromTerm } from '../lexical.js';
import { DOUBLE, numericOf, rankOf } from '../numeric.js';
import type { Term } from '../term.js';
import { MICROS_PER_SECOND } from '../time.js';
import type { Integer } from '../value.js';
import type { FunctionTable } from './table.js';
import { partial, total } from './table.js';

/** The time of a reading as a number, for slopes and integrals. A plain number counts seconds. */
export const MICROSECONDS = 'in microseconds';
/** A timestamp, so many microseconds on. */
export const LATER = 'later by';
/** Of a timestamp, a length in microseconds and an origin. */
export const STRETCH_START = 'start of stretch';

function stretchStart(time: Integer, length: Integer, origin: Integer): Integer {
  return subtractIntegers(time, floorRemainder(subtractIntegers(time, origin), Number(length)));
}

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

/** These take no terms. */
export const STATE_TIMES: FunctionTable = {
  [LATER]: [total(['timestamp', 'integer'], 'timestamp', addIntegers)],
  [STRETCH_START]: [total(['timestamp', 'integer', 'timestamp'], 'timestamp', stretchStart)],
};
