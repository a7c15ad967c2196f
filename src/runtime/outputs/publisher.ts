// One output at work. It is a subscriber like any other, which is slow for as long as the far side is away, and whose
// position moves when that has acknowledged a message.

import { redact } from '../../sources/address.js';
import { OntideError, reasonOf, type Diagnostic } from '../../values/errors.js';
import { Queue } from '../../values/queue.js';
import { Backoff } from '../../waiting/backoff.js';
import { resultsText } from '../answers/answer-text.js';
import type { Delivery } from '../live/subscribers/delivery.js';
import {
  endingFor,
  START,
  type Ending,
  type Subscriber,
  type SubscriptionRequest,
} from '../live/subscribers/subscriber.js';
import type { OutputDefinition } from '../project/outputs.js';
import { Refusal, type Destination } from './destination.js';

/** Milliseconds between tries. */
const PAUSE = { first: 100, longest: 10_000, longestAsked: 300_000 };

/** The last time that needs no message any more. `null` is before every instant, and undefined is the present. */
export type Position = string | null | undefined;

export interface OutputStatus {
  readonly name: string;
  readonly to: string;
  /** Every message up to this time has been acknowledged. */
  readonly position: string | null;
  /** Since the start. */
  readonly sent: number;
  readonly retries: number;
  /** While it cannot publish. */
  readonly error?: string;
  readonly lastError?: string;
}

export interface PublisherContext {
  readonly subscribe: (request: SubscriptionRequest, subscriber: Subscriber) => Promise<() => void>;
  /** Where an output begins that has no position. */
  readonly beginningOf: (query: string) => Position;
  /** `isUrgent` if a crash would otherwise repeat or lose a message. */
  readonly keep: (position: Position, isUrgent: boolean) => Promise<void>;
  readonly onWarning: (warning: Diagnostic) => void;
}

export class Publisher implements Subscriber {
  readonly definition: OutputDefinition;
  readonly #destination: Destination;
  readonly #context: PublisherContext;
  readonly #stop = new AbortController();
  readonly #queue = new Queue<Delivery>();
  /** What has come since the last item of the queue. */
  #progress: string | undefined;
  #bytes = 0;
  #position: Position;
  #ending: Ending | undefined;
  #unsubscribe: (() => void) | undefined;
  #wake: () => void = () => undefined;
  #hasNews = false;
  #running: Promise<void> | undefined;
  #sent = 0;
  #retries = 0;
  #error: string | undefined;
  #lastError: string | undefined;

  constructor(definition: OutputDefinition, destination: Destination, position: Position, context: PublisherContext) {
    this.definition = definition;
    this.#destination = destination;
    this.#position = position;
    this.#context = context;
  }

