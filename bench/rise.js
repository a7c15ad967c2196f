// STARQL's monotonic rise on the sensor workload: its speed, and what a window ten times as long costs.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printRow, whole } from './report.js';
import { readings, runOntide, SENSORS, workloadParts, writeProject } from './workload.js';

const RANGES = [60, 600];
const RUNS = 3;
const LEAST_RATE = 200_000;
const MOST_COST_RATIO = 2;
const QUERY = readFileSync(join(import.meta.dirname, 'rising.starql'), 'utf8');

/** Lines of `second,sensor`: a sensor rises if its last fall began before the window. */
function expectedAnswers(input, range) {
  const sensors = Array.from({ length: SENSORS }, () => ({ time: -Infinity, value: -Infinity, fell: -Infinity }));
  const lines = [];
  const answer = (second) =>
    sensors.forEach(({ fell }, sensor) => fell < second - range && lines.push(`${second},${sensor}`));
  let now;
  for (const [, ...cells] of readFileSync(input, 'latin1').matchAll(/^(\d+),(\d+),(.+)$/gm)) {
    const [time, id, value] = cells.map(Number);
    if (now !== undefined && time > now) answer(now);
    now = time;
    const sensor = sensors[id];
    if (value < sensor.value) sensor.fell = sensor.time;
    Object.assign(sensor, { time, value });
  }
  answer(now);
  return lines.sort();
}

function givenAnswers(output) {
  const rows = [...readFileSync(output, 'utf8').matchAll(/^(\d[^,]*),.*\/(\d+)\r?$/gm)];
  return rows.map(([, time, sensor]) => `${Date.parse(time) / 1000},${sensor}`).sort();
}

/** Yields the targets that are missed. */
export function* rise({ folder, rows }) {
  const [input, output] = [readings(folder, rows), join(folder, 'rising.csv')];
  const { settings, files } = workloadParts();
  const projects = RANGES.map((range) => {
    const query = QUERY.replace('NOW-60s', `NOW-${range}s`);
    return writeProject(folder, { ...settings, queries: ['rising.starql'] }, { ...files, 'rising.starql': query });
  });
  const seconds = RANGES.map(() => []);
  for (let run = 0; run < RUNS; run++) {
    for (const [i, range] of RANGES.entries()) {
      seconds[i].push(runOntide(projects[i], 'rising', input, output).seconds);
      const agrees = run > 0 || String(givenAnswers(output)) === String(expectedAnswers(input, range));
      if (!agrees) yield `the answers over ${range} s are not those of a direct computation`;
    }
  }
  const [short, long] = seconds.map((times) => rows / times.sort((a, b) => a - b)[RUNS >> 1]);
  console.log(`\nThe monotonic rise: rows a second, CSV to CSV, on ${whole(rows)} rows`);
  printRow('', ...RANGES.map((range) => `${range} s window`), 'cost ratio');
  printRow('rising', whole(short), whole(long), (short / long).toFixed(2));
  if (short < LEAST_RATE) yield `less than ${whole(LEAST_RATE)} rows a second`;
  if (short / long > MOST_COST_RATIO) yield `the longer window costs more than ${MOST_COST_RATIO} times as much`;
}
