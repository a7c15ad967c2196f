// A thousand subscribers to one query, each on its own WebSocket, against one subscriber.

import { once } from 'node:events';
import { difference } from '../compare.js';
import { bodiesOf, producer, pushedProject, replayed } from '../durable/feed.js';
import { withServer } from '../reasoning/server.js';
import { printRow, whole } from '../report.js';
import { SENSORS } from '../workload.js';
import { answersIn, closeUpTo, secondOf, subscribe, waitUntil } from './subscription.js';

const COUNTS = [1, 1000];
const DEFAULT_ROWS = 2_000_000;
const QUERY = 'rooms';
const STEP = 10;
/** An evaluation for each subscriber would cost about 1,000 times as much. Writing to the sockets costs something too. */
const MOST_CPU_RATIO = 50;

async function cpuSecondsOf(child) {
  child.send('cpu');
  return (await once(child, 'message'))[0];
}

/** Each push closes one instant, and the next waits until all have its answer, so that no two messages share a write. */
async function watch(url, connect, child, bodies, count) {
  const messages = [];
  const subscribers = Array.from({ length: count }, () => ({ received: 0, isAlike: true }));
  for (const subscriber of subscribers) {
    await subscribe(connect, QUERY, (bytes) => {
      subscriber.isAlike &&= bytes.equals((messages[subscriber.received] ??= bytes));
      subscriber.received++;
    });
  }
  const { push, close } = producer(url);
  const before = await cpuSecondsOf(child);
  const allHave = (second) =>
    subscribers.every(({ received }) => received > 0 && secondOf(messages[received - 1]) >= second);
  for (const [at, body] of bodies.entries()) {
    await push(body);
    await closeUpTo(url, (at + 1) * STEP);
    if (!(await waitUntil(() => allHave((at + 1) * STEP)))) break;
  }
  const cpuSeconds = (await cpuSecondsOf(child)) - before;
  close();
  const complete = subscribers.filter(({ received, isAlike }) => isAlike && received === messages.length).length;
  return { count, messages, complete, cpuSeconds };
}

/** Yields the targets that are missed. */
export async function* subscribers({ folder, givenRows: rows = DEFAULT_ROWS }) {
  const project = pushedProject(folder);
  const bodies = bodiesOf(folder, rows, STEP * SENSORS);
  const expected = replayed(project, QUERY, folder, rows);
  const runs = [];
  for (const count of COUNTS) runs.push(await withServer(project, (...server) => watch(...server, bodies, count)));

  const [one, many] = runs;
  console.log(`\nSubscribers to ${QUERY}, over ${whole(rows)} pushed rows`);
  printRow('subscribers', 'messages each', 'got them all', 'server CPU, ms', 'CPU ratio', 'answers');
  for (const { count, messages, complete, cpuSeconds } of runs) {
    const fault = difference(expected, answersIn(messages));
    const figures = [messages.length, complete, 1000 * cpuSeconds].map(whole);
    printRow(whole(count), ...figures, (cpuSeconds / one.cpuSeconds).toFixed(1), fault ? 'wrong' : 'right');
    if (fault) yield `with ${whole(count)}, the answers differ from a replay: ${fault}`;
    if (complete < count) yield `${whole(count - complete)} of ${whole(count)} did not get the same bytes as the rest`;
  }
  const instant = (1e6 * one.cpuSeconds) / one.messages.length;
  const further = (1e6 * (many.cpuSeconds - one.cpuSeconds)) / (many.count - one.count) / many.messages.length;
  console.log(
    `An instant costs ${whole(instant)} µs for the first subscriber, and ${further.toFixed(1)} µs for each other.`,
  );
  if (many.cpuSeconds > MOST_CPU_RATIO * one.cpuSeconds)
    yield `the server works over ${MOST_CPU_RATIO} times as much as for one`;
}
