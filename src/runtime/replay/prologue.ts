// A stream's `history` in a replay. It fills the windows before the stream's own first row, and gives no instants of its
// own. For a stream with nothing else to replay, it is the input.

import { windowsRead } from '../../engine/program.js';
import type { StreamHistory } from '../../plan/history.js';
import { pulseStart } from '../../plan/window.js';
import type { Chunk } from '../../sources/chunk.js';
import type { StreamDefinition } from '../../sources/definition.js';
import type { TimedBatch } from '../../values/batch.js';
import type { BadRowReporter } from '../intake/bad-rows.js';
import type { Intake } from '../intake/intake.js';
import { movesOn, openingOf } from '../live/network/beginning.js';
import { earliestNeeded } from '../live/supply/window-start.js';
import { openHistory } from '../prehistory.js';
import type { Stage } from './stage.js';

export function hasOwnInput({ files, replay }: StreamDefinition): boolean {
  return files.length > 0 || replay !== undefined;
}

export async function* historyAsInput(stream: StreamDefinition, badRows?: BadRowReporter): AsyncGenerator<Chunk> {
  const history = await openHistory(stream, badRows);
  try {
    for await (const rows of history?.rows({ from: -Infinity, to: Infinity }) ?? []) {
      if (rows.size === 0) continue;
      yield { rows, lines: new Float64Array(rows.size), rejected: [], watermark: rows.times[rows.size - 1] };
    }
  } finally {
    await history?.close();
  }
}

interface Context {
  readonly badRows?: BadRowReporter;
  readonly observer?: { gave(stream: string, rows: TimedBatch): void };
}

/** Once the first row of every stream is known, and before the stages have been given any. */
export async function fillFromHistory(intake: Intake, stages: readonly Stage[], context: Context): Promise<void> {
  const { name, definition } = intake;
  const readers = stages.flatMap((stage) => {
    const { program } = stage.query;
    const usual = (movesOn(program) ? openingOf(program, () => stage.sources)() : undefined) ?? -Infinity;
    // A pulse's START asks for the instants of the history too.
    const start = pulseStart(program.windows);
    const opening = start === undefined ? usual : start - 1;
    const needs = windowsRead(program).flatMap((window) =>
      window.stream === name ? earliestNeeded(window, opening, program.tick) : [],
    );
    return needs.length > 0 ? { stage, opening, from: Math.min(...needs) } : [];
  });
  if (readers.length === 0) return;
  const history = (await openHistory(definition, context.badRows)) as StreamHistory;
  try {
    for (const { stage, opening } of readers) stage.openAfter(opening, history.earliest);
    const range = { from: Math.min(...readers.map(({ from }) => from)), to: intake.earliest - 1 };
    for await (const rows of history.rows(range)) {
      context.observer?.gave(name, rows);
      for (const { stage, opening } of readers) stage.fill(name, rows, opening);
    }
  } finally {
    await history.close();
  }
}
