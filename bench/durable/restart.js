// How long a killed server takes to answer again, with some history and with ten times as much.

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { poll, withServer } from '../reasoning/server.js';
import { printRow, whole } from '../report.js';
import { SENSORS } from '../workload.js';
import { bodiesOf, pushAll, pushedProject } from './feed.js';

/** Single runs vary by about a quarter. */
const MOST_GROWTH = 1.25;
const RESTARTS = 3;

const TOTAL = `PREFIX : <http://example.org/plant#>
PREFIX sosa: <http://www.w3.org/ns/sosa/>
SELECT (COUNT(*) AS ?count) (AVG(?v) AS ?mean)
FROM NAMED WINDOW :w ON <readings> [UNBOUNDED STEP PT10S]
WHERE { WINDOW :w { ?o sosa:hasSimpleResult ?v } }`;

/** The least of several times from the start of the process until the unbounded window has counted one more push. */
async function restartTime(folder, rows) {
  const project = pushedProject(folder, { 'total.rq': TOTAL });
  const options = ['--data-dir', mkdtempSync(join(folder, 'store-'))];
  const bodies = bodiesOf(folder, rows);
  let pushed = 0;
  const pushAndCount = (some) => async (url) => {
    pushed += await pushAll(url, some);
    // The last push's ten seconds are still open.
    const closed = `"${pushed - 10 * SENSORS}"`;
    while (!(await poll(`${url}/queries/total/results`)).includes(closed));
    return performance.now();
  };
  await withServer(project, pushAndCount(bodies.slice(0, -RESTARTS)), options, 'SIGKILL');
  const times = [];
  for (const body of bodies.slice(-RESTARTS)) {
    const started = performance.now();
    times.push((await withServer(project, pushAndCount([body]), options, 'SIGKILL')) - started);
  }
  return Math.min(...times);
}

export async function* restart({ folder, rows }) {
  const short = Math.max(10, Math.round(rows / SENSORS / 50)) * 10 * SENSORS;
  const times = [await restartTime(folder, short), await restartTime(folder, 10 * short)];
  console.log('\nRestart after SIGKILL, with the three queries and one over an unbounded window');
  printRow('rows stored', 'ms');
  times.forEach((time, i) => printRow(whole(short * 10 ** i), whole(time)));
  if (times[1] > MOST_GROWTH * times[0])
    yield `ten times the history takes ${(times[1] / times[0]).toFixed(2)} times as long`;
}
