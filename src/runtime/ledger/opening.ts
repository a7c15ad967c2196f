// What becomes of the answers that are stored under a query's name when it is registered.

import type { CompiledQuery } from '../../compiler/compiler.js';
import { emptyAnswer, type Answer } from '../../engine/answer.js';
import type { Store, Write } from '../../store/store.js';
import { lastAnswerOn } from './reading.js';
import { firstStanding, forgetting, readStanding, type Standing } from './standing.js';

export interface Opening {
  /** Absent if its answers are not stored: it is built in, or has no instants. */
  readonly standing?: Standing;
  /** Whether it goes on from the answers that are there. */
  readonly isKept: boolean;
  readonly writes: readonly Write[];
}

export async function openingFor(store: Store | undefined, query: CompiledQuery): Promise<Opening> {
  if (!store || query.isBuiltIn) return { isKept: false, writes: [] };
  const shape = JSON.stringify([query.program.template !== undefined, ...query.columns.map(({ name }) => name)]);
  const stored = await readStanding(store, query.name);
  const isTimed = query.streams.length > 0;
  if (isTimed && stored?.shape === shape) return { standing: stored, isKept: true, writes: [] };
  const writes = stored ? forgetting(query.name) : [];
  return { standing: isTimed ? firstStanding(shape) : undefined, isKept: false, writes };
}

/** The answer at the latest instant that is stored. */
export async function latestOf(
  store: Store,
  { name, columns }: CompiledQuery,
  { latest, lastPage }: Standing,
): Promise<{ answer: Answer; version: number } | undefined> {
  if (!latest) return undefined;
  const { time, version } = latest;
  const stored = time === lastPage ? await lastAnswerOn((after) => store.answers(name, after), time) : undefined;
  return { answer: stored ?? emptyAnswer(columns, time), version };
}
