// How rows and watermarks get into a live service: from pushes, from files that grow, and from the clock. Each goes
// through its stream's intake to the row log, and from there to the queries.

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Chunk, Clock } from '../../sources/chunk.js';
import type { StreamDefinition } from '../../sources/definition.js';
import type { FollowEvent } from '../../sources/files/stream-files.js';
import type { TimedBatch } from '../../values/batch.js';
import type { Diagnostic } from '../../values/errors.js';
import type { Tick } from '../../values/time.js';
import { millisToTicks, type WallClock } from '../clock.js';
import type { BadRowReporter } from '../intake/bad-rows.js';
import type { Admission, Intake } from '../intake/intake.js';
import type { Evaluations } from './evaluations.js';
import { Followers } from './followers.js';
import { idleMoves, type StreamState } from './idle.js';
import type { LiveStream, StreamStatus } from './live-stream.js';
import { endingFor } from './subscriber.js';

/** What became of the rows of one push. */
export interface Receipt {
  readonly accepted: number;
  readonly late: number;
  readonly duplicates: number;
  /** For rows given as objects, `line` is the place in their list, from 1. */
  readonly rejected: readonly { readonly line: number; readonly message: string }[];
}

export interface InflowListeners {
  /** For the rows of files. Those of a push are in its receipt. */
  readonly badRows?: BadRowReporter;
  readonly onWarning?: (warning: Diagnostic) => void;
  /** A query or the following of a file has stopped. The rest goes on. */
  readonly onFault?: (error: unknown, what: string) => void;
}

interface Context extends InflowListeners {
  readonly clock: WallClock;
  readonly tick: Tick;
  readonly signal: AbortSignal;
  /** Makes a change when no other is under way. */
  readonly inTurn: <T>(change: () => T | Promise<T>) => Promise<T>;
}

/** Milliseconds between looks at the clock, for streams that are idle or stamped on arrival. */
const CLOCK_INTERVAL = 50;

export class Inflow {
  readonly #streams: readonly LiveStream[];
  readonly #evaluations: Evaluations;
  readonly #context: Context;
  readonly #started: number;
  readonly #followers: Followers;
  #caughtUp: Promise<void> = Promise.resolve();
  #clockReadAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(streams: readonly LiveStream[], evaluations: Evaluations, context: Context) {
    this.#streams = streams;
    this.#evaluations = evaluations;
    this.#context = context;
    this.#started = context.clock();
    this.#followers = new Followers(
      {
        take: (stream, event) => this.#takeEvent(stream, event),
        failed: (stream, error) => this.#cutOff(stream, error),
      },
      context.signal,
    );
    context.signal.addEventListener('abort', () => clearInterval(this.#timer));
  }

  /** Reads the streams' files, and resolves when they are caught up. From then on it follows them. */
  start(): Promise<void> {
    if (this.#streams.some(({ intake }) => intake.stampsOnArrival || intake.definition.idle !== undefined)) {
      this.#timer = setInterval(() => {
        this.readClock().catch((error: unknown) => this.#context.onFault?.(error, 'the clock'));
      }, CLOCK_INTERVAL);
    }
    this.#caughtUp = this.#followers.catchUp(this.#streams);
    return this.#caughtUp;
  }

  /** Resolves once the signal has stopped all reading. */
  async stopped(): Promise<void> {
    await Promise.allSettled([this.#caughtUp]);
    await this.#followers.stopped();
  }

  /** The watermark, if any, follows the rows. If `decode` throws, nothing has changed. */
  async push(
    stream: LiveStream,
    decode: (stream: StreamDefinition, clock: Clock) => Chunk | Promise<Chunk>,
    watermark?: string | Date,
  ): Promise<Receipt> {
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
  async announce(stream: LiveStream, time: string | Date): Promise<StreamStatus> {
    const ticks = stream.intake.readWatermark(time);
    await this.#produce(stream, () => {
      stream.heard();
      return this.#move(stream.intake, ticks);
    });
    return stream.status;
  }

  /** Moves the watermarks that follow the clock. A timer calls this. */
  readClock(): Promise<void> {
    return this.#context.inTurn(async () => {
      // Counted from the start, since nanoseconds from the epoch are too many for a double.
      const sinceStart = (millis: number): number => millisToTicks(millis - this.#started, this.#context.tick);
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
      this.#clockReadAt = sinceStart(this.#context.clock());
      for (const [name, watermark] of idleMoves(states, readTogether, from, this.#clockReadAt)) {
        const stream = this.#streams.find(({ intake }) => intake.name === name);
        if (stream) await this.#move(stream.intake, watermark);
      }
    });
  }

  /** A producer goes after the stream's files, whose rows it would make late, and at a pace that queries can keep. */
  async #produce<T>(stream: LiveStream, change: () => Promise<T>): Promise<T> {
    if (stream.catchingUp) await this.#caughtUp;
    const result = await this.#context.inTurn(change);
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
    this.#context.onFault?.(error, `stream ${stream.intake.name}`);
  }

  async #takeEvent(stream: LiveStream, event: FollowEvent): Promise<void> {
    const { intake } = stream;
    if (event.kind === 'warning') {
      this.#context.onWarning?.(event.warning);
    } else if (event.kind === 'chunk') {
      const admission = await this.#context.inTurn(() => this.#admit(stream, event.chunk));
      this.#context.badRows?.stream(intake.definition, admission);
      await nextTurn();
      await this.#letQueriesCatchUp(stream);
    } else {
      // From here on the rows are live, and the watermark is what they would have made it.
      await this.#context.inTurn(() => this.#move(intake, intake.latest - (intake.definition.lateness ?? 0)));
      stream.catchingUp = false;
      stream.heard();
    }
  }
}
