// `npm run soak -- [--minutes N | --seconds N] [--seed N]`: fails unless memory stays flat and the answers match a replay.
// The time sets the amount of work. A slow machine takes longer over it, and comes to the same verdict.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { writeProject } from '../support/project.js';
import { projectFiles } from './rows.js';
import { Server, type Usage } from './server.js';
import { Soak, STEPS_A_ROUND } from './soak.js';
import { growth, judged, median } from './trend.js';

const ROUND_SECONDS = 15;
/** With fewer there is no trend to speak of, so a short run goes faster instead. */
const LEAST_ROUNDS = 6;
const MIB = 2 ** 20;

type Sample = Usage & Soak['totals'] & { readonly driver: number };

const { seconds, rounds, seed } = readOptions();

/**
 * What each may grow by. It is bounded however long the run is, so a longer run finds a smaller leak. The heap gets a
 * little more over the first 30 rounds, in which each query's cache of answers fills and V8 is still optimising.
 */
const MEASURES = [
  { key: 'heap', name: 'heap, MiB', unit: MIB, allowed: +Math.min(3, 2 + rounds / 30).toFixed(1) },
  { key: 'storeHeap', name: "store thread's heap, MiB", unit: MIB, allowed: 1 },
  // It swings by 70 MiB from round to round, which a few samples cannot tell from a trend.
  { key: 'rss', name: 'resident memory, MiB', unit: MIB, allowed: rounds < 20 ? 128 : 64 },
  { key: 'handles', name: 'sockets and timers', unit: 1, allowed: 5 },
  { key: 'driver', name: "driver's heap, MiB", unit: MIB, allowed: 8 },
] as const;

interface Options {
  readonly seconds: number;
  readonly rounds: number;
  readonly seed: number;
}

function readOptions(): Options {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ options: { minutes: text, seconds: text, seed: text } });
  const [seconds, seed] = [Number(values.seconds ?? Number(values.minutes ?? 30) * 60), Number(values.seed ?? 1)];
  if (!(seconds > 0 && Number.isFinite(seconds))) throw new Error('--minutes and --seconds take a number above 0');
  if (!Number.isInteger(seed)) throw new Error('--seed takes a whole number');
  return { seconds, rounds: Math.max(LEAST_ROUNDS, Math.round(seconds / ROUND_SECONDS)), seed };
}

/** Spreads the steps over the time that is left of the run, which began with this process. */
function pacer(seconds: number, steps: number): () => Promise<void> {
  let due = performance.now();
  const interval = (seconds * 1000 - due) / steps;
  return () => sleep(Math.max(0, (due += interval) - performance.now()));
}

async function run(server: Server): Promise<Sample[]> {
  await server.started();
  const soak = new Soak(server, seed);
  await soak.prepare();
  const pace = pacer(seconds, rounds * STEPS_A_ROUND);
  const samples: Sample[] = [];
  for (let round = 1; round <= rounds; round++) {
    await soak.round(pace);
    const usage = await server.usage();
    globalThis.gc!();
    const sample = { ...usage, ...soak.totals, driver: process.memoryUsage().heapUsed };
    samples.push(sample);
    const figures = MEASURES.map(({ key, unit }) => `${key} ${+(sample[key] / unit).toFixed(2)}`);
    console.log(`round ${round} of ${rounds}: ${figures.join(', ')}, cpu ${sample.cpu.toFixed(1)} s`);
  }
  await server.stop();
  return samples;
}

/** Prints the figures, and tells whether all are flat. */
function report(all: readonly Sample[]): boolean {
  const samples = judged(all);
  const [first, last] = [samples[0], samples.at(-1)!];
  const table = MEASURES.map(({ key, name, unit, allowed }) => {
    const values = samples.map((sample) => sample[key] / unit);
    const rise = +growth(values).toFixed(2);
    return [name, { median: +median(values).toFixed(2), growth: rise, allowed, flat: rise <= allowed }] as const;
  });
  console.table(Object.fromEntries(table));
  const { user, system } = process.cpuUsage();
  console.log(`${last.answers} answers match the replay.`);
  for (const key of ['rows', 'queries', 'axioms', 'clients'] as const) {
    const least = Math.ceil((MEASURES[0].allowed * MIB) / (last[key] - first[key]));
    console.log(`${last[key]} ${key}. A leak of ${least} bytes of heap for each would be over the allowance.`);
  }
  const [wall, server, driver] = [process.uptime(), last.cpu, (user + system) / 1e6].map(Math.round);
  console.log(`It took ${wall} s, with ${server} s of CPU in the server and ${driver} s in the driver.`);
  return table.every(([, { flat }]) => flat);
}

const folder = (process.env.ONTIDE_TEST_FOLDER = mkdtempSync(join(tmpdir(), 'ontide-soak-')));
const server = new Server(writeProject(projectFiles(false)));
process.on('exit', () => {
  server.kill();
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
try {
  const isFlat = report(await run(server));
  console.log(isFlat ? 'Memory is flat.' : `Memory grows, with --seed ${seed}.`);
  process.exit(isFlat ? 0 : 1);
} catch (error) {
  console.error(`The server's log ends:\n${server.log.join('\n')}\n\nThe soak has failed, with --seed ${seed}:`, error);
  process.exit(1);
}
