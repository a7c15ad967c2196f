// The deployments of a live service's queries. It finds their records at its start and while it runs, and hands each
// query to the job that fits it, and back.

import { OntideError, type Diagnostic } from '../../values/errors.js';
import { pause } from '../../waiting/pause.js';
import type { ChangeOrder } from '../live/changes/change-order.js';
import type { Timeline } from '../live/evaluation/timeline.js';
import type { JobFeed } from '../live/jobs/job-feed.js';
import type { Candidate } from '../live/queries/live-catalog.js';
import { waitUntil } from '../live/scheduler.js';
import type { Version } from '../live/version.js';
import type { jobFingerprint } from './compile-job.js';
import { DeployedQuery, type FlinkStatus, type ServiceParts } from './follow-query.js';
import { readRecord, readRecords, type Job } from './record.js';
import { JobChange, settingOf } from './replace-jobs.js';
import { Tending } from './tend-jobs.js';

interface Context extends ServiceParts {
  readonly order: ChangeOrder;
  readonly signal: AbortSignal;
  readonly onFault?: (error: unknown, what: string) => void;
}

interface Followed {
  readonly deployed: DeployedQuery;
  readonly tending: Tending;
  /** Its work with the cluster, while there is some. */
  work?: Promise<void>;
  known?: { readonly basis: readonly unknown[]; readonly fingerprint: string | OntideError };
}

/** In milliseconds: between looks at the records, and for which a reply or a stop waits for work with a cluster. */
const LOOK_EVERY = 250;
const PATIENCE = 5000;

export class Deployments {
  readonly #context: Context;
  readonly #followed = new Map<string, Followed>();
  /** It is loaded with the first record. */
  #compiling: { readonly jobFingerprint: typeof jobFingerprint } | undefined;
  #change: JobChange | undefined;
  #looking: Promise<void> | undefined;
  #told = new Set<string>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Whether any query is deployed, or has been. */
  get areThere(): boolean {
    return this.#followed.size > 0;
  }

  /** Before any query is registered. */
  open(): Promise<void> {
    return this.#read();
  }

  start(): void {
    this.#looking ??= this.#keepLooking();
  }

