// The facts of one `lasting` that have started and not ended. It is an operator of the dataflow that steps through
// the streams' times, and acts at the close of each turn.

import { needsRows } from '../../plan/analyses/needs-rows.js';
import { columnsOf } from '../../plan/columns.js';
import type { Lasting } from '../../plan/temporal.js';
import type { Batch } from '../../values/batch.js';
import { gatherVector, placesUpTo } from '../../values/batch.js';
import type { Change, Operator, Restorable } from '../operator.js';
import { grownFloats, grownInts } from '../state/arrays.js';
import type { KeyTable } from '../state/key-table.js';
import { keyTable } from '../state/key-table.js';
import { Deadlines } from './deadlines.js';
import { Ends } from './ends.js';
import type { Presence } from './presence.js';
import { Moment, RowSet } from './presence.js';

export interface Turn {
  readonly time: number;
  /** The first of a time's two turns. */
  readonly hasEvents: boolean;
}

/** Facts, each with the time in ticks from which it holds. */
export interface Spells extends Batch {
  readonly since: Float64Array;
}

/** Hears that facts begin to hold at a time, or cease to. */
export type Listener = (spells: Spells, sign: 1 | -1, time: number) => void;

interface Saved extends Spells {
  readonly stages: readonly number[];
  readonly deadlines: readonly number[];
  readonly inputs: readonly unknown[];
}

const [UNUSED, WAITING, HOLDING] = [0, 1, 2];
const NO_IDS: readonly number[] = [];

export class Facts implements Operator, Restorable {
  readonly listeners: Listener[] = [];
  /** For the first input's `fact` columns, then for the rows of `ends.plan`. */
  readonly inputs: readonly Presence[];
  readonly ends: Ends | undefined;
  readonly #turn: Turn;
  readonly #delay: number;
  readonly #expiry: number;
  readonly #table: KeyTable;
  readonly #deadlines = new Deadlines();
  #stages: Int32Array = new Int32Array(0);
  /** While a fact waits out the delay, its start. Then, when it began to hold. */
  #since: Float64Array = new Float64Array(0);
  /** Within a turn: how many rows gain the fact, or how many end it. Otherwise 0. */
  #gains: Int32Array = new Int32Array(0);
  #endings: Int32Array = new Int32Array(0);

  constructor(plan: Lasting, turn: Turn) {
    this.#turn = turn;
    this.#delay = plan.delay ?? 0;
    this.#expiry = plan.expiry ?? Infinity;
    this.#table = keyTable(plan.fact.length);
    const ends = (this.ends = plan.inputs.length > 1 ? new Ends(plan) : undefined);
    const widths = [plan.fact.length, ends ? columnsOf(ends.plan).length : 0];
    this.inputs = plan.inputs.map((input, i) => (needsRows(input) ? new Moment(turn) : new RowSet(widths[i])));
  }

  /** The next time that needs a turn even if it has no event. */
  get due(): number {
    for (const input of this.inputs) if (input.isPending) return this.#turn.time + 1;
    return this.#deadlines.soonest;
  }

  get holding(): Spells {
    return this.#spells(placesUpTo(this.#table.limit).filter((id) => this.#stages[id] === HOLDING));
  }

