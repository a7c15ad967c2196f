// `ontide deploy --list` and `--stop`.

import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { StoredSink } from '../flink/answers/sink.js';
import { Cluster, hasEnded } from '../flink/rest/cluster.js';
import { stopDeployment } from '../runtime/cluster/deploy.js';
import { homeOf } from '../runtime/cluster/home.js';
import { readRecords, type Deployment, type Home, type Job } from '../runtime/cluster/record.js';
import { PROJECT_FILE } from '../runtime/project/files.js';
import { OntideError } from '../values/errors.js';
import { choices } from '../values/suggest.js';
import { formatTime } from '../values/time.js';
import { EXIT, reportFault, reportWarning, say, UsageError, write } from './report.js';
import { alignedTable } from './table.js';

interface Choice {
  readonly query?: string;
  readonly flink?: string;
  readonly job?: string;
}

const HEADINGS = ['query', 'job', 'state', 'instants', 'cluster'];

export function placeOf(sink: StoredSink): string {
  if (sink.kind === 'kafka') return `the topic ${sink.topic} at ${sink.server}`;
  if (sink.kind === 'jdbc') return `the table ${sink.table} at ${sink.server}`;
  const near = relative('.', sink.path);
  return near.startsWith('..') ? sink.path : near;
}

/** A cluster's jobs can be asked for from outside any project. */
async function deploymentsIn(path: string, { flink }: Choice): Promise<{ home?: Home; deployments: Deployment[] }> {
  if (flink !== undefined && path === '.' && !existsSync(PROJECT_FILE)) return { deployments: [] };
  const home = await homeOf(path);
  const { deployments, faults } = await readRecords(home);
  for (const fault of faults) {
    reportFault(fault);
    process.exitCode = EXIT.fault;
  }
  const url = flink === undefined ? undefined : new Cluster(flink).url;
  return { home, deployments: deployments.filter(({ cluster }) => !url || new Cluster(cluster).url === url) };
}

function isCalled({ query }: Deployment, name: string): boolean {
  return query.toLowerCase() === name.toLowerCase();
}

function instantsOf({ from, until, shape }: Job): string {
  const edge = (word: string, time?: number): string[] =>
    time === undefined ? [] : [`${word} ${formatTime(time - 1, shape.tick)}`];
  return [...edge('after', from), ...edge('up to', until)].join(', ') || 'all';
}

async function stateOf(cluster: Cluster, { id, until }: Job, query: string): Promise<string> {
  if (until !== undefined) return 'replaced';
  try {
    const state = (await cluster.state(id)) ?? 'unknown';
    const failure = /^(restarting|failed)$/.test(state) ? await cluster.failure(id) : undefined;
    if (failure) reportWarning({ message: `the job of ${query} is ${state}: ${failure}` });
    return state;
  } catch (error) {
    if (!(error instanceof OntideError)) throw error;
    reportWarning(error);
    return 'unreachable';
  }
}

export async function listJobs(path: string, choice: Choice): Promise<void> {
  const { query: name, flink } = choice;
  const { deployments } = await deploymentsIn(path, choice);
  const rows: string[][] = [];
  for (const { query, cluster: url, jobs } of deployments.filter((each) => !name || isCalled(each, name))) {
    const cluster = new Cluster(url);
    for (const job of jobs)
      rows.push([query, job.id, await stateOf(cluster, job, query), instantsOf(job), cluster.url]);
  }
  if (flink !== undefined && name === undefined) {
    const cluster = new Cluster(flink);
    const others = (await cluster.jobs()).filter(({ id }) => rows.every(([, listed]) => listed !== id));
    rows.push(...others.map((job) => [`(${job.name})`, job.id, job.state, '', cluster.url]));
  }
  if (rows.length === 0) return say('There is no job.');
  const columns = HEADINGS.map((name, i) => ({ name, cells: rows.map((row) => row[i]), isNumeric: false }));
  await write(alignedTable(columns, rows.length));
}

/** One that no record names, such as a job from a script of --dry-run. */
async function stopOther(cluster: Cluster, id: string): Promise<void> {
  const state = /^[0-9a-f]{32}$/.test(id) ? await cluster.state(id) : undefined;
  if (!state) throw new OntideError('unknown', `Flink at ${cluster.url} has no job ${id}`, undefined, 'See --list.');
  await cluster.cancel(id);
  say(hasEnded(state) ? `Job ${id} had ended: it is ${state}.` : `Stopped job ${id}.`);
}

export async function stopJobs(path: string, choice: Choice): Promise<void> {
  const { query, job, flink } = choice;
  if ((query === undefined) === (job === undefined)) throw new UsageError('--stop needs either --query or --job');
  const { home, deployments } = await deploymentsIn(path, choice);
  const found =
    deployments.find((each) => each.query === query || each.jobs.some(({ id }) => id === job)) ??
    deployments.find((each) => query !== undefined && isCalled(each, query));
  if (home && found) {
    await stopDeployment(home, found);
    say(`Stopped ${found.query}. Its answers stay in ${found.jobs.map(({ sink }) => placeOf(sink)).join(' and ')}.`);
  } else if (query !== undefined) {
    const names = deployments.map((each) => each.query);
    const hint = names.length > 0 ? choices('This project has deployed', query, names) : undefined;
    throw new OntideError('unknown', `${query} is not deployed${flink ? ' there' : ''}`, undefined, hint);
  } else if (job !== undefined && flink !== undefined) await stopOther(new Cluster(flink), job);
  else throw new UsageError(`no deployment of this project has job ${job}`, 'Name its cluster with --flink.');
}
