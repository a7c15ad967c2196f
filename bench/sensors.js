// The sensor workload: speed beside Oxigraph, then peak memory as the stream grows.

import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { difference } from './compare.js';
import { measure } from './measure.js';
import { printRow, whole } from './report.js';
import { readings, runOntide, WORKLOAD } from './workload.js';

export const QUERIES = ['filter', 'average', 'rooms'];
/** Four times the longest window, so that at least three windows in four are full. */
const BASELINE_ROWS = 240_000;
const MEMORY_ROWS = [1_000_000, 10_000_000];
const LEAST_SPEED_RATIO = 30;
const MOST_MEMORY_RATIO = 1.5;

/** Yields the targets that are missed. */
function* compareSpeed({ folder, rows }, query) {
  const [expected, actual] = [join(folder, 'oxigraph.csv'), join(folder, 'ontide.csv')];
  const sample = readings(folder, BASELINE_ROWS);
  const baseline = measure([join(import.meta.dirname, 'baseline.js'), query, sample], expected);
  runOntide(WORKLOAD, query, sample, actual);
  const fault = difference(readFileSync(expected, 'utf8'), readFileSync(actual, 'utf8'));

  const ontideRate = rows / runOntide(WORKLOAD, query, readings(folder, rows), actual).seconds;
  const baselineRate = BASELINE_ROWS / baseline.seconds;
  const ratio = ontideRate / baselineRate;
  printRow(query, whole(ontideRate), whole(baselineRate), ratio.toFixed(1), fault ? 'differ' : 'agree');
  if (fault) yield `${query}: the answers differ from Oxigraph's: ${fault}`;
  if (ratio < LEAST_SPEED_RATIO) yield `${query}: less than ${LEAST_SPEED_RATIO} times Oxigraph's speed`;
}

/** Yields the targets that are missed. */
function* compareMemory(folder, query) {
  const [short, long] = MEMORY_ROWS.map(
    (rows) => runOntide(WORKLOAD, query, readings(folder, rows), devNull).megabytes,
  );
  printRow(query, whole(short), whole(long), (long / short).toFixed(2));
  if (long / short > MOST_MEMORY_RATIO) yield `${query}: memory grows more than ${MOST_MEMORY_RATIO} times`;
}

/** Yields the targets that are missed. */
export function* sensors(setting, queries) {
  console.log(`\nRows a second, CSV to CSV (Ontide on ${whole(setting.rows)}, Oxigraph on ${whole(BASELINE_ROWS)})`);
  printRow('query', 'Ontide', 'Oxigraph', 'ratio', 'answers');
  for (const query of queries) yield* compareSpeed(setting, query);

  console.log('\nPeak memory, in MiB');
  printRow('query', ...MEMORY_ROWS.map((rows) => `${whole(rows)} rows`), 'ratio');
  for (const query of queries) yield* compareMemory(setting.folder, query);
}
