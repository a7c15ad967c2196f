// A project's streams and tables. They are opened once, and kept when its files are read again, since a running service
// follows them. Only a table that is loaded from files is loaded anew, once those have changed.

import { isDeepStrictEqual } from 'node:util';
import type { QuerySource } from '../../plan/catalog.js';
import type { StreamDefinition } from '../../sources/definition.js';
import { loadTable } from '../../sources/table.js';
import type { Store } from '../../store/store.js';
import { OntideError, type Diagnostic, type Location } from '../../values/errors.js';
import type { Limits } from '../../values/limits.js';
import type { Tick } from '../../values/time.js';
import { ProjectDatabases, type DatabaseOptions } from './databases.js';
import { OpenPipes, ProjectInputs } from './inputs.js';
import { monitoredBy } from './monitored-streams.js';
import type { ProjectSettings, TableSettings } from './schema.js';
import { ProjectSources, type SourceDefinition } from './sources.js';
import type { ProjectText } from './text.js';
import { changesBetween, Watchlist, type Stamps } from './watchlist.js';

export interface SourceOptions extends DatabaseOptions {
  /** Files to read in place of a stream's or table's `from`, by its name, relative to the working directory. */
  readonly sources?: ReadonlyMap<string, string>;
  /** Opens the store that an earlier run has left, if there is one. The caller closes it. */
  readonly earlierStore?: (tick: Tick) => Promise<Pick<Store, 'columnsOf'> | undefined>;
}

/** What one reading of the project's files has found. */
interface Declarations {
  readonly text: ProjectText;
  readonly folder: string;
  readonly settings: ProjectSettings;
  readonly scripts: readonly QuerySource[];
  readonly limits: Limits;
}

/** Where a project's streams and tables come from, for a reader other than Ontide. */
export interface Origins extends Pick<Declarations, 'text' | 'settings'> {
  readonly inputs: ProjectInputs;
  readonly tables: readonly SourceDefinition[];
}

interface Sources {
  readonly inputs: ProjectInputs;
  readonly tick: Tick;
  readonly streams: readonly StreamDefinition[];
  readonly tables: readonly SourceDefinition[];
  readonly unreadPaths: ReadonlyMap<string, readonly string[]>;
  readonly warnings: readonly Diagnostic[];
}

interface OpenStreams extends Omit<Sources, 'tables' | 'inputs'> {
  readonly settings: ProjectSettings;
}

interface OpenTable {
  readonly definition: SourceDefinition;
  /** Of its files, from before they were read. */
  readonly stamps: Stamps;
  readonly unreadPaths: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

type LoadedTable = Awaited<ReturnType<typeof loadTable>>;

export function needsRestart(what: string, location?: Location): OntideError {
  const hint = 'Start the server again, or undo the edit.';
  return new OntideError('unsupported', `a change to ${what} needs a restart`, location, hint);
}

/** The settings of outputs, which an entry under `queries` may have too. */
export function publishingIn({ outputs, queries = [] }: ProjectSettings): unknown[] {
  const isForPublishing = (key: string): boolean => !['from', 'columns', 'key', 'on', 'origin'].includes(key);
  return [...(outputs ? [outputs] : []), ...queries.filter((entry) => Object.keys(entry).some(isForPublishing))];
}

function assertSameSettings(before: ProjectSettings, { text, settings }: Declarations): void {
  if (!isDeepStrictEqual(publishingIn(before), publishingIn(settings))) {
    throw needsRestart('what is published', text.locate([settings.outputs ? 'outputs' : 'queries']));
  }
  if (!isDeepStrictEqual(before.access, settings.access)) throw needsRestart('access', text.locate(['access'], 'key'));
  if (!isDeepStrictEqual(before.limits, settings.limits)) throw needsRestart('a limit', text.locate(['limits'], 'key'));
  if (before.tick !== settings.tick) throw needsRestart('the tick', text.locate(['tick']));
  for (const kind of ['stream', 'table'] as const) {
    const [was, is] = [before, settings].map((each) => each[`${kind}s`] ?? new Map<string, TableSettings>());
    const name = [...is.keys(), ...was.keys()].find((each) => !isDeepStrictEqual(was.get(each), is.get(each)));
    if (name !== undefined) throw needsRestart(`${kind} ${name}`, text.locate([`${kind}s`, name]));
  }
}

/** A trace's columns are settled at the start, from its events and the inputs of its monitors. */
function assertSameInputs(streams: readonly StreamDefinition[], { text, settings, scripts }: Declarations): void {
  for (const { source } of streams.filter(({ isTrace }) => isTrace)) {
    const inputs = [...(monitoredBy(scripts, source.name, settings)?.inputs.keys() ?? [])];
    const added = inputs.find((input) => !source.columns.some(({ name }) => name === input));
    if (added === undefined) continue;
    throw needsRestart(`stream ${source.name}, for the new input ${added},`, text.locate(['streams', source.name]));
  }
}

export class OpenSources {
  readonly #options: SourceOptions;
  readonly #databases: ProjectDatabases;
  readonly #tables = new Map<string, OpenTable>();
  readonly #loaded = new WeakMap<SourceDefinition, LoadedTable>();
  readonly #pipes = new OpenPipes();
  #streams: OpenStreams | undefined;
  #store: ReturnType<NonNullable<SourceOptions['earlierStore']>> | undefined;

