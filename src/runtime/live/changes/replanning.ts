// Takes the running queries from one version to the next. They are compiled, and their new plans filled from the row
// log, while the old ones go on answering. Then one short turn decides for all of them at which instant to switch.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import { OntideError, type Diagnostic } from '../../../values/errors.js';
import type { JobChange } from '../../cluster/replace-jobs.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import type { Successor } from '../evaluation/successor.js';
import { Era, type SavedEra, type Timeline } from '../evaluation/timeline.js';
import type { Network } from '../network/network.js';
import { shortfallWarning } from '../queries/query-warnings.js';
import { waitUntil, type Scheduler } from '../scheduler.js';
import { endingFor } from '../subscribers/subscriber.js';
import { gapIn, historyFor } from '../supply/history.js';
import type { Version } from '../version.js';
import { effectOf, type Effect, type Moment } from './dry-run.js';
import type { Impact } from './impact.js';

/** A registered query would not run under the next version. */
export class Conflict extends OntideError {}

export interface ReplanningContext {
  readonly network: Network;
  readonly scheduler: Scheduler;
  /** Makes a change when no other is under way. */
  readonly inTurn: <T>(change: () => T | Promise<T>) => Promise<T>;
  readonly isRegistered: (timeline: Timeline) => boolean;
  /** The last evaluations of the registered queries that have stopped. */
  readonly stopped: () => readonly Evaluation[];
  /** Makes a version durable, together with what becomes of these timelines. */
  readonly persist: (version: Version, timelines: ReadonlyMap<Timeline, readonly SavedEra[]>) => Promise<void>;
}

/** What becomes of one query. */
interface Outcome {
  /** What its answers call it. */
  readonly name: string;
  readonly query?: CompiledQuery;
  /** Its new plan, if it needs one. */
  readonly era?: Era;
  /** Why it cannot go on. */
  fault?: { readonly error: unknown };
}

/** Milliseconds to wait for a busy query to turn to its new plan, for that to be filled, and for old instants to be given. */
const PATIENCE = { begin: 100, fill: 10_000, finish: 5000 };

export class Replanning {
  /** About the queries. */
  readonly warnings: Diagnostic[] = [];
  readonly #context: ReplanningContext;
  readonly #version: Version;
  readonly #impact: Impact;
  readonly #jobs: JobChange;
  readonly #leaving: readonly string[];
  readonly #outcomes = new Map<Timeline, Outcome>();
  readonly #successors = new Map<Evaluation, Successor>();

  /** The `leaving` queries are replaced or removed as the version takes effect, so they get no new plan. */
  constructor(
    context: ReplanningContext,
    version: Version,
    impact: Impact,
    jobs: JobChange,
    leaving: readonly string[] = [],
  ) {
    this.#jobs = jobs;
    this.#leaving = leaving;
    this.#context = context;
    this.#version = version;
    this.#impact = impact;
  }

  get replanned(): string[] {
    return this.#ofRunning().flatMap(([, { name, era }]) => (era && !era.isCancelled ? [name] : []));
  }

