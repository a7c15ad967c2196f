// The plans that a live query has had, and for which instants each stands. All the evaluations of a query follow one
// timeline, so a subscriber that resumes gets the answers that it missed, and not today's view of the past.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import { needsCheckpoints } from '../../../engine/checkpoint.js';
import type { Program } from '../../../engine/program.js';
import { Timing } from '../../../windows/timing.js';
import type { JobFeed } from '../jobs/job-feed.js';
import type { Recipe, Version } from '../version.js';

const MOST_ERAS = 32;
/** Of the tables that only past plans read. */
const MOST_PAST_ROWS = 2_000_000;
const MOST_VERSIONS_AN_ERA = 1000;

/** An era without its plan. */
export interface SavedEra {
  readonly after: number;
  readonly firstInstant: number;
  /** The version under which to make the plan again. */
  readonly plannedUnder: number;
  /** The job that works it out. */
  readonly job?: Pick<JobFeed, 'id' | 'began'>;
  readonly versions: readonly { readonly after: number; readonly version: number }[];
}

/** A plan, and the versions that have left it as it is. */
export class Era {
  readonly program: Program;
  /** Its answers come from there, and not from the engine. */
  readonly job: JobFeed | undefined;
  /** It stands for the instants after this time. Infinity while its change is being prepared. */
  after = Infinity;
  /** Its change has been given up. */
  isCancelled = false;
  onFirstInstant: (() => void) | undefined;
  #firstInstant = Infinity;
  #versions: SavedEra['versions'] = [];
  #firstVersion: number | undefined;

