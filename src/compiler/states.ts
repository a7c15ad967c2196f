// A state is known by its time as a value, which has microseconds. Finer states would be taken for one.

import { isStarql } from '../languages/starql/index.js';
import { patternsOf } from '../plan/patterns.js';
import type { Query } from '../plan/plan.js';
import { OntideError, type SourceText } from '../values/errors.js';
import type { Tick } from '../values/time.js';
import { DEFAULT_TICK } from '../values/time.js';

export function checkStates(query: Query, source: SourceText, tick: Tick): void {
  if (tick % DEFAULT_TICK === 0 || patternsOf(query).every(({ scope }) => !scope.state)) return;
  const feature = isStarql(source) ? "STARQL's states" : 'AT and timestamp()';
  const message = `${feature} are not supported with a tick finer than a microsecond`;
  throw new OntideError('unsupported', message, undefined, 'Map the time column to a property, and join on that.');
}
