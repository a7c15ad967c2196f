// Random deployments, stops, changes and restarts, against answers that are worked out naively for each instant.

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Throws } from '../../laws/law.js';
import { storedService } from '../../runtime/durable/support.js';
import { second } from '../../runtime/live-project.js';
import { serviceOf, type Recorder } from '../../runtime/live/support.js';
import { eventually, mockJobs, reached } from './mock-jobs.js';
import { append, BERRIES_TOO, CONSTRUCTING, orchard, READER, STEP, valuesAt, wanted, type Fruit } from './orchard.js';

const RUNS = Number(process.env.LAW_RUNS ?? 2);
const MOVES = 12;
const END = 400;
const OPERATORS = ['ISTREAM', 'RSTREAM', 'DSTREAM'];

function without(values: readonly number[], others: readonly number[]): number[] {
  const rest = [...others];
  return values.filter((value) => !rest.includes(value) || !rest.splice(rest.indexOf(value), 1));
}

const throws = fc.sample(new Throws(), { seed: Number(process.env.LAW_SEED ?? 1), numRuns: RUNS });

it.each([...throws.keys()])('gives each answer once, wherever it is worked out, in run %i', async (run) => {
  const dice = throws[run]();
  const [operator, isStored, isCascade] = [OPERATORS[run % 3], run % 4 !== 1, run % 2 === 0];
  const rows: Fruit[] = [];
  for (let t = 0; t <= END; t += 5) {
    // The stone moves the watermark.
    const kinds = ['Stone', ...dice.list(0, dice.chance(0.5) ? 2 : 0, () => dice.pick(['Apple', 'Berry']))];
    for (const kind of kinds) rows.push({ id: rows.length, kind, v: dice.between(1, 4), t });
  }
  const queries = {
    'q.rq': wanted(isCascade ? CONSTRUCTING : undefined, operator),
    ...(isCascade && { 'r.rq': READER }),
  };
  const folder = orchard(
    rows.filter(({ t }) => t === 0),
    queries,
  );
  const jobs = await mockJobs(folder, rows);
  const watched = isCascade ? 'r' : 'q';
  const open = () => (isStored ? storedService(folder) : serviceOf(folder));

  let isDeployed = dice.chance(0.5);
  if (isDeployed) await jobs.deploy();
  let live = await open();
  const heard: Recorder[] = [await live.subscribe({ query: watched, after: 'start' })];
  const lines = (): string[] => heard.flatMap((each) => each.lines);
  /** Berries count after the first of these seconds, and no longer after the second, and so on. */
  const switches: number[] = [];
  const done: string[] = [];
  let [inFile, given] = [0, 0];

  const grow = (upTo: number): void => {
    append(
      folder,
      rows.filter(({ t }) => inFile < t && t <= upTo),
    );
    inFile = Math.max(inFile, upTo);
  };
  const settle = async (): Promise<void> => {
    await eventually(() => expect(live.service.deployments.statusOf('q')?.inUse ?? false).toBe(isDeployed));
    if (isDeployed) await jobs.give(given);
    else given = Math.max(given, inFile);
    const due = isDeployed ? given : inFile;
    if (due > 0) await reached(live.service, due);
  };
  const advance = async (): Promise<void> => {
    given += STEP * dice.between(1, 3);
    // The server's own reading of the file may be behind the job, or ahead of it.
    grow(isDeployed ? given + STEP * dice.between(-3, 1) : given);
    await settle();
  };
  const change = async (): Promise<void> => {
    if (isDeployed && dice.chance(0.5)) await jobs.give((given += STEP));
    const { documents } = live.service;
    const reply = await (switches.length % 2 === 0
      ? documents.put('ontology', 'more', { text: BERRIES_TOO })
      : documents.delete('ontology', 'more'));
    expect(reply.jobs?.length).toBe(isDeployed ? 1 : undefined);
    const from = reply.jobs?.[0].from;
    switches.push(isDeployed ? (from ? Date.parse(from) / 1000 - STEP : 0) : given);
    await settle();
  };
  const toggle = async (): Promise<void> => {
    await (isDeployed ? jobs.stop() : jobs.deploy());
    isDeployed = !isDeployed;
    await settle();
  };
  const redeploy = async (): Promise<void> => {
    // The files lack the axiom, so this job would not fit, and the server would replace it in its turn.
    if (!isDeployed || switches.length % 2 === 1) return;
    const id = await jobs.deploy('q', { parallelism: done.length + 1 });
    await eventually(() => expect(live.service.deployments.statusOf('q')?.job).toBe(id));
  };
  const restart = async (): Promise<void> => {
    if (!isStored) return;
    await live.service.close();
    if (isDeployed) await jobs.give((given += STEP));
    live = await open();
    const last = lines().at(-1);
    heard.push(await live.subscribe({ query: watched, after: last ? second(parseInt(last)) : 'start' }));
    await settle();
  };
  for (let i = 0; i < MOVES; i++) {
    const move = dice.pick([advance, advance, advance, change, change, toggle, redeploy, restart]);
    done.push(`${move.name}@${given}`);
    await move().catch((error: Error) => expect.fail(`${done.join(' ')}: ${error.stack}`));
  }
  await advance();

  const wholeAt = (time: number): number[] => valuesAt(rows, time, switches.filter((at) => at < time).length % 2 === 1);
  const expected: string[] = [];
  for (let time = STEP; time <= given; time += STEP) {
    const [now, before] = [wholeAt(time), wholeAt(time - STEP)];
    const values = { ISTREAM: without(now, before), DSTREAM: without(before, now) }[operator] ?? now;
    expected.push(...values.map((v) => `${time}: v=${v}`));
  }
  await eventually(() => expect(lines(), done.join(' ')).toEqual(expected));
  await eventually(() => expect(jobs.states().filter((state) => state === 'RUNNING').length).toBe(Number(isDeployed)));
  const after = STEP * dice.between(1, given / STEP);
  const resumed = await live.subscribe({ query: watched, after: second(after) });
  await eventually(() =>
    expect(resumed.lines, done.join(' ')).toEqual(expected.filter((line) => parseInt(line) > after)),
  );
});
