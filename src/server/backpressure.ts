// Bounds the memory that producers take, however many there are. Their connections are not read while their stream is
// behind, or while too many bytes are in bodies and messages that have only partly come. It counts the bytes that came
// and reserves none, so a producer that stalls holds up no other.

import { Latencies } from '../runtime/live/latencies.js';

const MIB = 1 << 20;

export interface Bounds {
  /** Bytes of a stream's pushes that wait for the disk or for its queries. */
  readonly working: number;
  /** Bytes of unfinished bodies and messages. Beyond it, one at a time is read to its end. */
  readonly arriving: number;
  /** Milliseconds for which a request waits for its stream, and how many connections may wait. */
  readonly patience: number;
  readonly waiting: number;
}

const BOUNDS: Bounds = { working: 16 * MIB, arriving: 32 * MIB, patience: 5000, waiting: 1024 };
/** So many bytes come with one read, whether they are wanted or not. */
const ONE_READ = 1 << 16;
/** A push takes about this much memory besides its rows. */
const BYTES_PER_PUSH = 1024;
/** The one that is read to its end loses its turn when it brings fewer bytes in so many milliseconds. */
const TURN = { bytes: MIB, interval: 1000 };

/** What the pushes to one stream come to. */
export class Load {
  bytes = 0;
  refused = 0;
  /** From when a push has come until it is answered. */
  readonly latencies = new Latencies();
}

/** A connection on which rows are coming. */
export interface Arrival {
  /** Of the body or message that is unfinished. */
  bytes: number;
  /** Unknown for a socket that has not pushed yet. */
  load?: Load;
  readonly pause: () => void;
  readonly resume: () => void;
}

export class Backpressure {
  readonly loads = new Map<string, Load>();
  /** No push is begun any more. */
  isStopping = false;
  readonly #isStream: (name: string) => boolean;
  readonly #bounds: Bounds;
  readonly #nowhere = new Load();
  /** In the order in which they go on. */
  readonly #paused = new Set<Arrival>();
  #arriving = 0;
  #favoured: Arrival | undefined;
  #turnTimer: NodeJS.Timeout | undefined;

  constructor(isStream: (name: string) => boolean, bounds: Partial<Bounds> = {}) {
    this.#isStream = isStream;
    this.#bounds = { ...BOUNDS, ...bounds };
  }

  get waiting(): number {
    return this.#paused.size;
  }

  get arriving(): number {
    return this.#arriving;
  }

  loadOf(stream: string): Load {
    if (!this.loads.has(stream) && this.#isStream(stream)) this.loads.set(stream, new Load());
    return this.loads.get(stream) ?? this.#nowhere;
  }

  /** For a request whose body is unread. False if it is to be refused. */
  async roomIn(load: Load): Promise<boolean> {
    const { working, waiting, patience } = this.#bounds;
    if (load.bytes < working && this.#paused.size < waiting) return true;
    const hasRoom =
      this.#paused.size < waiting &&
      (await new Promise<boolean>((resolve) => {
        const timer = setTimeout(() => resolve(!this.#paused.delete(arrival)), patience).unref();
        const resume = (): void => {
          clearTimeout(timer);
          resolve(true);
        };
        const arrival: Arrival = { bytes: 0, load, pause: () => undefined, resume };
        this.#paused.add(arrival);
      }));
    if (!hasRoom) load.refused++;
    return hasRoom;
  }

  received(arrival: Arrival, bytes: number): void {
    arrival.bytes += bytes;
    this.#arriving += bytes;
    if (this.#paused.has(arrival) || this.#letRead(arrival)) return;
    this.#paused.add(arrival);
    arrival.pause();
  }

  /** Its body or message is whole, or with `isGone` will never be. */
  ended(arrival: Arrival, isGone: boolean): void {
    const wasInTheWay = this.#favoured === arrival || (arrival.bytes > 0 && this.#arriving > this.#bounds.arriving);
    this.#arriving -= arrival.bytes;
    arrival.bytes = 0;
    if (isGone) this.#paused.delete(arrival);
    if (this.#favoured === arrival) this.#endTurn();
    if (wasInTheWay || this.#paused.has(arrival)) this.#review();
  }

  /** Counts the bytes of a push against its stream until it is over. */
  async carry<Result>(load: Load, bytes: number, push: () => Promise<Result>): Promise<Result> {
    const start = performance.now();
    load.bytes += bytes + BYTES_PER_PUSH;
    try {
      return await push();
    } finally {
      const wasFull = !this.#hasRoom(load);
      load.bytes -= bytes + BYTES_PER_PUSH;
      load.latencies.addSince(start);
      if (wasFull && this.#hasRoom(load)) this.#review();
    }
  }

  readonly #hasRoom = (load: Load): boolean => load.bytes < this.#bounds.working;

  /** Whether it may be read on, for which it may be given the turn. */
  #letRead(arrival: Arrival): boolean {
    const { load, bytes } = arrival;
    if (arrival === this.#favoured) return true;
    const isSmall = bytes <= ONE_READ;
    if (!(load ? this.#hasRoom(load) : isSmall || [...this.loads.values()].every(this.#hasRoom))) return false;
    if (isSmall) return true;
    if (this.#favoured) return this.#arriving <= this.#bounds.arriving;
    // Even with room for all, so that small pushes which keep the stream full cannot starve a large one.
    this.#favoured = arrival;
    let before = bytes;
    this.#turnTimer = setInterval(() => {
      const isSlow = arrival.bytes - before < TURN.bytes;
      before = arrival.bytes;
      if (!isSlow) return;
      this.#endTurn();
      this.#review();
    }, TURN.interval).unref();
    return true;
  }

  #endTurn(): void {
    this.#favoured = undefined;
    clearInterval(this.#turnTimer);
  }

  #review(): void {
    for (const arrival of this.#paused) {
      if (!this.#letRead(arrival)) continue;
      this.#paused.delete(arrival);
      arrival.resume();
    }
  }
}
