// Durable ingest over HTTP, from the first push until the subscribers to the three queries have their last answers.

import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { difference } from '../compare.js';
import { withServer } from '../reasoning/server.js';
import { printRow, whole } from '../report.js';
import { QUERIES, readings, runOntide, SENSORS, START } from '../workload.js';
import { bodiesOf, pushAll, pushedProject } from './feed.js';

const LEAST_RATE = 300_000;

/** Resolves with the query's messages, once it has reached `end`. They are parsed only after the clock has stopped. */
async function subscribe(connect, query, end) {
  const socket = await connect();
  const messages = [];
  const { promise: subscribed, resolve: onSubscribed } = deferred();
  const { promise: finished, resolve: onFinished } = deferred();
  socket.on('message', (bytes) => {
    const head = bytes.subarray(0, 200).toString();
    if (head.includes('"results"')) messages.push(bytes);
    if (head.includes(end)) onFinished(messages);
    onSubscribed();
  });
  socket.send(JSON.stringify({ type: 'subscribe', id: query, query }));
  await subscribed;
  return { finished };
}

function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

function linesOf(messages) {
  const cells = (binding) => Object.values(binding).map(({ value }) => value);
  const answers = messages.map((bytes) => JSON.parse(bytes));
  return answers.flatMap(({ time, bindings }) => bindings.map((binding) => [time, ...cells(binding)].join()));
}

export async function* ingest({ folder, rows }) {
  const project = pushedProject(folder);
  const bodies = bodiesOf(folder, rows);
  const end = new Date((START + Math.ceil(rows / SENSORS / 10) * 10) * 1000).toISOString().replace('.000', '');
  const serve = async (url, connect) => {
    const subscriptions = await Promise.all(QUERIES.map((query) => subscribe(connect, query, end)));
    const started = performance.now();
    const accepted = await pushAll(url, bodies);
    const headers = { 'Content-Type': 'application/json' };
    await fetch(`${url}/streams/readings/watermark`, { method: 'POST', headers, body: JSON.stringify({ time: end }) });
    const messages = await Promise.all(subscriptions.map(({ finished }) => finished));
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
    const output = join(folder, `${query}-replayed.csv`);
    runOntide(project, query, readings(folder, rows), output);
    const replayed = readFileSync(output, 'utf8');
    const fault = difference(replayed, [replayed.split(/\r?\n/, 1), ...linesOf(stored.messages[i])].join('\n'));
    if (fault) yield `${query} differs from its replay: ${fault}`;
  }
}
