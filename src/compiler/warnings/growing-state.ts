// In SQL a stream with no window is unbounded, so it is easy to write a view that has to keep every row for ever.

import type { Program } from '../../engine/program.js';
import { retracts, windowsRowByRow } from '../../plan/analyses/streams.js';
import { keepGrowingState } from '../../plan/passes/keep-growing-state.js';
import type { AggregateCall, Plan, Query } from '../../plan/plan.js';
import { nodesOf } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import { onlyGrows } from '../../plan/window.js';
import type { Diagnostic } from '../../values/errors.js';
import { iri } from '../../values/term.js';

/** The windows whose every value an aggregate holds. */
function collectedWindows(node: Plan): StreamWindow[] {
  const holdsAll = ({ fn, distinct }: AggregateCall): boolean =>
    !distinct && (fn === 'collect' || fn === 'percentileDisc');
  return node.kind === 'aggregate' && node.calls.some(holdsAll) ? [...windowsRowByRow(node.input)] : [];
}

export function growingState({ locate }: Query, { plan, operator, windows }: Program): Diagnostic[] {
  if (operator === 'dstream' && windows.length > 0 && !retracts(plan)) {
    const message = 'no row ever leaves this relation, so DSTREAM gives nothing';
    return [{ message, location: locate(''), hint: 'Give the stream a window, such as [RANGE 1 MINUTE].' }];
  }
  const keeping = keepGrowingState(plan, operator === 'rstream' ? 'kept' : 'forgotten');
  const kept = nodesOf(keeping ?? plan).flatMap((node) => (node.kind === 'retain' ? node.window : []));
  const streams = [...kept, ...nodesOf(plan).flatMap(collectedWindows)]
    .filter(({ window }) => onlyGrows(window) && window.to.kind === 'ago')
    .map(({ stream }) => stream);
  return [...new Set(streams)].map((stream) => ({
    message: `this view keeps the rows of ${stream} for ever, so its memory grows with the stream`,
    location: locate(iri(stream)),
    hint: `Give ${stream} a window: [NOW] for each row as it comes, [RANGE 1 HOUR], or [PARTITION BY … ROWS 1].`,
  }));
}
