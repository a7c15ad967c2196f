// The speed of the sensor workload with Brick loaded and its sensors typed by Brick's classes, beside that without.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printRow, whole } from '../report.js';
import { QUERIES, readings, runOntide, WORKLOAD, writeProject } from '../workload.js';
import { brickWorkload } from './brick.js';

const LEAST_RATIO = 0.8;
const ROUNDS = 5;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The CSV header is the first output. It is written when loading and compiling are over, before any row is replayed. */
function timeOnce(project, query, { folder, rows }) {
  const output = join(folder, 'ontide.csv');
  const times = runOntide(project, query, readings(folder, rows), output);
  const answers = readFileSync(output);
  if (answers.indexOf('\n') === answers.length - 1) throw new Error(`${query} gave no answer in ${project}`);
  return { ...times, digest: createHash('sha1').update(answers).digest('hex') };
}

function ratesOf(runs, rows) {
  const rate = (time) => rows / median(runs.map((run) => run[time]));
  return { 'with load': rate('seconds'), 'after load': rate('secondsOfOutput') };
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
      if (hasTarget && ratio < LEAST_RATIO) yield `${query}: ${ratio.toFixed(2)} of the speed without Brick`;
    }
    if (!agree) yield `${query}: the answers differ`;
  }
}
