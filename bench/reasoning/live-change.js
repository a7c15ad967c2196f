// How long subscribers wait when an axiom that bears on all of 100 queries is added while rows flow.

import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { printRow, whole } from '../report.js';
import { SENSORS, writeProject } from '../workload.js';
import { BRICK, brickWorkload } from './brick.js';
import { put, withServer } from './server.js';

const MOST_DELAY_MS = 250;
const QUERY_COUNT = 100;

// Times are in milliseconds from START. Row t has the time t, so each sensor has one reading a second.
const START = 1_700_000_400_000;
const RANGES = [10_000, 30_000, 60_000];
const STEPS = [100, 125, 200, 250, 500];
const PUSH_EVERY = 25;
const FILLED = Math.max(...RANGES);
const STEADY_FOR = 3000;
const GIVE_UP_AFTER = 120_000;

const PREFIXES = `PREFIX : <http://example.org/plant#> PREFIX brick: <${BRICK}>
PREFIX sosa: <http://www.w3.org/ns/sosa/> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>\n`;
const FIRST_AXIOM = `${PREFIXES}brick:Air_Temperature_Sensor rdfs:subClassOf :Monitored .`;
const ADDED_AXIOM = `${PREFIXES}brick:Water_Temperature_Sensor rdfs:subClassOf :Monitored .`;

const valueAt = (time) => ((time * 7919) % 10_007) / 100;

function queryOf(index) {
  const [range, step, least] = [RANGES[index % RANGES.length], STEPS[index % STEPS.length], index * 0.9];
  const aggregate = ['AVG', 'MAX', 'SUM', 'MIN'][(index >> 2) % 4];
  const room = index % 4 === 0 ? '?room' : '';
  const text = `${PREFIXES}SELECT ${room} (COUNT(*) AS ?n) (${aggregate}(?v) AS ?figure)
FROM NAMED WINDOW :w ON <readings> [RANGE PT${range / 1000}S STEP PT${step / 1000}S]
WHERE {
  ?sensor a :Monitored ; :locatedIn ?room .
  WINDOW :w { ?o a sosa:Observation ; sosa:madeBySensor ?sensor ; sosa:hasSimpleResult ?v }
  FILTER (?v > ${least}e0)
} ${room && `GROUP BY ${room}`}`;
  return { name: `q${index}`, text, range, step, least };
}

/** Gives the list to which the subscription's instants are added as they arrive. */
async function subscribe(url, connect, { name, text }) {
  await put(`${url}/queries/${name}`, 'application/sparql-query', text);
  const socket = await connect();
  socket.send(JSON.stringify({ type: 'subscribe', id: name, query: name }));
  await once(socket, 'message');
  const instants = [];
  socket.on('message', (data) => {
    const arrived = performance.now();
    const { type, time, version, bindings = [], message } = JSON.parse(data);
    if (type === 'error') throw new Error(`${name}: ${message}`);
    const count = bindings.reduce((sum, { n }) => sum + Number(n.value), 0);
    instants.push({ time: Date.parse(time) - START, version, count, arrived });
  });
  return instants;
}

function push(socket, from, to) {
  const times = Array.from({ length: to - from }, (_, index) => from + index);
  const rows = times.map((time) => ({ ts: START + time, sensor: time % SENSORS, value: valueAt(time) }));
  const watermark = new Date(START + to).toISOString();
  socket.send(JSON.stringify({ type: 'push', id: from, stream: 'readings', rows, watermark }));
}

async function until(what, holds) {
  for (const deadline = performance.now() + GIVE_UP_AFTER; !holds(); await sleep(10)) {
    if (performance.now() > deadline) throw new Error(`gave up waiting for ${what}`);
  }
}

/** Fills the windows, then pushes rows at the clock's pace, and adds the axiom meanwhile. */
async function watch(url, connect, queries) {
  const subscriptions = [];
  for (const query of queries) subscriptions.push(await subscribe(url, connect, query));
  const allReach = (time) => until('answers', () => subscriptions.every((each) => each.at(-1)?.time >= time));
  const producer = await connect();
  for (let time = 0; time < FILLED; time += 1000) {
    push(producer, time, time + 1000);
    await allReach(time + 1000);
  }

  const zero = performance.now() - FILLED;
  let pushed = FILLED;
  const pacer = setInterval(() => {
    for (; zero + pushed + PUSH_EVERY <= performance.now(); pushed += PUSH_EVERY) {
      push(producer, pushed, pushed + PUSH_EVERY);
    }
  }, 1);
  try {
    await sleep(STEADY_FOR);
    const { version } = subscriptions[0].at(-1);
    const asked = performance.now();
    await put(`${url}/ontology/added`, 'text/turtle', ADDED_AXIOM);
    const replied = performance.now();
    await until('the new version', () => subscriptions.every((each) => each.at(-1).version > version));
    await allReach(pushed + STEADY_FOR);
    return { subscriptions, zero, asked, replied, version };
  } finally {
    clearInterval(pacer);
  }
}

/** What is wrong with a subscription's instants since the windows were full, or undefined. */
function faultIn(instants, { range, step, least }, firstVersion, isInAir) {
  for (const [index, { time, version, count }] of instants.entries()) {
    if (time <= FILLED) continue;
    if (time !== instants[index - 1].time + step) return `the instant ${time} follows ${instants[index - 1].time}`;
    let expected = 0;
    for (let row = time - range; row < time; row++) {
      if (valueAt(row) > least && (version > firstVersion || isInAir[row % SENSORS])) expected++;
    }
    if (count !== expected) return `version ${version} counts ${count} rows at ${time}, not ${expected}`;
  }
  return undefined;
}

/** Yields the targets that are missed. */
export async function* liveChange({ folder, suites }) {
  const { settings, files, isInAir } = brickWorkload(suites);
  const readings = { ...settings.streams.readings, from: undefined, time: { column: 'ts', unit: 'ms' } };
  const ontologies = [...settings.ontologies, 'monitored.ttl'];
  const live = { ...settings, streams: { readings }, ontologies, queries: undefined };
  const project = writeProject(folder, live, { ...files, 'monitored.ttl': FIRST_AXIOM });
  const queries = Array.from({ length: QUERY_COUNT }, (_, index) => queryOf(index));
  const { subscriptions, zero, asked, replied, version } = await withServer(project, (url, connect) =>
    watch(url, connect, queries),
  );

  const paced = subscriptions.flat().filter(({ time }) => time > FILLED);
  const longest = (instants) => instants.reduce((most, { time, arrived }) => Math.max(most, arrived - zero - time), 0);
  const before = longest(paced.filter(({ arrived }) => arrived < asked));
  const after = longest(paced.filter(({ arrived }) => arrived >= asked));
  const faults = queries.flatMap((query, index) => {
    const fault = faultIn(subscriptions[index], query, version, isInAir);
    return fault ? [`${query.name}: ${fault}`] : [];
  });
  console.log(`\nAdding an axiom that bears on ${QUERY_COUNT} running queries, in ms`);
  printRow('', 'PUT takes', 'delay before', 'delay after', 'limit', 'answers');
  const figures = [replied - asked, before, after, MOST_DELAY_MS].map(whole);
  printRow('the worst subscriber', ...figures, faults.length === 0 ? 'right' : 'wrong');
  if (faults.length > 0) yield `${faults.length} subscriptions are wrong, such as ${faults[0]}`;
  if (after > MOST_DELAY_MS) yield `a subscriber is held up for ${whole(after)} ms`;
}
