// Holds one query to its limits of state and time. It weighs the state only once enough rows have passed to use up a
// good part of the room that was left, so it costs next to nothing far from the limit. It reads the clock to stop a
// query or to have it pause, never for an answer.

import type { Batch } from '../values/batch.js';
import { BYTES_A_ROW, watchWith, type Watcher } from '../values/effort.js';
import { OntideError } from '../values/errors.js';
import { FULL_HEAP, HEAP_BYTES, heapInUse, heapName } from '../values/heap.js';
import { limitName, MIB, PastLimit, type Limits } from '../values/limits.js';
import { weigh, type Weight } from '../values/weight.js';
import type { Tables } from './program.js';

/** Arrays grow by doubling, and an answer takes room as it leaves. */
const HEAP_SHARE = Math.floor(HEAP_BYTES / 3 / MIB) * MIB;

const SAMPLES = 256;
/** Weighing all of the state finds what samples miss. It is done once for so many times its cost in rows. */
const ROWS_A_VISIT = 200;
/** Milliseconds of work after which a query is `tired`, and between looks at the heap itself. */
const LONG_SPELL = 100;
const HEAP_LOOK = 20;
/** Rows may take far more than they are counted for, so the state is also weighed when the heap has grown by a step. */
const HEAP_STEP = HEAP_BYTES / 32;
const HEAP_GLANCE = 5;

const GIVES_OUT = /^(Invalid (string|(typed )?array( buffer)?) length|(Map|Set) maximum size|Array buffer allocation)/;
const LESS_STATE = 'Give it shorter windows, narrower joins or fewer groups';

export function pastHeap(what: string, { state }: Limits): OntideError {
  const message = `${what} holds more state than ${heapName()} has room for, though less than ${limitName('state', state)}`;
  return new OntideError('limit', message, undefined, `${LESS_STATE}, or raise Node's --max-old-space-size.`);
}

const staticTexts = new WeakMap<Batch, ReadonlySet<unknown>>();

/** A polygon that a join copies to each row is still there only once. */
function isStaticText(tables: Tables, text: string): boolean {
  for (const rows of tables.values()) {
    let texts = staticTexts.get(rows);
    if (!texts) {
      const isLong = (value: unknown): boolean => typeof value === 'string' && value.length >= 256;
      texts = new Set(rows.vectors.flatMap((vector) => (Array.isArray(vector) ? vector.filter(isLong) : [])));
      staticTexts.set(rows, texts);
    }
    if (texts.has(text)) return true;
  }
  return false;
}

const lastSeen = { at: -Infinity, bytes: 0 };

function recentHeap(now: number): number {
  if (now - lastSeen.at >= HEAP_GLANCE) Object.assign(lastSeen, { at: now, bytes: heapInUse() });
  return lastSeen.bytes;
}

function processorTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export class Meter implements Watcher {
  /** Called when a piece of work has gone on for long enough to let others have a turn. */
  onTired: (() => void) | undefined;
  /** Of the state, when it was last weighed. */
  onHeap = 0;
  readonly #what: string;
  readonly #limits: Limits;
  readonly #isShared: (text: string) => boolean;
  readonly #parts: (() => readonly unknown[])[] = [];
  readonly #passing: unknown[] = [];

  #bytes = 0;
  #kept = 0;
  /** What the last full weighing found beyond the samples. */
  #missed = { bytes: 0, onHeap: 0 };
  /** The rows until it is weighed again, by samples and in full. */
  #untilSampled = 0;
  #untilFull: number;
  /** The least that the heap has had since it last gave cause to weigh. */
  #heapFloor = 0;

  /** Of the present piece of work. Each is set at the first look that needs it. */
  #startedAt: number | undefined;
  #busy: { readonly since: number; processor?: number } | undefined;
  #heap: { readonly before: number; seenAt: number } | undefined;

  /** `what` is the subject of its refusals. */
  constructor(what: string, limits: Limits, tables: Tables) {
    this.#what = what;
    this.#limits = limits;
    this.#isShared = (text) => isStaticText(tables, text);
    this.#untilFull = Math.min(limits.state, HEAP_SHARE) / BYTES_A_ROW;
  }

  /** An estimate of the state as it is now. */
  get bytes(): number {
    return Math.round(this.#weigh(SAMPLES).bytes + this.#missed.bytes);
  }

  add(parts: () => readonly unknown[]): void {
    this.#parts.push(parts);
  }

  /** Rows with long texts count as many. */
  take({ size, vectors }: Batch): void {
    let bytes = 0;
    for (const vector of vectors) {
      const value = vector[size >> 1];
      if (typeof value === 'string') bytes += value.length;
    }
    this.#untilSampled -= size * (1 + bytes / BYTES_A_ROW);
  }

  during<Result>(work: () => Result): Result {
    const outer = watchWith(this);
    if (outer !== this) this.#startedAt = this.#busy = this.#heap = undefined;
    try {
      const result = work();
      if (this.#untilSampled < 0) this.#check(0);
      return result;
    } catch (error) {
      throw error instanceof RangeError && GIVES_OUT.test(error.message) ? this.#tooLarge() : error;
    } finally {
      watchWith(outer);
      if (outer !== this) this.#kept = 0;
    }
  }

  holding<Result>(held: unknown, work: () => Result): Result {
    this.#passing.push(held);
    try {
      return work();
    } finally {
      this.#passing.pop();
    }
  }

  anew(): void {
    this.#kept = 0;
    this.#busy = undefined;
  }

  need(bytes: number, isKept: boolean): void {
    if (isKept) this.#kept += bytes;
    const more = this.#kept + (isKept ? 0 : bytes);
    if (this.#bytes + more > this.#limits.state || this.onHeap + more > HEAP_SHARE) this.#check(more - this.#kept);
  }

  look(rows: number): void {
    // These rows may not have been stored yet, so they count towards the next weighing.
    if (this.#untilSampled < 0) this.#check(0);
    this.#untilSampled -= rows;
    this.#untilFull -= rows;
    const now = performance.now();
    this.#followHeap(recentHeap(now));
    const spell = now - (this.#startedAt ??= now);
    const busy = (this.#busy ??= { since: now });
    if (spell > HEAP_LOOK) this.#checkHeap(now);
    if (spell < LONG_SPELL) return;
    this.onTired?.();
    if (now - busy.since < LONG_SPELL) return;
    // Time for which the process was suspended, or waited for a core, is not the query's.
    busy.processor ??= processorTime() - LONG_SPELL;
    const { busy: most } = this.#limits;
    if (now - busy.since < most || processorTime() - busy.processor < most) return;
    const remedy = 'Look for a join with no shared variable, or a path with neither end bound';
    throw new PastLimit('busy', most, `${this.#what} has worked without a pause for longer than`, remedy);
  }

  #followHeap(used: number): void {
    const hasGrown = used > this.#heapFloor + HEAP_STEP;
    if (hasGrown || used < this.#heapFloor) this.#heapFloor = used;
    if (hasGrown) this.#untilSampled = -1;
  }

  #weigh(samples: number): Weight {
    return weigh([...this.#parts.flatMap((parts) => parts()), ...this.#passing], samples, this.#isShared);
  }

  #check(needed: number): void {
    const { state } = this.#limits;
    const more = this.#kept + needed;
    const sampled = this.#weigh(SAMPLES);
    this.#bytes = sampled.bytes + this.#missed.bytes;
    this.onHeap = sampled.onHeap + this.#missed.onHeap;
    // No query is stopped on the word of a sample.
    if (this.#untilFull < 0 || this.#bytes + more > state || this.#isPastHeap(more)) {
      const { bytes, onHeap, visits } = this.#weigh(Infinity);
      [this.#bytes, this.onHeap] = [bytes, onHeap];
      this.#missed = { bytes: Math.max(0, bytes - sampled.bytes), onHeap: Math.max(0, onHeap - sampled.onHeap) };
      this.#untilFull = Math.max(Math.min(state, HEAP_SHARE) / BYTES_A_ROW, ROWS_A_VISIT * visits);
      if (bytes + more > state) throw new PastLimit('state', state, `${this.#what} holds more than`, LESS_STATE);
      if (this.#isPastHeap(more)) throw pastHeap(this.#what, this.#limits);
    }
    const room = Math.min(state - this.#bytes, HEAP_SHARE - this.onHeap);
    this.#untilSampled = Math.max(room / 8, Math.min(state, HEAP_SHARE) / 64) / BYTES_A_ROW;
  }

  /** Shared text is counted many times, but no query holds more than the heap does. */
  #isPastHeap(more: number): boolean {
    if (this.onHeap + more <= HEAP_SHARE) return false;
    this.onHeap = Math.min(this.onHeap, heapInUse());
    return this.onHeap + more > HEAP_SHARE;
  }

  /** For what lies in no operator, such as the variables of a function that recurses. */
  #checkHeap(now: number): void {
    const heap = (this.#heap ??= { before: heapInUse(), seenAt: now });
    if (now - heap.seenAt < HEAP_LOOK) return;
    heap.seenAt = now;
    const used = heapInUse();
    if (used > FULL_HEAP && used - heap.before > HEAP_SHARE / 2) throw pastHeap(this.#what, this.#limits);
  }

  #tooLarge(): OntideError {
    const message = `${this.#what} makes a text or a table that is larger than Node can hold`;
    return new OntideError('limit', message, undefined, `${LESS_STATE}.`);
  }
}
