// The new jobs that a change needs. They are recorded and submitted first, beside the old ones, which go on answering.
// Only the change's own commit decides between the two, so a crash at any point leaves a job for the plan in force.

import type { CompiledQuery, Compiler } from '../../compiler/compiler.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { Conflict } from '../live/changes/replanning.js';
import type { Timeline } from '../live/evaluation/timeline.js';
import type { JobFeed } from '../live/jobs/job-feed.js';
import type { Candidate } from '../live/queries/live-catalog.js';
import type { RegisteredQuery } from '../live/queries/registered-query.js';
import type { Version } from '../live/version.js';
import type { Project } from '../project/project.js';
import { takesOverAt, type DeployedQuery, type ServiceParts } from './follow-query.js';
import { readRecord, type Deployment, type Job } from './record.js';

export interface NewJob {
  readonly query: string;
  /** A dry run starts no job. */
  readonly id?: string;
  /** Its first instant, unless the query has had none. */
  readonly from?: string;
}

/** A query as `deploy` would compile it, if the files had what the service has. */
export interface Setting {
  readonly project: Project;
  readonly compiler: Compiler;
  readonly query: CompiledQuery;
}

/** A job that is compiled, or one that runs already. */
interface Prepared {
  readonly warnings: readonly Diagnostic[];
  readonly isNew: boolean;
  start(): Promise<Job>;
}

/** Under this version, once the candidates have been registered. */
export function settingOf(
  { catalog, queries }: ServiceParts,
  version: Version,
  timeline: Timeline,
  candidates: readonly Candidate[] = [],
): Setting {
  const coming = catalog.under(version);
  for (const candidate of candidates) coming.set(candidate.timeline.query.name, candidate.output);
  const texts = [...queries.registered, ...candidates].map(({ timeline: { query } }) => query);
  const files = new Map(texts.map(({ name, source }) => [name, { name, source, path: source.name }]));
  const own = { ...version.project.catalog, sources: coming.sources };
  const project = { ...version.project, catalog: own, queries: [...files.values()] };
  return { project, compiler: version.compiler.withCatalog(own), query: timeline.recipe(version) };
}

/** Throws if there can be no job for the instants after this time. It changes nothing. */
export async function prepareJob(
  deployed: DeployedQuery,
  setting: Setting,
  timeline: Timeline,
  after: number,
): Promise<Prepared> {
  const { project, compiler, query } = setting;
  const deployment = deployed.record as Deployment;
  const { jobFingerprint } = await import('./compile-job.js');
  const fingerprint = jobFingerprint(project, compiler, query);
  const running = deployment.jobs.findLast(
    (job) =>
      job.fingerprint === fingerprint &&
      job.until === undefined &&
      !job.isPending &&
      (job.from ?? -Infinity) <= timeline.nextInstant(after),
  );
  if (running) return { warnings: [], isNew: false, start: () => Promise.resolve(running) };
  // It has the instant before its first too, which that may be a change from.
  const from = timeline.latestInstant(after);
  const { planJob, startJob, changeJobs } = await import('./jobs.js');
  const planned = await planJob(project, compiler, query, { ...deployment, from: from > -Infinity ? from : undefined });
  if (planned.whyNotAgain !== undefined) {
    const hint = 'Stop the deployment, make the change, and deploy the query again.';
    throw new OntideError(
      'unsupported',
      `a new job could not read its rows again: ${planned.whyNotAgain}`,
      undefined,
      hint,
    );
  }
  const start = async (): Promise<Job> => {
    try {
      const { job } = planned;
      await startJob(project, deployment, planned, deployment.jobs);
      await changeJobs(project, deployed.name, (jobs) => jobs.map((each) => (each.id === job.id ? job : each)));
      return job;
    } finally {
      deployed.record = await readRecord(project, deployed.name);
    }
  };
  return { warnings: planned.warnings, isNew: true, start };
}

