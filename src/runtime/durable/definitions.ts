// What defines a live service's answers: its queries and its version. Each change is durable before it takes effect,
// and at a start the project's files and what the store holds are brought together.

import type { CompiledQuery } from '../../compiler/compiler.js';
import { isPart } from '../../compiler/languages.js';
import { fingerprintOf } from '../../engine/checkpoint.js';
import { planText } from '../../engine/fingerprint.js';
import type { Program } from '../../engine/program.js';
import type { QuerySource, Source } from '../../plan/catalog.js';
import { isSameView } from '../../sql/views.js';
import type { Write } from '../../store/store.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { queriesReadBy } from '../cascade.js';
import type { Deployments } from '../cluster/follow-deployments.js';
import { withUpstream } from '../compilation.js';
import { forgetting } from '../ledger/standing.js';
import { Era, type SavedEra, type Timeline } from '../live/evaluation/timeline.js';
import type { Network } from '../live/network/network.js';
import type { Candidate, LiveCatalog } from '../live/queries/live-catalog.js';
import type { RegisteredQuery } from '../live/queries/registered-query.js';
import type { Registry } from '../live/queries/registry.js';
import type { Version } from '../live/version.js';
import { readCheckpoint } from './checkpoints.js';
import { storeStream } from './declared-streams.js';
import type { Journal } from './journal.js';
import { queryEdits, type QueryEdits } from './query-edits.js';
import type { Amendment } from './records.js';
import { isWrittenAs, StoredQueries } from './stored-queries.js';
import type { StoredVersions } from './stored-versions.js';

/** A stored query that cannot run under the project as it now is. It waits to be replaced or removed. */
export interface DormantQuery {
  readonly name: string;
  readonly text: string;
  readonly fault: OntideError;
}

interface Context {
  readonly catalog: LiveCatalog;
  readonly queries: Registry;
  readonly network: Network;
  readonly journal: Journal;
  readonly deployments: Pick<Deployments, 'feedFor'>;
  /** Opens a stream that a script has declared. */
  readonly addStream: (source: Source) => void;
  /** Absent without a store. */
  readonly versions: StoredVersions | undefined;
}

type Rebuild = (number: number) => Promise<Version | undefined>;

export function dormancyOf({ name, fault }: DormantQuery): Diagnostic {
  const message = `query ${name} has stopped, since it no longer compiles: ${fault.message}`;
  return { message, hint: [fault.hint, 'It is kept until it is replaced or removed.'].join(' ').trim() };
}

/** The service calls its methods in turns. */
export class Definitions {
  readonly dormant = new Map<string, DormantQuery>();
  /** The project's queries that read a whole history, and so are not registered. */
  oneShots: string[] = [];
  readonly #context: Context;
  readonly #stored: StoredQueries;

  constructor(context: Context) {
    this.#context = context;
    this.#stored = new StoredQueries(context.journal, context.catalog.version.project);
  }

