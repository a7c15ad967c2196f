// The built-in query `violations` in a live service. It is registered only while something listens to it or reads it,
// and starts from the row log as any new query does. A query's windows are fixed, so when this one's must change,
// because of other queries or of new constraints, it is registered anew.
//
// Unless they say otherwise, the service calls these methods one at a time, and never while a stream moves.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import { hasViolations, VIOLATIONS, VIOLATIONS_SOURCE } from '../../../compiler/violations/stream.js';
import { violationWarnings } from '../../../compiler/violations/warnings.js';
import { emptyAnswer } from '../../../engine/answer.js';
import { windowKey, type StreamWindow } from '../../../plan/window.js';
import { OntideError, type Diagnostic } from '../../../values/errors.js';
import { noRows } from '../../intake/intake.js';
import { answerAt } from '../changes/dry-run.js';
import { Timeline } from '../evaluation/timeline.js';
import { notTakenIn, uncheckedIn } from '../jobs/job-reach.js';
import type { Network } from '../network/network.js';
import type { Scheduler } from '../scheduler.js';
import type { StreamStatus } from '../streams/live-stream.js';
import { Delivery, Speller } from '../subscribers/delivery.js';
import { endingFor, START, type Ending, type Subscriber, type SubscriptionRequest } from '../subscribers/subscriber.js';
import type { Subscriptions } from '../subscribers/subscriptions.js';
import type { Version } from '../version.js';
import type { LiveCatalog } from './live-catalog.js';
import type { RegisteredQuery } from './registered-query.js';
import type { Registry } from './registry.js';
import { together, ViolationSubscriber } from './violation-subscriber.js';

interface Context {
  readonly catalog: LiveCatalog;
  readonly queries: Registry;
  readonly subscriptions: Subscriptions;
  readonly network: Network;
  readonly scheduler: Scheduler;
  /** Makes a change when no other is under way, and does not wait for it. */
  readonly inBackground: (change: () => Promise<void>) => void;
  readonly inTurn: <T>(change: () => T | Promise<T>) => Promise<T>;
}

function keyOf(windows: readonly StreamWindow[]): string {
  return windows.map(windowKey).join();
}

export class LiveViolations {
  /** False where the project has its own stream, table or query of the name. */
  readonly #exists: boolean;
  readonly #context: Context;
  readonly #speller: Speller;
  /** Each with the way to end its subscription. */
  readonly #subscribers = new Map<ViolationSubscriber, () => void>();
  /** One that is being prepared. The windows must do for it too. */
  #coming: Version | undefined;

  constructor(context: Context) {
    const { catalog } = context.catalog.version.project;
    this.#exists = hasViolations(catalog);
    this.#context = context;
    this.#speller = new Speller(VIOLATIONS, catalog.tick);
    if (this.#exists) context.queries.onStart = (query, after) => this.#wakeFor(query, after);
  }

  /** While it runs, its output is listed with the others. */
  get statusAtRest(): StreamStatus[] {
    if (!this.#exists || this.#context.network.graph.output(VIOLATIONS)) return [];
    return [
      { name: VIOLATIONS, source: 'query', query: VIOLATIONS, ...noRows(), watermark: null, idle: false, ready: true },
    ];
  }

  /** About what a version's static data breaks, and that of the one `before` did not. At any time. */
  warnings({ compiler, project }: Version, before?: Version): Promise<Diagnostic[]> {
    return this.#context.scheduler.run(violationWarnings(compiler.violations, project, before?.compiler.violations));
  }

  /** It takes its own turn. */
  look<T>(describe: (entry: RegisteredQuery) => T): Promise<T> {
    return this.#context.inTurn(async () => {
      this.reviewSoon();
      return describe(await this.#wake());
    });
  }

  isNamed(name: string): boolean {
    return this.#exists && name === VIOLATIONS;
  }

  assertIsNot(name: string): void {
    if (!this.isNamed(name)) return;
    const hint = 'It follows the constraints of the ontology. Give a query of your own another name.';
    throw new OntideError('invalid', `query ${name} is built in, and cannot be replaced or removed`, undefined, hint);
  }

  /** `after` is how far back it is to start, if it is not running. */
  async #wake(after?: number, reader?: CompiledQuery): Promise<RegisteredQuery> {
    const { queries } = this.#context;
    if (queries.has(VIOLATIONS) && !queries.get(VIOLATIONS).shared.ending) return queries.get(VIOLATIONS);
    return this.#register(this.#windows(reader), after);
  }

