// A running project, as the server and the library see it: rows come in, from pushes and from files that grow, and
// answers go out to subscribers. Whatever changes it waits its turn, so that every query sees one order of events.

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { reportOn, type OntologyReport } from '../../ontology/report.js';
import { MemoryLog } from '../../store/memory-log.js';
import { RowLog } from '../../store/row-log.js';
import type { Store } from '../../store/store.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import { FIRST_VERSION } from '../answers/answer-text.js';
import { millisToTicks, type WallClock } from '../clock.js';
import { oneShot, type OneShot, type OneShotOptions, type OneShotSetting } from '../one-shot/one-shots.js';
import { compilerFor, compileWarnings, mappingChecks } from '../compilation.js';
import { Definitions, dormancyOf, type DormantQuery } from '../durable/definitions.js';
import { Journal } from '../durable/journal.js';
import { Receipts, type PushKey, type Receipt } from '../durable/receipts.js';
import { Retention } from '../durable/retention.js';
import { StoredVersions } from '../durable/stored-versions.js';
import { restoreStreams } from '../durable/stream-records.js';
import { openHistory } from '../prehistory.js';
import { Outputs } from '../outputs/outputs.js';
import { LiveWhy } from '../why/from-log.js';
import { Evaluations } from './evaluations.js';
import { Inflow, type Decode, type InflowListeners } from './inflow.js';
import { Intake } from '../intake/intake.js';
import { LiveCatalog } from './live-catalog.js';
import { LiveDocuments } from './live-documents.js';
import { LiveQueries } from './live-queries.js';
import { LiveStream, type StreamStatus } from './live-stream.js';
import { LiveViolations } from './live-violations.js';
import type { Project } from '../project/project.js';
import { checkName } from './names.js';
import type { RegisteredQuery } from './registered-query.js';
import { RetainedRows } from './retained-rows.js';
import { Scheduler } from './scheduler.js';
import type { Subscriber, SubscriptionRequest } from './subscriber.js';
import { Turns } from './turns.js';
import type { Version } from './version.js';

export type { Receipt };

interface ServiceOptions extends InflowListeners {
  readonly clock?: WallClock;
  /** For the newest rows. */
  readonly log?: MemoryLog;
  /** The service closes it. Without one, nothing outlives the process. */
  readonly store?: Store;
  /** The folder of a store to open, unless `store` is that one. */
  readonly dataDir?: string;
}

/** Milliseconds between looks for what `retain` lets go. */
const SWEEP_INTERVAL = 2000;

const CONNECTING_MS = 3000;

export class Service {
  /** The ontologies and static data, to look at and to change. */
  readonly documents: LiveDocuments;
  /** To look at. Changes go through the service. */
  readonly queries: Pick<LiveQueries, 'get' | 'registered' | 'readersOf' | 'warningsOf'>;
  /** The built-in query, which `queries` leaves out. */
  readonly violations: Pick<LiveViolations, 'isNamed' | 'standing' | 'look'>;
  /** Explains the answers of queries. */
  readonly why: LiveWhy;
  /** For one-shot queries. */
  readonly retained: RetainedRows;
  /** Publishes the project's outputs, once it is started. */
  readonly outputs: Outputs;
  readonly store: Store | undefined;

  readonly #options: ServiceOptions;
  readonly #journal: Journal;
  readonly #definitions: Definitions;
  readonly #retention: Retention;
  readonly #receipts: Receipts;
  readonly #log: RowLog;
  readonly #inflow: Inflow;
  readonly #catalog: LiveCatalog;
  readonly #evaluations: Evaluations;
  readonly #queries: LiveQueries;
  readonly #violations: LiveViolations;
  readonly #streams: readonly LiveStream[];
  readonly #scheduler = new Scheduler();
  readonly #stop = new AbortController();
  readonly #turns: Turns;

