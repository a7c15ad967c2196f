// The cores that the server and the driver keep busy, and the server's memory. Outside Linux, the server's are NaN.

import { existsSync, readFileSync } from 'node:fs';
import { now } from '../stopwatch.js';

const TICKS_A_SECOND = 100;
const CHILDREN = `/proc/self/task/${process.pid}/children`;

function serverPid() {
  const children = existsSync(CHILDREN) ? (readFileSync(CHILDREN, 'utf8').match(/\d+/g) ?? []) : [];
  return children.find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').includes('serve'));
}

function sample(pid) {
  const { user, system } = process.cpuUsage();
  const own = { time: now(), driver: (user + system) / 1e6 };
  if (!existsSync(`/proc/${pid}/stat`)) return own;
  const [userTicks, systemTicks] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').slice(11);
  const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return { ...own, server: (Number(userTicks) + Number(systemTicks)) / TICKS_A_SECOND, kilobytes };
}

/** Gives a function that tells the usage since this call, of the server that is this process's child. */
export function watchUsage() {
  const pid = serverPid();
  const first = sample(pid);
  return () => {
    const last = sample(pid);
    const cores = (name) => (last[name] - first[name]) / (last.time - first.time);
    return { serverCores: cores('server'), driverCores: cores('driver'), megabytes: last.kilobytes / 1024 };
  };
}
