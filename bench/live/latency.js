// How long an answer takes to reach its subscriber, while rows are pushed at a steady pace.

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { difference } from '../compare.js';
import { bodiesOf, producer, pushedProject, replayed } from '../durable/feed.js';
import { withServer } from '../reasoning/server.js';
import { printRow, whole } from '../report.js';
import { QUERIES, SENSORS } from '../workload.js';
import { answersIn, closeUpTo, secondOf, subscribe, waitUntil } from './subscription.js';

const RATE = 100_000;
const DEFAULT_ROWS = 3_000_000;
const MOST_P99_MS = 50;
/** A producer that is held up would make the wait after an acknowledgement look short. */
const LEAST_SHARE_OF_RATE = 0.99;
/** The server is still compiling its hot code then. */
const UNCOUNTED_SHARE = 0.1;
const STEP = 10;

/** Push n has the rows of second n, so its first row closes the windows that end then. */
async function watch(url, connect, bodies) {
  const arrivals = QUERIES.map(() => []);
  for (const [at, query] of QUERIES.entries()) {
    await subscribe(connect, query, (bytes) => arrivals[at].push({ bytes, arrived: performance.now() }));
  }
  const { push, close } = producer(url);
  const pushes = [];
  const started = performance.now();
  for (const [second, body] of bodies.entries()) {
    const due = started + (1000 * second * SENSORS) / RATE;
    while (performance.now() < due) await sleep(1);
    await push(body);
    pushes.push({ due, acknowledged: performance.now() });
  }
  const rate = (1000 * bodies.length * SENSORS) / (performance.now() - started);
  close();
  const end = Math.ceil(bodies.length / STEP) * STEP;
  await closeUpTo(url, end);
  await waitUntil(() => arrivals.every((each) => each.length > 0 && secondOf(each.at(-1).bytes) >= end));
  return { arrivals, pushes, rate };
}

/** The median, the 99th percentile and the longest of the delays since the closing push was `due` or `acknowledged`. */
function delaysSince(event, { arrivals, pushes }) {
  const delays = arrivals.flat().flatMap(({ bytes, arrived }) => {
    const second = secondOf(bytes);
    const counts = second >= UNCOUNTED_SHARE * pushes.length && second < pushes.length;
    return counts ? [Math.max(0, arrived - pushes[second][event])] : [];
  });
  delays.sort((a, b) => a - b);
  const [median, p99, longest] = [0.5, 0.99, 1].map((share) => delays[Math.ceil(share * delays.length) - 1] ?? NaN);
  return { count: delays.length, median, p99, longest };
}

/** Yields the targets that are missed. */
export async function* latency({ folder, givenRows: rows = DEFAULT_ROWS }) {
  const project = pushedProject(folder);
  const bodies = bodiesOf(folder, rows, SENSORS);
  const expected = QUERIES.map((query) => replayed(project, query, folder, rows));
  const modes = { durable: ['--data-dir', mkdtempSync(join(folder, 'store-'))], 'no store': [] };
  console.log(`\nFrom the push that closes a window to its subscriber, in ms, at ${whole(RATE)} rows a second`);
  printRow('', 'messages', 'median', 'p99', 'longest', 'p99 under', 'answers');
  for (const [mode, options] of Object.entries(modes)) {
    const watched = await withServer(project, (url, connect) => watch(url, connect, bodies), options);
    const fault = watched.arrivals
      .map((each, at) => difference(expected[at], answersIn(each.map(({ bytes }) => bytes))))
      .find(Boolean);
    const [sinceAck, sinceDue] = ['acknowledged', 'due'].map((event) => delaysSince(event, watched));
    const cells = ({ count, median, p99, longest }) => [
      whole(count),
      ...[median, p99, longest].map((ms) => ms.toFixed(1)),
    ];
    printRow(`${mode}, from ack`, ...cells(sinceAck), `${MOST_P99_MS}`, fault ? 'wrong' : 'right');
    printRow(`${mode}, from due`, ...cells(sinceDue));
    if (fault) yield `${mode}: the answers differ from a replay: ${fault}`;
    if (watched.rate < LEAST_SHARE_OF_RATE * RATE) yield `${mode}: it took only ${whole(watched.rate)} rows a second`;
    if (!(sinceAck.p99 < MOST_P99_MS)) yield `${mode}: p99 is ${sinceAck.p99.toFixed(1)} ms, not under ${MOST_P99_MS}`;
  }
}
