// The ways to run a world's view `q`, each of which must give the expected rows. Its columns are c0, c1 and so on.

import { join } from 'node:path';
import { type Answer, Ontide, replay } from '../../../src/index.js';
import { writeProject } from '../../support/project.js';
import type { Dice } from '../generate/dice.js';
import { endOf, filesOf, type Given, STREAMS, type World } from './world.js';

type Push = (ontide: Ontide) => Promise<unknown>;

const iso = (seconds: number): string => new Date(seconds * 1000).toISOString();

function spell(time: number, rows: readonly (readonly unknown[])[]): string {
  const spelled = rows.map((row) => row.flatMap((cell, i) => (cell === null ? [] : `c${i}=${String(cell)}`)).join(' '));
  return `at ${time}: (${spelled.sort().join('), (')})`;
}

function rowOf(binding: Answer['bindings'][number]): unknown[] {
  const row: unknown[] = [];
  for (const [name, term] of Object.entries(binding)) {
    const isDouble = term.termType === 'Literal' && term.datatype.value.endsWith('#double');
    row[Number(name.slice(1))] = isDouble ? Number(term.value) : term.value;
  }
  return row;
}

async function compare(world: World, answers: AsyncIterable<Answer>, expected: readonly Given[], who: string) {
  const got: string[] = [];
  for await (const { query, time, bindings } of answers) {
    const seconds = new Date(time as string).getTime() / 1000;
    if (query === 'q' && seconds <= endOf(world)) got.push(spell(seconds, bindings.map(rowOf)));
  }
  const wanted = expected.filter(({ rows }) => rows.length > 0).map(({ time, rows }) => spell(time, rows));
  for (let i = 0; i < Math.max(got.length, wanted.length); i++) {
    if (got[i] !== wanted[i])
      throw new Error(`${who} gave ${got[i] ?? 'no more'}\nbut should give ${wanted[i] ?? 'no more'}`);
  }
}

export function checkReplay(world: World, expected: readonly Given[]): Promise<void> {
  return compare(world, replay(writeProject(filesOf(world)), { until: iso(endOf(world)) }), expected, 'The replay');
}

/** Batches of any size, with one stream perhaps far ahead of the other, and last the watermarks that end both. */
function randomPushes(world: World, dice: Dice): Push[] {
  const [largest, longestTurn] = [dice.pick([1, 3, 20]), dice.pick([1, 1, 20])];
  const queues = STREAMS.map((name) => {
    const [rest, pushes] = [[...world[name]], [] as Push[]];
    while (rest.length > 0) {
      const rows = rest.splice(0, dice.between(1, largest));
      const watermark = rest.length > 0 && dice.chance(0.25) ? iso(rest[0].t) : undefined;
      pushes.push((ontide) => ontide.push(name, rows, { watermark }));
    }
    return [...pushes, (ontide: Ontide) => ontide.watermark(name, iso(endOf(world) + 1))];
  });
  const pushes: Push[] = [];
  while (queues.some(({ length }) => length > 0))
    pushes.push(...dice.pick(queues).splice(0, dice.between(1, longestTurn)));
  return pushes;
}

async function send(ontide: Ontide, pushes: readonly Push[], dice: Dice): Promise<void> {
  for (const push of pushes) {
    await push(ontide);
    if (dice.chance(0.5)) await ontide.settled();
  }
  await ontide.settled();
}

/** A subscriber is there from the start, or resumes in mid-stream: perhaps after the service has stopped and started. */
export async function checkLive(
  world: World,
  expected: readonly Given[],
  dice: Dice,
  how: 'from the start' | 'resuming' | 'restarted',
): Promise<void> {
  const folder = writeProject(filesOf(world, true));
  const options = how === 'restarted' ? { dataDir: join(folder, 'data') } : {};
  const pushes = randomPushes(world, dice);
  const resumes = how !== 'from the start' && expected.length > 0;
  const after = resumes ? dice.pick(expected).time - (how === 'restarted' ? 100 : dice.between(0, 1)) : -Infinity;
  let ontide = await Ontide.open(folder, options);
  let subscription;
  try {
    if (resumes) await send(ontide, pushes.splice(0, dice.between(0, pushes.length)), dice);
    if (how === 'restarted') {
      await ontide.close();
      ontide = await Ontide.open(folder, options);
    }
    subscription = await ontide.subscribe({ query: 'q', after: resumes ? iso(after) : undefined });
    await send(ontide, pushes, dice);
  } finally {
    await ontide.close();
  }
  const later = expected.filter(({ time }) => time > after);
  await compare(world, subscription, later, `A subscriber, ${how}${resumes ? ` after ${after}` : ''},`);
}
