// A project's monitors give what their equations do by themselves, and give it live as in a replay.

import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Checkpoint } from '../../../src/engine/checkpoint.js';
import { RunningQuery } from '../../../src/engine/running-query.js';
import { Monitor } from '../../../src/monitors/core/monitor.js';
import { readMonitor } from '../../../src/monitors/index.js';
import { compileChosen, compilerFor } from '../../../src/runtime/compilation.js';
import type { Subscription } from '../../../src/runtime/contract.js';
import { Service } from '../../../src/runtime/live/service.js';
import { openSubscription } from '../../../src/runtime/live/subscribers/answer-queue.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { decodePushed } from '../../../src/sources/decode.js';
import { batchOf, rowsOf } from '../../../src/values/batch.js';
import { groupBy } from '../../../src/values/collections.js';
import type { Dice } from '../../laws/generate/dice.js';
import { Throws } from '../../laws/law.js';
import { writeProject } from '../../support/project.js';
import { filesFor, QUERIES, randomRows, TEXTS, type Row } from './scenario.js';
import { at, linesOf, replayed } from './support.js';

const SECOND = 1e6;

function holds(name: string, runs: number, check: (dice: Dice) => Promise<void>): void {
  const options = { seed: Number(process.env.LAW_SEED ?? 1), numRuns: Number(process.env.LAW_RUNS ?? runs) };
  test(name, { timeout: 600_000 }, () =>
    fc.assert(
      fc.asyncProperty(new Throws(), (dice) => check(dice())),
      options,
    ),
  );
}

const of = (query: string, lines: readonly string[]): string[] => lines.filter((line) => line.startsWith(`${query}@`));
const timeOf = (line: string): number => Number(/@(\S+)/.exec(line)?.[1]);
const lastTime = (rows: readonly Row[]): number => rows[rows.length - 1].t;

/** The whole specification, stepped with no engine around it. */
function byItself(file: 'a.tessla' | 'b.lola', all: readonly Row[], origin: number, until: number): string[] {
  const { specification } = readMonitor({ name: file, text: TEXTS[file] }, { unit: 1e9 });
  const perSecond = file === 'b.lola' ? 1e9 : 1;
  const lines: string[] = [];
  const monitor = new Monitor(specification, (output, time, value, parameters) => {
    const { name, kind } = specification.outputs[output];
    const values = [...(parameters ?? []), value].join(' ');
    lines.push(`${kind === 'trigger' ? 'b_triggers' : name}@${origin + Number(time) / perSecond} ${values}`);
  });
  const rows = all.filter(({ t }) => t >= origin);
  const steps = file === 'b.lola' ? rows.map((row) => [row]) : groupBy(rows, ({ t }) => t).values();
  const inputs = specification.streams.filter(({ kind }) => kind === 'input');
  for (const step of steps) {
    const values = inputs.map(({ name }) => step.find((row) => row[name] !== null)?.[name]);
    monitor.step((step[0].t - origin) * perSecond, values);
  }
  if (until >= origin) monitor.advance((until - origin) * perSecond);
  return lines;
}

const projects = new Map();

async function compiled(origin: number | undefined) {
  if (!projects.has(origin)) {
    const project = await loadProject(writeProject(filesFor(undefined, origin)));
    projects.set(origin, compileChosen(project, compilerFor(project), QUERIES.slice(0, 6)));
  }
  return projects.get(origin);
}

