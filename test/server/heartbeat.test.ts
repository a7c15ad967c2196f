import { once } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { HEARTBEAT } from '../../src/server/heartbeat.js';
import { liveProject, readings, second, windowed } from '../runtime/live-project.js';
import { Client, post, serverOf } from './client.js';

/** A server whose beats the test gives. After each, what it has sent has had time to be answered. */
async function beating() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const url = await serverOf(liveProject(windowed('?o ?v')));
  const beat = async (times: number): Promise<void> => {
    for (let left = times; left > 0; left--) {
      vi.advanceTimersByTime(HEARTBEAT);
      await (await fetch(`${url}/healthz`)).text();
      await (await fetch(`${url}/healthz`)).text();
    }
  };
  return { url, beat };
}

it('drops a socket that does not answer pings, but not one that is quiet or has much to read', async () => {
  const { url, beat } = await beating();
  const dead = new WebSocket(`${url.replace('http', 'ws')}/ws`, { autoPong: false });
  const [quiet, slow] = await Promise.all([Client.connect(url), Client.connect(url), once(dead, 'open')]);
  const dropped = once(dead, 'close');
  await slow.ask({ type: 'subscribe', id: 1, query: 'q' });
  slow.socket.pause();
  const rows = readings('1@1 '.repeat(3000).trim());
  await post(`${url}/streams/a?watermark=${second(10)}`, 'application/json', JSON.stringify(rows));
  await (await fetch(`${url}/queries/q/results`)).text();
  await beat(4);
  expect(dead.readyState).toBe(WebSocket.OPEN);
  await beat(8);
  expect((await dropped)[0]).toBe(1006);
  slow.socket.resume();
  expect((await slow.next()).bindings).toHaveLength(3000);
  for (const client of [quiet, slow]) {
    client.send({ type: 'ping' });
    await client.until(({ type }) => type === 'pong');
  }
});

it('sends comments on a quiet stream of events', async () => {
  const { url, beat } = await beating();
  const { body } = await fetch(`${url}/queries/q/results`, { headers: { Accept: 'text/event-stream' } });
  await beat(2);
  let text = '';
  for await (const bytes of body ?? [])
    if ((text += Buffer.from(bytes as Uint8Array).toString()).endsWith(':\n\n:\n\n')) break;
  expect(text).toMatch(/^data: .*"subscribed".*\n\n:\n\n:\n\n$/);
});
