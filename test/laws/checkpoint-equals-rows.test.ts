import { describe, expect, test } from 'vitest';
import type { FreshAnswer } from '../../src/engine/answer.js';
import { decodeCheckpoint, encodeCheckpoint } from '../../src/engine/checkpoint.js';
import { RunningQuery, type RunOptions } from '../../src/engine/running-query.js';
import { windowKey } from '../../src/plan/window.js';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { Replay } from '../../src/runtime/replay/replay.js';
import { mergeInTimeOrder } from '../../src/store/time-order.js';
import { firstRowFrom, rowsOf, sliceTimed, type TimedBatch } from '../../src/values/batch.js';
import { type Files, writeProject } from '../support/project.js';
import { readingsProject } from '../support/readings.js';
import { filesOf } from './files.js';
import { scenarios } from './generate/scenarios.js';
import { lawOver } from './law.js';

async function recorded(files: Files) {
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
async function resumeFromEach(files: Files) {
  const { program, rows } = await recorded(files);
  const began = Math.min(...[...rows.values()].map(({ times, size }) => (size > 0 ? times[0] : Infinity)));
  const last = Math.max(...[...rows.values()].map(({ times, size }) => (size > 0 ? times[size - 1] : -Infinity)));
  const spell = ({ time, rows }: FreshAnswer) => (rows.size > 0 ? [[time, rowsOf(rows)]] : []);
  const run = (options: RunOptions, each?: (running: RunningQuery) => void) => {
    const running = new RunningQuery(program, { ...options, began, until: last + 5e6 });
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
    for (const after of [checkpoint.time, checkpoint.time + 1.5e6]) {
      expect(run({ after, checkpoint })).toEqual(whole.filter(([time]) => (time as number) > after));
    }
  }
  return { saved, program };
}

describe('a run from a checkpoint', () => {
  const lasting = scenarios.filter((scenario) =>
    /\[UNBOUNDED|ROWS \d+( STEP|\]| WHERE)|\[FROM "/.test(`${filesOf(scenario)['q.rq']}`),
  );
  lawOver(
    lasting,
    'gives what the whole run does',
    80,
    async (scenario) => void (await resumeFromEach(filesOf(scenario))),
  );

  const ROWS = Array.from({ length: 10 }, (_, i) => `${(i * 7) % 5}@${i}`).join(' ');
  const over = (select: string, type: string, rows = ROWS) =>
    readingsProject(
      rows,
      `SELECT ${select} FROM NAMED WINDOW :w ON <s> [UNBOUNDED] { WINDOW :w { AT ?t { ?o :v ?v } } }`,
      type,
    );
  const AGGREGATES =
    'COUNT(*)|COUNT(DISTINCT ?v)|SUM(?v)|SUM(DISTINCT ?v)|SUM(IF(?v > 2, ?v, 1.5e0))|AVG(?v)|MIN(?v)|MAX(?v)|GROUP_CONCAT(?v)|' +
    'ontide:stddev(?v)|ontide:median(?v)|ontide:correlation(?v, ?v * ?v)|ontide:first(?v, ?t)|ontide:last(?v, ?t)|' +
    'ontide:slope(?v, ?t)|ontide:integral(?v, ?t)';

  test.each(['integer', 'decimal', 'double'])('holds every aggregate of %ss', async (type) => {
    const select = AGGREGATES.split('|').map((each, i) => `(${each} AS ?a${i})`);
    expect((await resumeFromEach(over(select.join(' '), type))).saved).toHaveLength(10);
  });

  test('is as large as the groups, and fits no other plan', async () => {
    const { saved } = await resumeFromEach(over('(SUM(?v) AS ?sum)', 'double'));
    expect(saved[9].length).toBeLessThan(saved[0].length + 16);
    expect(
      decodeCheckpoint(saved[0], (await recorded(over('(SUM(?v) AS ?sum)', 'double', '1@1'))).program),
    ).toBeDefined();
    expect(decodeCheckpoint(saved[0], (await recorded(over('(MAX(?v) AS ?sum)', 'double'))).program)).toBeUndefined();
  });
});
