// A running project, as the server and the library see it: rows come in, from pushes and from files that grow, and
// answers go out to subscribers. Whatever changes it waits its turn, so that every query sees one order of events.

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { reportOn, type OntologyReport } from '../../ontology/report.js';
import type { MonitorSettings } from '../../plan/catalog.js';
import type { Store } from '../../store/store.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { pause } from '../../waiting/pause.js';
import { FIRST_VERSION } from '../answers/answer-text.js';
import { millisToTicks } from '../clock.js';
import type { Deployments } from '../cluster/follow-deployments.js';
import type { NewJob } from '../cluster/replace-jobs.js';
import { compilerFor, compileWarnings } from '../compilation.js';
import type { Receipt } from '../contract.js';
import { withStoredStreams } from '../durable/declared-streams.js';
import { dormancyOf, type DormantQuery } from '../durable/definitions.js';
import type { PushKey } from '../durable/receipts.js';
import { StoredVersions } from '../durable/stored-versions.js';
import { restoreStreams } from '../durable/stream-records.js';
import { oneShot, type OneShot, type OneShotOptions, type OneShotSetting } from '../one-shot/one-shots.js';
import type { Outputs } from '../outputs/outputs.js';
import { openHistory } from '../prehistory.js';
import { needsRestart } from '../project/open-sources.js';
import type { Project } from '../project/project.js';
import type { LiveWhy } from '../why/from-log.js';
import type { Edit, LiveDocuments } from './changes/live-documents.js';
import { checkName } from './names.js';
import { Parts, type ServiceOptions } from './parts.js';
import { Inspector } from './queries/inspector.js';
import type { LiveViolations } from './queries/live-violations.js';
import type { RegisteredQuery } from './queries/registered-query.js';
import type { Registry } from './queries/registry.js';
import { sentText } from './queries/sent-text.js';
import { waitUntil } from './scheduler.js';
import type { Decode } from './streams/inflow.js';
import type { LiveStream, StreamStatus } from './streams/live-stream.js';
import { Mending } from './streams/mending.js';
import type { RetainedRows } from './streams/retained-rows.js';
import type { Subscriber, SubscriptionRequest } from './subscribers/subscriber.js';
import type { Subscriptions } from './subscribers/subscriptions.js';
import type { Version } from './version.js';

interface Registration {
  readonly entry: RegisteredQuery;
  readonly replaced: boolean;
  /** The Flink jobs that it has started, if any. */
  readonly jobs?: readonly NewJob[];
}

/** Milliseconds between looks for what `retain` lets go. */
const SWEEP_INTERVAL = 2000;

const CONNECTING_MS = 3000;

export class Service {
  /** The ontologies and static data, to look at and to change. */
  readonly documents: LiveDocuments;
  /** To look at. Changes go through the service. */
  readonly queries: Pick<Registry, 'get' | 'registered' | 'readersOf' | 'warningsOf'>;
  readonly subscriptions: Pick<Subscriptions, 'texts'>;
  /** The built-in query, which `queries` leaves out. */
  readonly violations: Pick<LiveViolations, 'isNamed' | 'standing' | 'look'>;
  /** How the queries that are deployed to a cluster are doing. */
  readonly deployments: Pick<Deployments, 'statusOf' | 'holdOn'>;
  /** Explains the answers of queries. */
  readonly why: LiveWhy;
  /** Checks texts, and lists the vocabulary. */
  readonly inspector: Inspector;
  readonly rejected: Mending;
  /** For one-shot queries. */
  readonly retained: RetainedRows;
  /** Publishes the project's outputs, once it is started. */
  readonly outputs: Outputs;
  readonly store: Store | undefined;
  /** Why the project's files, as they are now, are not what runs. A `Watcher` keeps it. */
  editFault: Diagnostic | undefined;

  readonly #options: ServiceOptions;
  readonly #parts: Parts;

