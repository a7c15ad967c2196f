// A Flink JobManager and two TaskManagers on the loopback address, for tests, benchmarks and trials.
//   node scripts/flink-cluster.js [PORT]

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findFlink } from './flink-jars.js';

const HOST = '127.0.0.1';
const TASK_MANAGERS = ['first', 'second'];
const START_PATIENCE_MS = 180_000;
/** Flink's own start scripts open these too. */
const OPENS = ['util', 'lang', 'time'].map((name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`);
/** Short jobs are over before the optimising compiler has paid for itself. */
const QUICK_START = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

const SETTINGS = {
  'jobmanager.rpc.address': HOST,
  'jobmanager.bind-host': HOST,
  'rest.address': HOST,
  'rest.bind-address': HOST,
  'taskmanager.host': HOST,
  'taskmanager.bind-host': HOST,
  'taskmanager.numberOfTaskSlots': 8,
  // Both TaskManagers then run a part of each job.
  'taskmanager.load-balance.mode': 'SLOTS',
  // A dead TaskManager is noticed by a refused heartbeat, so a busy one can be given time.
  'heartbeat.interval': '1s',
  'heartbeat.timeout': '120s',
  'pekko.ask.timeout': '120s',
  'web.refresh-interval': '200ms',
  // The start scripts would work these out.
  'taskmanager.cpu.cores': 1,
  'taskmanager.memory.task.heap.size': '2g',
  'taskmanager.memory.task.off-heap.size': '64m',
  'taskmanager.memory.framework.heap.size': '128m',
  'taskmanager.memory.framework.off-heap.size': '128m',
  'taskmanager.memory.network.min': '384m',
  'taskmanager.memory.network.max': '384m',
  // Each window aggregate of a job needs a few MB of a slot's share, and takes more only as it fills.
  'taskmanager.memory.managed.size': '2g',
  'taskmanager.memory.jvm-metaspace.size': '512m',
  'taskmanager.memory.jvm-overhead.min': '256m',
  'taskmanager.memory.jvm-overhead.max': '256m',
};
const LOGGING = {
  'rootLogger.level': 'WARN',
  'rootLogger.appenderRef.out.ref': 'out',
  'appender.out.name': 'out',
  'appender.out.type': 'CONSOLE',
};

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const lines = (settings) => Object.entries(settings).map(([key, value]) => `${key}: ${value}\n`);

/**
 * Gives its `url`; its `folder`, with NAME.log and NAME.pid for each process; and `stop`. A TaskManager that is killed
 * is started again.
 */
export async function startCluster(jars, { port, jvm = QUICK_START } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'ontide-flink-'));
  const own = { 'rest.port': port ?? (await freePort()), 'jobmanager.rpc.port': await freePort() };
  const url = `http://${HOST}:${own['rest.port']}`;
  writeFileSync(join(folder, 'config.yaml'), lines({ ...SETTINGS, ...own }).join(''));
  writeFileSync(join(folder, 'log.properties'), lines(LOGGING).join(''));
  const properties = [`-Djava.io.tmpdir=${folder}`, '-Dlog4j.configurationFile=log.properties'];
  const java = [...OPENS, '-Xmx2500m', ...jvm, ...properties, '-cp', join(jars, '*')];
  const running = new Set();
  let isStopping = false;
  let failure;

  function start(name, main, ...args) {
    const log = openSync(join(folder, `${name}.log`), 'a');
    const command = [...java, `org.apache.flink.runtime.${main}`, '--configDir', folder, ...args];
    const child = spawn('java', command, { cwd: folder, stdio: ['ignore', log, log] });
    writeFileSync(join(folder, `${name}.pid`), String(child.pid));
    running.add(child);
    child.on('exit', (_, signal) => {
      running.delete(child);
      if (isStopping) return;
      if (signal === 'SIGKILL' && TASK_MANAGERS.includes(name)) startTaskManager(name);
      else failure = `Flink's ${name} has ended:\n${readFileSync(join(folder, `${name}.log`), 'utf8').slice(-4000)}`;
    });
  }
  const startTaskManager = (name) =>
    start(name, 'taskexecutor.TaskManagerRunner', `-Dtaskmanager.resource-id=${name}-${Date.now()}`);
  const kill = () => running.forEach((child) => child.kill('SIGKILL'));

  async function stop() {
    isStopping = true;
    process.off('exit', kill);
    kill();
    await Promise.all([...running].map((child) => once(child, 'exit')));
    rmSync(folder, { recursive: true, force: true });
  }

  process.once('exit', kill);
  start('manager', 'entrypoint.StandaloneSessionClusterEntrypoint');
  TASK_MANAGERS.forEach(startTaskManager);
  const overview = async () => (await fetch(`${url}/overview`)).json();
  for (const deadline = Date.now() + START_PATIENCE_MS; !failure && Date.now() < deadline; await sleep(200)) {
    if ((await overview().catch(() => ({}))).taskmanagers === TASK_MANAGERS.length) return { url, folder, stop };
  }
  await stop();
  throw new Error(failure ?? 'Flink did not start');
}

if (process.argv[1] === import.meta.filename) {
  const { jars, lack } = findFlink();
  if (lack) {
    console.error(`Flink cannot run: ${lack}.`);
    process.exit(1);
  }
  const cluster = await startCluster(jars, { port: Number(process.argv[2] ?? 8081), jvm: [] });
  console.log(cluster.url);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, cluster.stop);
}
