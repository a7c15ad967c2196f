// Loaded into a measured process, to write its peak resident memory, in kilobytes, to descriptor 3 as it ends.

import { existsSync, readFileSync, writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const STATUS = '/proc/self/status';

function peakKilobytes() {
  // On Linux, maxRSS starts from the size of the parent process.
  if (existsSync(STATUS)) return /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))[1];
  return process.resourceUsage().maxRSS;
}

if (isMainThread) process.on('exit', () => writeSync(3, String(peakKilobytes())));
