// Trees are walked by recursion, so every reader holds their depth to `limits.nesting`. A chain such as `a + b + c` is
// a tree as deep as it is long.

import { OntideError, type Location } from './errors.js';
import { limitName, limitOf, PastLimit, type Limited } from './limits.js';

const SPLIT = 'Split it into parts with names of their own';

/** `what` ends where the limit's name goes. */
export function tooDeep(within: Limited, location?: Location, what = 'this is nested deeper than'): PastLimit {
  return new PastLimit('nesting', limitOf(within, 'nesting'), what, SPLIT, location);
}

export function isStackOverflow(caught: unknown): boolean {
  return caught instanceof RangeError && caught.message.includes('call stack');
}

/** Parts that are each within the limit may add up to more than the stack has room for. */
export function pastStack(within: Limited, location?: Location, hint = `${SPLIT}.`): OntideError {
  const limit = limitName('nesting', limitOf(within, 'nesting'));
  return new OntideError(
    'limit',
    `this is too deep or too long for the stack, whatever ${limit} allows`,
    location,
    hint,
  );
}

/** Turns an overflow of the stack into an error at the place that the work had reached. */
export function withinStack<Result>(
  within: Limited,
  work: () => Result,
  reached: () => Location,
  hint?: string,
): Result {
  try {
    return work();
  } catch (error) {
    throw isStackOverflow(error) ? pastStack(within, reached(), hint) : error;
  }
}
