// Follows one job for a live service: brings its complete instants in, and asks its cluster how it is doing.

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../../engine/answer.js';
import { Cluster } from '../../flink/rest/cluster.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { pause } from '../../waiting/pause.js';
import type { Evaluation } from '../live/evaluation/evaluation.js';
import type { Timeline } from '../live/evaluation/timeline.js';
import { JobFeed, type Solutions, type Stretch } from '../live/jobs/job-feed.js';
import { endingFor } from '../live/subscribers/subscriber.js';
import type { Project } from '../project/project.js';
import { readSolutions, type AnsweringJob, type Step } from './answers.js';
import { sinkFrom } from './answers-sinks.js';
import type { Job } from './record.js';

/** In milliseconds. */
const PAUSE = { asking: 500, retry: 1000, crowded: 2 };
/** A stretch has about this many rows at most. An instant takes the memory of some, even when it has none. */
const STRETCH_ROWS = 65_536;
const ROWS_PER_INSTANT = 16;
/** A job that is being stopped or replaced is cancelled a moment before its record says so. */
const SIGHTINGS = 3;

export interface FollowingContext {
  readonly project: Project;
  readonly timeline: Timeline;
  /** Those of the timeline. The first sets the pace. */
  readonly evaluations: () => readonly Evaluation[];
  readonly inTurn: <T>(change: () => T | Promise<T>) => Promise<T>;
  /** Makes the timeline durable as it is. */
  readonly persist: () => Promise<void>;
}

function answering(project: Project, job: Job): AnsweringJob {
  return { ...job, sink: sinkFrom(project, job.sink) };
}

class Gathering {
  #after: number;
  #upTo: number;
  #instants: Solutions[] = [];
  #rows = 0;

  constructor(after: number) {
    this.#after = this.#upTo = after;
  }

  get isEmpty(): boolean {
    return this.#upTo === this.#after;
  }

  get isFull(): boolean {
    return this.#rows >= STRETCH_ROWS;
  }

  add({ answer, progress = -Infinity }: Step<Answer>): void {
    this.#upTo = Math.max(this.#upTo, progress);
    if (!answer) return;
    this.#instants.push(answer);
    this.#rows += ROWS_PER_INSTANT + answer.rows.size;
  }

