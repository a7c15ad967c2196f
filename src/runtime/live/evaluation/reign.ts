// A plan at work in an evaluation: the engine with its supply of rows, or a job on a cluster. This is all that the rest
// of a live service knows of either.

import type { Legacy } from '../../../engine/lasting/chronicles.js';
import type { RunningQuery } from '../../../engine/running-query.js';
import type { Supply } from '../supply/supply.js';
import type { Era } from './timeline.js';

export interface Running extends Pick<
  RunningQuery,
  | 'next'
  | 'progress'
  | 'watermark'
  | 'lastInstant'
  | 'isThrough'
  | 'notice'
  | 'peek'
  | 'resumedFrom'
  | 'handover'
  | 'firstWholeInstant'
  | 'waiting'
  | 'waitingFor'
  | 'warnings'
  | 'movesInSilence'
  | 'checkpoint'
  | 'stateBytes'
  | 'heapBytes'
> {
  readonly isPaused?: boolean;
  legacy(): Legacy | undefined;
}

export type Supplying = Pick<Supply, 'take' | 'step' | 'close'>;

export interface Reign {
  readonly era: Era;
  /** It gives only later instants. */
  readonly after: number;
  readonly running: Running;
  readonly supply: Supplying;
}
