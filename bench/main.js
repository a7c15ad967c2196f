// The benchmark command: chooses parts, runs them and lists the targets that are missed. See docs/performance.md.

import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { historyQuery } from './durable/history-query.js';
import { ingest } from './durable/ingest.js';
import { restart } from './durable/restart.js';
import { BRICK_FILE } from './reasoning/brick.js';
import { brickLoad } from './reasoning/brick-load.js';
import { brickSpeed } from './reasoning/brick-speed.js';
import { liveChange } from './reasoning/live-change.js';
import { requiem } from './reasoning/requiem.js';
import { rise } from './rise.js';
import { QUERIES, sensors } from './sensors.js';
import { SENSORS } from './workload.js';

/** Each `run` yields the targets that are missed. `needs` is a path in the folder of suites. */
const REASONING = {
  requiem: { run: requiem, needs: 'requiem' },
  'brick-load': { run: brickLoad, needs: BRICK_FILE },
  'brick-speed': { run: brickSpeed, needs: BRICK_FILE },
  'live-change': { run: liveChange, needs: BRICK_FILE },
};
const DURABLE = { ingest: { run: ingest }, restart: { run: restart }, 'history-query': { run: historyQuery } };
const TIME = { rise: { run: rise } };
const GROUPS = {
  sensors: QUERIES,
  reasoning: Object.keys(REASONING),
  durable: Object.keys(DURABLE),
  time: Object.keys(TIME),
};
const PARTS = Object.entries(GROUPS).flat(2);

const DEFAULT_SUITES = join(import.meta.dirname, '../../shared/suites');
const USAGE = `Usage: npm run bench -- [DIR] [PART]... [--rows N]\nThe parts are: ${PARTS.join(', ')}.`;

function readRequest(args) {
  const options = { rows: { type: 'string' } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [suites = DEFAULT_SUITES, ...extra] = positionals.filter((name) => !PARTS.includes(name));
  // A word that is neither a path nor a folder is a misspelt part.
  const unknown = /[/\\]/.test(suites) || existsSync(suites) ? extra[0] : suites;
  if (unknown !== undefined) throw new Error(`Unknown part ${unknown}.`);
  const rows = Number(values.rows ?? 5_000_000);
  if (!(rows > 0 && rows % SENSORS === 0)) throw new Error(`--rows must be a positive multiple of ${SENSORS}.`);
  const named = positionals.filter((name) => PARTS.includes(name));
  const parts = (named.length > 0 ? named : PARTS).flatMap((name) => GROUPS[name] ?? name);
  return { suites: resolve(suites), rows, givenRows: values.rows && rows, parts };
}

async function benchmark(setting) {
  console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model}`);
  const queries = QUERIES.filter((query) => setting.parts.includes(query));
  const missed = queries.length > 0 ? [...sensors(setting, queries)] : [];
  const skipped = [];
  const chosen = Object.entries({ ...REASONING, ...DURABLE, ...TIME }).filter(([name]) => setting.parts.includes(name));
  for (const [name, { run, needs }] of chosen) {
    const path = needs && join(setting.suites, needs);
    if (path && !existsSync(path)) skipped.push(`Skipped ${name}: there is no ${path}.`);
    else for await (const miss of run(setting)) missed.push(`${name}: ${miss}`);
  }
  const isMeasured = queries.length > 0 || skipped.length < chosen.length;
  const verdict = missed.length === 0 && isMeasured ? ['Every target that was measured is met.'] : missed;
  console.log(['', ...skipped, ...verdict].join('\n'));
  return missed.length > 0 ? 1 : 0;
}

let request;
try {
  request = readRequest(process.argv.slice(2));
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'ontide-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));
process.exitCode = await benchmark({ ...request, folder });
