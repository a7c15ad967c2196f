// Measures a Node program as a whole process, start-up included.

import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';

export const PROBE = new URL('probe.js', import.meta.url).href;

/** Runs `node ...args` with its stdout in the file `output`. */
export function measure(args, output) {
  const stdout = openSync(output, 'w');
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--import', PROBE, ...args], {
    stdio: ['ignore', stdout, 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  const seconds = (performance.now() - start) / 1000;
  closeSync(stdout);
  if (run.status !== 0) throw new Error(`${args.join(' ')} failed:\n${run.error ?? run.signal ?? run.stderr}`);
  return { seconds, ...JSON.parse(run.output[3]) };
}
