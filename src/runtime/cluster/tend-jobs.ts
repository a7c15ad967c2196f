// Keeps a deployment's record and its cluster in line with the query that a live service runs: starts a job if none
// fits, and ends those that are of no more use. Whatever a crash has left half done, this finishes.

import { Cluster } from '../../flink/rest/cluster.js';
import { OntideError } from '../../values/errors.js';
import type { RegisteredQuery } from '../live/queries/registered-query.js';
import type { DeployedQuery, ServiceParts } from './follow-query.js';
import { readRecord, type Deployment, type Job } from './record.js';
import { prepareJob, settingOf } from './replace-jobs.js';

/** In milliseconds: for whoever submits a job to say so, to get it to the cluster, and until that has surely failed. */
const PATIENCE = { saying: 2000, submitting: 60_000, utmost: 660_000 };
const RETRY_MS = 10_000;

export class Tending {
  readonly #deployed: DeployedQuery;
  readonly #parts: ServiceParts;
  readonly #pendingSince = new Map<string, number>();
  /** What the last try to start a job was for, and when to try that again. */
  #tried: { readonly key: string; readonly again: number } | undefined;

  constructor(deployed: DeployedQuery, parts: ServiceParts) {
    this.#deployed = deployed;
    this.#parts = parts;
  }

  /** While no change is under way. `fingerprint` is that of the query as it is. */
  async tend(entry: RegisteredQuery, fingerprint: string | OntideError): Promise<void> {
    const deployed = this.#deployed;
    const { record } = deployed;
    if (!record) return;
    const inUse = entry.timeline.era.job?.id;
    const fits = (job: Job): boolean => job.id === inUse || job.fingerprint === fingerprint;
    const open = record.jobs.filter((job) => job.until === undefined && fits(job));
    for (const job of record.jobs) if (job.isPending) await this.#settle(record, job);
    const isOver = deployed.isOverBy(entry.timeline, deployed.switchTime(entry));
    if (isOver || open.some((job) => !job.isPending || this.#pendingFor(job) < PATIENCE.submitting)) {
      deployed.obstacle = undefined;
      if (open.some(({ isPending }) => !isPending)) await this.#clear(entry, record, fits);
    } else if (fingerprint instanceof OntideError) this.#blame(fingerprint);
    else await this.#replace(entry, `${fingerprint} ${record.jobs.map(({ id }) => id).join()}`);
  }

  #pendingFor({ id }: Job): number {
    const since = this.#pendingSince.get(id) ?? performance.now();
    this.#pendingSince.set(id, since);
    return performance.now() - since;
  }

  /** Whoever submitted it may have died. */
  async #settle(record: Deployment, job: Job): Promise<void> {
    const age = this.#pendingFor(job);
    if (age < PATIENCE.saying) return;
    if ((await new Cluster(record.cluster).state(job.id)) !== undefined)
      await this.#amend(record, job, { isPending: undefined });
    else if (age > PATIENCE.utmost) await this.#amend(record, job, undefined);
  }

  async #replace(entry: RegisteredQuery, key: string): Promise<void> {
    const [deployed, parts] = [this.#deployed, this.#parts];
    if (this.#tried?.key === key && performance.now() < this.#tried.again) return;
    const { timeline } = entry;
    try {
      const setting = settingOf(parts, parts.catalog.version, timeline);
      const prepared = await prepareJob(deployed, setting, timeline, deployed.switchTime(entry));
      const { id } = await prepared.start();
      deployed.obstacle = undefined;
      parts.onWarning?.({
        message: `the job of query ${deployed.name} did not fit it as it is, so job ${id} replaces it`,
      });
    } catch (error) {
      this.#tried = {
        key,
        again: error instanceof OntideError && error.code === 'io' ? performance.now() + RETRY_MS : Infinity,
      };
      if (!(error instanceof OntideError)) throw error;
      this.#blame(error);
    }
  }

  #blame({ message, hint }: OntideError): void {
    const misfit = 'its job was made for another query, ontology, mapping or data, and cannot be replaced';
    this.#deployed.obstacle = { message: `${misfit}: ${message}`, hint };
  }

  /** A job that has answered keeps its answers while a subscriber may ask for them again. */
  async #clear({ timeline }: RegisteredQuery, record: Deployment, fits: (job: Job) => boolean): Promise<void> {
    const { eras } = timeline;
    const successor = record.jobs.findIndex(({ id }) => id === timeline.era.job?.id);
    for (const [place, job] of record.jobs.entries()) {
      const last = eras.findLastIndex((era) => era.job?.id === job.id);
      const isPassed = last >= 0 && place < successor;
      if (job.isPending || (fits(job) && !isPassed) || (last >= 0 && job.until !== undefined)) continue;
      await this.#amend(
        record,
        job,
        last < 0 ? undefined : { until: Math.max(eras[last + 1].after + 1, Number.MIN_SAFE_INTEGER) },
      );
    }
  }

  /** With no change, the job goes, and its answers with it. */
  async #amend(record: Deployment, job: Job, change: Partial<Job> | undefined): Promise<void> {
    const { project } = this.#parts.catalog.version;
    const { changeJobs, discardJob, endJob } = await import('./jobs.js');
    if (change?.until !== undefined) await endJob(project, record, job);
    const amended = (each: Job): Job => (each.id === job.id ? { ...each, ...change } : each);
    await (change ? changeJobs(project, record.query, (jobs) => jobs.map(amended)) : discardJob(project, record, job));
    this.#deployed.record = await readRecord(project, record.query);
  }
}
