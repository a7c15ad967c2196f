// `ontide serve` in a process of its own, and its clients.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { COMMAND } from '../workload.js';

/** Calls `use` with the server's URL once it is ready, and stops the server afterwards. */
export async function withServer(project, use) {
  const child = spawn(process.execPath, [COMMAND, 'serve', project, '--port', '0']);
  const closed = once(child, 'close');
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const failed = closed.then(() => Promise.reject(new Error(`the server stopped:\n${log}`)));
  const serve = async () => {
    const [url] = /http:\S+/.exec(await once(child.stdout, 'data'));
    while (!(await fetch(`${url}/readyz`)).ok) await sleep(10);
    return use(url);
  };
  try {
    return await Promise.race([serve(), failed]);
  } finally {
    child.kill();
    await closed;
  }
}

export async function put(url, type, body) {
  const response = await fetch(url, { method: 'PUT', headers: { 'Content-Type': type }, body });
  const text = await response.text();
  if (!response.ok) throw new Error(`PUT ${url} gave ${response.status}: ${text}`);
}

export async function connect(url) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`);
  await once(socket, 'open');
  return socket;
}