  take(upTo = this.#upTo): Stretch {
    const stretch = { after: this.#after, upTo, instants: this.#instants };
    [this.#after, this.#upTo, this.#instants, this.#rows] = [upTo, upTo, [], 0];
    return stretch;
  }
}

export function feedOf(project: Project, job: Job): JobFeed {
  async function* reread(after: number, upTo: number, signal: AbortSignal): AsyncGenerator<Stretch, void> {
    const gathering = new Gathering(after);
    const past = { ...answering(project, job), until: upTo + 1 };
    for await (const step of readSolutions(past, { after, signal, isFinished: () => true })) {
      gathering.add(step);
      if (gathering.isFull) yield gathering.take();
    }
    yield gathering.take(upTo);
  }
  const feed = new JobFeed({ id: job.id, from: job.from ?? -Infinity, reread });
  feed.began = job.shape.began ?? Infinity;
  return feed;
}

export class JobFollower {
  readonly feed: JobFeed;
  /** Flink's word for it, `unknown` or `unreachable`. */
  state: string | undefined;
  lastFailure: string | undefined;
  /** All its answers have been brought in. */
  isOver = false;
  readonly stopped: Promise<unknown>;
  readonly #job: Job;
  readonly #cluster: Cluster;
  readonly #context: FollowingContext;
  readonly #stop = new AbortController();
  /** Why its answers cannot be read. */
  #fault: Diagnostic | undefined;
  /** For how many looks in a row it has been dead, with no answer left to bring in. */
  #sightings = 0;
  #stateSeen = '';
  #isBusy = false;

  constructor(feed: JobFeed, job: Job, cluster: string, context: FollowingContext) {
    this.feed = feed;
    this.#job = job;
    this.#cluster = new Cluster(cluster);
    this.#context = context;
    this.stopped = Promise.allSettled([this.#keepReading(), this.#keepAsking()]);
  }

  /** Why no more answers come from it. */
  get trouble(): string | undefined {
    const job = `job ${this.#job.id}`;
    if (this.isOver) return undefined;
    if (this.#fault) return `the answers of ${job} cannot be read: ${this.#fault.message}`;
    if (this.#sightings < SIGHTINGS) return undefined;
    if (this.#stateSeen === 'failed') return `${job} has failed on Flink: ${this.lastFailure ?? 'it gives no reason'}`;
    return this.#stateSeen === 'canceled'
      ? `${job} was cancelled on Flink`
      : `Flink at ${this.#cluster.url} has no ${job}`;
  }

  stop(): void {
    this.#stop.abort();
    this.feed.retire();
  }

  #pause(millis: number): Promise<boolean> {
    return pause(millis, this.#stop.signal);
  }

  async #keepAsking(): Promise<void> {
    const { id } = this.#job;
    const { signal } = this.#stop;
    const stopping = new Promise((resolve) => signal.addEventListener('abort', resolve));
    const ask = async (): Promise<void> => {
      const before = this.feed.readUpTo;
      const state = (await this.#cluster.state(id)) ?? 'unknown';
      if (state === 'restarting' || (state === 'failed' && this.state !== state)) {
        this.lastFailure = await this.#cluster.failure(id);
      }
      this.state = this.#stateSeen = state;
      const isDead = ['failed', 'canceled', 'unknown'].includes(state);
      this.#sightings = isDead && !this.#isBusy && before === this.feed.readUpTo ? this.#sightings + 1 : 0;
    };
    // The job goes on, and writes its answers, while its JobManager is out of reach.
    do await Promise.race([ask().catch(() => (this.state = 'unreachable')), stopping]);
    while (this.state !== 'finished' && (await this.#pause(PAUSE.asking)));
  }

  async #keepReading(): Promise<void> {
    do {
      try {
        await this.#read();
        this.isOver = true;
      } catch (error) {
        this.#fault = endingFor(error).diagnostic;
        if (!(error instanceof OntideError)) return;
      }
    } while (!this.isOver && (await this.#pause(PAUSE.retry)));
  }

  async #read(): Promise<void> {
    const { project, timeline } = this.#context;
    // The instant before its first may be what that is a change from.
    const after = Math.max(this.feed.readUpTo, timeline.latestInstant(timeline.jobProgress ?? -Infinity) - 1);
    const gathering = new Gathering(after);
    const reading = { after, signal: this.#stop.signal, isFinished: () => this.state === 'finished' };
    let bringing: Promise<void> | undefined;
    try {
      for await (const step of readSolutions(answering(project, this.#job), reading)) {
        gathering.add(step);
        if (!this.#isBusy) (bringing = this.#bringIn(gathering)).catch(() => undefined);
        if (gathering.isFull) await bringing;
      }
    } finally {
      await bringing;
    }
  }

  async #bringIn(gathering: Gathering): Promise<void> {
    const { evaluations, inTurn } = this.#context;
    this.#isBusy = true;
    try {
      await nextTurn();
      while (!gathering.isEmpty && !this.#stop.signal.aborted) {
        const leader = evaluations().at(0);
        if (leader && !leader.isDrained && !leader.ending) await sleep(PAUSE.crowded);
        else await inTurn(() => this.#move(gathering.take()));
      }
    } finally {
      this.#isBusy = false;
    }
  }

  async #move(stretch: Stretch): Promise<void> {
    const { feed } = this;
    const { timeline, evaluations, persist } = this.#context;
    if (timeline.era.job !== feed || this.#stop.signal.aborted) return;
    const isFirst = feed.began === Infinity;
    // With no survey of its sources, the first event is known only to be no later than the first instant.
    if (isFirst) feed.began = Math.min(timeline.jobsBegan, (stretch.instants.at(0)?.time ?? stretch.upTo) - 1);
    this.#fault = undefined;
    this.#sightings = 0;
    feed.add(stretch);
    for (const evaluation of evaluations()) evaluation.hear(feed);
    // A store that refuses says so elsewhere.
    if (isFirst) await persist().catch(() => undefined);
  }
}
