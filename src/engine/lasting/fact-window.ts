// The facts that a window has: those that hold, and those that ended within its stretch.

import { columnsOf } from '../../plan/columns.js';
import type { Lasting } from '../../plan/temporal.js';
import type { StreamWindow } from '../../plan/window.js';
import type { Batch } from '../../values/batch.js';
import { gather, newValues, placesUpTo } from '../../values/batch.js';
import { Queue } from '../../values/queue.js';
import type { Tick } from '../../values/time.js';
import { ticksToMicros } from '../../values/time.js';
import type { Value } from '../../values/value.js';
import { Timing } from '../../windows/timing.js';
import type { Operator, Restorable, Sink } from '../operator.js';
import { added, retracted } from '../operator.js';
import { Groups } from '../state/groups.js';
import type { KeyTable } from '../state/key-table.js';
import { keyTable } from '../state/key-table.js';
import type { Facts, Listener, Spells } from './facts.js';
import { showsItsEnd } from './feeding.js';

/** So many rows may come and go between two instants, beyond as many as stay, before they are forgotten. */
const SPARE_ROWS = 256;

interface Ended extends Batch {
  readonly exit: number;
}

interface Saved {
  readonly ended: readonly Ended[];
  /** What it showed at its last close. The facts may be further on, at the instant `opened`. */
  readonly shown: Batch;
  readonly opened: number;
  readonly changedAt: number | undefined;
}

/** The rows of a `lasting` for some spells. A fact of static data holds from before any timestamp. */
export function rowsFor({ times }: Lasting, { size, vectors, since }: Spells, tick: Tick, end?: number): Batch {
  if (!times) return { size, vectors };
  const stamp = (time: number): Value => (time === -Infinity ? Number.MIN_SAFE_INTEGER : ticksToMicros(time, tick));
  const from = newValues(size).map((_, row) => stamp(since[row]));
  return { size, vectors: [...vectors, from, newValues(size).fill(end === undefined ? null : stamp(end))] };
}

export class FactWindow implements Operator, Restorable {
  readonly sinks: Sink[] = [];
  readonly timing: Timing;
  /** The last instant at which a spell began or ended in it, or left it. */
  changedAt: number | undefined;
  readonly #plan: Lasting;
  readonly #facts: Facts;
  readonly #tick: Tick;
  readonly #showsItsEnd: boolean;
  readonly #rows: Groups;
  /** In order of exit. */
  readonly #ended = new Queue<Ended>();
  /** The rows among them that never leave, which are kept once however often they come. */
  readonly #forGood: KeyTable;
  #room = SPARE_ROWS;
  #instant = -Infinity;
  /** It shows nothing of the facts while its stretch is empty, or before the instant that they were saved at. */
  #isFollowing = false;
  #restored: Saved | undefined;

  constructor(plan: Lasting, facts: Facts, tick: Tick) {
    const { window } = plan.window as StreamWindow;
    this.#plan = plan;
    this.#facts = facts;
    this.#tick = tick;
    this.timing = new Timing(window, tick);
    this.#showsItsEnd = showsItsEnd(window);
    this.#rows = new Groups(columnsOf(plan).length);
    this.#forGood = keyTable(columnsOf(plan).length);
    facts.listeners.push(this.#hear);
  }

  /** The first instant at which it may change, though no fact does. */
  get nextChange(): number {
    if (this.#isFollowing) return this.#ended.first?.exit ?? Infinity;
    if (this.#restored) return this.#restored.opened;
    const { from } = (this.#plan.window as StreamWindow).window;
    const { timing } = this;
    if (from.kind === 'at' && from.time > -Infinity) return timing.entry(timing.start(this.#instant));
    return timing.isScheduled ? timing.next(this.#instant) : Infinity;
  }

  /** The facts must not move on yet. */
  get isFrozen(): boolean {
    return this.#restored !== undefined;
  }

  open(instant: number): void {
    this.#instant = instant;
    if (!this.#isFollowing) this.#follow(instant);
    if (!this.#isFollowing) return;
    for (let oldest; (oldest = this.#ended.first) && oldest.exit <= instant; this.#ended.shift()) {
      this.#count(oldest, -1);
      this.changedAt = instant;
    }
  }

  close(): void {
    const rows = this.#rows;
    if (rows.touched.length === 0) return;
    const gone = rows.touched.filter((id) => rows.counts[id] === 0 && rows.wasLive(id));
    const come = rows.touched.filter((id) => rows.counts[id] > 0 && !rows.wasLive(id));
    for (const change of [retracted(rows.keysOf(gone)), added(rows.keysOf(come))]) {
      if (change.size > 0) for (const sink of this.sinks) sink(change);
    }
    rows.settle();
  }

  save(): Saved {
    const [ended, shown] = [this.#ended.toArray(), this.#rows.keysOf(this.#rows.live)];
    return this.#restored ?? { ended, shown, opened: this.#instant, changedAt: this.changedAt };
  }

  restore(saved: Saved): void {
    this.#restored = saved;
    this.changedAt = saved.changedAt;
    this.#count(saved.shown, 1);
    for (const rows of saved.ended) this.#keep(rows, rows.exit);
  }

  readonly #hear: Listener = (spells, sign, time) => {
    if (!this.#isFollowing) return;
    this.changedAt = this.#instant;
    this.#count(rowsFor(this.#plan, spells, this.#tick), sign);
    const exit = sign > 0 || this.#showsItsEnd ? -Infinity : this.timing.exit(time - 1);
    if (exit > this.#instant) this.#count(this.#keep(rowsFor(this.#plan, spells, this.#tick, time), exit), 1);
    if (this.#rows.touched.length <= this.#room) return;
    this.#rows.shed();
    this.#room = 2 * this.#rows.touched.length + SPARE_ROWS;
  };

  held(): unknown {
    return [this.#rows, this.#ended, this.#forGood];
  }

  #follow(instant: number): void {
    const restored = this.#restored;
    if (restored && instant < restored.opened) return;
    if (restored) this.#count(restored.shown, -1);
    this.#restored = undefined;
    const { timing } = this;
    if (timing.end(instant) <= (this.#showsItsEnd ? -Infinity : timing.start(instant))) return;
    this.#isFollowing = true;
    const holding = rowsFor(this.#plan, this.#facts.holding, this.#tick);
    for (const rows of [holding, ...this.#ended.toArray()]) this.#count(rows, 1);
    if (holding.size > 0 && instant !== restored?.opened) this.changedAt = instant;
  }

  /** Gives the rows that it did not have for good already. */
  #keep(rows: Batch, exit: number): Batch {
    let fresh = rows;
    if (exit === Infinity && !this.#plan.times) {
      const known = this.#forGood.limit;
      const ids = this.#forGood.intern(rows.vectors, rows.size);
      fresh = gather(
        rows,
        placesUpTo(rows.size).filter((row) => ids[row] >= known),
      );
    }
    if (fresh.size > 0) this.#ended.push({ size: fresh.size, vectors: fresh.vectors, exit });
    return fresh;
  }

  #count({ vectors, size }: Batch, sign: number): void {
    this.#rows.count(vectors, size, sign);
  }
}
