// A registered query that has a deployment: decides whether its next instant comes from a job, and from which.

import { Cluster } from '../../flink/rest/cluster.js';
import type { Diagnostic } from '../../values/errors.js';
import { formatTime } from '../../values/time.js';
import { Era, type SavedEra, type Timeline } from '../live/evaluation/timeline.js';
import type { JobFeed } from '../live/jobs/job-feed.js';
import type { Network } from '../live/network/network.js';
import type { LiveCatalog } from '../live/queries/live-catalog.js';
import type { RegisteredQuery } from '../live/queries/registered-query.js';
import type { Registry } from '../live/queries/registry.js';
import { gapIn } from '../live/supply/history.js';
import { feedOf, JobFollower } from './follow-job.js';
import type { Deployment, Job } from './record.js';

export interface ServiceParts {
  readonly catalog: LiveCatalog;
  readonly queries: Registry;
  readonly network: Network;
  readonly inTurn: <T>(change: () => T | Promise<T>) => Promise<T>;
  /** In a turn: makes a query's timeline durable. */
  readonly persist: (name: string, eras: readonly SavedEra[]) => Promise<void>;
  readonly onWarning?: (warning: Diagnostic) => void;
}

export interface FlinkStatus {
  readonly cluster: string;
  readonly job: string;
  readonly state?: string;
  readonly inUse: boolean;
  readonly from?: string;
  readonly lastFailure?: string;
}

const REDEPLOY = 'Deploy it again, or stop the deployment with ontide deploy --stop.';

/** The first instant that is taken from the latest plan, unless that is the first of all. */
export function takesOverAt(timeline: Timeline, after = timeline.era.after): string | undefined {
  const time = timeline.nextInstant(after);
  return Number.isFinite(time) ? formatTime(time, timeline.query.program.tick) : undefined;
}

export class DeployedQuery {
  readonly name: string;
  /** As it was last read. Absent once the deployment has been stopped. */
  record: Deployment | undefined;
  /** Why it has no job that fits, though the record may have others. */
  obstacle: Diagnostic | undefined;
  readonly #parts: ServiceParts;
  /** Those that it has been given, since a record may lose one. */
  readonly #jobs = new WeakMap<JobFeed, { readonly job: Job; readonly cluster: string }>();
  #follower: JobFollower | undefined;
  /** The job that has given all that it had, after which the engine went on. */
  #spent: JobFollower | undefined;
  /** Why the engine cannot go on where a job has left off. */
  #lack: string | undefined;
  #told: string | undefined;

  constructor(name: string, parts: ServiceParts) {
    this.name = name;
    this.#parts = parts;
  }

  /** Undefined unless it runs. */
  get entry(): RegisteredQuery | undefined {
    const entry = this.#parts.queries.has(this.name) ? this.#parts.queries.get(this.name) : undefined;
    return entry?.shared.ending || entry?.query.streams.length === 0 ? undefined : entry;
  }

  /** Whether its deployment has no instant left to give after this time. */
  isOverBy(timeline: Timeline, after: number): boolean {
    const { jobs = [], until = Infinity } = this.record ?? {};
    return jobs.length === 0 || jobs.at(-1)?.id === this.#spent?.feed.id || timeline.nextInstant(after) > until;
  }

  /** Why it gives no answers. */
  get hold(): Diagnostic | undefined {
    const { entry, name } = this;
    if (!entry) return undefined;
    const isStarved = this.#parts.network.graph.unreadBy(entry.query).length > 0;
    const follower = entry.timeline.era.job && this.#follower;
    const isIdle = follower ? follower.isOver || follower.trouble !== undefined : isStarved;
    const stopped = follower && !this.record && this.#lack && `its deployment has been stopped, and ${this.#lack}`;
    if (stopped)
      return { message: `query ${name} is held: ${stopped}`, hint: 'Deploy it again, or register it again.' };
    const reason = isIdle ? (this.obstacle?.message ?? follower?.trouble) : undefined;
    return reason === undefined ? undefined : { message: `query ${name} is held: ${reason}`, hint: REDEPLOY };
  }

  get trouble(): Diagnostic | undefined {
    const { entry, hold, name, obstacle } = this;
    if (hold ?? !obstacle) return hold;
    const where = entry?.timeline.era.job
      ? 'has no job to follow its present one'
      : 'runs in the server, and not on Flink';
    return { message: `query ${name} ${where}: ${obstacle.message}`, hint: obstacle.hint ?? REDEPLOY };
  }

