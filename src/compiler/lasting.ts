// What a query's lasting facts need of the streams.

import { feedingWindow, feedingWindows, lastingIn } from '../engine/lasting/feeding.js';
import type { Plan } from '../plan/plan.js';
import { nodesOf } from '../plan/walk.js';
import type { StreamWindow } from '../plan/window.js';
import { windowKey } from '../plan/window.js';
import { uniqueBy } from '../values/collections.js';
import { OntideError } from '../values/errors.js';

/** A stream that the query names is read even if no mapping can match there, since its streams must never change. */
export function feedingOf(written: Plan, unfolded: Plan): StreamWindow[] {
  const windows = lastingIn(unfolded).flatMap(feedingWindows);
  const named = lastingIn(written).flatMap((plan) =>
    nodesOf(plan)
      .flatMap((node) => (node.kind === 'pattern' ? node.scope.windows : []))
      .filter(({ stream }) => ![plan.window, ...windows].some((each) => each?.stream === stream))
      .map(({ stream }) => feedingWindow(plan, stream, 0)),
  );
  return uniqueBy([...windows, ...named], windowKey);
}

/** Such a window's oldest state may be any age, so no fact that has ended could be forgotten. */
export function checkCounted(plan: Plan): void {
  if (!lastingIn(plan).some(({ times, window }) => times && window?.window.rows !== undefined)) return;
  const message = 'a fact that outlasts its event is not supported in the states of a window that counts rows';
  throw new OntideError(
    'unsupported',
    message,
    undefined,
    'Give the window a RANGE in place of ROWS, or ask outside AT.',
  );
}

/** A selection sees each event by itself. */
export function checkSelection(plan: Plan): void {
  if (lastingIn(plan).length === 0) return;
  const message = "a fact that outlasts its event is not supported in a window's WHERE or PARTITION BY";
  throw new OntideError('unsupported', message, undefined, 'Ask for it inside the WINDOW block.');
}