  /** Before another query starts after this time. */
  async #wakeFor(reader: CompiledQuery, after?: number): Promise<void> {
    if (!reader.program.derived.includes(VIOLATIONS)) return;
    const streams = this.#windows(reader).map(({ stream }) => stream);
    const present = this.#context.network.frontier.present({ ...reader, streams });
    await this.#wake((after ?? present) - reader.reach, reader);
  }

  /** After queries or subscribers have come or gone. */
  async review(): Promise<void> {
    const { queries, network } = this.#context;
    if (!this.#exists || !queries.has(VIOLATIONS)) return;
    if (this.#subscribers.size + network.graph.readersOf(VIOLATIONS).length === 0) return queries.remove(VIOLATIONS);
    const windows = this.#windows();
    if (keyOf(windows) === keyOf(queries.get(VIOLATIONS).query.program.windows)) return;
    try {
      await this.#register(windows);
    } catch (error) {
      // The log cannot yet fill the new windows, and a reader would have a gap. The next review tries again.
      if (!(error instanceof OntideError) || network.graph.readersOf(VIOLATIONS).length === 0) throw error;
    }
  }

  /** At any time. It follows the turn that is under way. */
  reviewSoon(): void {
    if (this.#exists) this.#context.inBackground(() => this.review());
  }

  /** To any query, since each may change the windows. Gives the way to end the subscription. */
  async subscribe(request: SubscriptionRequest, subscriber: Subscriber): Promise<() => void> {
    if ('query' in request && this.isNamed(request.query)) return this.#subscribe(request.after, subscriber);
    if ('query' in request) return this.#context.subscriptions.subscribe(request, subscriber);
    this.reviewSoon();
    const unsubscribe = await this.#context.subscriptions.subscribe(request, subscriber);
    return () => {
      unsubscribe();
      this.reviewSoon();
    };
  }

  async #subscribe(after: string | Date | undefined, client: Subscriber): Promise<() => void> {
    const { inStaticData } = this.#context.catalog.version.compiler.violations;
    if (client.changes && after !== undefined && after !== START && inStaticData.rows.size > 0) {
      const message =
        'the changes to violations cannot be resumed while static data has some, since those have no time';
      throw new OntideError('invalid', message, undefined, 'Subscribe without after, for a new snapshot.');
    }
    const leave = (): boolean => {
      const unsubscribe = this.#subscribers.get(subscriber);
      this.#subscribers.delete(subscriber);
      unsubscribe?.();
      this.reviewSoon();
      return unsubscribe !== undefined;
    };
    const end = (ending: Ending): void => {
      if (leave()) client.ended(ending);
    };
    const rejoin = async (): Promise<void> => {
      if (!this.#subscribers.has(subscriber)) return;
      // One that takes changes is given a snapshot, and sends on how that differs.
      await this.#join(subscriber, client.changes ? undefined : subscriber.toldUpTo).catch((error: unknown) =>
        end(endingFor(error)),
      );
    };
    const subscriber = new ViolationSubscriber(client, this.#speller, (ending) =>
      ending.code === 'replaced' ? this.#context.inBackground(rejoin) : end(ending),
    );
    subscriber.toldUpTo = after;
    this.#subscribers.set(subscriber, () => undefined);
    try {
      await this.#join(subscriber, after);
    } catch (error) {
      leave();
      throw error;
    }
    return leave;
  }

  /** Those that stood at the latest row whose instant is complete, and those in static data. It takes its own turn. */
  async standing(): Promise<Delivery> {
    const { catalog, network, scheduler, inTurn } = this.#context;
    const { query, moment, number } = await inTurn(async () => {
      const { compiler, number } = catalog.version;
      const unchecked = uncheckedIn(catalog.version).at(0);
      if (unchecked !== undefined) throw notTakenIn('listing the violations', unchecked);
      const query = compiler.violations.over(this.#windows());
      const sources = network.graph.sourcesOf(query);
      const time = Math.min(network.frontier.present(query), Math.max(...sources.map(({ latest }) => latest)));
      const began = Math.min(...sources.map(({ earliest }) => earliest));
      const moment = time < began ? undefined : await network.frontier.moment(query, time);
      return { query, moment, number };
    });
    const timed = moment
      ? await scheduler.run(answerAt(query.program, moment)).finally(moment.release)
      : emptyAnswer(query.columns);
    const timeless = query.timeless ?? catalog.version.compiler.violations.inStaticData;
    return new Delivery(together({ ...timed, time: moment?.time }, timeless), this.#speller, number);
  }

  /** Has `change` bring in a version, with the windows ready for it. It takes its own turns. */
  async through(version: Version, change: () => Promise<void>): Promise<void> {
    this.#coming = version;
    try {
      await this.#context.inTurn(() => this.review());
      await change();
    } finally {
      this.#coming = undefined;
      this.reviewSoon();
    }
    for (const subscriber of this.#subscribers.keys()) this.#tellOfStaticData(subscriber);
  }

  /** A query that is about to start counts among those whose windows it follows. */
  #windows(starting?: CompiledQuery): StreamWindow[] {
    const { catalog, network } = this.#context;
    const running = network.graph.all.map(({ query }) => query).filter(({ isBuiltIn }) => !isBuiltIn);
    const queries = starting ? [...running, starting] : running;
    const { compiler, project } = catalog.version;
    const windows = compiler.violations.windowsFor(queries, this.#coming?.compiler.violations.streams);
    // One that only a cluster reads would hold back the others for ever.
    return windows.filter(({ stream }) => !project.flink.streams.includes(stream));
  }

  #register(windows: readonly StreamWindow[], after?: number): Promise<RegisteredQuery> {
    const { catalog, queries } = this.#context;
    const timeline = new Timeline(({ compiler }) => compiler.violations.over(windows), catalog.version);
    return queries.register({ timeline, output: VIOLATIONS_SOURCE, after });
  }

  async #join(subscriber: ViolationSubscriber, after: string | Date | undefined): Promise<void> {
    await this.#wake();
    const unsubscribe = await this.#context.subscriptions.subscribe({ query: VIOLATIONS, after }, subscriber);
    // It may have left meanwhile.
    if (!this.#subscribers.has(subscriber)) return unsubscribe();
    this.#subscribers.set(subscriber, unsubscribe);
    this.#tellOfStaticData(subscriber);
  }

  #tellOfStaticData(subscriber: ViolationSubscriber): void {
    const { catalog, queries } = this.#context;
    const timeless = queries.has(VIOLATIONS) ? queries.get(VIOLATIONS).query.timeless : undefined;
    if (timeless) subscriber.renew(timeless, catalog.version.number);
  }
}
