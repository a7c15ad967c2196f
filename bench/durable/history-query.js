// Aggregates over stored rows through /sparql, against hand-written SQL on the same DuckDB file.

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { withServer } from '../reasoning/server.js';
import { printRow, whole } from '../report.js';
import { WORKLOAD, workloadParts, writeProject } from '../workload.js';
import { bodiesOf, pushAll } from './feed.js';

const ROWS = 50_000_000;
const MOST_RATIO = 2;
const RUNS = 5;

const PREFIXES = 'PREFIX : <http://example.org/plant#> PREFIX sosa: <http://www.w3.org/ns/sosa/>';
const READING = 'GRAPH <readings> { ?o sosa:madeBySensor ?sensor ; sosa:hasSimpleResult ?v }';

/** In the store, c1 is the sensor and c2 the value. */
const QUESTIONS = {
  'by sensor': {
    sparql: `SELECT ?sensor (AVG(?v) AS ?mean) (MAX(?v) AS ?high) { ${READING} } GROUP BY ?sensor`,
    sql: (table) => `SELECT c1, avg(c2), max(c2) FROM ${table} GROUP BY c1`,
  },
  'by room': {
    sparql: `SELECT ?room (AVG(?v) AS ?mean) (COUNT(*) AS ?n)
      { ?sensor a :TemperatureSensor ; :locatedIn ?room . ${READING} } GROUP BY ?room`,
    sql: (table) => `SELECT room, avg(c2), count(*) FROM ${table} JOIN sensors ON id = c1
      WHERE kind IN ('Pyrometer', 'Thermocouple') GROUP BY room`,
  },
};

/** The least time of several runs after one that is not counted, and the answer as rows of numbers. */
async function timed(ask) {
  const rows = await ask();
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const started = performance.now();
    await ask();
    times.push(performance.now() - started);
  }
  return { ms: Math.min(...times), rows: rows.sort(([a], [b]) => a - b) };
}

async function askServer(url, query) {
  const response = await fetch(
    `${url}/sparql?${new URLSearchParams({ query: `${PREFIXES} ${query}`, format: 'csv' })}`,
  );
  const text = await response.text();
  if (!response.ok) throw new Error(`/sparql gave ${response.status}: ${text}`);
  const lines = text.trim().split('\r\n').slice(1);
  return lines.map((line) => line.split(',').map((cell) => Number(cell.replace(/.*\//, ''))));
}

async function byHand(file) {
  const instance = await DuckDBInstance.create(file);
  const connection = await instance.connect();
  const ask = async (sql) => (await connection.runAndReadAll(sql)).getRows();
  await connection.run('CREATE TEMP TABLE sensors AS FROM read_csv($1)', [join(WORKLOAD, 'sensors.csv')]);
  const [[table]] = await ask(
    "SELECT table_name FROM duckdb_tables() WHERE table_name LIKE 'rows%' ORDER BY estimated_size DESC",
  );
  const results = [];
  for (const { sql } of Object.values(QUESTIONS)) {
    results.push(await timed(async () => (await ask(sql(table))).map((row) => row.map(Number))));
  }
  connection.closeSync();
  instance.closeSync();
  return results;
}

function agree(a, b) {
  const [x, y] = [a.flat(), b.flat()];
  return (
    x.length > 0 && x.length === y.length && x.every((value, i) => Math.abs(value - y[i]) <= 1e-9 * Math.abs(value))
  );
}

export async function* historyQuery({ folder, givenRows: rows = ROWS }) {
  const { settings, files } = workloadParts();
  delete settings.streams.readings.from;
  delete settings.queries;
  const project = writeProject(folder, settings, files);
  const store = mkdtempSync(join(folder, 'store-'));
  const options = ['--data-dir', store];
  await withServer(project, (url) => pushAll(url, bodiesOf(folder, rows)), options);

  // A server of its own finds the file as the hand-written SQL will.
  const ours = [];
  const askAll = async (url) => {
    for (const { sparql } of Object.values(QUESTIONS)) ours.push(await timed(() => askServer(url, sparql)));
  };
  await withServer(project, askAll, options);
  const theirs = await byHand(join(store, 'store.duckdb'));

  console.log(`\nAggregates over ${whole(rows)} stored rows`);
  printRow('query', '/sparql ms', 'SQL ms', 'ratio');
  for (const [i, name] of Object.keys(QUESTIONS).entries()) {
    const ratio = ours[i].ms / theirs[i].ms;
    printRow(name, whole(ours[i].ms), whole(theirs[i].ms), ratio.toFixed(2));
    if (!agree(ours[i].rows, theirs[i].rows)) yield `${name}: the answers differ`;
    // On fewer rows, the time that a request takes anyway weighs more.
    if (rows >= ROWS && ratio > MOST_RATIO) yield `${name} takes ${ratio.toFixed(2)} times as long as hand-written SQL`;
  }
}
