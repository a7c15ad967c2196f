// What is left of a plan that has been stopped: where it stood, and none of its state.

import type { Reign } from './reign.js';

export function ended({ era, after, running }: Reign): Reign {
  const { progress, watermark, lastInstant, resumedFrom, firstWholeInstant } = running;
  const warnings = running.warnings();
  return {
    era,
    after,
    supply: { take: nothing, step: () => false, close: nothing },
    running: {
      ...{ progress, watermark, lastInstant, resumedFrom, firstWholeInstant },
      ...{ next: nothing, notice: nothing, peek: nothing, checkpoint: nothing, legacy: nothing },
      handover: undefined,
      waiting: undefined,
      waitingFor: [],
      movesInSilence: false,
      stateBytes: 0,
      heapBytes: 0,
      isThrough: () => true,
      warnings: () => warnings,
    },
  };
}

function nothing(): undefined {
  return undefined;
}
