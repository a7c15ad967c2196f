// A running project, as the server and the library see it: rows come in, from pushes and from files that grow, and
// answers go out to subscribers. Whatever changes it waits its turn, so that every query sees one order of events.

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { reportOn, type OntologyReport } from '../../ontology/report.js';
import type { Chunk, Clock } from '../../sources/chunk.js';
import type { StreamDefinition } from '../../sources/definition.js';
import type { FollowEvent } from '../../sources/files/stream-files.js';
import { MemoryLog } from '../../store/memory-log.js';
import type { RowLog } from '../../store/row-log.js';
import type { TimedBatch } from '../../values/batch.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import { FIRST_VERSION } from '../answers/answer-text.js';
import type { BadRowReporter } from '../intake/bad-rows.js';
import { millisToTicks, type WallClock } from '../clock.js';
import { compileChosen, compilerFor, compileWarnings, mappingChecks, withUpstream } from '../compilation.js';
import { LiveWhy } from '../why/from-log.js';
import { Evaluations } from './evaluations.js';
import { Followers } from './followers.js';
import { idleMoves, type StreamState } from './idle.js';
import { Intake, type Admission } from '../intake/intake.js';
import { LiveCatalog } from './live-catalog.js';
import { LiveDocuments } from './live-documents.js';
import { LiveQueries } from './live-queries.js';
import { LiveStream, type StreamStatus } from './live-stream.js';
import { LiveViolations } from './live-violations.js';
import type { Project } from '../project/project.js';
import { checkName } from './names.js';
import type { RegisteredQuery } from './registered-query.js';
import { Scheduler } from './scheduler.js';
import { endingFor, type Subscriber, type SubscriptionRequest } from './subscriber.js';
import type { Version } from './version.js';

/** What became of the rows of one push. */
export interface Receipt {
  readonly accepted: number;
  readonly late: number;
  readonly duplicates: number;
  /** For rows given as objects, `line` is the place in their list, from 1. */
  readonly rejected: readonly { readonly line: number; readonly message: string }[];
}

interface ServiceOptions {
  readonly clock?: WallClock;
  readonly log?: RowLog;
  /** For the rows of files. Those of a push are in its receipt. */
  readonly badRows?: BadRowReporter;
  readonly onWarning?: (warning: Diagnostic) => void;
  /** A query or the following of a file has stopped. The rest goes on. */
  readonly onFault?: (error: unknown, what: string) => void;
}

/** Milliseconds between looks at the clock, for streams that are idle or stamped on arrival. */
const CLOCK_INTERVAL = 50;

export class Service {
  /** The ontologies and static data, to look at and to change. */
  readonly documents: LiveDocuments;
  /** To look at. Changes go through the service. */
  readonly queries: Pick<LiveQueries, 'get' | 'registered' | 'readersOf' | 'warningsOf'>;
  /** The built-in query, which `queries` leaves out. */
  readonly violations: Pick<LiveViolations, 'isNamed' | 'standing' | 'look'>;
  /** Explains the answers of queries. */
  readonly why: LiveWhy;

  readonly #options: ServiceOptions;
  readonly #clock: WallClock;
  readonly #catalog: LiveCatalog;
  readonly #evaluations: Evaluations;
  readonly #queries: LiveQueries;
  readonly #violations: LiveViolations;
  readonly #streams: readonly LiveStream[];
  readonly #scheduler = new Scheduler();
  readonly #stop = new AbortController();
  readonly #started: number;
  readonly #followers = new Followers(
    { take: (stream, event) => this.#takeEvent(stream, event), failed: (stream, error) => this.#cutOff(stream, error) },
    this.#stop.signal,
  );
  #lastChange: Promise<unknown> = Promise.resolve();
  #caughtUp: Promise<void> = Promise.resolve();
  #clockReadAt = 0;
  #timer: NodeJS.Timeout | undefined;

