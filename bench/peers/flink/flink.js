// Apache Flink in a JVM of its own, which stays up between jobs and listens on the loopback address only.

import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { INSTALL, jarsIn } from '../../../scripts/flink-jars.js';
import { WORKLOAD } from '../../workload.js';
import { settingsOf, statementsOf } from './formulations.js';

/** The collector with the most throughput, and a heap that need not grow. */
const JVM_OPTIONS = ['-XX:+UseParallelGC', '-Xms3g', '-Xmx3g'];

const CLUSTER = {
  'taskmanager.memory.managed.size': '512m',
  'rest.address': '127.0.0.1',
  'rest.bind-address': '127.0.0.1',
  'rest.bind-port': 0,
  'jobmanager.rpc.address': '127.0.0.1',
  'jobmanager.bind-host': '127.0.0.1',
  'taskmanager.host': '127.0.0.1',
  'taskmanager.bind-host': '127.0.0.1',
};

/** Why Flink cannot run, or undefined. */
export function flinkLack(folder) {
  if (!folder || !jarsIn(folder)) {
    const lack = folder ? `${folder} has no Flink jars` : 'its jars are not given';
    return `${lack}. Run \`${INSTALL}\`, then give --flink DIR or set FLINK_HOME`;
  }
  if (spawnSync('javac', ['-version']).status !== 0) return 'there is no javac. Install a JDK, version 17 or later';
  return undefined;
}

/** Flink reads no CSV header, and one file on one core only. So the sensors are dealt out to a file for each core. */
function partitioned(input, count) {
  const folder = `${input}-in-${count}`;
  if (existsSync(folder)) return folder;
  const bytes = readFileSync(input);
  const parts = Array.from({ length: count }, () => ({ buffer: Buffer.allocUnsafe(bytes.length), size: 0 }));
  for (let at = bytes.indexOf(10) + 1, row = 0; at < bytes.length; row++) {
    const part = parts[row % count];
    while ((part.buffer[part.size++] = bytes[at++]) !== 10);
  }
  mkdirSync(folder);
  parts.forEach(({ buffer, size }, at) => writeFileSync(join(folder, `${at}.csv`), buffer.subarray(0, size)));
  return folder;
}

/**
 * Gives its `version`; `runScript`, which times a job; `run`, which times a hand-written one, over so many `files` or one
 * for each core, and leaves its answers in the folder `output`; and `stop`.
 */
export function startFlink(home, scratch) {
  const jars = jarsIn(home);
  const classes = mkdtempSync(join(scratch, 'flink-'));
  const path = [join(jars, '*'), classes].join(delimiter);
  execFileSync('javac', ['-proc:none', '-cp', path, '-d', classes, join(import.meta.dirname, 'Runner.java')]);
  const properties = [`-Dsensors=${join(WORKLOAD, 'sensors.csv')}`, `-Djava.io.tmpdir=${classes}`];
  const java = spawn('java', [...JVM_OPTIONS, ...properties, '-cp', path, 'Runner']);
  const closed = once(java, 'close');
  const kill = () => java.kill('SIGKILL');
  process.once('exit', kill);
  let log = '';
  java.stderr.on('data', (text) => (log += text));
  const lines = createInterface(java.stdout)[Symbol.asyncIterator]();

  async function runScript({ settings, statements }) {
    const parts = [...Object.entries({ ...CLUSTER, ...settings }).map((entry) => entry.join('=')), ...statements];
    java.stdin.write(`${parts.map(encodeURIComponent).join('\t')}\n`);
    for (let line; !(line = await lines.next()).done; log += `${line.value}\n`) {
      const [seconds, cpuSeconds] = line.value.split(' ').map(Number);
      if (seconds > 0) return { seconds, cpuSeconds };
    }
    await closed;
    throw new Error(`Flink failed on ${statements.at(-1)}:\n${log}`);
  }

  return {
    version: /flink-dist-(\d+\.\d+)/.exec(readdirSync(jars).join())?.[1],
    runScript,
    run(query, formulation, input, output, files) {
      rmSync(output, { recursive: true, force: true });
      const settings = settingsOf(formulation);
      const folder = partitioned(input, files ?? settings['parallelism.default']);
      return runScript({ settings, statements: statementsOf(query, formulation, folder, output) });
    },
    async stop() {
      process.off('exit', kill);
      kill();
      await closed;
    },
  };
}
