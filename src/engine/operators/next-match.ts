// A `nearest` over streams. Its inputs only gain rows, so a pair is final once its instant closes. All that is kept is
// the left rows that still wait, by key, and for a fold the right rows that have come since.

import { and } from '../../plan/expr.js';
import type { Nearest, Streaming } from '../../plan/temporal.js';
import type { Batch } from '../../values/batch.js';
import { newValues } from '../../values/batch.js';
import { spend } from '../../values/effort.js';
import { addIntegers } from '../../values/integer.js';
import type { Tick } from '../../values/time.js';
import { ticksToMicros } from '../../values/time.js';
import type { Integer, Value } from '../../values/value.js';
import { Items, itemsAs } from '../../values/weight.js';
import type { RowsTest } from '../codegen/pair-test.js';
import type { Operator, Restorable, Sink } from '../operator.js';
import type { KeyTable } from '../state/key-table.js';
import { keyTable } from '../state/key-table.js';
import type { Pairs, Side } from './nearest-sides.js';
import { batchOfPairs, sidesOf, testOf } from './nearest-sides.js';
import type { Placed } from './row-line.js';
import { columnsOfPlaced, heldRows, RowLine } from './row-line.js';
import { RunFolder } from './run-folder.js';

interface Left extends Placed {
  /** The last position at which a row can complete it. */
  deadline: Integer;
}

/** The rows of one key. */
interface Lines {
  /** In order of position. Those past their deadline stay until the next look. */
  lefts: Left[];
  /** Only for a fold. */
  readonly rights: RowLine<Placed> | undefined;
}

function byPosition({ position: a }: Placed, { position: b }: Placed): number {
  return a < b ? -1 : Number(a > b);
}

function sortByPosition(rows: Placed[]): void {
  for (let i = 1; i < rows.length; i++) if (rows[i].position < rows[i - 1].position) return void rows.sort(byPosition);
}

export class NextMatch implements Operator, Restorable {
  readonly sides: readonly Side[];
  readonly #tick: Tick;
  readonly #within: Integer;
  readonly #isMomentary: boolean;
  readonly #completes: RowsTest | undefined;
  readonly #folder: RunFolder | undefined;
  readonly #sink: Sink;
  readonly #keys: KeyTable;
  readonly #key: Value[];
  readonly #lines: (Lines | undefined)[] = [];
  /** The keys that have lines. */
  #live: number[] = [];
  #closed = 0;
  #nextSweep = -Infinity;
  readonly #sweepEvery: number;
  /** The rows of the open instant. While windows are refilled, they are of many times. */
  #arrived: Pairs = [[], []];
  #matches: Pairs = [[], []];
  /** For each match of a fold, the right rows of its key. */
  #runs: RowLine<Placed>[] = [];

  constructor(plan: Nearest, { within, window, fold }: Streaming, tick: Tick, sink: Sink) {
    const { sides, rest } = sidesOf(plan);
    this.sides = sides;
    this.#tick = tick;
    this.#within = ticksToMicros(within, tick);
    this.#sweepEvery = Math.ceil(within / 2);
    this.#isMomentary = window !== undefined;
    this.#completes = testOf(sides, fold ? and([rest, fold.until]) : rest);
    this.#folder = fold?.calls.length ? new RunFolder(plan.inputs, sides, testOf(sides, rest), fold.calls) : undefined;
    this.#sink = sink;
    this.#keys = keyTable(sides[0].keys.length);
    this.#key = newValues(sides[0].keys.length);
  }

