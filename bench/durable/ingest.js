// Durable ingest over HTTP, from the first push until the subscribers to the three queries have their last answers.

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { difference } from '../compare.js';
import { answersIn, closeUpTo, secondOf, subscribe, waitUntil } from '../live/subscription.js';
import { withServer } from '../reasoning/server.js';
import { printRow, whole } from '../report.js';
import { QUERIES, SENSORS } from '../workload.js';
import { bodiesOf, pushAll, pushedProject, replayed } from './feed.js';

const LEAST_RATE = 300_000;

export async function* ingest({ folder, rows }) {
  const project = pushedProject(folder);
  const bodies = bodiesOf(folder, rows);
  const end = Math.ceil(rows / SENSORS / 10) * 10;
  const serve = async (url, connect) => {
    const messages = QUERIES.map(() => []);
    for (const [i, query] of QUERIES.entries()) await subscribe(connect, query, (bytes) => messages[i].push(bytes));
    const started = performance.now();
    const accepted = await pushAll(url, bodies);
    await closeUpTo(url, end);
    await waitUntil(() => messages.every((each) => each.length > 0 && secondOf(each.at(-1)) >= end));
    return { rate: accepted / ((performance.now() - started) / 1000), messages };
  };
  const stored = await withServer(project, serve, ['--data-dir', mkdtempSync(join(folder, 'store-'))]);
  const { rate: unstored } = await withServer(project, serve);

  console.log(`\nIngest over HTTP: ${whole(rows)} rows, with a subscriber to each of the three queries`);
  printRow('', 'rows/s', 'target');
  printRow('durable', whole(stored.rate), whole(LEAST_RATE));
  printRow('with no store', whole(unstored), '');
  if (stored.rate < LEAST_RATE) yield `${whole(stored.rate)} rows/s is below ${whole(LEAST_RATE)}`;
  for (const [i, query] of QUERIES.entries()) {
    const fault = difference(replayed(project, query, folder, rows), answersIn(stored.messages[i]));
    if (fault) yield `${query} differs from its replay: ${fault}`;
  }
}
