// `npm run fuzz`: gives each target the same time, goes on after a failure, and prints each kind of failure once.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Campaign, describeFailure, shrink } from './campaign.js';
import { allSeeds, TARGET_NAMES } from './corpus.js';
import { Sandbox } from './sandbox.js';

const USAGE = `npm run fuzz -- [OPTIONS]
  --time SECONDS      how long to go on (600)
  --runs COUNT        inputs for each target, in place of a time
  --seed TEXT         the same seed and checkout give the same inputs (by default, the clock)
  --target NAME,…     of ${TARGET_NAMES.join(', ')}
  --patience SECONDS  of CPU, after which an input hangs (4)
  --save FOLDER       writes each failing input there
  --replay FILE       tries one that was saved`;
const SHRINKING_SECONDS = 10;

const options = Object.fromEntries(
  ['time', 'runs', 'seed', 'target', 'patience', 'save', 'replay'].map((name) => [name, { type: 'string' }]),
);
const { values } = parseArgs({ options: { ...options, help: { type: 'boolean' } } });
const { seed = String(Date.now()), runs = Infinity, time = values.runs ? Infinity : 600, patience = 4 } = values;
const targets = values.target?.split(',') ?? TARGET_NAMES;
if (
  values.help ||
  !targets.every((name) => TARGET_NAMES.includes(name)) ||
  ![runs, time, patience].every((n) => n > 0)
) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}

const sandbox = new Sandbox(patience);
const seen = new Set();

async function report(input, failure) {
  // Nothing tells one hang from another but its target.
  const kind = failure.isCostly ? `${input.target} ${failure.signature}` : failure.signature;
  if (seen.has(kind)) return;
  seen.add(kind);
  const least = await shrink(sandbox, input, failure, SHRINKING_SECONDS);
  console.log(describeFailure(least));
  if (!values.save) return;
  const path = join(values.save, `${input.target}-${seed}-${seen.size}.json`);
  mkdirSync(values.save, { recursive: true });
  writeFileSync(path, JSON.stringify(least.input));
  console.log(`  saved as ${path}`);
}

async function fuzz() {
  const seeds = await allSeeds();
  const turns = targets.map((name) => ({ name, spent: 0, campaign: new Campaign(name, seeds[name], seed, true) }));
  const deadline = Date.now() + 1000 * time;
  console.log(`seed ${seed}`);
  while (Date.now() < deadline) {
    const [turn] = turns.filter(({ campaign }) => campaign.runs < runs).sort((a, b) => a.spent - b.spent);
    if (!turn) break;
    const { input, failure, seconds } = await turn.campaign.step(sandbox);
    turn.spent += failure?.isCostly ? 1 : seconds;
    if (failure) await report(input, failure);
  }
  const rows = turns.map(({ name, campaign: { runs, refused, seconds } }) => [
    name,
    { seeds: new Set(seeds[name]).size, inputs: runs, refused, 'CPU seconds': Math.round(seconds) },
  ]);
  console.table(Object.fromEntries(rows));
  console.log(`${turns.reduce((sum, { campaign }) => sum + campaign.runs, 0)} inputs, ${seen.size} kinds of failure`);
}

async function replay(path) {
  const input = JSON.parse(readFileSync(path, 'utf8'));
  const { failure, isRefused, way } = await sandbox.run(input);
  if (failure) await report(input, failure);
  else console.log(isRefused ? `refused: ${way}` : 'accepted');
}

try {
  await (values.replay ? replay(values.replay) : fuzz());
} finally {
  await sandbox.close();
}
process.exitCode = seen.size > 0 ? 1 : 0;
