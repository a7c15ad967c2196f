// Which quantifiers' matches an aggregate counts: those that give the variables which it reads their values.

import type { ColumnRef } from '../../../plan/expr.js';
import type { Logic, Some } from './logic.js';
import { conjunctsOf, freeIn, without } from './logic.js';
import { stateOf } from './states.js';
import { isFixedState } from './temporal.js';

/** The names of the variables that aggregates read, or 'all' for COUNT(*). */
export type Aggregated = ReadonlySet<string> | 'all';

/** `open` are the variables that no enclosing quantifier's atoms give. With `all`, it is counted whatever it gives. */
function countedIn(logic: Logic, open: readonly ColumnRef[], all: boolean, isChoice: boolean): Some[] {
  if ('parts' in logic)
    return logic.parts.flatMap((part) => countedIn(part, open, all, isChoice || logic.kind === 'or'));
  // One state's match that meets two sides of an OR is still one match.
  if (logic.kind !== 'some' || (isChoice && logic.variables.every(isFixedState))) return [];
  if (!all && without(open, freeIn(logic)).length === open.length) return [];
  const given = freeIn(...conjunctsOf(logic.body).filter(({ kind }) => kind === 'atom'));
  return [logic, ...countedIn(logic.body, without(open, given), all && given.length === 0, isChoice)];
}

export function countedQuantifiers(logic: Logic, aggregated: Aggregated): Some[] {
  const names = aggregated === 'all' ? undefined : [...aggregated].flatMap((name) => [name, stateOf({ name }).name]);
  const read = freeIn(logic).filter(({ name }) => names?.includes(name) ?? true);
  return countedIn(logic, read, aggregated === 'all', false);
}