function refusing(name: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof OntideError)) throw error;
    const { code, message, location, hint } = error;
    const place = location ? ` (at line ${location.line}, column ${location.column} of ${location.file})` : '';
    throw new Conflict(code, `the Flink job of query ${name} cannot be replaced${place}: ${message}`, undefined, hint);
  };
}

export class JobChange {
  /** About the new jobs. */
  readonly warnings: Diagnostic[] = [];
  readonly #parts: ServiceParts;
  readonly #deployed: readonly DeployedQuery[];
  readonly #version: Version;
  readonly #candidates: readonly Candidate[];
  readonly #jobs = new Map<string, { readonly deployed: DeployedQuery; readonly job: Job }>();
  readonly #started: NewJob[] = [];
  readonly #fresh = new Set<string>();

  /** The candidates are registered as the version takes effect. */
  constructor(
    parts: ServiceParts,
    deployed: readonly DeployedQuery[],
    version: Version,
    candidates: readonly Candidate[],
  ) {
    this.#parts = parts;
    this.#deployed = deployed;
    this.#version = version;
    this.#candidates = candidates;
  }

  /** After `adopt` or `check`. Undefined if there are none. */
  get started(): readonly NewJob[] | undefined {
    return this.#started.length > 0 ? this.#started : undefined;
  }

  /** For a dry run: refuses what `submit` would, short of asking the cluster. */
  async check(replanned: readonly string[]): Promise<void> {
    for (const { deployed, entry, isNew } of await this.#prepare(replanned)) {
      if (isNew)
        this.#started.push({ query: deployed.name, from: takesOverAt(entry.timeline, deployed.switchTime(entry)) });
    }
  }

  /** `replanned` are the registered queries that get a new plan. No job is submitted unless all of them compile. */
  async submit(replanned: readonly string[]): Promise<void> {
    for (const prepared of await this.#prepare(replanned)) {
      const { deployed } = prepared;
      this.#jobs.set(deployed.name, { deployed, job: await prepared.start().catch(refusing(deployed.name)) });
      if (prepared.isNew) this.#fresh.add(deployed.name);
    }
  }

  jobFor(name: string): Job | undefined {
    return this.#jobs.get(name)?.job;
  }

  feedFor(name: string): JobFeed | undefined {
    const staged = this.#jobs.get(name);
    return staged?.deployed.feedOf(staged.job);
  }

  /** In the turn in which the change has taken effect. A query that it has not reached yet only has a new one upstream. */
  async adopt(): Promise<void> {
    for (const [name, { deployed, job }] of this.#jobs) {
      const timeline = deployed.entry?.timeline;
      if (timeline && timeline.era.job?.id !== job.id) await deployed.handTo(job);
      deployed.follow();
      if (timeline && this.#fresh.has(name))
        this.#started.push({ query: name, id: job.id, from: takesOverAt(timeline) });
    }
  }

  async #prepare(
    replanned: readonly string[],
  ): Promise<(Prepared & { deployed: DeployedQuery; entry: RegisteredQuery })[]> {
    const candidates = new Map(this.#candidates.map(({ timeline }) => [timeline.query.name, timeline]));
    const all = [];
    for (const deployed of this.#deployed) {
      const { entry, name } = deployed;
      if (!entry?.timeline.era.job) continue;
      const names = [name, ...this.#parts.network.graph.upstreamOf(entry.query).map(({ query }) => query.name)];
      const [timeline, after] = [candidates.get(name) ?? entry.timeline, deployed.switchTime(entry)];
      if (!names.some((each) => replanned.includes(each) || candidates.has(each)) || deployed.isOverBy(timeline, after))
        continue;
      const setting = settingOf(this.#parts, this.#version, timeline, this.#candidates);
      const prepared = await prepareJob(deployed, setting, timeline, after).catch(refusing(name));
      this.warnings.push(...prepared.warnings.map((each) => ({ ...each, message: `query ${name}: ${each.message}` })));
      all.push({ ...prepared, deployed, entry });
    }
    return all;
  }
}