  /** Resolves once the signal has stopped all following. The jobs go on. */
  async stopped(): Promise<void> {
    await this.#looking;
    for (const { deployed } of this.#followed.values()) await deployed.stop();
    await this.#workDone();
  }

  statusOf(name: string): FlinkStatus | undefined {
    return this.#followed.get(name)?.deployed.status;
  }

  /** Why a deployed query gives no answers. */
  holdOn(name: string): Diagnostic | undefined {
    return this.#followed.get(name)?.deployed.hold;
  }

  /** The same, or why it does not run on its cluster. */
  troubleOf(name: string): Diagnostic | undefined {
    return this.#followed.get(name)?.deployed.trouble;
  }

  /** For a job that an earlier run took answers from, if the record still has it. */
  feedFor(name: string, id: string): JobFeed | undefined {
    const deployed = this.#followed.get(name)?.deployed;
    const job = deployed?.record?.jobs.find((each) => each.id === id);
    return job && deployed?.feedOf(job);
  }

  /** Whether the change that is under way has a job for the query. */
  isStaged(name: string): boolean {
    return this.#change?.jobFor(name) !== undefined;
  }

  /** For a query that is being registered, and is to start after this time. */
  place(candidate: Candidate, after: number): void {
    const { timeline } = candidate;
    const followed = timeline.query.isBuiltIn ? undefined : this.#followed.get(timeline.query.name);
    if (!followed || timeline.query.streams.length === 0) return;
    const { deployed } = followed;
    const staged = this.#change?.jobFor(deployed.name);
    const fingerprint = staged ? undefined : this.#fingerprintOf(followed, timeline, [candidate]);
    const job =
      staged ?? deployed.choose(timeline, Math.max(after, timeline.after), (each) => each.fingerprint === fingerprint);
    deployed.place(timeline, after, job);
  }

  /** To be called in its place in the order of changes. Afterwards, the jobs that are not in use are ended. */
  async through<T>(
    version: Version,
    candidates: readonly Candidate[],
    change: (jobs: JobChange) => Promise<T>,
  ): Promise<T> {
    await this.#read();
    await this.#handOver();
    await Promise.all([...this.#followed.values()].flatMap(({ work }) => work ?? []));
    await this.#handOver();
    const deployed = [...this.#followed.values()].map((each) => each.deployed);
    const jobs = (this.#change = new JobChange(this.#context, deployed, version, candidates));
    try {
      return await change(jobs);
    } finally {
      this.#change = undefined;
      if (deployed.some(({ name }) => jobs.jobFor(name))) {
        this.#tend();
        await this.#workDone();
      }
    }
  }

  #workDone(): Promise<void> {
    return waitUntil(() => [...this.#followed.values()].every(({ work }) => !work), PATIENCE);
  }

  async #keepLooking(): Promise<void> {
    const { order, signal, onFault } = this.#context;
    do {
      try {
        // A change looks for itself.
        if (!order.isBusy) await this.#look();
        else for (const { deployed } of this.#followed.values()) deployed.follow();
      } catch (error) {
        // A store that refuses says so elsewhere.
        if (!signal.aborted && !(error instanceof OntideError)) onFault?.(error, 'a look at the deployments');
      }
    } while (await pause(LOOK_EVERY, signal, { ref: false }));
  }

  async #look(): Promise<void> {
    const { order, catalog } = this.#context;
    if (!this.areThere && (await readRecords(catalog.version.project).then(this.#hasNone))) return;
    await order.take(async () => {
      await this.#read();
      await this.#handOver();
      this.#tend();
    });
  }

  readonly #hasNone = ({ deployments, faults }: Awaited<ReturnType<typeof readRecords>>): boolean =>
    deployments.length + faults.length === 0;

  async #read(): Promise<void> {
    const { catalog, onWarning, queries } = this.#context;
    const { project } = catalog.version;
    const { deployments, faults } = await readRecords(project);
    if (deployments.length > 0) this.#compiling ??= await import('./compile-job.js');
    for (const { query } of deployments) {
      const deployed = this.#followed.get(query)?.deployed ?? new DeployedQuery(query, this.#context);
      if (!this.#followed.has(query))
        this.#followed.set(query, { deployed, tending: new Tending(deployed, this.#context) });
    }
    for (const { deployed, work } of this.#followed.values()) {
      if (work) continue;
      const found = deployments.find(({ query }) => query === deployed.name);
      // A record that cannot be read has not been removed.
      deployed.record = found ?? (await readRecord(project, deployed.name).catch(() => deployed.record));
      if (!deployed.record) deployed.obstacle = undefined;
    }
    const strays = this.#looking ? deployments.filter(({ query }) => !queries.has(query)) : [];
    const warnings: Diagnostic[] = [
      ...faults,
      ...strays.map(({ query }) => ({
        message: `query ${query} is deployed to Flink, and is not registered here, so nothing takes its job's answers`,
        hint: 'Stop it with ontide deploy --stop.',
      })),
    ];
    for (const warning of warnings) if (!this.#told.has(warning.message)) onWarning?.(warning);
    this.#told = new Set(warnings.map(({ message }) => message));
  }

  async #handOver(): Promise<void> {
    for (const followed of this.#followed.values()) {
      const { deployed } = followed;
      const due = (): { readonly job: Job | undefined } | undefined => {
        const { entry } = deployed;
        if (!entry) return undefined;
        const { timeline } = entry;
        const fits = ({ id, fingerprint }: Job): boolean =>
          id === timeline.era.job?.id || fingerprint === this.#fingerprintOf(followed, timeline);
        return deployed.dueFor(timeline, deployed.choose(timeline, deployed.switchTime(entry), fits));
      };
      if (due()) {
        await this.#context.inTurn(async () => {
          const still = due();
          if (still) await deployed.handTo(still.job);
        });
      }
      if (this.#looking !== undefined && !this.#context.signal.aborted) deployed.follow();
    }
  }

  /** A slow cluster holds up no other query. */
  #tend(): void {
    const { onFault, signal } = this.#context;
    for (const followed of this.#followed.values()) {
      const { entry, record, name } = followed.deployed;
      if (followed.work || !entry || !record || signal.aborted) continue;
      followed.work = followed.tending
        .tend(entry, this.#fingerprintOf(followed, entry.timeline))
        // A cluster that is out of reach is tried again.
        .catch((error: unknown) =>
          error instanceof OntideError ? undefined : onFault?.(error, `the jobs of query ${name}`),
        )
        .finally(() => (followed.work = undefined));
    }
  }

  /** Of the job that the query would get now, or why it can have none. */
  #fingerprintOf(followed: Followed, timeline: Timeline, candidates: readonly Candidate[] = []): string | OntideError {
    const { catalog, network } = this.#context;
    const basis = [catalog.version, timeline, ...network.graph.upstreamOf(timeline.query).map((each) => each.timeline)];
    const { known } = followed;
    if (known?.basis.length === basis.length && basis.every((each, i) => each === known.basis[i]))
      return known.fingerprint;
    let fingerprint: string | OntideError;
    try {
      const { project, compiler, query } = settingOf(this.#context, catalog.version, timeline, candidates);
      fingerprint = this.#compiling?.jobFingerprint(project, compiler, query) ?? '';
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      fingerprint = error;
    }
    followed.known = { basis, fingerprint };
    return fingerprint;
  }
}