  private constructor(version: Version, versions: StoredVersions | undefined, options: ServiceOptions) {
    const parts = (this.#parts = new Parts(version, versions, options));
    this.#options = options;
    this.store = options.store;
    this.documents = parts.documents;
    this.queries = parts.queries;
    this.subscriptions = parts.subscriptions;
    this.violations = parts.violations;
    this.deployments = parts.deployments;
    this.why = parts.why;
    this.inspector = new Inspector(parts.catalog, parts.queries, parts.subscriptions, parts.scheduler);
    this.rejected = new Mending(parts.inflow, (name) => parts.stream(name));
    this.retained = parts.retained;
    this.outputs = parts.outputs;
  }

  /** The one in force, with its ontology, tables and compiler. */
  get version(): Version {
    return this.#parts.catalog.version;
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

  static async #resume(loaded: Project, options: ServiceOptions): Promise<Service> {
    const { store } = options;
    const project = store ? await withStoredStreams(loaded, store) : loaded;
    for (const { source } of project.streams) await store?.declare(source);
    const versions = store && (await StoredVersions.open(store, project));
    const version = (await versions?.resume()) ?? {
      number: FIRST_VERSION,
      project,
      written: project,
      compiler: compilerFor(project),
    };
    const service = new Service(version, versions, options);
    if (store)
      await Promise.all([
        restoreStreams(store, service.#parts.streams, service.#parts.log),
        service.#parts.receipts.restore(store),
      ]);
    try {
      for (const { intake, isUnread } of service.#parts.streams) {
        const history = isUnread ? undefined : await openHistory(intake.definition, options.badRows);
        if (history) service.#parts.log.prepend(intake.name, { history, boundary: () => intake.earliest });
      }
      await service.#parts.deployments.open();
      await service.#parts.turns.take(() => service.#parts.definitions.start());
      await service.#parts.turns.take(() => service.#parts.violations.review());
    } catch (error) {
      await service.close();
      throw error;
    }
    return service;
  }

  /** Reads the streams' files, and resolves when they are caught up. From then on it follows them. */
  async start(): Promise<void> {
    const caughtUp = this.#parts.inflow.start();
    this.#parts.deployments.start();
    if (this.#parts.retention.isWanted) void this.#keepSweeping();
    // Static data is checked beside the service's other work, since a large model takes a while.
    const checked = this.#parts.violations
      .warnings(this.version)
      .then((all) => all.forEach((each) => this.#options.onWarning?.(each)));
    await Promise.all([caughtUp, checked]);
  }

  /** After `start`. What is sent to a database or broker before it is followed may never come, so it is worth a short wait. */
  async connected(): Promise<void> {
    const isConnecting = ({ intake, isBehind, outage, fault }: LiveStream): boolean =>
      intake.definition.connector !== undefined && isBehind && (outage ?? fault) === undefined;
    const deadline = Date.now() + CONNECTING_MS;
    while (this.#parts.streams.some(isConnecting) && Date.now() < deadline && !this.#parts.halt.signal.aborted)
      await sleep(10);
  }

  /** About the project and its registered queries. */
  get warnings(): Diagnostic[] {
    const queries = this.#parts.queries.registered.map(({ query }) => query);
    return [
      ...compileWarnings(this.project, this.version.compiler, queries),
      ...this.#parts.queries.registered.flatMap(({ shared }) => this.#parts.queries.clusterWarnings(shared)),
      ...[...this.dormant.values()].map(dormancyOf),
      ...this.#parts.definitions.oneShots.map((name) => ({
        message: `query ${name} reads a stream's whole history, so it is not registered`,
        hint: 'Send its text to /sparql.',
      })),
    ];
  }

  /** By name, the stored queries that no longer compile. They are not among `queries`. */
  get dormant(): ReadonlyMap<string, DormantQuery> {
    return this.#parts.definitions.dormant;
  }

  get ontologyReport(): OntologyReport {
    const queries = this.queries.registered.map(({ query }) => query);
    return reportOn(this.version.compiler.usages, queries);
  }

  /** Those of the project, then the outputs of queries. */
  get streams(): StreamStatus[] {
    const outputs = this.#parts.network.graph.outputs.map((output) => output.status(this.project.catalog.tick));
    const error = this.#parts.journal.fault?.message;
    const own = this.#parts.streams.map(({ status }) =>
      error === undefined ? status : { ...status, ready: false, error },
    );
    return [...own, ...outputs, ...this.#parts.violations.statusAtRest];
  }

  /** Resolves once the rows are durable. Under a key that it has seen, it gives the first receipt again. */
  async push(name: string, decode: Decode, watermark?: string | Date, key?: PushKey): Promise<Receipt> {
    return this.#parts.inflow.push(this.#parts.stream(name), decode, watermark, key);
  }

  async announce(name: string, time: string | Date): Promise<StreamStatus> {
    return this.#parts.inflow.announce(this.#parts.stream(name), time);
  }

  /** Writes a folder that opens as a store, with all that has been acknowledged. The service goes on meanwhile. */
  async backup(folder: string): Promise<void> {
    if (this.store) return this.store.backup(folder);
    throw new OntideError('invalid', 'nothing is stored, so there is no backup', undefined, 'Serve with --data-dir.');
  }

  /** Drops from the store what `retain` lets go. A timer calls this. */
  async sweep(): Promise<void> {
    // A new plan must find the same rows after a crash as it was filled from.
    const { done } = await this.#parts.turns.take(() => ({
      done: this.documents.isChanging ? undefined : this.#parts.retention.sweep(),
    }));
    await done;
  }