  close(): void {
    const { time, hasEvents } = this.#turn;
    const [starts] = this.inputs;
    const lost = starts.losses();
    if (lost && this.#expiry < Infinity) this.#lose(lost, time);
    if (this.ends) this.inputs[1].losses();
    if (!hasEvents) return;
    const gained = this.#gained(starts.gains());
    const deadline = starts.isMomentary ? time + this.#expiry : Infinity;
    for (const id of gained) this.#deadlines.set(id, deadline);
    this.#end(time);
    if (gained.length > 0) this.#start(gained, time);
  }

  save(): Saved {
    const deadlines = this.#deadlines;
    const ids = placesUpTo(this.#table.limit).filter((id) => this.#stages[id] !== UNUSED);
    ids.sort((a, b) => (deadlines.of(a) === deadlines.of(b) ? 0 : deadlines.of(a) - deadlines.of(b)));
    return {
      ...this.#spells(ids),
      stages: ids.map((id) => this.#stages[id]),
      deadlines: ids.map((id) => deadlines.of(id)),
      inputs: this.inputs.map((input) => input.save()),
    };
  }

  restore(saved: Saved): void {
    const ids = [...this.#intern(saved)];
    ids.forEach((id, row) => {
      this.#stages[id] = saved.stages[row];
      this.#since[id] = saved.since[row];
      this.#deadlines.set(id, saved.deadlines[row]);
    });
    this.ends?.add(ids, saved);
    this.inputs.forEach((input, i) => input.restore(saved.inputs[i]));
  }

  held(): unknown {
    return [
      this.inputs,
      this.ends,
      this.#table,
      this.#deadlines,
      this.#stages,
      this.#since,
      this.#gains,
      this.#endings,
    ];
  }

  #intern({ vectors, size }: Batch): Int32Array {
    const ids = this.#table.intern(vectors, size);
    const { limit } = this.#table;
    if (limit > this.#stages.length) {
      this.#stages = grownInts(this.#stages, limit);
      this.#since = grownFloats(this.#since, limit);
      this.#gains = grownInts(this.#gains, limit);
      this.#endings = grownInts(this.#endings, limit);
    }
    return ids;
  }

  #lose(rows: Batch, time: number): void {
    for (const id of this.#intern(rows)) {
      if (this.#stages[id] === UNUSED) this.#table.remove(id);
      else this.#deadlines.set(id, time + this.#expiry);
    }
  }

  /** Each id once. It leaves their `gains` above 0. */
  #gained(changes: readonly Change[]): readonly number[] {
    if (changes.length === 0) return NO_IDS;
    const ids: number[] = [];
    let hasRetracted = false;
    for (const change of changes) {
      hasRetracted ||= change.sign < 0;
      const found = this.#intern(change);
      for (let row = 0; row < found.length; row++) {
        if (this.#gains[found[row]] === 0) ids.push(found[row]);
        this.#gains[found[row]] += change.sign;
      }
    }
    if (!hasRetracted) return ids;
    const met = [...new Set(ids)];
    for (const id of met) if (this.#gains[id] === 0 && this.#stages[id] === UNUSED) this.#table.remove(id);
    return met.filter((id) => this.#gains[id] > 0);
  }

  #end(time: number): void {
    const over: number[] = [];
    const deadlines = this.#deadlines;
    if (this.ends) {
      const matched: number[] = [];
      for (const change of this.inputs[1].gains()) {
        for (const id of this.ends.match(change, this.#rows)) {
          matched.push(id);
          this.#endings[id] += change.sign;
        }
      }
      for (const id of matched) {
        if (this.#endings[id] > 0 && this.#gains[id] === 0) deadlines.clear(over[over.push(id) - 1]);
        this.#endings[id] = 0;
      }
    }
    for (; deadlines.soonest <= time; deadlines.clear(deadlines.first)) over.push(deadlines.first);
    if (over.length === 0) return;
    this.#tell(
      over.filter((id) => this.#stages[id] === HOLDING),
      -1,
      time,
    );
    for (const id of over) {
      this.#stages[id] = UNUSED;
      this.ends?.remove(id);
      this.#table.remove(id);
    }
  }

  #start(gained: readonly number[], time: number): void {
    const [stages, since] = [this.#stages, this.#since];
    const started: number[] = [];
    const holding: number[] = [];
    for (const id of gained) {
      this.#gains[id] = 0;
      if (stages[id] === HOLDING) continue;
      const isNew = stages[id] === UNUSED;
      const holds = isNew ? this.#delay === 0 : time - since[id] >= this.#delay;
      if (isNew) started.push(id);
      if (holds) holding.push(id);
      if (isNew || holds) since[id] = time;
      stages[id] = holds ? HOLDING : WAITING;
    }
    if (started.length > 0) this.ends?.add(started, this.#rows(started));
    this.#tell(holding, 1, time);
  }

  #tell(ids: readonly number[], sign: 1 | -1, time: number): void {
    if (ids.length === 0) return;
    const spells = this.#spells(ids);
    for (const listen of this.listeners) listen(spells, sign, time);
  }

  readonly #rows = (ids: readonly number[]): Batch => this.#table.keysOf(ids);

  #spells(ids: readonly number[]): Spells {
    const { size, vectors } = this.#rows(ids);
    return { size, vectors, since: gatherVector(this.#since, ids, size) as Float64Array };
  }
}
