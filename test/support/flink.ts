// The real Flink cluster of `npm run test:flink`.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Cluster, hasEnded } from '../../src/flink/rest/cluster.js';
import type { Script } from '../../src/flink/script.js';

export const FLINK_URL = process.env.FLINK_URL ?? '';
/** For `describe.skipIf`. The set-up has said why. */
export const LACKS_FLINK = FLINK_URL === '';
/** CI's form: a few small jobs of each kind. */
export const IS_SHORT = process.env.FLINK_SHORT === '1';
/** Only a cluster that this run started may be harmed. */
export const OWNS_CLUSTER = process.env.ONTIDE_TEST_CLUSTER !== undefined;

export const cluster = () => new Cluster(FLINK_URL);

/** A route of the JobManager's that the product has no use for. */
export async function askFlink(path: string) {
  return (await fetch(FLINK_URL + path)).json();
}

/** Waits for a job to finish. Its first failure is thrown, since it would only restart and fail again. */
export async function finished(id: string): Promise<void> {
  for (; ; await sleep(150)) {
    const state = (await cluster().state(id)) ?? 'unknown';
    if (state === 'finished') return;
    if (state !== 'restarting' && state !== 'unknown' && !hasEnded(state)) continue;
    const failure = await cluster().failure(id);
    await cluster().cancel(id);
    throw new Error(`the job is ${state}: ${failure}`);
  }
}

export async function runScript(script: Script): Promise<void> {
  await finished(await cluster().submit(script));
}

/** Those that run a part of the job. */
export async function taskManagersOf(id: string): Promise<string[]> {
  const { vertices } = await askFlink(`/jobs/${id}`);
  const details = await Promise.all(vertices.map((vertex) => askFlink(`/jobs/${id}/vertices/${vertex.id}`)));
  const tasks = details.flatMap(({ subtasks }) => subtasks).filter(({ status }) => status === 'RUNNING');
  return [...new Set<string>(tasks.map((task) => task['taskmanager-id']))];
}

/** With SIGKILL. Another takes its place some seconds later. */
export function killTaskManager(id: string): void {
  const [name] = id.split('-');
  process.kill(Number(readFileSync(join(process.env.ONTIDE_TEST_CLUSTER!, `${name}.pid`), 'utf8')), 'SIGKILL');
}