  push(side: number, { vectors, size }: Batch): void {
    const [rows, positions] = [this.#arrived[side], vectors[this.sides[side].position]];
    for (let row = 0; row < size; row++) rows.push({ position: positions[row] as Integer, vectors, row });
  }

  close(instant: number): void {
    this.#closed = instant;
    if (this.#arrived[0].length + this.#arrived[1].length > 0) this.#takeArrived(instant);
    if (instant >= this.#nextSweep) this.#sweep(instant);
  }

  save(): Batch[] {
    const lines = this.#live.map((key) => this.#lines[key] as Lines);
    const now = ticksToMicros(this.#closed, this.#tick);
    const waits = ({ deadline }: Left): boolean => deadline > now;
    const rows = [lines.flatMap(({ lefts }) => lefts.filter(waits)), lines.flatMap(({ rights }) => rights?.all ?? [])];
    return rows.map((each, side) => ({ size: each.length, vectors: columnsOfPlaced(each, this.sides[side].width) }));
  }

  restore(state: Batch[]): void {
    state.forEach((rows, side) => this.push(side, rows));
    const [lefts, rights] = this.#arrived;
    this.#arrived = [[], []];
    for (const left of lefts) this.#wait(left);
    for (const right of rights) this.#linesOf(1, right)?.rights?.add(right);
  }

  held(): unknown {
    return [
      this.#keys,
      itemsAs(this.#lines, ({ lefts, rights }) => [heldRows(lefts), rights]),
      this.#arrived.map(heldRows),
      new Items(this.#matches[0].length, 32),
    ];
  }

  #takeArrived(instant: number): void {
    const [lefts, rights] = this.#arrived;
    this.#arrived = [[], []];
    sortByPosition(lefts);
    sortByPosition(rights);
    const givenFrom = this.#isMomentary ? ticksToMicros(instant, this.#tick) : -Infinity;
    let next = 0;
    for (const right of rights) {
      while (next < lefts.length && lefts[next].position < right.position) this.#wait(lefts[next++]);
      this.#offer(right, right.position >= givenFrom);
    }
    while (next < lefts.length) this.#wait(lefts[next++]);
    if (this.#matches[0].length > 0) this.#give(this.#isMomentary ? instant + 1 : Infinity);
  }

  #linesOf(side: number, { vectors, row }: Placed): Lines | undefined {
    const [key, places] = [this.#key, this.sides[side].keys];
    for (let i = 0; i < places.length; i++) key[i] = vectors[places[i]][row];
    const id = this.#keys.find(key);
    return id < 0 ? undefined : this.#lines[id];
  }

  #wait(placed: Placed): void {
    const { position, vectors, row } = placed;
    const left = { position, vectors, row, deadline: addIntegers(position, this.#within) };
    const lines = this.#linesOf(0, placed);
    if (lines) return void lines.lefts.push(left);
    const key = this.sides[0].keys.map((place) => vectors[place].slice(row, row + 1));
    const [id] = this.#keys.intern(key, 1);
    this.#lines[id] = { lefts: [left], rights: this.#folder && new RowLine() };
    this.#live.push(id);
  }

  #offer(right: Placed, isGiven: boolean): void {
    const lines = this.#linesOf(1, right);
    if (!lines) return;
    const [{ lefts, rights }, { position }, completes] = [lines, right, this.#completes];
    let kept = 0;
    spend(lefts.length);
    for (const left of lefts) {
      if (left.deadline < position) continue;
      lefts[kept++] = left;
      if (completes && !completes(left, right)) continue;
      // Other rows of this time may complete it too.
      left.deadline = position;
      if (!isGiven) continue;
      this.#matches[0].push(left);
      this.#matches[1].push(right);
      if (rights) this.#runs.push(rights);
    }
    while (lefts.length > kept) lefts.pop();
    if (kept > 0) rights?.add(right);
  }

  #give(exit: number): void {
    const [matches, runs] = [this.#matches, this.#runs];
    this.#matches = [[], []];
    this.#runs = [];
    const { size, vectors } = batchOfPairs(matches, this.sides);
    const results = this.#folder?.fold(matches, runs);
    this.#sink({ size, vectors: results ? [...vectors, ...results] : vectors, sign: 1, exit });
  }

  /** Lets go of what no later row needs. A row is seen by three sweeps at most, whatever the number of keys. */
  #sweep(instant: number): void {
    const now = ticksToMicros(instant, this.#tick);
    this.#nextSweep = instant + this.#sweepEvery;
    this.#live = this.#live.filter((key) => {
      const lines = this.#lines[key] as Lines;
      lines.lefts = lines.lefts.filter(({ deadline }) => deadline > now);
      if (lines.lefts.length > 0) lines.rights?.dropThrough(lines.lefts[0].position);
      if (lines.lefts.length > 0) return true;
      this.#lines[key] = undefined;
      this.#keys.remove(key);
      return false;
    });
  }
}
