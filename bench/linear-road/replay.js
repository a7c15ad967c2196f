// A whole run of Linear Road through `ontide run`, unpaced, with every answer validated.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { measure, PROBE } from '../measure.js';
import { printRow, whole } from '../report.js';
import { COMMAND } from '../workload.js';
import { writeEvents } from './files.js';
import { history } from './history.js';
import { historyFiles } from './parquet.js';
import { roadProject } from './project.js';
import { EVENT_WIDTH, toCsv } from './rows.js';
import { describeShape } from './shape.js';
import { now, stopwatch } from './stopwatch.js';
import { traffic } from './traffic.js';
import { checkLines } from './validator/messages.js';
import { QUERIES, Validator } from './validator/validator.js';
import { faultsOf, printTallies } from './verdict.js';

const commandFor = (project) => [COMMAND, 'run', project, '--format=ndjson', ...QUERIES.map((q) => `--query=${q}`)];

/** The generator and the validator run beside Ontide, and no event or answer is stored. */
async function throughPipes({ folder, shape, pattern, validator, lap }) {
  const start = now();
  const args = ['--import', PROBE, ...commandFor(roadProject(folder, pattern, '-'))];
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
  const stop = () => child.kill();
  process.once('exit', stop);
  let rows = 0;
  function* bodies() {
    for (const second of traffic(shape)) {
      rows += second.length / EVENT_WIDTH;
      yield toCsv(second, EVENT_WIDTH);
    }
  }
  try {
    const [[status, signal], log, probed, inputFault] = await Promise.all([
      once(child, 'close'),
      text(child.stderr),
      text(child.stdio[3]),
      // If Ontide has failed, its own message says more than the broken pipe.
      pipeline(bodies, child.stdin).catch((error) => error),
      checkLines(validator, child.stdout, QUERIES),
    ]);
    if (status !== 0) throw new Error(`ontide run ended with ${status ?? signal}:\n${log}`);
    if (inputFault) throw inputFault;
    lap('run, through pipes', `${whole(rows)} rows`);
    return { rows, seconds: now() - start, ...JSON.parse(probed) };
  } finally {
    process.off('exit', stop);
    stop();
  }
}

async function throughFiles({ folder, shape, pattern, validator, lap }) {
  const [events, answers] = ['road-events.csv', 'road-answers.ndjson'].map((name) => join(folder, name));
  const rows = await writeEvents(events, shape);
  lap('generating events', `${whole(rows)} rows`);
  const measured = measure(commandFor(roadProject(folder, pattern, events)), answers);
  lap('run, file to file');
  rmSync(events);
  await checkLines(validator, createReadStream(answers, { highWaterMark: 1 << 20 }), QUERIES);
  rmSync(answers);
  return { rows, ...measured };
}

/** Gives the validator's `tallies`, the number of `rows`, and what was measured of the process. */
export async function replay({ folder, historyDir = folder, shape, isOnDisk }, lap) {
  const { pattern, rows } = await historyFiles(historyDir, shape);
  lap('generating history', `${whole(rows)} rows`);
  const validator = new Validator(traffic(shape));
  const measured = await (isOnDisk ? throughFiles : throughPipes)({ folder, shape, pattern, validator, lap });
  const tallies = validator.finish(history(shape));
  lap(isOnDisk ? 'validating' : 'validating the rest');
  return { ...measured, tallies };
}

/** Yields the targets that are missed. */
export async function* roadReplay({ folder, road }) {
  console.log(`\nLinear Road, unpaced: ${describeShape(road.replay.shape)}`);
  const result = await replay({ folder, historyDir: road.historyDir, ...road.replay }, stopwatch());
  const { rows, seconds, secondsOfOutput, cpuSeconds, megabytes, tallies } = result;
  printRow('', 'start-up s', 'rows/s after it', 'rows/s in all', 'rows/CPU s', 'peak MB');
  const rates = [secondsOfOutput, seconds, cpuSeconds].map((time) => whole(rows / time));
  printRow('ontide run', (seconds - secondsOfOutput).toFixed(1), ...rates, whole(megabytes));
  if (!road.replay.isOnDisk) console.log('The generator and the validator shared the cores; --on-disk runs it alone.');
  printTallies(tallies);
  yield* faultsOf(tallies);
}