  readClock(): Promise<void> {
    return this.#parts.inflow.readClock();
  }

  /** A text that does not compile leaves a query of the same name as it was. */
  register(name: string, text: string, settings?: MonitorSettings): Promise<Registration> {
    const { definitions, deployments, order, queries, turns, violations } = this.#parts;
    const check = (each: string): void => {
      checkName(each, 'a query');
      violations.assertIsNot(each);
    };
    const register = async (): Promise<Registration> => {
      check(name);
      violations.reviewSoon();
      const replaced = queries.has(name) || this.dormant.has(name);
      const entry = await definitions.registerText(sentText(name, text, this.project.limits, settings), check);
      this.outputs.review();
      return { entry, replaced };
    };
    if (!deployments.areThere) return turns.take(register);
    // No stream waits while a cluster takes a job.
    return order.take(() => {
      check(name);
      const candidates = definitions.candidatesFor(sentText(name, text, this.project.limits, settings), check);
      return deployments.through(this.version, candidates, async (jobs) => {
        await jobs.submit([]);
        const made = await turns.take(() => register().finally(() => jobs.adopt()));
        return { ...made, jobs: jobs.started };
      });
    });
  }

  /** Takes up the edits to the project's files. If it rejects, the last good version goes on. */
  async follow(written: Project): Promise<Edit> {
    const published = ({ outputs }: Project): string => JSON.stringify(outputs.map(({ query }) => query));
    if (published(written) !== published(this.project)) throw needsRestart('the queries that are published');
    if (String(written.flink.streams) !== String(this.project.flink.streams)) throw needsRestart('flink.streams');
    const edit = await this.documents.follow(written);
    this.outputs.review();
    return edit;
  }

  remove(name: string): Promise<void> {
    return this.#parts.turns.take(() => {
      this.#parts.violations.assertIsNot(name);
      this.#parts.violations.reviewSoon();
      return this.#parts.definitions.remove(name);
    });
  }

  /** Compiles a query to be answered once. It waits for no turn, and holds up no other. */
  query(text: string, options?: OneShotOptions): OneShot {
    const { clock = Date.now } = this.#options;
    const setting: OneShotSetting = {
      compile: (source, graphs) => ({
        query: this.#parts.catalog.compileOnce(source, graphs),
        version: this.version.number,
      }),
      retained: this.retained,
      now: () => millisToTicks(clock(), this.project.catalog.tick),
      signal: this.#parts.stop.signal,
    };
    return oneShot(sentText('query', text, this.project.limits), setting, options);
  }

  /** Gives the way to end the subscription. */
  subscribe(request: SubscriptionRequest, subscriber: Subscriber): Promise<() => void> {
    return this.#parts.subscribe(request, subscriber);
  }

  /** Resolves when every instant that is complete has been given to its subscribers. */
  async settled(): Promise<void> {
    // A push that was started but not awaited reaches its turn within this one.
    await nextTurn();
    await this.documents.settled();
    // What a query gives is a change for those downstream, which gives them work.
    let change;
    do {
      change = this.#parts.turns.last;
      await change;
      await this.#parts.journal.settled();
      await this.#parts.scheduler.settled();
    } while (change !== this.#parts.turns.last);
  }

  /** Before `close`: reads no more of its sources, and takes up to so many milliseconds to deliver what is complete. */
  async finish(patience: number): Promise<boolean> {
    const { halt, queries, subscriptions } = this.#parts;
    halt.abort();
    let isSettled = false;
    void this.settled().then(() => (isSettled = true));
    const isDelivered = ({ away, unread }: RegisteredQuery): boolean => away.members.size === 0 && unread === 0;
    const isOver = (): boolean =>
      isSettled &&
      [...queries.registered, ...subscriptions.texts].every((entry) => isDelivered(entry) && entry.isWorkedOff);
    await waitUntil(isOver, patience);
    return isOver();
  }

  async close(): Promise<void> {
    this.#parts.halt.abort();
    this.#parts.stop.abort();
    await this.outputs.close();
    await this.#parts.turns.last;
    await this.#parts.journal.settled();
    await this.#parts.queries.close(this.subscriptions.texts);
    await this.documents.settled();
    await this.#parts.deployments.stopped();
    await this.#parts.inflow.stopped();
    this.#parts.journal.close();
    await this.#parts.log.close();
    await this.project.close();
    await this.store?.close();
  }

  async #keepSweeping(): Promise<void> {
    const { signal } = this.#parts.stop;
    while (await pause(SWEEP_INTERVAL, signal, { ref: false })) {
      await this.sweep().catch((error: unknown) => {
        // A store that refuses says so elsewhere.
        if (!signal.aborted && !(error instanceof OntideError)) this.#options.onFault?.(error, 'retain');
      });
    }
  }
}
