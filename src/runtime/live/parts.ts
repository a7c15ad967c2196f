// The parts of a live service, and how they are wired to each other.

import type { Source } from '../../plan/catalog.js';
import { MemoryLog } from '../../store/memory-log.js';
import { RowLog } from '../../store/row-log.js';
import type { Store } from '../../store/store.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import type { WallClock } from '../clock.js';
import { Deployments } from '../cluster/follow-deployments.js';
import { mappingChecks } from '../compilation.js';
import { pushedStream } from '../durable/declared-streams.js';
import { Definitions } from '../durable/definitions.js';
import { Journal } from '../durable/journal.js';
import { Receipts } from '../durable/receipts.js';
import { Retention } from '../durable/retention.js';
import type { StoredVersions } from '../durable/stored-versions.js';
import { Intake, type MappingChecks } from '../intake/intake.js';
import { Outputs } from '../outputs/outputs.js';
import type { Project } from '../project/project.js';
import { LiveWhy } from '../why/from-log.js';
import { ChangeOrder } from './changes/change-order.js';
import { LiveDocuments } from './changes/live-documents.js';
import { Network } from './network/network.js';
import { LiveCatalog } from './queries/live-catalog.js';
import { LiveViolations } from './queries/live-violations.js';
import { Registry } from './queries/registry.js';
import { Scheduler } from './scheduler.js';
import { Inflow, type InflowListeners } from './streams/inflow.js';
import { LiveStream } from './streams/live-stream.js';
import { RetainedRows } from './streams/retained-rows.js';
import { Seating } from './subscribers/seating.js';
import type { Subscriber, SubscriptionRequest } from './subscribers/subscriber.js';
import { Subscriptions } from './subscribers/subscriptions.js';
import { Turns } from './turns.js';
import type { Version } from './version.js';

export interface ServiceOptions extends InflowListeners {
  readonly clock?: WallClock;
  /** For the newest rows. */
  readonly log?: MemoryLog;
  /** The service closes it. Without one, nothing outlives the process. */
  readonly store?: Store;
  /** The folder of a store to open, unless `store` is that one. */
  readonly dataDir?: string;
}

/** Those of whichever mappings are in force. */
function checksFollowing(catalog: LiveCatalog, stream: string): MappingChecks {
  const make = ({ project, compiler }: Version): MappingChecks & Pick<Project, 'rules'> => ({
    ...mappingChecks(project, compiler, stream),
    rules: project.rules,
  });
  let made = make(catalog.version);
  const current = (): MappingChecks =>
    made.rules === catalog.version.project.rules ? made : (made = make(catalog.version));
  return { countUnmapped: (rows) => current().countUnmapped(rows), findInvalid: (rows) => current().findInvalid(rows) };
}

export class Parts {
  readonly journal: Journal;
  readonly definitions: Definitions;
  readonly deployments: Deployments;
  readonly order = new ChangeOrder();
  readonly retention: Retention;
  readonly receipts: Receipts;
  readonly log: RowLog;
  readonly inflow: Inflow;
  readonly catalog: LiveCatalog;
  readonly network: Network;
  readonly queries: Registry;
  readonly subscriptions: Subscriptions;
  readonly violations: LiveViolations;
  /** Other parts hold this very list, and that of the intakes, so they see the streams that are added. */
  readonly streams: LiveStream[];
  readonly scheduler = new Scheduler();
  readonly stop = new AbortController();
  /** Ends the reading of sources, while what has been read is still worked off. */
  readonly halt = new AbortController();
  readonly turns: Turns;
  readonly documents: LiveDocuments;
  readonly why: LiveWhy;
  readonly retained: RetainedRows;
  readonly outputs: Outputs;
  readonly #options: ServiceOptions;

