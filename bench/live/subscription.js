// A subscriber that does as little as it can while the clock runs.

import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Answers } from '../compare.js';
import { START } from '../workload.js';

const GIVE_UP_AFTER_MS = 30_000;

/** A message's time in seconds from the workload's start, read without parsing its rows. */
export const secondOf = (bytes) =>
  Date.parse(/"time":"(.+?)"/.exec(bytes.toString('latin1', 0, 200))?.[1]) / 1000 - START;

/** Calls `take` with the bytes of each message after `subscribed`. */
export async function subscribe(connect, query, take) {
  const socket = await connect();
  let isSubscribed = false;
  socket.on('message', (bytes) => (isSubscribed ? take(bytes) : (isSubscribed = true)));
  socket.send(JSON.stringify({ type: 'subscribe', id: query, query }));
  await once(socket, 'message');
}

export async function closeUpTo(url, second) {
  const body = JSON.stringify({ time: new Date((START + second) * 1000).toISOString() });
  const headers = { 'Content-Type': 'application/json' };
  await fetch(`${url}/streams/readings/watermark`, { method: 'POST', headers, body });
}

/** Waits until something holds, and gives false if it never does. What is then missing shows in the answers. */
export async function waitUntil(holds) {
  for (const deadline = performance.now() + GIVE_UP_AFTER_MS; !holds() && performance.now() < deadline;) await sleep(2);
  return holds();
}

export function answersIn(messages) {
  const answers = new Answers();
  for (const { time, bindings = [] } of messages.map((bytes) => JSON.parse(bytes))) {
    for (const [iri, figure] of bindings.map(Object.values))
      answers.add(Date.parse(time), iri.value, Number(figure.value));
  }
  return answers;
}
