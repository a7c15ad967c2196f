// The steps in the life of a deployment's job. `deploy` and a server take the same ones.

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { CompiledQuery, Compiler } from '../../compiler/compiler.js';
import { prepareSink, removeAnswers } from '../../flink/answers/access.js';
import { storedSink, type Sink } from '../../flink/answers/sink.js';
import { Cluster, newJobId } from '../../flink/rest/cluster.js';
import type { Script } from '../../flink/script.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import type { Project } from '../project/project.js';
import { sinkFor, sinkFrom } from './answers-sinks.js';
import { compileJob } from './compile-job.js';
import { folderOf, updateRecord, type Deployment, type Home, type Job } from './record.js';

export type Target = Omit<Deployment, 'jobs'>;

export interface PlannedJob {
  readonly job: Job;
  readonly sink: Sink;
  readonly script: Script;
  /** Absent if its sources can be read again. */
  readonly whyNotAgain?: string;
  readonly warnings: readonly Diagnostic[];
}

function checkpointsOf(project: Home, query: string, id = ''): string {
  return join(folderOf(project, query), 'checkpoints', id);
}

/** Throws every refusal, and changes nothing. */
export async function planJob(
  project: Project,
  compiler: Compiler,
  query: CompiledQuery,
  { parallelism, until: last, from }: Pick<Deployment, 'parallelism' | 'until'> & Pick<Job, 'from'>,
): Promise<PlannedJob> {
  const id = newJobId();
  const sink = sinkFor(project, folderOf(project, query.name), id);
  const options = { parallelism, sink, checkpoints: checkpointsOf(project, query.name), from, last };
  const { script, shape, fingerprint, whyNotAgain, warnings } = await compileJob(project, compiler, query, options);
  return { job: { id, fingerprint, from, sink: storedSink(sink), shape }, sink, script, whyNotAgain, warnings };
}

/** Changes a deployment's jobs, unless it has been stopped. With none left, it is no more. */
export function changeJobs(project: Home, query: string, change: (jobs: Job[]) => Job[]): Promise<unknown> {
  return updateRecord(project, query, (deployment) => {
    const jobs = deployment ? change(deployment.jobs) : [];
    return deployment && jobs.length > 0 ? { ...deployment, jobs } : undefined;
  });
}

/** Cancels it. Its answers stay. */
export async function endJob(project: Home, { query, cluster }: Target, { id }: Job): Promise<void> {
  await new Cluster(cluster).cancel(id);
  await rm(checkpointsOf(project, query, id), { recursive: true, force: true });
}

/** Leaves nothing of a job whose answers nobody needs. */
export async function discardJob(project: Home, target: Target, job: Job): Promise<void> {
  await endJob(project, target, job);
  await changeJobs(project, target.query, (jobs) => jobs.filter(({ id }) => id !== job.id));
  await removeAnswers(sinkFrom(project, job.sink));
}

/**
 * Records the job as pending, and submits it. The earlier jobs, which must be `after`, run on until `settleJob`. If it
 * fails, the deployment is as it was.
 */
export async function startJob(
  project: Home,
  target: Target,
  planned: PlannedJob,
  after: readonly Job[],
): Promise<void> {
  const { job, sink, script } = planned;
  const { query, cluster } = target;
  await updateRecord(project, query, (found) => {
    if (found?.jobs.at(-1)?.id !== after.at(-1)?.id) {
      throw new OntideError('io', `the deployment of ${query} was changed meanwhile`, undefined, 'Try again.');
    }
    return { ...(found ?? target), jobs: [...(found?.jobs ?? []), { ...job, isPending: true }] };
  });
  try {
    await prepareSink(sink, job.shape);
    await new Cluster(cluster).submit(script, job.id);
  } catch (error) {
    // The cluster may have taken it, and the reply been lost.
    await discardJob(project, target, job).catch(() =>
      changeJobs(project, query, (jobs) => jobs.filter(({ id }) => id !== job.id)),
    );
    throw error;
  }
}

/** Gives a pending job the instants from its first on. Returns those that had them, which are then to be ended. */
export async function settleJob(project: Home, target: Target, job: Job): Promise<Job[]> {
  const { id, from = -Infinity } = job;
  const hasLater = ({ until = Infinity }: Job): boolean => until > from;
  let replaced: Job[] = [];
  await updateRecord(project, target.query, (found) => {
    if (!found?.jobs.some((each) => each.id === id)) {
      throw new OntideError('io', `the deployment of ${target.query} was stopped meanwhile`);
    }
    const others = found.jobs.filter((each) => each.id !== id);
    const earlier = others.filter((each) => !each.isPending && (each.from ?? -Infinity) < from);
    replaced = others.filter((each) => hasLater(each) || !earlier.includes(each));
    const { query, cluster, parallelism, until } = target;
    const closed = earlier.map((each) => (hasLater(each) ? { ...each, until: from } : each));
    return { query, cluster, parallelism, until, jobs: [...closed, { ...job, isPending: undefined }] };
  });
  return replaced;
}
