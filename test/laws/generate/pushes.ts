// One of the many ways in which a scenario's rows can reach a live service.

import { acceptedRows, arrivalOrder, timeOf } from '../../reference/rows.js';
import { type Row, SECOND, type Source } from '../../reference/scenario.js';
import type { Dice } from './dice.js';

export interface Push {
  readonly stream: string;
  readonly rows: readonly Row[];
  /** It never makes a row late that would have been on time. */
  readonly watermark?: number;
}

function batchesOf(dice: Dice, stream: Source): Push[] {
  const accepted = new Set(acceptedRows(stream));
  const rest = [...arrivalOrder(stream)];
  const largest = dice.pick([1, 3, 20]);
  const pushes: Push[] = [];
  while (rest.length > 0) {
    const rows = rest.splice(0, dice.between(0, largest));
    const coming = rest.filter((row) => accepted.has(row)).map(timeOf);
    const announces = coming.length > 0 && dice.chance(0.25);
    pushes.push({
      stream: stream.name,
      rows,
      watermark: announces ? Math.min(...coming) - dice.between(0, 2) * SECOND : undefined,
    });
  }
  return pushes;
}

/** Each stream keeps its own order, but one may run far ahead of another. */
export function randomPushes(dice: Dice, streams: readonly Source[]): Push[] {
  const queues = streams.map((stream) => batchesOf(dice, stream));
  const longestTurn = dice.pick([1, 1, 20]);
  const pushes: Push[] = [];
  while (queues.some((queue) => queue.length > 0)) {
    pushes.push(...dice.pick(queues).splice(0, dice.between(1, longestTurn)));
  }
  return pushes;
}
