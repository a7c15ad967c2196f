// The speed of the sensor workload with Brick loaded and its sensors typed by Brick's classes, beside that without.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { printRow, whole } from '../report.js';
import { QUERIES } from '../sensors.js';
import { readings, runOntide, SENSORS, WORKLOAD, writeProject } from '../workload.js';
import { brickWorkload } from './brick.js';

const LEAST_RATIO = 0.8;
const ROUNDS = 3;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The load time is that of the same command on one second's rows. */
function timeOnce(project, query, { folder, rows }) {
  const output = join(folder, 'ontide.csv');
  const load = runOntide(project, query, readings(folder, SENSORS), devNull).seconds;
  const all = runOntide(project, query, readings(folder, rows), output).seconds;
  const answers = readFileSync(output);
  if (answers.indexOf('\n') === answers.length - 1) throw new Error(`${query} gave no answer in ${project}`);
  return { load, all, digest: createHash('sha1').update(answers).digest('hex') };
}

function ratesOf(runs, rows) {
  const [load, all] = ['load', 'all'].map((time) => median(runs.map((run) => run[time])));
  return { 'with load': rows / all, 'after load': (rows - SENSORS) / (all - load) };
}

/** Yields the targets that are missed. */
export function* brickSpeed(setting) {
  const { settings, files } = brickWorkload(setting.suites);
  const projects = [WORKLOAD, writeProject(setting.folder, settings, files)];
  console.log(`\nRows a second on ${whole(setting.rows)} rows: the median of ${ROUNDS} interleaved runs`);
  printRow('query', 'without Brick', 'with Brick', 'ratio', 'least', 'answers');
  for (const query of QUERIES) {
    const rounds = Array.from({ length: ROUNDS }, () => projects.map((project) => timeOnce(project, query, setting)));
    const agree = new Set(rounds.flat().map(({ digest }) => digest)).size === 1;
    const [plain, brick] = projects.map((_, side) =>
      ratesOf(
        rounds.map((round) => round[side]),
        setting.rows,
      ),
    );
    for (const span of Object.keys(plain)) {
      const ratio = brick[span] / plain[span];
      // Loading has a target of its own.
      const hasTarget = span === 'after load';
      const figures = [whole(plain[span]), whole(brick[span]), ratio.toFixed(2), hasTarget ? `${LEAST_RATIO}` : '-'];
      printRow(`${query}, ${span}`, ...figures, agree ? 'agree' : 'differ');
      if (!hasTarget) continue;
      if (!(plain[span] > 0 && brick[span] > 0)) yield `${query}: there are too few rows to tell them from loading`;
      else if (ratio < LEAST_RATIO) yield `${query}: ${ratio.toFixed(2)} of the speed without Brick`;
    }
    if (!agree) yield `${query}: the answers differ`;
  }
}
