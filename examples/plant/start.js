// What `npm start` runs: serves the plant, feeds it from the simulator, and prints what a subscriber receives.
// It uses only the command, HTTP and the WebSocket, as any other program would.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { simulate } from './simulator.js';

const COMMAND = join(import.meta.dirname, '../../dist/bin/ontide.js');
const DEFAULT_PORT = 7878;
const QUERIES = ['roomTemperatures', 'failures', 'overheating', 'shaking'];

/** Port 0 lets the system choose a free one. */
function choosePort() {
  return new Promise((resolve) => {
    const probe = createServer().on('error', () => resolve(0));
    probe.listen(DEFAULT_PORT, '127.0.0.1', () => probe.close(() => resolve(DEFAULT_PORT)));
  });
}

/** Passes on what the server prints, and gives its URL once that is among it. */
function urlOf(server) {
  return new Promise((resolve) => {
    for (const input of [server.stdout, server.stderr]) {
      createInterface({ input }).on('line', (line) => {
        console.error(line);
        const url = /http:\/\/127\.0\.0\.1:\d+/.exec(line);
        if (url) resolve(url[0]);
      });
    }
  });
}

function shortly({ type, value, datatype }) {
  if (type === 'uri') return value.replace(/^.*[#/]/, '');
  return datatype?.endsWith('#double') ? Number(value).toFixed(1) : value;
}

function printMessage(message) {
  if (message.type === 'error') console.error(`${message.id}: ${message.message}`);
  if (message.type !== 'results') return;
  for (const binding of message.bindings) {
    const cells = Object.entries(binding).map(([variable, term]) => `${variable}=${shortly(term)}`);
    console.log(`${message.time.slice(11, 19)}  ${message.query.padEnd(16)}  ${cells.join('  ')}`);
  }
}

async function subscribe(url) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`);
  socket.on('message', (data) => printMessage(JSON.parse(data)));
  await once(socket, 'open');
  for (const query of QUERIES) socket.send(JSON.stringify({ type: 'subscribe', id: query, query }));
}

async function feed(url) {
  for (const { time, rows } of simulate(Math.floor(Date.now() / 1000) * 1000)) {
    await sleep(Math.max(0, time - Date.now()));
    // Promising that this second is complete lets its windows close at once, on a quiet stream too.
    const watermark = new Date(time + 1000).toISOString();
    for (const [stream, batch] of Object.entries(rows)) {
      const response = await fetch(`${url}/streams/${stream}?watermark=${watermark}`, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json' },
        body: JSON.stringify(batch),
      });
      const reply = await response.text();
      if (!response.ok) throw new Error(`the server refused rows for ${stream}: ${reply}`);
    }
  }
}

function printIntroduction(url) {
  console.log(`
A simulated plant is running. Its queries are in queries/plant, and its ontology is ontologies/plant.ttl.
In another terminal, try:

  curl ${url}/queries
  curl ${url}/queries/roomTemperatures/results
  npx ontide explain examples/plant --query failures
  npx ontide run examples/plant

Live answers follow, from ${url.replace('http', 'ws')}/ws, with times in UTC. Ctrl-C stops.
`);
}

const port = process.env.PORT || (await choosePort());
const server = spawn(process.execPath, [COMMAND, 'serve', join(import.meta.dirname, 'live.yaml'), '--port', `${port}`]);
let stopping = false;

function stop() {
  stopping = true;
  server.kill('SIGTERM');
}

process.on('SIGINT', stop).on('SIGTERM', stop).on('SIGHUP', stop).on('exit', stop);
server.on('close', (status) => process.exit(stopping ? process.exitCode : (status ?? 1)));

try {
  const url = await urlOf(server);
  printIntroduction(url);
  await subscribe(url);
  await feed(url);
} catch (error) {
  if (!stopping) {
    console.error(error.message);
    process.exitCode = 1;
    stop();
  }
}
