// The engine against the contract of `lasting`, on random nodes, windows and rows.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Answer } from '../../src/engine/answer.js';
import { decodeCheckpoint, encodeCheckpoint } from '../../src/engine/checkpoint.js';
import { lookBack } from '../../src/engine/lasting/feeding.js';
import { factsOver } from '../../src/engine/lasting/past.js';
import { windowsRead, type Program } from '../../src/engine/program.js';
import type { RunOptions } from '../../src/engine/run-options.js';
import { RunningQuery } from '../../src/engine/running-query.js';
import { snapshotAt } from '../../src/engine/snapshot.js';
import type { Lasting } from '../../src/plan/temporal.js';
import { windowKey } from '../../src/plan/window.js';
import { earliestNeeded } from '../../src/runtime/live/supply/window-start.js';
import { batchOf, concat, rowsOf, type TimedBatch } from '../../src/values/batch.js';
import type { Dice } from '../laws/generate/dice.js';
import { Throws } from '../laws/law.js';
import { caseOf, expectedOf, LAST_TICK, programOf, STREAMS, type Case, type Event } from './cases.js';

function law(name: string, check: (sample: Case, dice: Dice) => void | Promise<void>): void {
  test(name, async () => {
    const property = fc.asyncProperty(new Throws(), async (throws) => {
      const dice = throws();
      const sample = caseOf(dice);
      try {
        await check(sample, dice);
      } catch (error) {
        if (error instanceof Error) error.message += `\n${JSON.stringify(sample)}`;
        throw error;
      }
    });
    await fc.assert(property, {
      seed: Number(process.env.LAW_SEED ?? 1),
      numRuns: Number(process.env.LAW_RUNS ?? 150),
    });
  });
}

function batch(events: readonly Event[]): TimedBatch {
  const rows = events.map(({ key, value }) => [key, value]);
  return { ...batchOf(rows, 2), times: Float64Array.from(events, ({ time }) => time) };
}

function linesOf({ time, rows }: Pick<Answer, 'time' | 'rows'>): string[] {
  return rowsOf(rows)
    .map((row) => `${time}: ${row.map(String).join(' ')}`)
    .sort();
}

const laterThan = (after: number) => (line: string) => parseInt(line) > after;

/** Gives each window just the rows that it says it needs, in batches and with watermarks as the dice fall. */
function run(
  program: Program,
  events: readonly Event[],
  dice: Dice,
  options: RunOptions = {},
  visit?: (running: RunningQuery, answer?: Answer) => void,
): string[] {
  const running = new RunningQuery(program, { ...options, began: events[0].time, until: LAST_TICK });
  const { after = -Infinity, checkpoint } = options;
  let lanes = [...new Map(windowsRead(program).map((of) => [windowKey(of), of]))].map(([key, of]) => {
    const from = Math.max(earliestNeeded(of, after, program.tick, checkpoint), running.floorOf(key));
    return {
      ...of,
      keys: new Set([key]),
      rest: events.filter((each) => each.stream === of.stream && each.time >= from),
    };
  });
  const lines: string[] = [];
  const most = dice.pick([1, 3, 100]);
  while (lanes.length > 0) {
    const lane = dice.pick(lanes);
    const rows = lane.rest.splice(0, dice.between(1, most));
    const watermark = lane.rest.length > 0 ? dice.pick([rows[rows.length - 1], lane.rest[0]]).time : Infinity;
    running.append(lane.stream, batch(rows), lane.keys);
    running.advance(lane.stream, watermark, lane.keys);
    lanes = lanes.filter((each) => each !== lane || watermark < Infinity);
    for (let answer; (answer = running.next()); visit?.(running, answer)) lines.push(...linesOf(answer));
    visit?.(running);
  }
  return lines;
}

/** A run that skips old rows knows of a spell that began before its window only that it did. */
function resumable(sample: Case): Case {
  return lookBack(programOf(sample).plan) < Infinity ? { ...sample, hasTimes: false } : sample;
}

law('gives what the contract says, whatever the batches', (given, dice) => {
  const sample = given.window.from.kind === 'at' ? resumable(given) : given;
  expect(run(programOf(sample), sample.events, dice)).toEqual(expectedOf(sample));
});

law('resumes from the rows that its windows reach back to', (given, dice) => {
  const sample = resumable(given);
  const after = dice.between(0, 35);
  expect(run(programOf(sample), sample.events, dice, { after })).toEqual(expectedOf(sample).filter(laterThan(after)));
});

law('resumes from a checkpoint', (given, dice) => {
  const sample = resumable(given);
  const [program, expected] = [programOf(sample), expectedOf(sample)];
  const saved: Uint8Array[] = [];
  const lines = run(program, sample.events, dice, { givesCheckpoints: true }, (running, answer) => {
    const checkpoint = answer && running.checkpoint();
    if (checkpoint) saved.push(encodeCheckpoint(checkpoint));
  });
  expect(lines).toEqual(expected);
  for (const bytes of dice.some(0, Math.min(3, saved.length), saved)) {
    const checkpoint = decodeCheckpoint(bytes, program)!;
    const after = checkpoint.time + dice.pick([0, 2]);
    expect(run(program, sample.events, dice, { after, checkpoint })).toEqual(expected.filter(laterThan(after)));
  }
});

law("goes on from another run's facts, wherever that stands", (given, dice) => {
  const sample = resumable(given);
  const [program, expected] = [programOf(sample), expectedOf(sample)];
  const starts: RunOptions[] = [];
  run(program, sample.events, dice, {}, (running) => {
    if (running.lastInstant > -Infinity) starts.push({ after: running.lastInstant, legacy: running.legacy() });
  });
  for (const options of dice.some(0, Math.min(3, starts.length), starts)) {
    expect(run(program, sample.events, dice, options)).toEqual(expected.filter(laterThan(options.after!)));
  }
});

law('gives the same in a snapshot, and over past rows in any order', async (given, dice) => {
  const [from, to] = [dice.between(1, 20), dice.between(21, 35)].map((time) => ({ kind: 'at' as const, time }));
  const sample: Case = { ...resumable(given), window: { from, to, closed: given.window.closed }, operator: 'rstream' };
  const [program, expected] = [programOf(sample), expectedOf(sample)];
  const eventsOf = (stream: string): Event[] => sample.events.filter((each) => each.stream === stream);
  const work = snapshotAt(program, new Map(STREAMS.map((stream) => [stream, batch(eventsOf(stream))])), to.time);
  let step = work.next();
  while (!step.done) step = work.next();
  expect(linesOf(step.value)).toEqual(expected);

  const late = new Set(dice.some(0, 3, sample.events));
  const facts = factsOver(program.plan as Lasting, program, async function* (stream, range) {
    const events = eventsOf(stream).filter(({ time }) => time >= range.from && time <= range.to);
    for (const event of events) if (!late.has(event)) yield await Promise.resolve(batch([event]));
    yield batch(events.filter((event) => late.has(event)).reverse());
  });
  const parts = [];
  for await (const rows of facts) parts.push(rows);
  expect(linesOf({ time: to.time, rows: concat(parts, program.outputs.length) })).toEqual(expected);
});
