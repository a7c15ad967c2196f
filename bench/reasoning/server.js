// `ontide serve` in a process of its own, and its clients.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { PROBE } from '../measure.js';
import { COMMAND } from '../workload.js';

/** The body of the first reply that is neither "not ready" nor "no answer yet". */
export async function poll(url) {
  for (; ; await sleep(10)) {
    const response = await fetch(url);
    const text = await response.text();
    if (response.status === 200) return text;
    if (response.status !== 204 && response.status !== 503) throw new Error(`${url} gave ${response.status}: ${text}`);
  }
}

/** Calls `use` once the server is ready, with its URL, a function that opens a WebSocket, and its process. Then stops it. */
export async function withServer(project, use, options = [], signal = 'SIGTERM') {
  const child = spawn(process.execPath, ['--import', PROBE, COMMAND, 'serve', project, '--port', '0', ...options], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'ipc'],
  });
  const closed = once(child, 'close');
  const stop = () => child.kill(signal);
  process.once('exit', stop);
  child.stdio[3].resume();
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const failed = closed.then(() => Promise.reject(new Error(`the server stopped:\n${log}`)));
  const sockets = [];
  const serve = async () => {
    const [url] = /http:\S+/.exec(await once(child.stdout, 'data'));
    await poll(`${url}/readyz`);
    const connect = async () => {
      const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`);
      sockets.push(socket);
      await once(socket, 'open');
      return socket;
    };
    return use(url, connect, child);
  };
  try {
    return await Promise.race([serve(), failed]);
  } finally {
    for (const socket of sockets) socket.removeAllListeners('message').terminate();
    process.off('exit', stop);
    stop();
    await closed;
  }
}

export async function put(url, type, body) {
  const response = await fetch(url, { method: 'PUT', headers: { 'Content-Type': type }, body });
  const text = await response.text();
  if (!response.ok) throw new Error(`PUT ${url} gave ${response.status}: ${text}`);
}