  get status(): OutputStatus {
    const { name, shown: to } = this.definition;
    const [sent, retries, error, lastError] = [this.#sent, this.#retries, this.#error, this.#lastError];
    return { name, to, position: this.#position ?? null, sent, retries, error, lastError };
  }

  get #isStopped(): boolean {
    return this.#stop.signal.aborted;
  }

  /** Resolves once it has subscribed, or found that it cannot yet. */
  async start(): Promise<void> {
    await this.#subscribe();
    this.#running = this.#run();
  }

  /** A query has been registered, which may be the one that it lacks. */
  review(): void {
    this.#hasNews = true;
    this.#wake();
  }

  async close(): Promise<void> {
    this.#stop.abort();
    this.#unsubscribe?.();
    this.#destination.reset();
    this.#wake();
    await this.#running;
  }

  subscribed(): void {
    this.#error = undefined;
  }

  results(delivery: Delivery): void {
    this.#progress = undefined;
    this.#queue.push(delivery);
    this.#bytes += delivery.bytes;
    this.#wake();
  }

  progress(time: string): void {
    this.#progress = time;
    this.#wake();
  }

  warned(): void {
    // Whoever made the change has been told.
  }

  ended(ending: Ending): void {
    this.#ending = ending;
    this.#wake();
  }

  backlog(): number {
    return this.#bytes;
  }

  async #subscribe(): Promise<void> {
    const { query } = this.definition;
    this.#ending = undefined;
    this.#hasNews = false;
    try {
      if (this.#position === undefined)
        await this.#context.keep((this.#position = this.#context.beginningOf(query)), true);
      const position = this.#position;
      this.#unsubscribe = await this.#context.subscribe({ query, after: position === null ? START : position }, this);
      if (this.#isStopped) this.#unsubscribe();
    } catch (error) {
      this.#ending = endingFor(error);
    }
  }

  async #run(): Promise<void> {
    const backoff = new Backoff(PAUSE, this.#stop.signal);
    while (!this.#isStopped) {
      if (this.#queue.first) {
        const failure = await this.#sendSome();
        const asked = failure?.error instanceof Refusal ? Math.min(failure.error.pause, PAUSE.longestAsked) : 0;
        if (failure) await backoff.wait(asked);
        else backoff.reset();
      } else if (this.#progress !== undefined) {
        this.#moveTo(this.#progress, this.#position === undefined);
        this.#progress = undefined;
      } else if (this.#ending) {
        await this.#goOnAfter(this.#ending);
      } else {
        await new Promise<void>((resolve) => (this.#wake = resolve));
      }
    }
  }

  /** Stops at the first that fails, since those behind it have to follow it again. */
  async #sendSome(): Promise<{ error: unknown } | undefined> {
    const length = Math.min(this.#queue.length, this.#destination.inFlight);
    const some = Array.from({ length }, (_, at) => this.#queue.at(at));
    const outcomes = some.map((each) =>
      this.#send(each).then(
        () => undefined,
        (error: unknown) => ({ error }),
      ),
    );
    for (const [at, { time, bytes }] of some.entries()) {
      const failure = await outcomes[at];
      if (failure) {
        this.#destination.reset();
        if (this.#isStopped) return failure;
        this.#retries++;
        this.#fail(`cannot publish to ${this.definition.shown}: ${reasonOf(failure.error)}`, 'It keeps trying.');
        return failure;
      }
      this.#queue.shift();
      this.#bytes -= bytes;
      if (time !== undefined) this.#moveTo(time, true);
    }
    return undefined;
  }

  async #send(delivery: Delivery): Promise<void> {
    let message: string;
    try {
      message = resultsText(delivery, delivery.bindings());
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      return this.#note(`leaves out a message: ${error.message}`, error.hint);
    }
    await this.#destination.send(message);
    this.#sent++;
    this.#error = undefined;
  }

  #moveTo(position: Position, isUrgent: boolean): void {
    this.#position = position;
    // One that is not stored only repeats messages, and the next takes its place.
    this.#context.keep(position, isUrgent).catch(() => undefined);
  }

  /** All that it was given has been sent. */
  async #goOnAfter({ code, diagnostic: { message }, after }: Ending): Promise<void> {
    if (code === 'limit' && this.#position !== undefined && after !== this.#position) {
      this.#note(`has missed messages${after === undefined ? '' : ` up to ${after}`}: ${message}`);
      this.#moveTo(after, true);
    } else if (code !== 'replaced') {
      if (code === 'removed') this.#moveTo(undefined, true);
      if (code !== 'stopped') this.#fail(`publishes nothing: ${message}`);
      if (!this.#hasNews) await this.#idle();
    }
    if (!this.#isStopped) await this.#subscribe();
  }

  async #idle(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => (timer = setTimeout((this.#wake = resolve), PAUSE.longest)));
    clearTimeout(timer);
  }

  /** An outage is reported once. */
  #fail(problem: string, hint?: string): void {
    this.#note(problem, hint, this.#error === undefined);
    this.#error = this.#lastError;
  }

  #note(problem: string, hint?: string, isNews = true): void {
    const { name, target } = this.definition;
    const message = (this.#lastError = `output ${name} ${redact(problem, target.address)}`);
    if (isNews) this.#context.onWarning({ message, hint });
  }
}
