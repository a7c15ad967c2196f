// The benchmark: speed beside Oxigraph, then peak memory as the stream grows. See docs/performance.md.
//   npm run bench [-- QUERY...]

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { difference } from './compare.js';
import { measure } from './measure.js';

const QUERIES = ['filter', 'average', 'rooms'];
const SENSORS = 1000;
const ONTIDE_ROWS = 5_000_000;
/** Four times the longest window, so that at least three windows in four are full. */
const BASELINE_ROWS = 240_000;
const MEMORY_ROWS = [1_000_000, 10_000_000];
const LEAST_SPEED_RATIO = 30;
const MOST_MEMORY_RATIO = 1.5;

const WORKLOAD = join(import.meta.dirname, 'workload');
const COMMAND = join(import.meta.dirname, '../dist/bin/ontide.js');

const whole = (number) => Math.round(number).toLocaleString('en-US');

function printRow(name, ...cells) {
  console.log(name.padEnd(10) + cells.map((cell) => cell.padStart(18)).join(''));
}

function readings(folder, rows) {
  const file = join(folder, `readings-${rows}.csv`);
  if (!existsSync(file)) execFileSync(process.execPath, [join(WORKLOAD, 'generate.mjs'), `${rows / SENSORS}`, file]);
  return file;
}

function runOntide(query, input, output) {
  return measure(
    [COMMAND, 'run', WORKLOAD, '--source', `readings=${input}`, '--query', query, '--format', 'csv'],
    output,
  );
}

/** Yields the targets that are missed. */
function* compareSpeed(folder, query) {
  const [expected, actual] = [join(folder, 'oxigraph.csv'), join(folder, 'ontide.csv')];
  const sample = readings(folder, BASELINE_ROWS);
  const baseline = measure([join(import.meta.dirname, 'baseline.js'), query, sample], expected);
  runOntide(query, sample, actual);
  const fault = difference(readFileSync(expected, 'utf8'), readFileSync(actual, 'utf8'));

  const ontideRate = ONTIDE_ROWS / runOntide(query, readings(folder, ONTIDE_ROWS), actual).seconds;
  const baselineRate = BASELINE_ROWS / baseline.seconds;
  const ratio = ontideRate / baselineRate;
  printRow(query, whole(ontideRate), whole(baselineRate), ratio.toFixed(1), fault ? 'differ' : 'agree');
  if (fault) yield `${query}: the answers differ from Oxigraph's: ${fault}`;
  if (ratio < LEAST_SPEED_RATIO) yield `${query}: less than ${LEAST_SPEED_RATIO} times Oxigraph's speed`;
}

/** Yields the targets that are missed. */
function* compareMemory(folder, query) {
  const [short, long] = MEMORY_ROWS.map((rows) => runOntide(query, readings(folder, rows), devNull).megabytes);
  printRow(query, whole(short), whole(long), (long / short).toFixed(2));
  if (long / short > MOST_MEMORY_RATIO) yield `${query}: memory grows more than ${MOST_MEMORY_RATIO} times`;
}

function* benchmark(folder, queries) {
  console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model}`);
  console.log(`\nRows a second, CSV to CSV (Ontide on ${whole(ONTIDE_ROWS)}, Oxigraph on ${whole(BASELINE_ROWS)})`);
  printRow('query', 'Ontide', 'Oxigraph', 'ratio', 'answers');
  for (const query of queries) yield* compareSpeed(folder, query);

  console.log('\nPeak memory, in MiB');
  printRow('query', ...MEMORY_ROWS.map((rows) => `${whole(rows)} rows`), 'ratio');
  for (const query of queries) yield* compareMemory(folder, query);
}

const chosen = process.argv.slice(2);
if (chosen.some((query) => !QUERIES.includes(query))) {
  console.error(`usage: npm run bench [-- QUERY...], where a query is one of ${QUERIES.join(', ')}`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'ontide-bench-'));
// With a handler, Ctrl-C ends only the measured process. That fails the run, and the data is still removed.
process.on('SIGINT', () => {});
try {
  const missed = [...benchmark(folder, chosen.length > 0 ? chosen : QUERIES)];
  console.log(`\n${missed.join('\n') || 'Every target is met.'}`);
  process.exitCode = missed.length > 0 ? 1 : 0;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