  get status(): FlinkStatus | undefined {
    const timeline = this.entry?.timeline;
    const feed = timeline?.era.job;
    const { job, cluster } = (feed && this.#jobs.get(feed)) ?? { ...this.record, job: this.record?.jobs.at(-1) };
    if (!job || cluster === undefined) return undefined;
    const { state, lastFailure } = [this.#follower, this.#spent].find((each) => each?.feed.id === job.id) ?? {};
    const from = feed && takesOverAt(timeline);
    return { cluster: new Cluster(cluster).url, job: job.id, state, inUse: feed !== undefined, from, lastFailure };
  }

  feedOf(job: Job): JobFeed {
    const feed = feedOf(this.#parts.catalog.version.project, job);
    this.#jobs.set(feed, { job, cluster: (this.record as Deployment).cluster });
    return feed;
  }

  /** The instants up to this time are the present plan's, whatever comes next. */
  switchTime({ timeline, shared }: RegisteredQuery): number {
    const { network } = this.#parts;
    const given = Math.max(shared.after, shared.progress ?? -Infinity, timeline.after);
    return Math.max(network.frontier.closedUpTo(timeline), network.frontier.presentOf(timeline), given);
  }

  /**
   * The job for the instants after this time. One that begins later has to wait, unless nothing else can answer.
   * The one in use stays for as long as the record gives it instants.
   */
  choose(timeline: Timeline, after: number, fits: (job: Job) => boolean): Job | undefined {
    const next = timeline.nextInstant(after);
    if (this.isOverBy(timeline, after) && !timeline.era.job) return undefined;
    const follower = this.#follower;
    const isDead = follower && (follower.isOver || follower.trouble !== undefined);
    const isLost = (job: Job): boolean => job !== this.record?.jobs.at(-1) && !!isDead && job.id === follower.feed.id;
    const jobs = (this.record?.jobs ?? []).filter((job) => next < (job.until ?? Infinity) && !isLost(job) && fits(job));
    const present = jobs.find(({ id }) => id === timeline.era.job?.id);
    const ready = jobs.filter(({ isPending }) => !isPending);
    const covering = ready.findLast(({ from = -Infinity }) => from <= next);
    return (
      present ?? covering ?? (this.#parts.network.graph.unreadBy(timeline.query).length > 0 ? ready[0] : undefined)
    );
  }

  /** Before the query starts after this time. */
  place(timeline: Timeline, after: number, job: Job | undefined): void {
    if (job?.id === timeline.era.job?.id) return;
    const { query, version } = timeline;
    const time = Math.max(after, timeline.after);
    timeline.advance(time, version, query, new Era(query.program, job && this.feedOf(job)));
    if (job) this.#warnOfGap(timeline, time, job);
  }

  /** In a turn, with no change under way: has this job go on from where the query stands, or else the engine. */
  async handTo(job: Job | undefined): Promise<void> {
    const { entry } = this;
    if (!entry) return;
    const { catalog, network, persist } = this.#parts;
    const { timeline, query } = entry;
    const after = this.switchTime(entry);
    this.#lack = job ? undefined : await this.#whyNotHere(entry, after);
    if (this.#lack !== undefined || after === Infinity) return;
    const era = new Era(query.program, job && this.feedOf(job));
    const running = network.graph.all.filter((each) => each.timeline === timeline);
    try {
      for (const evaluation of running) await network.appoint(evaluation, era);
      await persist(this.name, timeline.savedAfter(after, catalog.version, era));
    } catch (error) {
      era.isCancelled = true;
      throw error;
    }
    if (this.#isThrough) this.#spent = this.#follower;
    timeline.advance(after, timeline.version, query, era);
    for (const evaluation of running) evaluation.wake();
    if (job) this.#warnOfGap(timeline, after, job);
  }

  /** Whether the job in use has finished, and the deployment with it. */
  get #isThrough(): boolean {
    const last = this.record?.jobs.at(-1);
    return this.#follower?.isOver === true && last?.id === this.#follower.feed.id;
  }

  /** Whether it should be handed to this job, or with none to the engine, which also goes on after a job's end. */
  dueFor(timeline: Timeline, job: Job | undefined): { readonly job: Job | undefined } | undefined {
    const inUse = timeline.era.job?.id;
    if (inUse !== undefined && inUse === job?.id) return this.#isThrough ? { job: undefined } : undefined;
    return inUse === job?.id ? undefined : { job };
  }

  /** Follows the job that the query's latest plan has, and tells of any new trouble. */
  follow(): void {
    const { entry } = this;
    const { catalog, network, inTurn, persist } = this.#parts;
    const feed = entry?.timeline.era.job;
    if (feed !== this.#follower?.feed) {
      this.#follower?.stop();
      this.#follower = this.#lack = undefined;
    }
    const source = feed && this.#jobs.get(feed);
    if (source && !this.#follower) {
      const { timeline } = entry;
      network.frontier.hasJobs = true;
      this.#follower = new JobFollower(feed, source.job, source.cluster, {
        project: catalog.version.project,
        timeline,
        evaluations: () => (this.entry?.timeline === timeline ? entry.evaluations : []),
        inTurn,
        persist: async () => (this.entry?.timeline === timeline ? persist(this.name, timeline.saved) : undefined),
      });
    }
    const { trouble } = this;
    if (trouble && trouble.message !== this.#told) this.#tell(trouble, this.hold !== undefined);
    this.#told = trouble?.message;
  }

  async stop(): Promise<void> {
    this.#follower?.stop();
    await this.#follower?.stopped;
  }

  async #whyNotHere({ query }: RegisteredQuery, after: number): Promise<string | undefined> {
    const { network } = this.#parts;
    const unread = network.graph.unreadBy(query).at(0);
    if (unread !== undefined) return `only the Flink cluster reads stream ${unread}`;
    const gap = gapIn(await network.frontier.history(query, after), query, after);
    return gap && `the server cannot go on with no gap, since ${gap.message}`;
  }

  #warnOfGap(timeline: Timeline, after: number, { id, from = -Infinity }: Job): void {
    if (after === -Infinity || from <= timeline.nextInstant(after)) return;
    const [first, next] = [after, from - 1].map((time) => takesOverAt(timeline, time));
    const message = `query ${this.name} has no answers from ${first} until ${next}, where job ${id} begins`;
    this.#tell({ message }, true);
  }

  /** Its subscribers, and those downstream, hear only of what they would miss. */
  #tell(warning: Diagnostic, isMissed: boolean): void {
    const { network, onWarning } = this.#parts;
    const { entry } = this;
    onWarning?.(warning);
    if (!entry || !isMissed) return;
    const downstream = network.graph.all.filter(
      ({ query, timeline }) => !timeline.era.job && network.graph.upstreamOf(query).includes(entry.shared),
    );
    const audiences = [entry.away, ...[...entry.evaluations, ...downstream].map(({ audience }) => audience)];
    for (const audience of audiences) audience.warn(warning, entry.timeline.version);
  }
}
