// Runs of a project's query `q` from each of its checkpoints.

import { expect } from 'vitest';
import type { FreshAnswer } from '../../src/engine/answer.js';
import { decodeCheckpoint, encodeCheckpoint } from '../../src/engine/checkpoint.js';
import type { RunOptions } from '../../src/engine/run-options.js';
import { RunningQuery } from '../../src/engine/running-query.js';
import { windowKey } from '../../src/plan/window.js';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { Replay } from '../../src/runtime/replay/replay.js';
import { mergeInTimeOrder } from '../../src/values/time-order.js';
import { firstRowFrom, rowsOf, sliceTimed, type TimedBatch } from '../../src/values/batch.js';
import { type Files, writeProject } from '../support/project.js';

export async function recorded(files: Files) {
  const project = await loadProject(writeProject(files));
  const compiler = compilerFor(project);
  const [query] = compileChosen(project, compiler, ['q']);
  const batches = new Map<string, TimedBatch[]>();
  const note = (name: string, rows: TimedBatch) => void batches.set(name, [...(batches.get(name) ?? []), rows]);
  const observer = { admitted: ({ name }, { accepted }) => note(name, accepted), gave: note };
  for await (const spell of new Replay(project, compiler, [query], { observer }).spells()) Array.from(spell);
  return { program: query.program, rows: new Map([...batches].map(([name, all]) => [name, mergeInTimeOrder(all)])) };
}

/** Checks a run from each checkpoint against the whole run, and gives the checkpoints. */
export async function resumeFromEach(files: Files) {
  const { program, rows } = await recorded(files);
  const second = 1e9 / program.tick;
  const began = Math.min(...[...rows.values()].map(({ times, size }) => (size > 0 ? times[0] : Infinity)));
  const last = Math.max(...[...rows.values()].map(({ times, size }) => (size > 0 ? times[size - 1] : -Infinity)));
  const spell = ({ time, rows }: FreshAnswer) => (rows.size > 0 ? [[time, rowsOf(rows)]] : []);
  const run = (options: RunOptions, each?: (running: RunningQuery) => void) => {
    const running = new RunningQuery(program, { ...options, began, until: last + 5 * second });
    for (const { stream } of new Map(program.windows.map((of) => [of.stream, of])).values()) {
      const own = program.windows.filter((of) => of.stream === stream);
      const from = Math.min(...own.map((of) => options.checkpoint?.floors.get(windowKey(of)) ?? -Infinity));
      const all = rows.get(stream);
      if (all) running.append(stream, sliceTimed(all, firstRowFrom(all, from), all.size));
      running.advance(stream, Infinity);
    }
    const answers = [];
    for (let answer; (answer = running.next()); each?.(running)) answers.push(...spell(answer));
    return answers;
  };

  const saved: Uint8Array[] = [];
  const whole = run({ givesCheckpoints: true }, (running) => {
    const checkpoint = running.checkpoint();
    if (checkpoint && saved.length < 12) saved.push(encodeCheckpoint(checkpoint));
  });
  expect(whole).toEqual(run({}));
  for (const bytes of saved) {
    const checkpoint = decodeCheckpoint(bytes, program)!;
    for (const after of [checkpoint.time, checkpoint.time + Math.floor(1.5 * second)]) {
      expect(run({ after, checkpoint })).toEqual(whole.filter(([time]) => (time as number) > after));
    }
  }
  return { saved, program };
}