  constructor(version: Version, versions: StoredVersions | undefined, options: ServiceOptions) {
    const { project } = version;
    const { clock = Date.now, onFault } = options;
    const names = project.streams.map(({ source }) => source.name);
    const unread = project.flink.streams;
    const log = new RowLog(options.log ?? new MemoryLog(), options.store, names);
    this.catalog = new LiveCatalog(version);
    const intakes = project.streams.map(
      (stream) => new Intake(stream, clock, checksFollowing(this.catalog, stream.source.name)),
    );
    this.#options = options;
    this.log = log;
    this.receipts = new Receipts(clock);
    this.journal = new Journal(options.store, {
      rollBack: () => this.inflow.rollBack(),
      onRefusal: (fault) => options.onWarning?.(fault),
    });
    this.turns = new Turns(this.journal, this.stop.signal);
    this.streams = intakes.map((intake) => new LiveStream(intake, clock, unread.includes(intake.name)));
    const { tick } = project.catalog;
    const inTurn = (change: () => Promise<void>): void => this.#inBackground('the row log', change);
    this.network = new Network({
      log,
      intakes,
      clock,
      tick,
      scheduler: this.scheduler,
      badRows: options.badRows,
      unread,
      followsClock: (name) => this.stream(name).followsClock,
      inTurn,
      onFault: (error, query) => onFault?.(error, `query ${query}`, { query }),
    });
    this.inflow = new Inflow(this.streams, this.network, {
      ...options,
      clock,
      tick,
      signal: this.halt.signal,
      journal: this.journal,
      receipts: this.receipts,
      inTurnAhead: this.turns.takeAhead,
    });
    const running = {
      network: this.network,
      catalog: this.catalog,
      scheduler: this.scheduler,
      store: options.store,
      clock,
      tick,
      inTurn,
    };
    const seating = new Seating(running);
    this.queries = new Registry({ ...running, deployments: () => this.deployments }, seating);
    this.subscriptions = new Subscriptions(running, this.queries, seating);
    const parts = { queries: this.queries, network: this.network, journal: this.journal };
    const { order } = this;
    const deployments = (this.deployments = new Deployments({
      ...parts,
      catalog: this.catalog,
      order,
      signal: this.stop.signal,
      inTurn: this.turns.take,
      persist: (name, eras) => this.definitions.advance(name, eras),
      onWarning: options.onWarning,
      onFault,
    }));
    const addStream = (source: Source): void => {
      const intake = new Intake(pushedStream(source, tick), clock, checksFollowing(this.catalog, source.name));
      if (options.store) log.resume(source.name, { watermark: -Infinity, rows: [], source: options.store });
      intakes.push(intake);
      this.streams.push(new LiveStream(intake, clock));
      this.catalog.addStream(source);
      this.inflow.followClock();
    };
    this.definitions = new Definitions({ ...parts, catalog: this.catalog, versions, addStream, deployments });
    this.retention = new Retention({ ...parts, intakes, log });
    this.violations = new LiveViolations({
      catalog: this.catalog,
      queries: this.queries,
      subscriptions: this.subscriptions,
      network: this.network,
      scheduler: this.scheduler,
      inTurn: this.turns.take,
      inBackground: (change) => this.#inBackground('query violations', change),
    });
    this.retained = new RetainedRows({
      log,
      store: options.store,
      streams: this.streams,
      network: this.network,
      inTurn: this.turns.take,
    });
    this.outputs = new Outputs(project.outputs, {
      store: options.store,
      onWarning: options.onWarning,
      subscribe: (request, subscriber) => this.subscribe(request, subscriber),
      beginningOf: (name) => (this.violations.isNamed(name) ? undefined : this.queries.get(name).beginning),
    });
    this.why = new LiveWhy({
      log,
      clock,
      network: this.network,
      streams: this.streams,
      version: () => this.catalog.version,
      inTurn: this.turns.take,
    });
    this.documents = new LiveDocuments(this.catalog, this.violations, {
      network: this.network,
      scheduler: this.scheduler,
      inTurn: this.turns.take,
      definitions: this.definitions,
      deployments,
      order,
      persist: (next, timelines) => this.definitions.change(next, timelines),
      isRegistered: (timeline) => this.queries.registered.some((entry) => entry.timeline === timeline),
      stopped: () => this.queries.registered.map(({ shared }) => shared).filter(({ ending }) => ending),
    });
  }

  /** Gives the way to end the subscription. */
  subscribe(request: SubscriptionRequest, subscriber: Subscriber): Promise<() => void> {
    return this.turns.take(() => {
      if ('query' in request) this.definitions.assertIsNotDormant(request.query);
      return this.violations.subscribe(request, subscriber);
    });
  }

  stream(name: string): LiveStream {
    const stream = this.streams.find(({ intake }) => intake.name === name);
    if (stream) return stream;
    if (this.network.graph.output(name) ?? this.violations.isNamed(name)) {
      const hint = 'Push to a stream that the query reads.';
      throw new OntideError(
        'invalid',
        `stream ${name} is the output of a query, which alone writes to it`,
        undefined,
        hint,
      );
    }
    const names = this.streams.map(({ intake }) => intake.name);
    throw new OntideError('unknown', `unknown stream ${name}`, undefined, choices('This project has', name, names));
  }

  #inBackground(what: string, change: () => Promise<void>): void {
    if (!this.stop.signal.aborted)
      this.turns.take(change).catch((error: unknown) => this.#options.onFault?.(error, what));
  }
}
