// The sensor workload as a server takes it: its project with a pushed stream, and its rows as CSV bodies.

import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { QUERIES, readings, runOntide, workloadFile, workloadParts, writeProject } from '../workload.js';

const ROWS_A_PUSH = 10_000;
const HEADER = 'ts,sensor,value\n';

export function pushedProject(folder, extraQueries = {}) {
  const { settings, files } = workloadParts();
  delete settings.streams.readings.from;
  for (const query of QUERIES) files[`${query}.rq`] = workloadFile(`${query}.rq`);
  files['average.rq'] = files['average.rq'].replace('STEP PT1S', 'STEP PT10S');
  return writeProject(folder, settings, { ...files, ...extraQueries });
}

export function bodiesOf(folder, rows, rowsAPush = ROWS_A_PUSH) {
  const bytes = readFileSync(readings(folder, rows));
  const bodies = [];
  for (let from = HEADER.length, to = from; from < bytes.length; from = to) {
    for (let row = 0; row < rowsAPush && to < bytes.length; row++) to = bytes.indexOf(10, to) + 1;
    bodies.push(Buffer.concat([Buffer.from(HEADER), bytes.subarray(from, to)]));
  }
  return bodies;
}

/** One connection. `push` gives the number of rows accepted, once they are acknowledged. */
export function producer(url) {
  const agent = new Agent({ keepAlive: true });
  const options = { method: 'POST', agent, headers: { 'Content-Type': 'text/csv' } };
  async function push(body) {
    const response = await new Promise((resolve, reject) => {
      request(`${url}/streams/readings`, options, resolve).on('error', reject).end(body);
    });
    const text = Buffer.concat(await response.toArray()).toString();
    if (response.statusCode !== 200) throw new Error(`a push gave ${response.statusCode}: ${text}`);
    return JSON.parse(text).accepted;
  }
  return { push, close: () => agent.destroy() };
}

/** Waits for each push to be acknowledged before sending the next. Gives the rows accepted. */
export async function pushAll(url, bodies) {
  const { push, close } = producer(url);
  let accepted = 0;
  for (const body of bodies) accepted += await push(body);
  close();
  return accepted;
}

/** The CSV that `ontide run` gives for the same rows. */
export function replayed(project, query, folder, rows) {
  const output = join(folder, 'replayed.csv');
  runOntide(project, query, readings(folder, rows), output);
  return readFileSync(output, 'utf8');
}
