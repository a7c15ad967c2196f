// How rows and watermarks get into a live service: from pushes, from sources that it follows, and from the clock. Each
// is decided by its stream's intake and committed with all that belongs to it. Only then does it reach the queries.

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Chunk, Clock, RejectedRow } from '../../../sources/chunk.js';
import type { SourceEvent } from '../../../sources/connector.js';
import type { StreamDefinition } from '../../../sources/definition.js';
import type { Write } from '../../../store/store.js';
import { unreachable, type Diagnostic } from '../../../values/errors.js';
import type { Tick } from '../../../values/time.js';
import { millisToTicks, type WallClock } from '../../clock.js';
import type { Receipt } from '../../contract.js';
import { NotStored, type Journal } from '../../durable/journal.js';
import type { PushKey, Receipts } from '../../durable/receipts.js';
import { offsetWrite, rejectionWrites, rowWrites, stateWrite } from '../../durable/stream-records.js';
import type { BadRowReporter } from '../../intake/bad-rows.js';
import type { Admission } from '../../intake/intake.js';
import type { KeptRow } from '../../intake/rejected-rows.js';
import { notTakenIn } from '../jobs/job-reach.js';
import type { Network } from '../network/network.js';
import { endingFor, Stopped } from '../subscribers/subscriber.js';
import { Followers } from './followers.js';
import { idleMoves, type StreamState } from './idle.js';
import type { LiveStream, StreamStatus } from './live-stream.js';

export type Decode = (stream: StreamDefinition, clock: Clock) => Chunk | Promise<Chunk>;

export interface Subject {
  readonly stream?: string;
  readonly query?: string;
}

export interface InflowListeners {
  /** For the rows of files, brokers and databases. */
  readonly badRows?: BadRowReporter;
  /** For pushed rows, which their receipts tell of too. */
  readonly badPushedRows?: BadRowReporter;
  readonly onWarning?: (warning: Diagnostic, about?: Subject) => void;
  /** A query or the following of a file has stopped. The rest goes on. */
  readonly onFault?: (error: unknown, what: string, about?: Subject) => void;
}

interface Context extends InflowListeners {
  readonly clock: WallClock;
  readonly tick: Tick;
  /** Ends the reading of sources and of the clock. */
  readonly signal: AbortSignal;
  readonly journal: Journal;
  readonly receipts: Receipts;
  /** A turn that does not wait for earlier changes to be durable. */
  readonly inTurnAhead: <T>(change: () => T | Promise<T>) => Promise<T>;
}

/** To a stream's list of rejected rows. */
interface ListChange {
  readonly added: readonly RejectedRow[];
  readonly amended?: ReadonlyMap<number, KeptRow | undefined>;
}

interface Extras {
  readonly others?: readonly Write[];
  readonly followsClock?: boolean;
  /** By default, the rows that were rejected are added. */
  readonly list?: ListChange;
}

type ChunkEvent = Extract<SourceEvent, { kind: 'chunk' }>;

/** Milliseconds between looks at the clock, for streams that are idle or stamped on arrival. */
const CLOCK_INTERVAL = 50;
/**
 * A watermark that follows the clock is stored so many milliseconds ahead, and needs no flush until it gets there.
 * After a crash, it is as though that had come a moment later.
 */
const LEASE = 1000;

function receiptOf({ taken, late, duplicates, rejected }: Admission): Receipt {
  return {
    accepted: taken,
    late: late.length,
    duplicates: duplicates.length,
    rejected: rejected.map(({ line, position, message }) => ({ line, ...(position && { column: position }), message })),
  };
}