  private constructor(project: Project, options: ServiceOptions) {
    const { clock = Date.now, log = new MemoryLog(), onFault } = options;
    const compiler = compilerFor(project);
    const intakes = project.streams.map(
      (stream) => new Intake(stream, clock, mappingChecks(project, compiler, stream.source.name)),
    );
    this.#options = options;
    this.#clock = clock;
    this.#started = clock();
    this.#streams = intakes.map((intake) => new LiveStream(intake, clock));
    const { tick } = project.catalog;
    this.#catalog = new LiveCatalog({ number: FIRST_VERSION, project, compiler });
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
    this.queries = this.#queries = new LiveQueries(this.#evaluations, this.#catalog, tick, inTurn);
    this.violations = this.#violations = new LiveViolations({
      catalog: this.#catalog,
      queries: this.#queries,
      evaluations: this.#evaluations,
      scheduler: this.#scheduler,
      inTurn: (change) => this.#inTurn(change),
      inBackground: (change) => this.#inBackground('query violations', change),
    });
    this.why = new LiveWhy({
      log,
      clock,
      evaluations: this.#evaluations,
      streams: this.#streams,
      version: () => this.version,
      inTurn: (change) => this.#inTurn(change),
    });
    this.documents = new LiveDocuments(this.#catalog, this.#violations, {
      evaluations: this.#evaluations,
      scheduler: this.#scheduler,
      inTurn: (change) => this.#inTurn(change),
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

  /** Registers the project's queries. Nothing is read or timed until `start`. */
  static async open(project: Project, options: ServiceOptions = {}): Promise<Service> {
    const service = new Service(project, options);
    const { compiler } = service.version;
    for (const query of withUpstream(project, compiler, compileChosen(project, compiler))) {
      if (!query.isBuiltIn) await service.#inTurn(() => service.#queries.register(service.#catalog.candidateOf(query)));
    }
    await service.#inTurn(() => service.#violations.review());
    return service;
  }

  /** Reads the streams' files, and resolves when they are caught up. From then on it follows them. */
  async start(): Promise<void> {
    if (this.#streams.some(({ intake }) => intake.stampsOnArrival || intake.definition.idle !== undefined)) {
      this.#timer = setInterval(() => {
        this.readClock().catch((error: unknown) => this.#options.onFault?.(error, 'the clock'));
      }, CLOCK_INTERVAL);
    }
    this.#caughtUp = this.#followers.catchUp(this.#streams);
    // Static data is checked beside the service's other work, since a large model takes a while.
    const checked = this.#violations
      .warnings(this.version)
      .then((all) => all.forEach((each) => this.#options.onWarning?.(each)));
    await Promise.all([this.#caughtUp, checked]);
  }

  /** About the project and its registered queries. */
  get warnings(): Diagnostic[] {
    const queries = this.#queries.registered.map(({ query }) => query);
    return compileWarnings(this.project, this.version.compiler, queries);
  }

  get ontologyReport(): OntologyReport {
    const queries = this.queries.registered.map(({ query }) => query);
    return reportOn(this.version.compiler.usages, queries);
  }

  /** Those of the project, then the outputs of queries. */
  get streams(): StreamStatus[] {
    const outputs = this.#evaluations.outputs.map((output) => output.status(this.project.catalog.tick));
    return [...this.#streams.map(({ status }) => status), ...outputs, ...this.#violations.statusAtRest];
  }

  /** The watermark, if any, follows the rows. If `decode` throws, nothing has changed. */
  async push(
    name: string,
    decode: (stream: StreamDefinition, clock: Clock) => Chunk | Promise<Chunk>,
    watermark?: string | Date,
  ): Promise<Receipt> {
    const stream = this.#stream(name);
    const { intake } = stream;
    const ticks = watermark === undefined ? -Infinity : intake.readWatermark(watermark);
    // It is awaited in its turn, so that pushes keep their order. A failure before then is not an unhandled one.
    const chunk = Promise.resolve(decode(intake.definition, intake.stamp));
    chunk.catch(() => undefined);
    const { accepted, late, duplicates, rejected } = await this.#produce(stream, async () =>
      this.#admit(stream, await chunk, ticks),
    );
    return {
      accepted: accepted.size,
      late: late.length,
      duplicates: duplicates.length,
      rejected: rejected.map(({ line, message }) => ({ line, message })),
    };
  }

  /** A promise that no earlier row will come. */
  async announce(name: string, time: string | Date): Promise<StreamStatus> {
    const stream = this.#stream(name);
    const ticks = stream.intake.readWatermark(time);
    await this.#produce(stream, () => {
      stream.heard();
      return this.#move(stream.intake, ticks);
    });
    return stream.status;
  }

  /** A text that does not compile leaves a query of the same name as it was. */
  register(name: string, text: string): Promise<{ entry: RegisteredQuery; replaced: boolean }> {
    return this.#inTurn(async () => {
      checkName(name, 'a query');
      this.#violations.assertIsNot(name);
      this.#violations.reviewSoon();
      const replaced = this.#queries.has(name);
      return { entry: await this.#queries.register(this.#catalog.candidate(name, { name, text })), replaced };
    });
  }

  remove(name: string): Promise<void> {
    return this.#inTurn(() => {
      this.#violations.assertIsNot(name);
      this.#violations.reviewSoon();
      this.#queries.remove(name);
    });
  }

  /** Gives the way to end the subscription. */
  subscribe(request: SubscriptionRequest, subscriber: Subscriber): Promise<() => void> {
    return this.#inTurn(() => this.#violations.subscribe(request, subscriber));
  }

  /** Moves the watermarks that follow the clock. A timer calls this. */
  readClock(): Promise<void> {
    return this.#inTurn(async () => {
      // Counted from the start, since nanoseconds from the epoch are too many for a double.
      const sinceStart = (millis: number): number => millisToTicks(millis - this.#started, this.project.catalog.tick);
      const states = new Map<string, StreamState>();
      for (const { intake, idleSince } of this.#streams) {
        if (intake.stampsOnArrival) await this.#move(intake, intake.stamp());
        const isIdle = idleSince !== undefined && !intake.stampsOnArrival;
        states.set(intake.name, { watermark: intake.watermark, idleSince: isIdle ? sinceStart(idleSince) : undefined });
      }
      const readTogether = this.#evaluations.all.map(({ query }) =>
        this.#evaluations.sourcesOf(query).map(({ name }) => name),
      );
      const from = this.#clockReadAt;
      this.#clockReadAt = sinceStart(this.#clock());
      for (const [name, watermark] of idleMoves(states, readTogether, from, this.#clockReadAt)) {
        await this.#move(this.#stream(name).intake, watermark);
      }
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
      change = this.#lastChange;
      await change;
      await this.#scheduler.settled();
    } while (change !== this.#lastChange);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#stop.abort();
    await this.#lastChange;
    this.#queries.close();
    await this.documents.settled();
    await Promise.allSettled([this.#caughtUp]);
    await this.#followers.stopped();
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

  #inTurn<T>(change: () => T | Promise<T>): Promise<T> {
    if (this.#stop.signal.aborted) return Promise.reject(new OntideError('invalid', 'the service has stopped'));
    const result = this.#lastChange.then(change);
    this.#lastChange = result.catch(() => undefined);
    return result;
  }

  #inBackground(what: string, change: () => Promise<void>): void {
    if (!this.#stop.signal.aborted)
      this.#inTurn(change).catch((error: unknown) => this.#options.onFault?.(error, what));
  }

  /** A producer goes after the stream's files, whose rows it would make late, and at a pace that queries can keep. */
  async #produce<T>(stream: LiveStream, change: () => Promise<T>): Promise<T> {
    if (stream.catchingUp) await this.#caughtUp;
    const result = await this.#inTurn(change);
    await this.#letQueriesCatchUp(stream);
    return result;
  }

  async #letQueriesCatchUp({ intake }: LiveStream): Promise<void> {
    const readers = this.#evaluations.readersOf(intake.name);
    while (readers.some(({ isCrowded }) => isCrowded)) await sleep(1);
  }

  async #admit(stream: LiveStream, chunk: Chunk, watermark = -Infinity): Promise<Admission> {
    const { intake } = stream;
    const admission = intake.admit(chunk, stream.catchingUp ? 'recorded' : 'live');
    stream.setAside.add(admission);
    if (admission.accepted.size + admission.late.length + admission.duplicates.length > 0 || watermark > -Infinity) {
      stream.heard();
    }
    intake.raise(watermark);
    await this.#passOn(intake, admission.accepted);
    return admission;
  }

  async #move(intake: Intake, watermark: number): Promise<void> {
    if (watermark <= intake.watermark) return;
    intake.raise(watermark);
    await this.#passOn(intake);
  }

  async #passOn(intake: Intake, rows?: TimedBatch): Promise<void> {
    await this.#evaluations.log(intake.name, { rows, watermark: intake.watermark });
    this.#evaluations.feed(intake.name, intake.release(), intake.watermark);
  }

  #cutOff(stream: LiveStream, error: unknown): void {
    stream.fault = endingFor(error).diagnostic.message;
    this.#options.onFault?.(error, `stream ${stream.intake.name}`);
  }

  async #takeEvent(stream: LiveStream, event: FollowEvent): Promise<void> {
    const { intake } = stream;
    if (event.kind === 'warning') {
      this.#options.onWarning?.(event.warning);
    } else if (event.kind === 'chunk') {
      const admission = await this.#inTurn(() => this.#admit(stream, event.chunk));
      this.#options.badRows?.stream(intake.definition, admission);
      await nextTurn();
      await this.#letQueriesCatchUp(stream);
    } else {
      // From here on the rows are live, and the watermark is what they would have made it.
      await this.#inTurn(() => this.#move(intake, intake.latest - (intake.definition.lateness ?? 0)));
      stream.catchingUp = false;
      stream.heard();
    }
  }
}
