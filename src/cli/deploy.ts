// `ontide deploy`: runs a query as a job on a Flink cluster, or prints its script.

import { setTimeout as sleep } from 'node:timers/promises';
import type { CompiledQuery, Compiler } from '../compiler/compiler.js';
import { isPart } from '../compiler/languages.js';
import { Cluster } from '../flink/rest/cluster.js';
import { printScript } from '../flink/script.js';
import { deployQuery, type Deployed } from '../runtime/cluster/deploy.js';
import { planJob } from '../runtime/cluster/jobs.js';
import { compileChosen, compilerFor, compileWarnings, withUpstream } from '../runtime/compilation.js';
import { loadProject, type Project } from '../runtime/project/project.js';
import { OntideError } from '../values/errors.js';
import { listSome } from '../values/phrases.js';
import { formatTime } from '../values/time.js';
import { listJobs, placeOf, stopJobs } from './jobs.js';
import { badRowReporter, reportWarning, say, UsageError, write } from './report.js';
import { readUntil } from './until.js';

export interface DeployFlags {
  readonly query?: string;
  readonly flink?: string;
  readonly parallelism?: number;
  readonly until?: string;
  readonly dryRun?: boolean;
  readonly list?: boolean;
  readonly stop?: boolean;
  readonly job?: string;
}

/** How long to watch a new job for a fault at its start, such as a file that the cluster cannot see. */
const WATCH_MS = 15_000;
const POLL_MS = 200;

function chosenQuery(project: Project, compiler: Compiler, name: string | undefined): CompiledQuery {
  const names = project.queries.filter((query) => !isPart(query)).map((query) => query.name);
  if (name === undefined && names.length !== 1) {
    throw new UsageError('name the query with --query', `This project has ${listSome(names) || 'none'}.`);
  }
  return compileChosen(project, compiler, [name ?? names[0]])[0];
}

async function stateAtStart(cluster: Cluster, id: string): Promise<string> {
  for (const deadline = Date.now() + WATCH_MS; ; await sleep(POLL_MS)) {
    const state = (await cluster.state(id)) ?? 'unknown';
    if (state === 'running' ? await cluster.hasStarted(id) : !/^(initializing|created)$/.test(state)) return state;
    if (Date.now() > deadline) return 'waiting';
  }
}

async function report(query: string, cluster: Cluster, { job, before, warnings }: Deployed): Promise<void> {
  warnings.forEach(reportWarning);
  await write(`${job.id}\n`);
  if (job === before) return say(`${query} already runs as it is, at ${cluster.pageOf(job.id)}`);
  const state = await stateAtStart(cluster, job.id);
  if (/^(restarting|failing|failed)$/.test(state)) {
    const hint = `See ${cluster.pageOf(job.id)}. Mend that and deploy it again, or give --stop.`;
    const reason = (await cluster.failure(job.id)) ?? 'it gives no reason';
    throw new OntideError('io', `the job of ${query} is ${state}: ${reason}`, undefined, hint);
  }
  say(`The job of ${query} is ${state}, at ${cluster.pageOf(job.id)}`);
  if (before && job.from === undefined) say(`It replaces job ${before.id}, and gives every instant anew.`);
  else if (before && job.from !== undefined) {
    say(`It replaces job ${before.id} after the instant ${formatTime(job.from - 1, job.shape.tick)}.`);
  }
  say(`Its answers go to ${placeOf(job.sink)}. ontide serve gives them to this project's subscribers.`);
}

export async function deploy(path: string, flags: DeployFlags): Promise<void> {
  if (flags.list) return listJobs(path, flags);
  if (flags.stop) return stopJobs(path, flags);
  if (flags.job !== undefined) throw new UsageError('--job goes with --stop');
  const { flink, parallelism, dryRun } = flags;
  if (flink === undefined && !dryRun) {
    throw new UsageError("give the JobManager's URL with --flink", 'Or print the script with --dry-run.');
  }
  const project = await loadProject(path);
  try {
    const until = flags.until === undefined ? undefined : readUntil(flags.until, project.catalog.tick);
    const compiler = compilerFor(project);
    const query = chosenQuery(project, compiler, flags.query);
    compileWarnings(project, compiler, withUpstream(project, compiler, [query])).forEach(reportWarning);
    badRowReporter().tables(project.tableReports);
    if (flink === undefined || dryRun) {
      const { script, warnings } = await planJob(project, compiler, query, { parallelism, until });
      warnings.forEach(reportWarning);
      await write(printScript(script));
    } else {
      const deployed = await deployQuery(project, compiler, query, { cluster: flink, parallelism, until });
      await report(query.name, new Cluster(flink), deployed);
    }
  } finally {
    await project.close();
  }
}
