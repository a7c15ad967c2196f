// examples/linear-road on generated traffic, through the benchmark's own drivers and its validator.

import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readRoad } from '../../bench/linear-road/options.js';
import { Delays } from '../../bench/linear-road/rating/delays.js';
import { drive } from '../../bench/linear-road/rating/driver.js';
import { missesOf } from '../../bench/linear-road/rating/rating.js';
import { replay } from '../../bench/linear-road/replay.js';
import { FULL } from '../../bench/linear-road/shape.js';
import { traffic } from '../../bench/linear-road/traffic.js';
import { readSeconds } from '../../bench/linear-road/validator/csv.js';
import { QUERIES } from '../../bench/linear-road/validator/validator.js';
import { ROOT, startProgram } from '../support/command.js';
import { writeProject } from '../support/project.js';

/** Thin traffic on two short roads, for long enough that an accident begins and ends. */
const shape = { expressways: 2, minutes: 20, density: 0.12, segments: 6, seed: 6 };
const quietly = (): void => {};

type Tallies = Record<string, { right: number; aboveZero: number; examples: string[] }>;

function expectAllRight(tallies: Tallies): void {
  for (const [query, { right, aboveZero, examples }] of Object.entries(tallies)) {
    expect(examples, query).toEqual([]);
    expect(query === 'accidents' ? right : aboveZero, query).toBeGreaterThan(0);
  }
}

describe('examples/linear-road', () => {
  it('gives every answer by `ontide run`', async () => {
    expectAllRight((await replay({ folder: writeProject({}), shape }, quietly)).tallies);
  });

  it('gives every answer by `ontide serve`, after a warm-up that begins amid the traffic', async () => {
    const run = { folder: writeProject({}), shape, warmMinutes: 7, timedMinutes: 3, speed: 100, mostLag: Infinity };
    const { tallies, delays } = await drive(run, quietly);
    expectAllRight(tallies);
    // Each answer is timed, and none comes before its row.
    for (const query of QUERIES) expect(delays[query].countOver(0)).toBe(tallies[query].right);
  });
});

describe('the harness', () => {
  it('writes the same traffic for the same seed, and other traffic for another', async () => {
    const folder = writeProject({});
    const args = [join(ROOT, 'bench/linear-road/generate.js'), folder, '--minutes=2', '--density=0.5'];
    expect((await startProgram(process.execPath, args).ended).status).toBe(0);
    const written = Array.from(readSeconds(join(folder, 'events.csv')), String);
    const made = (seed: number): string[] => Array.from(traffic({ ...FULL, minutes: 2, density: 0.5, seed }), String);
    expect(written).toEqual(made(1));
    expect(written).not.toEqual(made(2));
  });

  it('holds each query to its own deadline', () => {
    const delays = new Delays();
    for (const seconds of [6, 0.5, 0.5, 5]) delays.add(seconds);
    expect([0.5, 0.75, 1].map((share) => delays.quantile(share))).toEqual([0.5, 5, 6]);
    const others = { accidents: new Delays(), balances: new Delays() };
    const result = { seconds: 60, tallies: {}, delays: { ...others, tolls: delays, expenditures: delays } };
    expect([...missesOf(result, 1)]).toEqual(['1 answer of tolls took over 5 s']);
    expect([...missesOf(result, 2)][0]).toContain('stopped after 60 s');
  });

  it('warms up with the whole run, or with enough to fill the windows', () => {
    expect(readRoad({}).rating).toMatchObject({ shape: { expressways: 50 }, timedMinutes: 10, warmMinutes: 170 });
    expect(() => readRoad({ 'warm-minutes': '5' })).toThrow('--warm-minutes must be a whole number from 6 to 170.');
  });
});