holds('any batches, and restarts from a checkpoint or from the rows, give what the equations do', 60, async (dice) => {
  const rows = randomRows(dice, dice.between(1, 40));
  const origin = dice.pick([undefined, 90, 110]);
  const until = lastTime(rows) + dice.pick([0, 20]);
  const expected = (['a.tessla', 'b.lola'] as const).flatMap((file) =>
    byItself(file, rows, origin ?? rows[0].t, until),
  );
  for (const { name, program } of await compiled(origin)) {
    const lines: string[] = [];
    let [checkpoint, after]: [Checkpoint | undefined, number] = [undefined, -Infinity];
    for (let isDone = false; !isDone;) {
      const running = new RunningQuery(program, { after, checkpoint, givesCheckpoints: true, until: until * SECOND });
      const floor = Math.min(...(checkpoint?.floors.values() ?? [-Infinity]));
      const left = rows.filter(({ t }) => t * SECOND >= floor);
      const note = (): void => {
        after = Math.max(after, running.progress ?? after);
        if (dice.chance(0.3)) checkpoint = running.checkpoint() ?? checkpoint;
      };
      do {
        const batch = left.splice(0, dice.between(0, 8));
        const times = Float64Array.from(batch, ({ t }) => t * SECOND);
        running.append('s', { ...batchOf(batch.map(Object.values), 3), times });
        if (dice.chance(0.8)) running.advance('s', left.length > 0 ? left[0].t * SECOND : Infinity);
        for (let answer; (answer = running.next()); note()) {
          lines.push(...rowsOf(answer.rows).map((row) => `${name}@${answer.time / SECOND} ${row.join(' ')}`));
        }
        note();
        isDone = running.done;
      } while (!isDone && dice.chance(0.85));
    }
    expect(lines).toEqual(of(name, expected));
  }
});

async function drain(subscription: Subscription): Promise<string[]> {
  const lines: string[] = [];
  for await (const answer of subscription) lines.push(...linesOf(answer));
  return lines;
}

async function checkLive(dice: Dice, isStored: boolean): Promise<void> {
  const rows = randomRows(dice, dice.between(5, 40));
  const origin = dice.pick([undefined, undefined, 90, 110]);
  const until = lastTime(rows) + 20;
  const { lines: expected, fault } = await replayed(filesFor(rows, origin), { until: at(until) });
  expect(fault).toBeUndefined();

  const folder = writeProject(filesFor(undefined, origin));
  const heard = new Map<string, string[]>(QUERIES.map((query) => [query, []]));
  for (let left = [...rows], isOver = false; !isOver;) {
    const service = await Service.open(await loadProject(folder), {
      dataDir: isStored ? join(folder, 'data') : undefined,
    });
    await service.start();
    const resumed = await Promise.all(
      Array.from(heard, ([query, lines]) =>
        openSubscription(service, { query, after: at(timeOf(lines.at(-1) ?? '@0')) }),
      ),
    );
    const late: [Subscription, query: string, after: number][] = [];
    do {
      const batch = left.splice(0, dice.between(1, 6));
      isOver = left.length === 0;
      const watermark = isOver ? until + 1 : dice.pick([batch[batch.length - 1].t, left[0].t]);
      await service.push('s', (shape, clock) => decodePushed(shape, batch, clock), at(watermark));
      if (dice.chance(0.5)) await service.settled();
      if (!dice.chance(0.3)) continue;
      const [query, after] = [dice.pick(QUERIES.slice(0, 7)), dice.between(80, watermark)];
      const text = { name: 'rare', text: TEXTS['a.tessla'], origin: origin === undefined ? undefined : at(origin) };
      late.push([await openSubscription(service, { query, after: at(after) }), query, after]);
      late.push([await openSubscription(service, text), 'rare', watermark - 1e-6]);
    } while (!isOver && (!isStored || dice.chance(0.75)));
    if (isOver) await service.settled();
    await service.close();
    for (const [i, query] of QUERIES.entries()) heard.get(query)?.push(...(await drain(resumed[i])));
    for (const [subscription, query, after] of late) {
      const got = (await drain(subscription)).filter((line) => timeOf(line) <= until);
      const owed = of(query, expected).filter((line) => timeOf(line) > after);
      expect(got).toEqual(isOver ? owed : owed.slice(0, got.length));
    }
  }
  for (const [query, lines] of heard)
    expect(lines.filter((line) => timeOf(line) <= until)).toEqual(of(query, expected));
}

holds('live equals replay, for subscribers that come late or ask for the past too', 6, (dice) =>
  checkLive(dice, false),
);
holds('the same across restarts with a store', 1, (dice) => checkLive(dice, true));
