// The values that a restriction asks for: those of a datatype, those within some bounds, or both.

import { resolveFunction } from '../values/functions/registry.js';
import type { Term } from '../values/term.js';
import { isValueOf, isWithin } from '../values/value-spaces.js';

/** A value meets it as in a FILTER. */
export interface Bound {
  readonly operator: '<' | '<=' | '>' | '>=';
  readonly value: Term;
}

/** With neither, any value that is stated. */
export interface ValueRange {
  readonly datatype?: string;
  readonly bounds?: readonly Bound[];
}

export function meets(value: Term, { operator, value: limit }: Bound): boolean {
  const compare = resolveFunction(operator, ['term', 'term'])?.apply as (a: Term, b: Term) => boolean | null;
  return compare(value, limit) === true;
}

export function isInRange(value: Term, { datatype, bounds = [] }: ValueRange): boolean {
  return (datatype === undefined || isValueOf(value, datatype)) && bounds.every((bound) => meets(value, bound));
}

function implies(own: Bound, other: Bound): boolean {
  if (own.operator[0] !== other.operator[0]) return false;
  const isStrict = !own.operator.endsWith('=');
  return meets(own.value, isStrict ? { ...other, operator: own.operator === '<' ? '<=' : '>=' } : other);
}

/** Whether a value that is only known to be in the one range is in the other. */
export function isSubrange(own: ValueRange, { datatype, bounds }: ValueRange): boolean {
  if (datatype === undefined && bounds === undefined) return false;
  const isTyped = datatype === undefined || (own.datatype !== undefined && isWithin(own.datatype, datatype));
  return isTyped && (bounds ?? []).every((bound) => own.bounds?.some((each) => implies(each, bound)));
}
