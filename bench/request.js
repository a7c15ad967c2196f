// What the benchmark's command line asks for.

import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { readRoad, ROAD_OPTIONS, ROAD_USAGE } from './linear-road/options.js';
import { GROUPS } from './parts.js';
import { PEERS } from './peers/contenders.js';
import { QUERIES, SENSORS } from './workload.js';

const DEFAULT_SUITES = join(import.meta.dirname, '../../shared/suites');
const DEFAULT_ROWS = 5_000_000;
const NAMES = Object.entries(GROUPS).flatMap(([group, parts]) => [group, ...Object.keys(parts)]);
/** Linear Road takes over an hour, so it runs only when it is named. */
const USUAL_GROUPS = Object.keys(GROUPS).filter((group) => group !== 'road');

const OPTIONS = {
  rows: { type: 'string' },
  rounds: { type: 'string', default: '3' },
  query: { type: 'string', multiple: true, default: QUERIES },
  cpu: { type: 'boolean' },
  peer: { type: 'string', multiple: true, default: Object.keys(PEERS) },
  flink: { type: 'string' },
  'flink-all': { type: 'boolean' },
  'rsp-js': { type: 'string' },
  chart: { type: 'string' },
  ...ROAD_OPTIONS,
};

export const USAGE = `Usage: npm run bench -- [DIR] [GROUP or PART]... [OPTION]...
${Object.entries(GROUPS)
  .map(([group, parts]) => `  ${group}: ${Object.keys(parts).join(', ')}`)
  .join('\n')}
Options:
  --rows N        the rows of a timed run
  --query NAME    only this query of the workload: ${QUERIES.join(', ')}
  --rounds N      how often the runs for a steady rate are repeated (3)
  --cpu           steady rates by CPU time, for a busy machine
  --peer NAME     only this peer: ${Object.keys(PEERS).join(', ')}
  --flink DIR     the folder with Flink's jars (FLINK_HOME)
  --flink-all     tries every formulation for Flink, not just the likely ones
  --rsp-js DIR    the folder where rsp-js is installed (RSP_JS_HOME)
  --chart FILE    writes the peers' figures as an SVG chart
${ROAD_USAGE}`;

function multipleOf(unit, option, text) {
  if (text === undefined) return undefined;
  if (Number(text) > 0 && Number(text) % unit === 0) return Number(text);
  throw new Error(`--${option} must be a positive ${unit === 1 ? 'whole number' : `multiple of ${unit}`}.`);
}

function among(known, what, names) {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`Unknown ${what} ${unknown}.`);
  return known.filter((name) => names.includes(name));
}

export function readRequest(args) {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  // A word that is neither a path nor a folder is a misspelt part.
  const suites = positionals.find((name) => !NAMES.includes(name) && (/[/\\]/.test(name) || existsSync(name)));
  const words = positionals.filter((name) => name !== suites);
  const named = among(NAMES, 'part', words.length > 0 ? words : USUAL_GROUPS);
  if (values.chart && !existsSync(dirname(values.chart))) throw new Error(`There is no folder for ${values.chart}.`);
  const givenRows = multipleOf(SENSORS, 'rows', values.rows);
  return {
    suites: resolve(suites ?? DEFAULT_SUITES),
    parts: named.flatMap((name) => (GROUPS[name] ? Object.keys(GROUPS[name]) : name)),
    rows: givenRows ?? DEFAULT_ROWS,
    givenRows,
    rounds: multipleOf(1, 'rounds', values.rounds),
    queries: among(QUERIES, 'query', values.query),
    road: readRoad(values),
    peers: among(Object.keys(PEERS), 'peer', values.peer),
    flink: values.flink ?? process.env.FLINK_HOME,
    flinkAll: values['flink-all'],
    rspJs: values['rsp-js'] ?? process.env.RSP_JS_HOME,
    chart: values.chart,
    clock: values.cpu ? 'cpuSeconds' : 'seconds',
  };
}