  /** Registers the project's queries and the stored ones. Only a fault in one of the project's own is fatal. */
  async start(): Promise<void> {
    const { catalog, journal, versions } = this.#context;
    const stored = this.#stored;
    if (journal.store) await stored.load(journal.store);

    const { project, compiler } = catalog.version;
    const others = new Map<string, QuerySource>();
    for (const [name, { text, monitor }] of stored.definitions) {
      // An orphan's answers stay, so that a start with the wrong project costs nothing.
      if (text !== undefined && !stored.isOrphaned(name))
        others.set(name, { name, text, monitor, limits: project.limits });
    }
    const own: CompiledQuery[] = [];
    for (const { name, source } of project.queries) {
      if (!stored.isOwn(name, source)) continue;
      const query = compiler.compile(name, source);
      if (query.histories.length > 0) {
        this.oneShots.push(name);
        others.delete(name);
        continue;
      }
      own.push(query);
      others.set(name, source);
    }
    const rebuilt = new Map<number, Version | undefined>([[catalog.version.number, catalog.version]]);
    const rebuild: Rebuild = async (number) => {
      if (!rebuilt.has(number)) rebuilt.set(number, await versions?.rebuild(number));
      return rebuilt.get(number);
    };
    const started = new Set<string>();
    for (const query of withUpstream(project, compiler, own)) {
      // One that reads a query which has been replaced or removed must be compiled against what there is.
      const readsOwn = queriesReadBy(query).every((name) => started.has(name));
      if (query.isBuiltIn) started.add(query.name);
      if (!own.includes(query) || !readsOwn) continue;
      await this.#takeUp(catalog.candidateOf(query), rebuild);
      started.add(query.name);
      others.delete(query.name);
    }
    // Which of the others read which shows only when they compile, so they are tried for as long as any gets on.
    for (let left = Infinity; others.size < left;) {
      left = others.size;
      for (const [name, source] of others) if (await this.#try(name, source, rebuild)) others.delete(name);
    }
  }

  assertIsNotDormant(name: string): void {
    const dormant = this.dormant.get(name);
    if (!dormant) return;
    const { message, hint } = dormancyOf(dormant);
    throw new OntideError('invalid', message, undefined, hint);
  }

  /** What `registerText` would register. It changes nothing. */
  candidatesFor(source: QuerySource, checkName: (name: string) => void): Candidate[] {
    const { catalog, queries } = this.#context;
    const running = queries.registered.filter(({ shared }) => !shared.ending).map(({ query }) => query);
    const candidates = catalog.withStreams(catalog.newStreamsIn(source)).candidates(source, running);
    for (const candidate of candidates) {
      checkName(candidate.timeline.query.name);
      queries.assertFits(candidate);
    }
    return candidates;
  }

  /** The other queries of a script are registered too, under their own names, once all have compiled. */
  async registerText(source: QuerySource, checkName: (name: string) => void): Promise<RegisteredQuery> {
    const { addStream, catalog, journal, queries } = this.#context;
    const { name } = source;
    const candidates = this.candidatesFor(source, checkName);
    for (const stream of catalog.newStreamsIn(source)) {
      await storeStream(journal, stream);
      addStream(stream);
    }
    try {
      for (const candidate of candidates) {
        const { query } = candidate.timeline;
        if (!this.#runsAlready(query, query.name === name)) await this.register(candidate);
      }
    } finally {
      await this.#removeUnreadParts();
    }
    return queries.get(name);
  }

  async register(candidate: Candidate): Promise<RegisteredQuery> {
    const { timeline } = candidate;
    const { name, source } = timeline.query;
    const commit = (after: number, writes: readonly Write[]): Promise<void> =>
      this.#make([this.#stored.define(name, source, after, timeline)], [...this.#stored.clearing(name), ...writes]);
    this.#stored.watch(name, timeline);
    const entry = await this.#context.queries.register({ ...candidate, commit });
    this.dormant.delete(name);
    return entry;
  }

  async remove(nameOrAlias: string): Promise<void> {
    const { queries } = this.#context;
    const isStored = this.#stored.definitions.get(nameOrAlias)?.text !== undefined || this.dormant.has(nameOrAlias);
    if (isStored && !queries.has(nameOrAlias)) return this.#forget(nameOrAlias);
    const { name } = queries.get(nameOrAlias).query;
    await queries.remove(name, (writes) => this.#make([this.#stored.remove(name)], writes));
    await this.#removeUnreadParts();
  }

  /** For a version whose files have been read anew. At any time. */
  editsFor(version: Version): QueryEdits {
    const runsAlready = (query: CompiledQuery): boolean => this.#runsAlready(query, false);
    return queryEdits(version, { ...this.#context, stored: this.#stored, dormant: this.dormant, runsAlready });
  }

  /** Once their version is in force. */
  async edit({ candidates, orphans, oneShots }: QueryEdits): Promise<void> {
    const { catalog, queries } = this.#context;
    this.#stored.follow(catalog.version.project);
    this.oneShots = [...oneShots];
    for (const candidate of candidates) await this.register(candidate);
    for (const name of this.dormant.keys()) if (this.#stored.isOrphaned(name)) this.dormant.delete(name);
    for (const left = new Set(orphans.filter((name) => queries.has(name))); left.size > 0;) {
      const name = [...left].find((each) => queries.readersOf(each).length === 0) ?? [...left][0];
      const entry = queries.get(name);
      await entry.letFinish();
      // Its answers stay, as between runs, so that a file which is gone for a while costs nothing.
      await queries.remove(name, () => Promise.resolve());
      await entry.shared.ledger?.close();
      left.delete(name);
    }
  }

  /** One commit has the version, and where it takes effect in each timeline. */
  async change(version: Version, timelines: ReadonlyMap<Timeline, readonly SavedEra[]>): Promise<void> {
    const { queries, versions } = this.#context;
    if (!versions) return;
    const changed = new Map<string, readonly SavedEra[]>();
    for (const { timeline, query } of queries.registered) {
      const eras = timelines.get(timeline);
      if (eras) changed.set(query.name, eras);
    }
    const advances = [...changed].map(([name, eras]) => this.#stored.advance(name, eras));
    await this.#make([versions.add(version, this.#stored.versionsNeeded(changed)), ...advances]);
  }

  /** For a timeline that changes under the same version. */
  advance(name: string, eras: readonly SavedEra[]): Promise<void> {
    return this.#make([this.#stored.advance(name, eras)]);
  }

  async #make(amendments: readonly Amendment[], others: readonly Write[] = []): Promise<void> {
    await this.#context.journal.commit([...amendments.flatMap(({ writes }) => writes), ...others]);
    for (const { made } of amendments) made();
  }

  /** A view or an output that a new text leaves as it was keeps its state. The one that was asked for by name must show the new text. */
  #runsAlready(query: CompiledQuery, isNamed: boolean): boolean {
    const { queries } = this.#context;
    const old = query.stages.parsed.relational && queries.has(query.name) ? queries.get(query.name) : undefined;
    if (!old || old.shared.ending || (isNamed && old.query.source.text !== query.source.text)) return false;
    const meaning = ({ program, alias, stages }: CompiledQuery): string =>
      planText([alias, stages.parsed.relational, stages.parsed.plan, program.operator, program.order]);
    return meaning(old.query) === meaning(query);
  }

  async #removeUnreadParts(): Promise<void> {
    const { queries } = this.#context;
    const isUnread = ({ query }: RegisteredQuery): boolean =>
      isPart(query) && queries.readersOf(query.name).length === 0;
    const unread = queries.registered.find(isUnread);
    if (unread) await this.remove(unread.query.name);
  }

  /** For one that is not running. */
  async #forget(name: string): Promise<void> {
    await this.#make([this.#stored.remove(name)], forgetting(name));
    this.dormant.delete(name);
  }

  async #try(name: string, source: QuerySource, rebuild: Rebuild): Promise<boolean> {
    try {
      await this.#takeUp(this.#context.catalog.candidate(name, source), rebuild);
      this.dormant.delete(name);
      return true;
    } catch (error) {
      if (!(error instanceof OntideError) || error.code === 'io') throw error;
      this.dormant.set(name, { name, text: source.text, fault: error });
      return false;
    }
  }

  /** A query goes on from its last stored instant, even if its text has been edited. */
  async #takeUp(candidate: Candidate, rebuild: Rebuild): Promise<void> {
    const { catalog, deployments, network, journal, queries } = this.#context;
    const { timeline } = candidate;
    const { query } = timeline;
    const { name } = query;
    const definition = this.#stored.definitions.get(name);
    if (!journal.store || definition?.text === undefined) return void (await this.register(candidate));
    const progress = await queries.storedProgress(name);
    const after = Math.max(definition.after, progress ?? -Infinity);
    // A view keeps its checkpoint when others in its file are edited, and so does a monitor's output.
    const isUnchanged =
      isWrittenAs(definition, query.source) ||
      (query.source.monitor
        ? (await readCheckpoint(journal.store, name, query.program)) !== undefined
        : isSameView(name, query.source, definition.text));
    if (!isUnchanged) {
      return void (await this.register(progress === undefined ? candidate : { ...candidate, after }));
    }

    const planOf = async (number: number): Promise<Program> => {
      const version = await rebuild(number);
      try {
        return version && version !== catalog.version ? timeline.recipe(version).program : query.program;
      } catch (error) {
        // Its documents do not go with today's mappings.
        if (!(error instanceof OntideError)) throw error;
        return query.program;
      }
    };
    await timeline.restore(this.#stored.erasOf(name), after, planOf, (id) => deployments.feedFor(name, id));
    const { number } = catalog.version;
    const isBehind = timeline.version < number;
    if (isBehind) {
      const isSamePlan = fingerprintOf(timeline.era.program) === fingerprintOf(query.program);
      timeline.advance(
        network.frontier.closedUpTo(timeline),
        number,
        query,
        isSamePlan ? undefined : new Era(query.program),
      );
    }
    if (isBehind || this.#stored.isEdited(name)) {
      await this.#make([this.#stored.define(name, query.source, definition.after, timeline)]);
    }
    this.#stored.watch(name, timeline);
    const checkpoint = await readCheckpoint(journal.store, name, timeline.erasFrom(after)[0].program);
    await queries.register({ ...candidate, after, checkpoint, resume: true });
  }
}