  constructor(program: Program, job?: JobFeed, saved?: SavedEra) {
    this.program = program;
    this.job = job;
    if (saved) [this.after, this.#firstInstant, this.#versions] = [saved.after, saved.firstInstant, saved.versions];
    this.#firstVersion = saved?.plannedUnder;
  }

  /** The first instant that it is known to have answered. */
  get firstInstant(): number {
    return this.#firstInstant;
  }

  set firstInstant(time: number) {
    this.#firstInstant = time;
    this.onFirstInstant?.();
  }

  get saved(): SavedEra {
    // Any of its versions gives the same answers, but a checkpoint fits only the very same plan and tables.
    const plannedUnder = (needsCheckpoints(this.program) ? this.#firstVersion : undefined) ?? this.versionAt();
    const saved = { after: this.after, firstInstant: this.#firstInstant, plannedUnder, versions: this.#versions };
    return this.job ? { ...saved, job: { id: this.job.id, began: this.job.began } } : saved;
  }

  /** With no time, the latest. */
  versionAt(time = Infinity): number {
    return (this.#versions.findLast(({ after }) => after < time) ?? this.#versions[0]).version;
  }

  extend(after: number, version: number): void {
    this.after = Math.min(this.after, after);
    this.#firstVersion ??= version;
    const earlier = this.#versions.filter((entry) => entry.after < after);
    this.#versions = [...earlier.slice(-MOST_VERSIONS_AN_ERA), { after, version }];
  }
}

export class Timeline {
  /** As last compiled. Only what the ontology and static data decide can change. */
  query: CompiledQuery;
  readonly recipe: Recipe;
  /** The latest version, which stands for the instants after `after`. */
  version: number;
  after = -Infinity;
  /** Of its windows whose instants do not depend on their rows. */
  readonly schedules: readonly Timing[];
  /** One of its eras has a new `firstInstant`. */
  onFirstInstant: (() => void) | undefined;
  readonly #timings: readonly Timing[];
  #eras: Era[];

  constructor(recipe: Recipe, version: Version, query = recipe(version)) {
    const { windows, tick } = query.program;
    this.query = query;
    this.recipe = recipe;
    this.version = version.number;
    this.#timings = windows.map(({ window }) => new Timing(window, tick));
    this.schedules = this.#timings.filter(({ isScheduled }) => isScheduled);
    this.#eras = [new Era(query.program)];
    this.era.extend(-Infinity, version.number);
  }

  /** The latest. */
  get era(): Era {
    return this.#eras[this.#eras.length - 1];
  }

  get eras(): readonly Era[] {
    return this.#eras;
  }

  /** The plans for instants up to this one have been let go. */
  get forgottenUpTo(): number {
    return this.#eras[0].after;
  }

  /** The last instant up to `time` that does not depend on rows, or -Infinity. */
  latestStep(time: number): number {
    return Math.max(...this.schedules.map((timing) => timing.latest(time)));
  }

  /** The last time up to `time` that may be an instant. With a window that has no step, any tick may. */
  latestInstant(time: number): number {
    return Math.max(...this.#timings.map((timing) => timing.latest(time)));
  }

  nextInstant(time: number): number {
    return Math.min(...this.#timings.map((timing) => timing.next(time)));
  }

  /** While a job answers it: the instants up to this time are complete, whatever the streams' watermarks are. */
  get jobProgress(): number | undefined {
    return this.era.job && Math.max(this.after, this.era.job.readUpTo);
  }

  /** The time of the first event that its jobs have read, or Infinity. */
  get jobsBegan(): number {
    return Math.min(...this.#eras.map(({ job }) => job?.began ?? Infinity));
  }

  /** Whether its windows are all fixed, and have had their instants by this time. */
  isOverBy(time: number): boolean {
    const { windows } = this.query.program;
    const over = this.schedules.filter((timing) => timing.next(time) === Infinity);
    return Number.isFinite(time) && windows.length > 0 && over.length === windows.length;
  }

  /** Whether there may be an instant after `after` and up to `upTo`. */
  mayAnswerIn(after: number, upTo: number): boolean {
    const isScheduled = this.schedules.length === this.query.program.windows.length;
    return upTo === Infinity || (isScheduled ? this.latestStep(upTo) : upTo) > after;
  }

  versionAt(time: number): number {
    return (this.#eras.findLast(({ after }) => after < time) ?? this.#eras[0]).versionAt(time);
  }

  /** The plan that gave the last answer up to `time`, and those after it. */
  erasFrom(time: number): Era[] {
    return this.#dueOf(this.#eras, time);
  }

  get saved(): SavedEra[] {
    return this.#eras.map(({ saved }) => saved);
  }

  /** What `saved` would be after `advance`. It changes nothing. */
  savedAfter(closedUpTo: number, version: Version, era?: Era): SavedEra[] {
    const copy = new Timeline(this.recipe, version, this.query);
    copy.after = this.after;
    copy.#eras = this.#eras.map(({ program, job, saved }) => new Era(program, job, saved));
    copy.advance(closedUpTo, version.number, this.query, era && new Era(era.program, era.job));
    return copy.saved;
  }

  /** Takes up an earlier run's eras, as far as a run from `time` needs them. `planOf` is given a version's number. */
  async restore(
    saved: readonly SavedEra[],
    time: number,
    planOf: (version: number) => Promise<Program>,
    jobOf: (id: string) => JobFeed | undefined,
  ): Promise<void> {
    const eras: Era[] = [];
    for (const each of this.#dueOf(saved, time)) {
      ({ after: this.after, version: this.version } = each.versions[each.versions.length - 1]);
      const job = each.job && jobOf(each.job.id);
      if (job) job.began = Math.min(job.began, each.job?.began ?? Infinity);
      // What has been taken from a job was complete in its sink.
      const before = eras.at(-1)?.job;
      if (before) before.readUpTo = each.after;
      if (job && each.after < this.latestInstant(time)) job.readUpTo = time;
      eras.push(this.#watched(new Era(await planOf(each.plannedUnder), job, each)));
    }
    this.#eras = eras;
  }

  /** A version takes effect for the instants after `closedUpTo`, with a new plan or with the one that there is. */
  advance(closedUpTo: number, version: number, query = this.query, era?: Era): void {
    this.query = query;
    this.version = version;
    this.after = Math.max(this.after, closedUpTo);
    // A query whose windows are all over has no next instant.
    if (era && this.after === Infinity) era.isCancelled = true;
    else if (era) this.#eras = [...this.#eras.filter(({ after }) => after < this.after), this.#watched(era)];
    this.era.extend(this.after, version);
    while (this.#eras.length > MOST_ERAS || this.#pastRows() > MOST_PAST_ROWS) this.#eras.shift();
  }

  #dueOf<Each extends Pick<SavedEra, 'after' | 'firstInstant'>>(eras: readonly Each[], time: number): Each[] {
    const step = this.latestStep(time);
    const last = eras.findLastIndex(({ after, firstInstant }) => after < step || firstInstant <= time);
    return eras.slice(Math.max(0, last));
  }

  #watched(era: Era): Era {
    era.onFirstInstant = () => this.onFirstInstant?.();
    return era;
  }

  #pastRows(): number {
    const tables = new Set(this.#eras.flatMap(({ program }) => [...program.tables.values()]));
    for (const table of this.era.program.tables.values()) tables.delete(table);
    return [...tables].reduce((sum, { size }) => sum + size, 0);
  }
}
