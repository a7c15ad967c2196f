// The registered queries in the store: each one's text, where it began, and which version stands for which instants.

import type { MonitorSettings, QuerySource } from '../../plan/catalog.js';
import type { Store, Write } from '../../store/store.js';
import type { SavedEra, Timeline } from '../live/evaluation/timeline.js';
import type { Project } from '../project/project.js';
import { checkpointRemoval } from './checkpoints.js';
import type { Journal } from './journal.js';
import { digestOf, readRecords, recordWrite, removal, type Amendment } from './records.js';

const DEFINITION = 'definition/';
const TIMELINE = 'timeline/';
const BEGUN = 'begun/';

export interface Definition {
  /** Absent for a query of the project that has been removed. */
  readonly text?: string;
  readonly monitor?: MonitorSettings & { readonly stem: string };
  /** A digest of what the project's file of that name held at the time. */
  readonly file?: string;
  /** It gives only later instants. */
  readonly after: number;
  /** In the order of registration. */
  readonly place: number;
}

type Written = Pick<Definition, 'text' | 'monitor'>;

/** All that a user has said of a query. */
function wordingOf({ text = '', monitor }: Written): string {
  return monitor ? JSON.stringify([text, monitor.stem, monitor.on, monitor.origin]) : text;
}

export function isWrittenAs(definition: Definition | undefined, source: QuerySource): boolean {
  return definition?.text !== undefined && wordingOf(definition) === wordingOf(source);
}

/** For each plan that has answered an instant: after which time it stands, and the first such instant. */
type Begun = readonly (readonly [after: number, firstInstant: number])[];

/** By query, a digest of what its file holds. */
type Files = ReadonlyMap<string, string>;

export function filesOf({ queries }: Project): Files {
  return new Map(queries.map(({ name, source }) => [name, digestOf(wordingOf(source))]));
}

export class StoredQueries {
  readonly #journal: Journal;
  #files: Files;
  #definitions = new Map<string, Definition>();
  #eras = new Map<string, readonly SavedEra[]>();
  #begun = new Map<string, Begun>();

  constructor(journal: Journal, project: Project) {
    this.#journal = journal;
    this.#files = filesOf(project);
  }

  /** The project's files have been read again. */
  follow(project: Project): void {
    this.#files = filesOf(project);
  }

  async load(store: Store): Promise<void> {
    const definitions = [...(await readRecords<Definition>(store, DEFINITION))];
    this.#definitions = new Map(definitions.sort(([, a], [, b]) => a.place - b.place));
    this.#eras = await readRecords(store, TIMELINE);
    this.#begun = await readRecords(store, BEGUN);
  }

  get definitions(): ReadonlyMap<string, Definition> {
    return this.#definitions;
  }

  /** Whether the project has a file of this name that is new, or has changed, since the query was last defined. */
  isEdited(name: string, files = this.#files): boolean {
    return files.has(name) && files.get(name) !== this.#definitions.get(name)?.file;
  }

  /** Whether the file's text is the one to run, and nothing that was put or deleted stands in its place. */
  isOwn(name: string, source: QuerySource, files = this.#files): boolean {
    return this.isEdited(name, files) || isWrittenAs(this.#definitions.get(name), source);
  }

  /** Whether all there was to it is a file that has left the project. */
  isOrphaned(name: string, files = this.#files): boolean {
    const { text, monitor, file } = this.#definitions.get(name) ?? {};
    return !files.has(name) && text !== undefined && digestOf(wordingOf({ text, monitor })) === file;
  }

  /** As they were when the store was opened. */
  erasOf(name: string): SavedEra[] {
    const begun = new Map(this.#begun.get(name));
    const eras = this.#eras.get(name) ?? [];
    return eras.map((era) => ({ ...era, firstInstant: Math.min(era.firstInstant, begun.get(era.after) ?? Infinity) }));
  }

  /** Those under which a plan would have to be made again, given the timelines that are about to change. */
  versionsNeeded(changed: ReadonlyMap<string, readonly SavedEra[]>): Set<number> {
    const eras = [...new Map([...this.#eras, ...changed]).values()].flat();
    return new Set(eras.map(({ plannedUnder }) => plannedUnder));
  }

  /** What a run of the query has left, other than its answers. */
  clearing(name: string): Write[] {
    return [removal(BEGUN + name), checkpointRemoval(name)];
  }

  define(name: string, { text, monitor: settings }: QuerySource, after: number, timeline: Timeline): Amendment {
    const next = Math.max(0, ...[...this.#definitions.values()].map(({ place }) => place + 1));
    const place = this.#definitions.get(name)?.place ?? next;
    const monitor = settings && { stem: settings.stem, on: settings.on, origin: settings.origin };
    const definition: Definition = { text, monitor, file: this.#files.get(name), after, place };
    const eras = this.advance(name, timeline.saved);
    return {
      writes: [recordWrite(DEFINITION + name, definition), ...eras.writes],
      made: () => {
        this.#definitions.set(name, definition);
        eras.made();
      },
    };
  }

  advance(name: string, eras: readonly SavedEra[]): Amendment {
    return { writes: [recordWrite(TIMELINE + name, eras)], made: () => this.#eras.set(name, eras) };
  }

  remove(name: string): Amendment {
    const file = this.#files.get(name);
    const tombstone: Definition | undefined = file === undefined ? undefined : { file, after: Infinity, place: 0 };
    const writes: Write[] = [removal(TIMELINE + name), ...this.clearing(name)];
    return {
      writes: [...writes, tombstone ? recordWrite(DEFINITION + name, tombstone) : removal(DEFINITION + name)],
      made: () => {
        this.#eras.delete(name);
        this.#definitions.delete(name);
        if (tombstone) this.#definitions.set(name, tombstone);
      },
    };
  }

  /**
   * Without a step, only running a query tells which plan gave its last answer, and ISTREAM must compare with that.
   * So it is stored as soon as it is known, which is ahead of the answer.
   */
  watch(name: string, timeline: Timeline): void {
    timeline.onFirstInstant = () => {
      const begun: Begun = timeline.saved.map(({ after, firstInstant }) => [after, firstInstant]);
      if (begun.length > 1) this.#journal.insist(recordWrite(BEGUN + name, begun));
    };
  }
}