  /** Changes nothing. */
  async effects(): Promise<Effect[]> {
    const { network, scheduler, inTurn } = this.#context;
    await this.#compileAll();
    await this.#jobs.check(this.#ofRegistered());
    const deadline = performance.now() + PATIENCE.finish;
    const effects: Effect[] = [];
    for (const [timeline, { name, era }] of this.#outcomes) {
      const evaluation = network.graph.all.find((each) => each.timeline === timeline);
      if (!era || !evaluation) continue;
      const unread = network.graph.unreadBy(timeline.query).at(0);
      if (unread !== undefined) {
        this.#warn(name, {
          message: `its answers are not compared, since only the Flink cluster reads stream ${unread}`,
        });
        continue;
      }
      await waitUntil(() => network.graph.isUpToDate(evaluation), deadline - performance.now());
      const moment: Moment | undefined = await inTurn(() => network.frontier.latestMoment(evaluation));
      const gap = moment && timeline.era.job && gapIn(moment.history, timeline.query, moment.time);
      if (gap) {
        moment.release();
        this.#warn(name, { message: `its answers are not compared, since ${gap.message}` });
        continue;
      }
      for (const shortfall of moment ? historyFor(era.program, moment.history, moment.time).shortfalls : []) {
        this.#warn(name, shortfallWarning('its window', shortfall, era.program.tick));
      }
      const effect = scheduler.run(effectOf(name, timeline.era.program, era.program, moment));
      effects.push(await effect.finally(moment?.release));
    }
    return effects;
  }

  /** `adopt` is called in the turn in which the version takes effect. If anything before it fails, nothing has changed. */
  async carryOut(adopt: () => Promise<void> | void): Promise<void> {
    const { network, inTurn } = this.#context;
    let isInForce = false;
    try {
      await this.#compileAll();
      await this.#submitJobs();
      // One at a time, so that the scheduler's rounds stay short.
      for (const evaluation of network.graph.all) await this.#fill(evaluation);
      await inTurn(async () => {
        // For those that have started meanwhile.
        await this.#compileAll();
        for (const evaluation of network.graph.all) await this.#appoint(evaluation);
        this.#commit(await this.#persist());
        isInForce = true;
        await adopt();
      });
    } catch (error) {
      for (const { era } of this.#outcomes.values()) if (era) era.isCancelled ||= !isInForce;
      throw error;
    }
    const { number } = this.#version;
    // One that starts later than the change has no instant to give under the old version.
    const running = network.graph.all.filter(
      ({ query, after, timeline }) => query.streams.length === 0 || after <= timeline.after,
    );
    await waitUntil(() => running.every(({ version, ending }) => version >= number || ending), PATIENCE.finish);
  }

  /** A restart takes up a query that has stopped, so its timeline must have each change where it was made. */
  #concerned(): Evaluation[] {
    return [...this.#context.network.graph.all, ...this.#context.stopped()];
  }

  #ofRunning(): [Timeline, Outcome][] {
    const stopped = new Set(this.#context.stopped().map(({ timeline }) => timeline));
    return [...this.#outcomes].filter(([timeline]) => !stopped.has(timeline));
  }

  /** The names of the registered queries that run and get a new plan. */
  #ofRegistered(): string[] {
    const timelines = this.#ofRunning().flatMap(([timeline, { era }]) => (era ? [timeline] : []));
    return timelines.filter(this.#context.isRegistered).map(({ query }) => query.name);
  }

  /** A job works out the queries upstream too, so a query may get a new one and keep its plan. */
  async #submitJobs(): Promise<void> {
    await this.#jobs.submit(this.#ofRegistered());
    for (const [timeline, outcome] of this.#ofRunning()) {
      const { name, program } = outcome.query ?? timeline.query;
      const stays = this.#context.isRegistered(timeline) && !this.#leaving.includes(name);
      const job = stays ? this.#jobs.feedFor(name) : undefined;
      if (job) this.#outcomes.set(timeline, { ...outcome, era: new Era(program, job) });
    }
  }

  async #compileAll(): Promise<void> {
    for (const { timeline, name } of this.#concerned()) {
      if (this.#outcomes.has(timeline)) continue;
      const isTouched = this.#impact.touches(timeline.query);
      const isLeaving = this.#leaving.includes(timeline.query.name) && this.#context.isRegistered(timeline);
      if (isLeaving || (!isTouched && !this.#impact.mayChangeWarnings(timeline.query))) {
        this.#outcomes.set(timeline, { name });
        continue;
      }
      try {
        const outcome = await this.#context.scheduler.call(() => this.#compile(timeline, name, isTouched));
        this.#outcomes.set(timeline, outcome);
      } catch (error) {
        this.#fail(timeline, name, error, 'compile');
      }
    }
  }

  #compile(timeline: Timeline, name: string, isTouched: boolean): Outcome {
    const query = timeline.recipe(this.#version);
    const known = new Set(timeline.query.warnings.map(({ message }) => message));
    for (const warning of query.warnings) if (!known.has(warning.message)) this.#warn(name, warning);
    const isOutdated = isTouched && this.#impact.outdates(timeline.era.program, query);
    return { name, query, era: isOutdated ? new Era(query.program) : undefined };
  }

  /** A subscription's own text does not keep a change from being made. It ends with it. */
  #fail(timeline: Timeline, name: string, error: unknown, verb: 'compile' | 'run'): void {
    if (!(error instanceof OntideError)) throw error;
    const { code, message, location, hint } = error;
    if (this.#context.isRegistered(timeline)) {
      const place = location ? ` (at its line ${location.line}, column ${location.column})` : '';
      const remedy = [hint, `Replace or remove query ${name} first.`].join(' ').trim();
      throw new Conflict(code, `query ${name} would no longer ${verb}${place}: ${message}`, undefined, remedy);
    }
    this.#outcomes.set(timeline, { name, fault: { error } });
    this.warnings.push({ message: `the subscription ${name} ends, since it no longer ${verb}s: ${message}`, hint });
  }

  #warn(name: string, warning: Diagnostic): void {
    this.warnings.push({ ...warning, message: `query ${name}: ${warning.message}` });
  }

  async #fill(evaluation: Evaluation): Promise<void> {
    if (!this.#outcomes.get(evaluation.timeline)?.era) return;
    const successor = await this.#context.inTurn(() => this.#appoint(evaluation));
    if (!successor) return;
    const isOver = (): boolean => successor.isReady || successor.fault !== undefined || evaluation.ending !== undefined;
    await waitUntil(() => successor.hasBegun || isOver(), PATIENCE.begin);
    if (successor.hasBegun) await waitUntil(isOver, PATIENCE.fill);
    if (!successor.fault) return;
    successor.era.isCancelled = true;
    this.#fail(evaluation.timeline, evaluation.name, successor.fault.error, 'run');
  }

  async #appoint(evaluation: Evaluation): Promise<Successor | undefined> {
    const era = this.#outcomes.get(evaluation.timeline)?.era;
    if (!era || evaluation.ending || this.#successors.has(evaluation)) return undefined;
    const successor = await this.#context.network.appoint(evaluation, era);
    this.#successors.set(evaluation, successor);
    return successor;
  }

  /** Gives the time after which the version takes effect in each timeline. No stream moves in the meantime. */
  async #persist(): Promise<Map<Timeline, number>> {
    const { network, persist } = this.#context;
    const switches = new Map(
      this.#concerned().map(({ timeline }) => [timeline, network.frontier.closedUpTo(timeline)]),
    );
    const timelines = new Map<Timeline, SavedEra[]>();
    for (const [timeline, time] of switches) {
      timelines.set(timeline, timeline.savedAfter(time, this.#version, this.#outcomes.get(timeline)?.era));
    }
    await persist(this.#version, timelines);
    return switches;
  }

  #commit(switches: ReadonlyMap<Timeline, number>): void {
    const { network } = this.#context;
    const running = network.graph.all;
    for (const [timeline, { query, era }] of this.#outcomes) {
      const time = switches.get(timeline);
      if (time !== undefined) timeline.advance(time, this.#version.number, query, era);
      else this.#outcomes.delete(timeline);
    }
    network.updateRetention();
    for (const evaluation of running) {
      const { fault } = this.#outcomes.get(evaluation.timeline) as Outcome;
      if (fault) network.stop(evaluation, endingFor(fault.error));
      else this.#tell(evaluation);
    }
  }

  /** A window that the log no longer fills has lost rows, which its subscribers and those downstream must know. */
  #tell(evaluation: Evaluation): void {
    for (const run of [evaluation, ...this.#context.network.graph.upstreamOf(evaluation.query)]) {
      const successor = this.#successors.get(run);
      for (const shortfall of successor && !successor.era.isCancelled ? successor.history.shortfalls : []) {
        const whose = `query ${run.name} has a new plan, whose window`;
        const warning = shortfallWarning(whose, shortfall, run.query.program.tick);
        evaluation.audience.warn(warning, this.#version.number);
        if (!this.warnings.some(({ message }) => message === warning.message)) this.warnings.push(warning);
      }
    }
    evaluation.wake();
  }
}