  private constructor(version: Version, versions: StoredVersions | undefined, options: ServiceOptions) {
    const { project, compiler } = version;
    const { clock = Date.now, onFault } = options;
    const names = project.streams.map(({ source }) => source.name);
    const log = new RowLog(options.log ?? new MemoryLog(), options.store, names);
    const intakes = project.streams.map(
      (stream) => new Intake(stream, clock, mappingChecks(project, compiler, stream.source.name)),
    );
    this.#options = options;
    this.store = options.store;
    this.#log = log;
    this.#receipts = new Receipts(clock);
    this.#journal = new Journal(options.store, {
      rollBack: () => this.#inflow.rollBack(),
      onRefusal: (fault) => options.onWarning?.(fault),
    });
    this.#turns = new Turns(this.#journal, this.#stop.signal);
    this.#streams = intakes.map((intake) => new LiveStream(intake, clock));
    const { tick } = project.catalog;
    this.#catalog = new LiveCatalog(version);
    const inTurn = (change: () => Promise<void>): void => this.#inBackground('the row log', change);
    this.#evaluations = new Evaluations({
      log,
      intakes,
      clock,
      tick,
      scheduler: this.#scheduler,
      followsClock: (name) => this.#stream(name).followsClock,
      inTurn,
      onFault: (error, query) => onFault?.(error, `query ${query}`),
    });
    this.#inflow = new Inflow(this.#streams, this.#evaluations, {
      ...options,
      clock,
      tick,
      signal: this.#stop.signal,
      journal: this.#journal,
      receipts: this.#receipts,
      inTurnAhead: this.#turns.takeAhead,
    });
    this.queries = this.#queries = new LiveQueries({
      evaluations: this.#evaluations,
      catalog: this.#catalog,
      scheduler: this.#scheduler,
      store: options.store,
      clock,
      tick,
      inTurn,
    });
    const parts = { queries: this.#queries, evaluations: this.#evaluations, journal: this.#journal };
    this.#definitions = new Definitions({ ...parts, catalog: this.#catalog, versions });
    this.#retention = new Retention({ ...parts, intakes, log });
    this.violations = this.#violations = new LiveViolations({
      catalog: this.#catalog,
      queries: this.#queries,
      evaluations: this.#evaluations,
      scheduler: this.#scheduler,
      inTurn: this.#turns.take,
      inBackground: (change) => this.#inBackground('query violations', change),
    });
    this.retained = new RetainedRows({
      log,
      store: options.store,
      streams: this.#streams,
      evaluations: this.#evaluations,
      inTurn: this.#turns.take,
    });
    this.outputs = new Outputs(project.outputs, {
      store: options.store,
      onWarning: options.onWarning,
      subscribe: (request, subscriber) => this.subscribe(request, subscriber),
      beginningOf: (name) => (this.#violations.isNamed(name) ? undefined : this.#queries.get(name).beginning),
    });
    this.why = new LiveWhy({
      log,
      clock,
      evaluations: this.#evaluations,
      streams: this.#streams,
      version: () => this.version,
      inTurn: this.#turns.take,
    });
    this.documents = new LiveDocuments(this.#catalog, this.#violations, {
      evaluations: this.#evaluations,
      scheduler: this.#scheduler,
      inTurn: this.#turns.take,
      persist: (next, timelines) => this.#definitions.change(next, timelines),
      isRegistered: (timeline) => this.#queries.registered.some((entry) => entry.timeline === timeline),
    });
  }

  /** The one in force, with its ontology, tables and compiler. */
  get version(): Version {
    return this.#catalog.version;
  }

  get project(): Project {
    return this.version.project;
  }

  /** Registers the project's queries, and goes on from what the store has. Nothing is read or timed until `start`. */
  static async open(project: Project, options: ServiceOptions = {}): Promise<Service> {
    let { store } = options;
    try {
      if (!store && options.dataDir !== undefined) {
        store = await (await import('../../store/open.js')).openStore(options.dataDir, { tick: project.catalog.tick });
      }
      return await Service.#resume(project, { ...options, store });
    } catch (error) {
      await Promise.allSettled([store?.close(), project.close()]);
      throw error;
    }
  }

  static async #resume(project: Project, options: ServiceOptions): Promise<Service> {
    const { store } = options;
    for (const { source } of project.streams) await store?.declare(source);
    const versions = store && (await StoredVersions.open(store, project));
    const version = (await versions?.resume()) ?? { number: FIRST_VERSION, project, compiler: compilerFor(project) };
    const service = new Service(version, versions, options);
    if (store)
      await Promise.all([restoreStreams(store, service.#streams, service.#log), service.#receipts.restore(store)]);
    try {
      for (const { intake } of service.#streams) {
        const history = await openHistory(intake.definition, options.badRows);
        if (history) service.#log.prepend(intake.name, { history, boundary: () => intake.earliest });
      }
      await service.#turns.take(() => service.#definitions.start());
      await service.#turns.take(() => service.#violations.review());
    } catch (error) {
      await service.close();
      throw error;
    }
    return service;
  }

  /** Reads the streams' files, and resolves when they are caught up. From then on it follows them. */
  async start(): Promise<void> {
    const caughtUp = this.#inflow.start();
    if (this.#retention.isWanted) void this.#keepSweeping();
    // Static data is checked beside the service's other work, since a large model takes a while.
    const checked = this.#violations
      .warnings(this.version)
      .then((all) => all.forEach((each) => this.#options.onWarning?.(each)));
    await Promise.all([caughtUp, checked]);
  }

  /** After `start`. What is sent to a database or broker before it is followed may never come, so it is worth a short wait. */
  async connected(): Promise<void> {
    const isConnecting = ({ intake, isBehind, outage, fault }: LiveStream): boolean =>
      intake.definition.connector !== undefined && isBehind && (outage ?? fault) === undefined;
    const deadline = Date.now() + CONNECTING_MS;
    while (this.#streams.some(isConnecting) && Date.now() < deadline && !this.#stop.signal.aborted) await sleep(10);
  }

  /** About the project and its registered queries. */
  get warnings(): Diagnostic[] {
    const queries = this.#queries.registered.map(({ query }) => query);
    return [
      ...compileWarnings(this.project, this.version.compiler, queries),
      ...[...this.dormant.values()].map(dormancyOf),
      ...this.#definitions.oneShots.map((name) => ({
        message: `query ${name} reads a stream's whole history, so it is not registered`,
        hint: 'Send its text to /sparql.',
      })),
    ];
  }

  /** By name, the stored queries that no longer compile. They are not among `queries`. */
  get dormant(): ReadonlyMap<string, DormantQuery> {
    return this.#definitions.dormant;
  }

  get ontologyReport(): OntologyReport {
    const queries = this.queries.registered.map(({ query }) => query);
    return reportOn(this.version.compiler.usages, queries);
  }

  /** Those of the project, then the outputs of queries. */
  get streams(): StreamStatus[] {
    const outputs = this.#evaluations.outputs.map((output) => output.status(this.project.catalog.tick));
    const error = this.#journal.fault?.message;
    const own = this.#streams.map(({ status }) => (error === undefined ? status : { ...status, ready: false, error }));
    return [...own, ...outputs, ...this.#violations.statusAtRest];
  }

  /** Resolves once the rows are durable. Under a key that it has seen, it gives the first receipt again. */
  async push(name: string, decode: Decode, watermark?: string | Date, key?: PushKey): Promise<Receipt> {
    return this.#inflow.push(this.#stream(name), decode, watermark, key);
  }

  async announce(name: string, time: string | Date): Promise<StreamStatus> {
    return this.#inflow.announce(this.#stream(name), time);
  }

  /** Writes a folder that opens as a store, with all that has been acknowledged. The service goes on meanwhile. */
  async backup(folder: string): Promise<void> {
    if (this.store) return this.store.backup(folder);
    throw new OntideError('invalid', 'nothing is stored, so there is no backup', undefined, 'Serve with --data-dir.');
  }

  /** Drops from the store what `retain` lets go. A timer calls this. */
  async sweep(): Promise<void> {
    // A new plan must find the same rows after a crash as it was filled from.
    const { done } = await this.#turns.take(() => ({
      done: this.documents.isChanging ? undefined : this.#retention.sweep(),
    }));
    await done;
  }

  readClock(): Promise<void> {
    return this.#inflow.readClock();
  }

  /** A text that does not compile leaves a query of the same name as it was. */
  register(name: string, text: string): Promise<{ entry: RegisteredQuery; replaced: boolean }> {
    return this.#turns.take(async () => {
      checkName(name, 'a query');
      this.#violations.assertIsNot(name);
      this.#violations.reviewSoon();
      const replaced = this.#queries.has(name) || this.dormant.has(name);
      const entry = await this.#definitions.register(this.#catalog.candidate(name, { name, text }));
      this.outputs.review();
      return { entry, replaced };
    });
  }

  remove(name: string): Promise<void> {
    return this.#turns.take(() => {
      this.#violations.assertIsNot(name);
      this.#violations.reviewSoon();
      return this.#definitions.remove(name);
    });
  }

  /** Compiles a query to be answered once. It waits for no turn, and holds up no other. */
  query(text: string, options?: OneShotOptions): OneShot {
    const { clock = Date.now } = this.#options;
    const setting: OneShotSetting = {
      compile: (source, graphs) => ({ query: this.#catalog.compileOnce(source, graphs), version: this.version.number }),
      retained: this.retained,
      now: () => millisToTicks(clock(), this.project.catalog.tick),
      signal: this.#stop.signal,
    };
    return oneShot(text, setting, options);
  }

  /** Gives the way to end the subscription. */
  subscribe(request: SubscriptionRequest, subscriber: Subscriber): Promise<() => void> {
    return this.#turns.take(() => {
      if ('query' in request) this.#definitions.assertIsNotDormant(request.query);
      return this.#violations.subscribe(request, subscriber);
    });
  }

  /** Resolves when every instant that is complete has been given to its subscribers. */
  async settled(): Promise<void> {
    // A push that was started but not awaited reaches its turn within this one.
    await nextTurn();
    await this.documents.settled();
    // What a query gives is a change for those downstream, which gives them work.
    let change;
    do {
      change = this.#turns.last;
      await change;
      await this.#journal.settled();
      await this.#scheduler.settled();
    } while (change !== this.#turns.last);
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await this.outputs.close();
    await this.#turns.last;
    await this.#journal.settled();
    await this.#queries.close();
    await this.documents.settled();
    await this.#inflow.stopped();
    this.#journal.close();
    await this.#log.close();
    await this.project.close();
    await this.store?.close();
  }

  async #keepSweeping(): Promise<void> {
    const { signal } = this.#stop;
    while (await sleep(SWEEP_INTERVAL, true, { signal, ref: false }).catch(() => false)) {
      await this.sweep().catch((error: unknown) => {
        // A store that refuses says so elsewhere.
        if (!signal.aborted && !(error instanceof OntideError)) this.#options.onFault?.(error, 'retain');
      });
    }
  }

  #stream(name: string): LiveStream {
    const stream = this.#streams.find(({ intake }) => intake.name === name);
    if (stream) return stream;
    if (this.#evaluations.output(name) ?? this.#violations.isNamed(name)) {
      const hint = 'Push to a stream that the query reads.';
      throw new OntideError(
        'invalid',
        `stream ${name} is the output of a query, which alone writes to it`,
        undefined,
        hint,
      );
    }
    const names = this.#streams.map(({ intake }) => intake.name);
    throw new OntideError('unknown', `unknown stream ${name}`, undefined, choices('This project has', name, names));
  }

  #inBackground(what: string, change: () => Promise<void>): void {
    if (!this.#stop.signal.aborted)
      this.#turns.take(change).catch((error: unknown) => this.#options.onFault?.(error, what));
  }
}
