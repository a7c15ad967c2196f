// Loaded into a measured process. As that ends, it writes to descriptor 3 the peak resident memory, the CPU time
// and the time since the first output. It also answers each message from its parent with the CPU time so far.

import { existsSync, readFileSync, writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const STATUS = '/proc/self/status';

function peakKilobytes() {
  // On Linux, maxRSS starts from the size of the parent process.
  if (existsSync(STATUS)) return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))[1]);
  return process.resourceUsage().maxRSS;
}

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

if (isMainThread) {
  process.on('message', () => process.send(cpuSeconds()));
  process.channel?.unref();
  let firstOutput;
  const { write } = process.stdout;
  process.stdout.write = (...args) => {
    firstOutput ??= performance.now();
    return write.apply(process.stdout, args);
  };
  process.on('exit', () => {
    const secondsOfOutput = (performance.now() - firstOutput) / 1000;
    writeSync(3, JSON.stringify({ megabytes: peakKilobytes() / 1024, cpuSeconds: cpuSeconds(), secondsOfOutput }));
  });
}
