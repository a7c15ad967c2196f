// Peak memory on the sensor workload, as the stream grows.

import { devNull } from 'node:os';
import { printRow, whole } from './report.js';
import { readings, runOntide, WORKLOAD } from './workload.js';

const ROWS = [1_000_000, 10_000_000];
const MOST_RATIO = 1.5;

/** Yields the targets that are missed. */
export function* memory({ folder, queries }) {
  console.log('\nPeak memory, in MiB');
  printRow('query', ...ROWS.map((rows) => `${whole(rows)} rows`), 'ratio');
  for (const query of queries) {
    const [short, long] = ROWS.map((rows) => runOntide(WORKLOAD, query, readings(folder, rows), devNull).megabytes);
    printRow(query, whole(short), whole(long), (long / short).toFixed(2));
    if (long / short > MOST_RATIO) yield `${query}: memory grows more than ${MOST_RATIO} times`;
  }
}
