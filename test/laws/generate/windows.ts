// Random stepped windows: every edge, and ranges below, at, and at no multiple of the step.

import type { Source, Window } from '../../reference/scenario.js';
import type { Dice } from './dice.js';
import { named } from './vocabulary.js';

export function randomWindows(dice: Dice, sources: readonly Source[]): Window[] {
  const streams = sources.filter((source) => source.kind === 'stream');
  return dice.list(streams.length, dice.pick([streams.length, 2, 3]), (index) => {
    const step = dice.pick([1, 2, 2, 3, 4, 5]);
    return {
      name: named(`window${index}`),
      stream: streams[index % streams.length].name,
      range: dice.pick([step, step * dice.between(2, 4), dice.between(1, 12)]),
      step,
      closed: dice.pick([undefined, undefined, 'LEFT', 'RIGHT', 'BOTH']),
    };
  });
}