export class Inflow {
  readonly #streams: readonly LiveStream[];
  readonly #network: Network;
  readonly #context: Context;
  readonly #started: number;
  readonly #followers: Followers;
  /** The stored watermarks that are ahead of their streams. */
  readonly #leases = new Map<LiveStream, number>();
  #caughtUp: Promise<void> = Promise.resolve();
  #isStarted = false;
  #clockReadAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(streams: readonly LiveStream[], network: Network, context: Context) {
    this.#streams = streams;
    this.#network = network;
    this.#context = context;
    this.#started = context.clock();
    this.#followers = new Followers(
      {
        take: (stream, events) => this.#takeEvents(stream, events),
        failed: (stream, error) => this.#cutOff(stream, error),
        identity: context.journal.store?.identity,
      },
      context.signal,
    );
    context.signal.addEventListener('abort', () => clearInterval(this.#timer));
  }

  /** Reads the streams' files, and resolves when they are caught up. From then on it follows them. */
  start(): Promise<void> {
    this.#isStarted = true;
    this.followClock();
    this.#caughtUp = this.#followers.catchUp(this.#streams.filter(({ isUnread }) => !isUnread));
    return this.#caughtUp;
  }

  /** From when it is started and has a stream that needs it. */
  followClock(): void {
    const { journal, onFault, signal } = this.#context;
    const needsClock = ({ intake, isUnread }: LiveStream): boolean =>
      !isUnread && (intake.stampsOnArrival || intake.definition.idle !== undefined);
    if (this.#isStarted && this.#streams.some(needsClock) && !signal.aborted) {
      this.#timer ??= setInterval(() => {
        // While producers are refused, time must not move on and make their rows late.
        if (journal.fault) return this.#streams.forEach((stream) => stream.heard());
        this.readClock().catch((error: unknown) => error instanceof NotStored || onFault?.(error, 'the clock'));
      }, CLOCK_INTERVAL);
    }
  }

  /** Resolves once the signal has stopped all reading, and the store has the watermarks as they stand. */
  async stopped(): Promise<void> {
    await Promise.allSettled([this.#caughtUp]);
    await this.#followers.stopped();
    const { journal } = this.#context;
    await journal.drain();
    const exact = [...this.#leases.keys()].map(({ intake }) => stateWrite(intake, intake.decided));
    await journal.commit(exact).catch(() => undefined);
  }

  /** Takes back all that has been decided and is not durable. */
  rollBack(): void {
    for (const { intake, setAside } of this.#streams) {
      intake.rollBack();
      setAside.rejected.rollBack();
    }
    this.#leases.clear();
    this.#clockReadAt = Infinity;
  }

  /** The watermark, if any, follows the rows. If it rejects, nothing has changed. */
  push(stream: LiveStream, decode: Decode, watermark?: string | Date, key?: PushKey): Promise<Receipt> {
    const { intake } = stream;
    const push = async (writesFor?: (receipt: Receipt) => Write[]): Promise<Receipt> => {
      const ticks = watermark === undefined ? -Infinity : intake.readWatermark(watermark);
      // It is awaited in its turn, so that pushes keep their order. A failure before then is not an unhandled one.
      const decoded = Promise.resolve(decode(stream.shape, intake.stamp));
      decoded.catch(() => undefined);
      return this.#produce(stream, decoded, async (chunk) => {
        const admission = this.#admit(stream, chunk, ticks);
        const receipt = receiptOf(admission);
        this.#context.badRows?.notes(intake.name, chunk);
        await this.#commit(stream, [admission], { others: writesFor?.(receipt) });
        this.#context.badPushedRows?.stream(intake.definition, admission);
        return receipt;
      });
    };
    return key ? this.#context.receipts.once(intake.name, key, push) : push();
  }

  /** Takes rows in, and in the same commit changes the list of rejected ones by what became of them. */
  amend(
    stream: LiveStream,
    chunks: readonly Chunk[],
    change: (admissions: readonly Admission[]) => ListChange,
  ): Promise<Admission[]> {
    return this.#produce(stream, undefined, async () => {
      const admissions = chunks.map((chunk) => this.#admit(stream, chunk));
      await this.#commit(stream, admissions, { list: change(admissions) });
      return admissions;
    });
  }

  /** A promise that no earlier row will come. */
  async announce(stream: LiveStream, time: string | Date): Promise<StreamStatus> {
    await this.#produce(stream, stream.intake.readWatermark(time), (ticks) => {
      stream.heard();
      return this.#move(stream, ticks);
    });
    return stream.status;
  }

  /** Moves the watermarks that follow the clock. A timer calls this. */
  async readClock(): Promise<void> {
    await this.#decide(undefined, () => {
      // Counted from the start, since nanoseconds from the epoch are too many for a double.
      const sinceStart = (millis: number): number => millisToTicks(millis - this.#started, this.#context.tick);
      const moves: Promise<void>[] = [];
      const states = new Map<string, StreamState>();
      for (const stream of this.#streams.filter(({ isUnread }) => !isUnread)) {
        const { intake, idleSince } = stream;
        if (intake.stampsOnArrival) moves.push(this.#move(stream, intake.stamp(), true));
        const isIdle = idleSince !== undefined && !intake.stampsOnArrival;
        const { watermark } = intake.decided;
        states.set(intake.name, { watermark, idleSince: isIdle ? sinceStart(idleSince) : undefined });
      }
      const readTogether = this.#network.graph.all.map(({ query }) =>
        this.#network.graph.sourcesOf(query).map(({ name }) => name),
      );
      const from = this.#clockReadAt;
      this.#clockReadAt = sinceStart(this.#context.clock());
      for (const [name, watermark] of idleMoves(states, readTogether, from, this.#clockReadAt)) {
        const stream = this.#streams.find(({ intake }) => intake.name === name);
        // One that keeps up with another stream goes at that one's pace, which may be any.
        const peers = readTogether.filter((names) => names.includes(name)).flat();
        const followsClock = peers.every((peer) => states.get(peer)?.idleSince !== undefined);
        if (stream) moves.push(this.#move(stream, watermark, followsClock));
      }
      return Promise.all(moves);
    });
  }

  /** The turn lasts until `decide` first waits, which must be for its commit. So the next is decided during the flush. */
  async #decide<Input, T>(input: Input | Promise<Input>, decide: (input: Input) => Promise<T>): Promise<T> {
    const { journal, inTurnAhead } = this.#context;
    const { outcome } = await inTurnAhead(async () => {
      const ready = await input;
      while (journal.isBroken) await journal.drain();
      const outcome = decide(ready);
      outcome.catch(() => undefined);
      return { outcome };
    });
    return outcome;
  }

  /** A producer goes after the stream's files, whose rows it would make late, and at a pace that queries can keep. */
  async #produce<Input, T>(
    stream: LiveStream,
    input: Input | Promise<Input>,
    decide: (input: Input) => Promise<T>,
  ): Promise<T> {
    if (stream.isUnread) throw notTakenIn('a push', stream.intake.name);
    const { fault } = this.#context.journal;
    if (stream.catchingUp && fault) throw fault;
    if (stream.hasFiles) await this.#caughtUp;
    if (stream.catchingUp && this.#context.signal.aborted) throw new Stopped();
    const result = await this.#decide(input, decide);
    await this.#letQueriesCatchUp(stream);
    return result;
  }

  async #letQueriesCatchUp({ intake }: LiveStream): Promise<void> {
    const readers = this.#network.graph.readersOf(intake.name);
    while (readers.some(({ isCrowded }) => isCrowded)) await sleep(1);
  }

  #admit(stream: LiveStream, chunk: Chunk, watermark = -Infinity): Admission {
    const admission = stream.intake.decide(chunk, stream.catchingUp ? 'recorded' : 'live');
    if (admission.taken + admission.late.length + admission.duplicates.length > 0 || watermark > -Infinity) {
      stream.heard();
    }
    stream.intake.decideWatermark(watermark);
    return admission;
  }

  #move(stream: LiveStream, watermark: number, followsClock = false): Promise<void> {
    const { journal } = this.#context;
    // One that moves nothing still rests on those before it.
    if (watermark <= stream.intake.decided.watermark) return journal.enter([], () => undefined);
    stream.intake.decideWatermark(watermark);
    return this.#commit(stream, [], { followsClock });
  }

  /** Commits what the stream's intake has just decided, and then passes it on. */
  #commit(stream: LiveStream, admitted: readonly Admission[], extras: Extras): Promise<void> {
    const { intake, setAside } = stream;
    const { journal, tick, clock } = this.#context;
    const { others = [], followsClock = intake.stampsOnArrival } = extras;
    const { added, amended }: ListChange = extras.list ?? { added: admitted.flatMap(({ rejected }) => rejected) };
    const rejections = added.length > 0 || amended ? setAside.rejected.decide(added, clock(), amended) : undefined;
    const admissions = [...admitted, ...intake.closeRow()];
    const { name, decided } = intake;
    const { watermark } = decided;
    const writes: Write[] = [];
    const isLeased = admissions.length === 0 && watermark <= (this.#leases.get(stream) ?? -Infinity);
    if (journal.store && !isLeased) {
      // A row that is still open must not be behind the watermark after a restart.
      const lease = Math.min(
        watermark + (followsClock ? millisToTicks(LEASE, tick) : 0),
        decided.open?.time ?? Infinity,
      );
      if (followsClock) this.#leases.set(stream, lease);
      else this.#leases.delete(stream);
      for (const admission of admissions) writes.push(...rowWrites(name, admission));
      writes.push(stateWrite(intake, { ...decided, watermark: lease }));
    }
    if (journal.store && rejections) writes.push(...rejectionWrites(name, rejections));
    return journal.enter(writes.concat(others), () => {
      if (rejections) setAside.rejected.confirm(rejections);
      const accepted = admissions.map((admission) => admission.accepted);
      intake.confirm(decided, accepted);
      for (const admission of admissions) setAside.add(admission);
      for (const rows of accepted.length > 0 ? accepted : [undefined]) this.#network.log(name, { rows, watermark });
      this.#network.feed(name, intake.release(), watermark);
    });
  }

  #cutOff(stream: LiveStream, error: unknown): void {
    stream.fault = endingFor(error).diagnostic.message;
    const { name } = stream.intake;
    this.#context.onFault?.(error, `stream ${name}`, { stream: name });
  }

  async #takeEvents(stream: LiveStream, events: readonly SourceEvent[]): Promise<void> {
    const { intake } = stream;
    const [event] = events;
    switch (event.kind) {
      case 'chunk':
        return this.#takeChunks(stream, events as readonly ChunkEvent[]);
      case 'warning':
        return this.#context.onWarning?.(event.warning, { stream: intake.name });
      case 'ignored':
        stream.ignored = (stream.ignored ?? 0) + event.count;
        return;
      case 'halted':
        stream.halt = event.reason;
        return;
      case 'outage':
        if (stream.outage === undefined) {
          const message = `the source of stream ${intake.name} is out of reach: ${event.reason}`;
          this.#context.onWarning?.({ message }, { stream: intake.name });
        }
        stream.outage = event.reason;
        stream.isBehind = true;
        return;
      case 'caught-up':
        // From here on the rows are live, and the watermark is what they would have made it.
        await this.#decide(undefined, () =>
          this.#move(stream, intake.decided.latest - (intake.definition.lateness ?? 0)),
        );
        stream.isBehind = false;
        stream.outage = undefined;
        return stream.heard();
      default:
        return unreachable(event);
    }
  }

  async #takeChunks(stream: LiveStream, events: readonly ChunkEvent[]): Promise<void> {
    const { name, definition } = stream.intake;
    const offset = events.findLast((event) => event.offset !== undefined)?.offset;
    const admissions = await this.#decide(undefined, async () => {
      const admissions = events.map(({ chunk }) => this.#admit(stream, chunk));
      await this.#commit(stream, admissions, { others: offset === undefined ? [] : [offsetWrite(name, offset)] });
      return admissions;
    });
    for (const { acknowledge } of events) acknowledge?.();
    for (const admission of admissions) this.#context.badRows?.stream(definition, admission);
    await nextTurn();
    await this.#letQueriesCatchUp(stream);
  }
}
