// Stores what a registered query remembers of windows that never let go, so that a restart need not read their old rows.

import { decodeCheckpoint, encodeCheckpoint, type Checkpoint } from '../../engine/checkpoint.js';
import type { Program } from '../../engine/program.js';
import type { RunningQuery } from '../../engine/running-query.js';
import type { Store, Write } from '../../store/store.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Era } from '../live/evaluation/timeline.js';
import { removal } from './records.js';

const PREFIX = 'checkpoint/';
/** Milliseconds between two, at least. A restart does the work of one such pause again. */
const LEAST_PAUSE = 500;
/** The pause is so many times what the last one cost, counting its bytes at the pace of a slow disk. */
const PAUSE_FACTOR = 50;
const BYTES_A_MILLISECOND = 50_000;

export interface StoredCheckpoint extends Pick<Checkpoint, 'time' | 'floors'> {
  readonly era: Era;
}

export function checkpointRemoval(query: string): Write {
  return removal(PREFIX + query);
}

/** Undefined unless it is of this very plan. */
export async function readCheckpoint(store: Store, query: string, program: Program): Promise<Checkpoint | undefined> {
  const bytes = (await store.records(PREFIX + query)).get(PREFIX + query);
  return bytes && decodeCheckpoint(bytes, program);
}

export class Checkpoints {
  /** The latest that is durable. */
  stored: StoredCheckpoint | undefined;
  #era: Era | undefined;
  #due = 0;

  /** For a run that starts in this era, from a checkpoint or from the rows. */
  constructor(era: Era, checkpoint: Checkpoint | undefined) {
    this.stored = checkpoint && { era, time: checkpoint.time, floors: checkpoint.floors };
  }

  /** Where the query can give one. A new plan's first is never passed over, since nothing else stands for its old rows. */
  offer(running: Pick<RunningQuery, 'checkpoint'>, era: Era, ledger: Ledger): void {
    const start = performance.now();
    if (era === this.#era && start < this.#due) return;
    const checkpoint = running.checkpoint();
    if (!checkpoint) return;
    const value = encodeCheckpoint(checkpoint);
    const { time, floors } = checkpoint;
    ledger.attach({ kind: 'record', key: PREFIX + ledger.query, value });
    ledger.afterwards(() => (this.stored = { era, time, floors }));
    const cost = performance.now() - start + value.length / BYTES_A_MILLISECOND;
    this.#era = era;
    this.#due = start + Math.max(LEAST_PAUSE, PAUSE_FACTOR * cost);
  }
}