  constructor(options: SourceOptions) {
    this.#options = options;
    this.#databases = new ProjectDatabases(options);
    this.#pipes.isHasty = options.following === 'required';
  }

  /** A service starts without waiting for a silent pipe. If that may be why a column is missing, it can start over. */
  startOverPatiently(): boolean {
    if (!this.#pipes.isHasty || this.#pipes.byPath.size === 0) return false;
    this.#pipes.isHasty = false;
    this.#streams = undefined;
    return true;
  }

  get overridden(): Iterable<string> {
    return this.#options.sources?.keys() ?? [];
  }

  /** After the first time, it refuses what would change a stream, or where a table comes from. */
  async open(declarations: Declarations): Promise<Sources> {
    const { text, folder, settings } = declarations;
    if (this.#streams) {
      assertSameSettings(this.#streams.settings, declarations);
      assertSameInputs(this.#streams.streams, declarations);
    }
    const inputs = new ProjectInputs(text, folder, this.#options.sources ?? new Map(), this.#databases, this.#pipes);
    const maker = (): ProjectSources => new ProjectSources(text, inputs, settings.tick, declarations.limits);
    const { tick, streams, ...found } = (this.#streams ??= await this.#openStreams(maker(), declarations));
    const tables: SourceDefinition[] = [];
    const unreadPaths = new Map(found.unreadPaths);
    const warnings = [...found.warnings];
    for (const [name, declared] of settings.tables ?? []) {
      const table = await this.#openTable(maker(), name, declared, folder);
      tables.push(table.definition);
      unreadPaths.set(name, table.unreadPaths);
      warnings.push(...table.warnings);
    }
    return { inputs, tick, streams, tables, unreadPaths, warnings };
  }

  async load(table: SourceDefinition): Promise<LoadedTable> {
    const loaded = this.#loaded.get(table) ?? (await loadTable(table, table.files, table.chunks?.()));
    this.#loaded.set(table, loaded);
    return loaded;
  }

  get databaseWarnings(): readonly Diagnostic[] {
    return this.#databases.warnings;
  }

  close(): Promise<void> {
    return this.#databases.close();
  }

  async #openStreams(sources: ProjectSources, { settings, scripts }: Declarations): Promise<OpenStreams> {
    const store = await (this.#store ??= this.#options.earlierStore?.(sources.tick));
    // Views and monitors name columns too, and are compiled only later.
    if (scripts.some(({ name }) => !/\.(rq|starql)$/i.test(name))) this.#pipes.isHasty = false;
    const streams: StreamDefinition[] = [];
    for (const [name, stream] of settings.streams ?? []) {
      const foreknown = { stored: await store?.columnsOf(name), monitored: monitoredBy(scripts, name, settings) };
      streams.push(await sources.stream(name, stream, foreknown));
    }
    const { tick, unreadPaths, warnings } = sources;
    return { tick, streams, unreadPaths, warnings, settings };
  }

  async #openTable(sources: ProjectSources, name: string, declared: TableSettings, folder: string): Promise<OpenTable> {
    const stamps = new Watchlist().addPatterns(folder, declared.from).stamps();
    const known = this.#tables.get(name);
    if (known && changesBetween(known.stamps, stamps).length === 0) return known;
    if (known?.definition.source.residence) {
      const warning = { message: `table ${name} is too large to load again, so its change needs a restart` };
      return { ...known, warnings: [...known.warnings, warning] };
    }
    const definition = await sources.table(name, declared);
    if (definition.report && definition.source.residence) this.#databases.adopt(definition.source.residence.database);
    const table = { definition, stamps, unreadPaths: sources.unreadPaths.get(name) ?? [], warnings: sources.warnings };
    this.#tables.set(name, table);
    return table;
  }
}
