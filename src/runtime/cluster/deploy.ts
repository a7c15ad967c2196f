// Puts a query on a cluster, in place of the job that answers it there if there is one, and takes it off again.

import type { CompiledQuery, Compiler } from '../../compiler/compiler.js';
import { readSink, removeAnswers } from '../../flink/answers/access.js';
import { Cluster, hasEnded } from '../../flink/rest/cluster.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import type { Project } from '../project/project.js';
import { sinkFrom } from './answers-sinks.js';
import { discardJob, endJob, planJob, settleJob, startJob, type Target } from './jobs.js';
import { readRecord, recordPath, updateRecord, type Deployment, type Home, type Job } from './record.js';

const TESTED_VERSION = /^2\.2\./;

export interface Deployed {
  readonly job: Job;
  /** The job that ran it before. It is `job` itself if that was left to run. */
  readonly before?: Job;
  readonly warnings: readonly Diagnostic[];
}

function isIo(error: unknown): error is OntideError {
  return error instanceof OntideError && error.code === 'io';
}

/** The last marked instant that is whole, with all before it. */
async function lastComplete(project: Home, { sink, shape, from = -Infinity }: Job): Promise<number> {
  let last = from - 1;
  const wanted = { after: last, last: Infinity, cells: shape.cells };
  try {
    for await (const { instant } of readSink(sinkFrom(project, sink), wanted, { isFinished: () => true }))
      last = instant;
  } catch (error) {
    // A job that has not finished leaves its latest instants in part.
    if (!(error instanceof OntideError) || isIo(error)) throw error;
  }
  return last;
}

/** Where the next job begins. Undefined is the query's first instant, as when files are read anew. */
async function takeOverAt(project: Home, job: Job, state: string | undefined): Promise<number | undefined> {
  const { last = Infinity } = job.shape;
  if (state === 'finished' || (state === undefined && last < Infinity)) return undefined;
  const done = await lastComplete(project, job);
  return done > -Infinity && done < last ? done + 1 : undefined;
}

async function clusterWarnings(cluster: Cluster, { parallelism = 1 }: Target, freed: number): Promise<Diagnostic[]> {
  const { version, freeSlots } = await cluster.overview();
  const slots = {
    message: `the job needs ${parallelism} slots, and the cluster has ${freeSlots + freed} free`,
    hint: 'It waits for them, unless the cluster starts TaskManagers by itself. Add some, or lower --parallelism.',
  };
  const untested = { message: `the cluster runs Flink ${version}, and Ontide is tested with 2.2` };
  return [...(freeSlots + freed < parallelism ? [slots] : []), ...(TESTED_VERSION.test(version) ? [] : [untested])];
}

export async function deployQuery(
  project: Project,
  compiler: Compiler,
  query: CompiledQuery,
  options: Omit<Target, 'query'>,
): Promise<Deployed> {
  const target = { query: query.name, ...options };
  const cluster = new Cluster(target.cluster);
  let planned = await planJob(project, compiler, query, target);
  const found = await readRecord(project, query.name);
  const before = found?.jobs.findLast(({ isPending }) => !isPending);
  const warnings: Diagnostic[] = [];
  const isHere = found !== undefined && new Cluster(found.cluster).url === cluster.url;
  // Another cluster may be gone, which is then the reason for the move.
  const tolerate = (error: unknown): undefined => {
    if (isHere || !isIo(error)) throw error;
    warnings.push({ message: error.message, hint: 'If the earlier job still runs there, cancel it.' });
  };
  const state = found && before && (await new Cluster(found.cluster).state(before.id).catch(tolerate));
  const isRunning = isHere && state !== undefined && !hasEnded(state);
  const isSame = found?.parallelism === target.parallelism && found?.until === target.until;
  if (isRunning && isSame && before?.fingerprint === planned.job.fingerprint)
    return { job: before, before, warnings: planned.warnings };

  warnings.push(...(await clusterWarnings(cluster, target, isRunning ? (found.parallelism ?? 1) : 0)));
  const from = before && (await takeOverAt(project, before, state));
  if (from !== undefined) planned = await planJob(project, compiler, query, { ...target, from });
  if (before && planned.whyNotAgain) {
    const message = `the job of ${query.name} cannot be replaced with no gap: ${planned.whyNotAgain}`;
    throw new OntideError('unsupported', message, undefined, 'To accept a gap, give --stop, and then deploy it.');
  }
  const { job } = planned;
  await startJob(project, target, planned, found?.jobs ?? []);
  const replaced = await settleJob(project, target, job).catch(async (error: unknown) => {
    await discardJob(project, target, job);
    throw error;
  });
  for (const old of replaced) {
    if (isHere || state !== undefined) await endJob(project, found ?? target, old).catch(tolerate);
    const isSpent = old.isPending || (old.from ?? -Infinity) >= (from ?? -Infinity);
    if (isSpent) await removeAnswers(sinkFrom(project, old.sink)).catch(() => undefined);
  }
  return { job, before, warnings: [...planned.warnings, ...warnings] };
}

/** Cancels its jobs. Their answers stay, and a server evaluates the query itself again. */
export async function stopDeployment(project: Home, deployment: Deployment): Promise<void> {
  const { query, jobs } = deployment;
  try {
    for (const job of jobs) await endJob(project, deployment, job);
  } catch (error) {
    if (!isIo(error)) throw error;
    const hint = `If that cluster is gone for good, remove ${recordPath(project, query)}.`;
    throw new OntideError('io', error.message, undefined, hint);
  }
  const isNew = ({ id }: Job): boolean => jobs.every((job) => job.id !== id);
  // A server may have replaced a job meanwhile.
  const rest = await updateRecord(project, query, (found) => (found?.jobs.some(isNew) ? found : undefined));
  if (rest) await stopDeployment(project, rest);
}
