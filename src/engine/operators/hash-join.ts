// A join of two inputs that both change. Each change meets the other side as it stands, and is then applied to its
// own, so the output is right whatever the order of pushes.

import type { Vector } from '../../values/batch.js';
import { gather } from '../../values/batch.js';
import { grownFloats, grownInts } from '../arrays.js';
import type { KeyTable } from '../key-table.js';
import { ABSENT, keyTable } from '../key-table.js';
import type { Change, Sink } from '../operator.js';

export interface JoinInput {
  readonly width: number;
  /** The places of its key among its columns. */
  readonly keys: readonly number[];
}

/** One input's distinct rows with their counts, in a doubly linked list for each key. */
class Side {
  readonly rows: KeyTable;
  counts: Float64Array = new Float64Array(0);
  heads: Int32Array = new Int32Array(0);
  next: Int32Array = new Int32Array(0);
  #previous: Int32Array = new Int32Array(0);
  readonly #keys: readonly number[];

  constructor({ width, keys }: JoinInput) {
    this.rows = keyTable(width);
    this.#keys = keys;
  }

  keysIn(change: Change): Vector[] {
    return this.#keys.map((key) => change.vectors[key]);
  }

  reserveKeys(limit: number): void {
    this.heads = grownInts(this.heads, limit, ABSENT);
  }

  /** Gives the keys that lost their last row. */
  apply(change: Change, keys: Int32Array): number[] {
    const ids = this.rows.intern(change.vectors, change.size);
    this.counts = grownFloats(this.counts, this.rows.limit);
    this.next = grownInts(this.next, this.rows.limit);
    this.#previous = grownInts(this.#previous, this.rows.limit);
    const emptied: number[] = [];
    for (let row = 0; row < ids.length; row++) {
      const count = (this.counts[ids[row]] += change.sign);
      if (count === 1 && change.sign > 0) this.#link(ids[row], keys[row]);
      if (count > 0) continue;
      this.#unlink(ids[row], keys[row]);
      if (this.heads[keys[row]] === ABSENT) emptied.push(keys[row]);
    }
    return emptied;
  }

  #link(id: number, key: number): void {
    const head = this.heads[key];
    this.next[id] = head;
    this.#previous[id] = ABSENT;
    if (head !== ABSENT) this.#previous[head] = id;
    this.heads[key] = id;
  }

  #unlink(id: number, key: number): void {
    const before = this.#previous[id];
    const after = this.next[id];
    if (before === ABSENT) this.heads[key] = after;
    else this.next[before] = after;
    if (after !== ABSENT) this.#previous[after] = before;
    this.rows.remove(id);
  }
}

const LARGEST_BATCH = 8192;

/** Gives the left columns, then the right. The right input must have no null in its key. */
export class HashJoin {
  readonly #keys: KeyTable;
  readonly #left: Side;
  readonly #right: Side;
  readonly #sink: Sink;

  constructor(left: JoinInput, right: JoinInput, sink: Sink) {
    this.#keys = keyTable(left.keys.length);
    this.#left = new Side(left);
    this.#right = new Side(right);
    this.#sink = sink;
  }

  readonly pushLeft: Sink = (change) => this.#push(change, this.#left, this.#right);
  readonly pushRight: Sink = (change) => this.#push(change, this.#right, this.#left);

  #push(change: Change, own: Side, other: Side): void {
    const keys = this.#keys.intern(own.keysIn(change), change.size);
    own.reserveKeys(this.#keys.limit);
    other.reserveKeys(this.#keys.limit);
    this.#probe(change, keys, other);
    for (const key of own.apply(change, keys)) if (other.heads[key] === ABSENT) this.#keys.remove(key);
  }

  #probe(change: Change, keys: Int32Array, other: Side): void {
    const { heads, next, counts } = other;
    let rows: number[] = [];
    let matches: number[] = [];
    for (let row = 0; row < keys.length; row++) {
      for (let id = heads[keys[row]]; id !== ABSENT; id = next[id]) {
        for (let copy = 0; copy < counts[id]; copy++) {
          rows.push(row);
          matches.push(id);
        }
      }
      if (rows.length >= LARGEST_BATCH || (rows.length > 0 && row === keys.length - 1)) {
        const changed = gather(change, rows).vectors;
        const stored = gather({ size: other.rows.limit, vectors: other.rows.keys }, matches).vectors;
        const vectors = other === this.#right ? [...changed, ...stored] : [...stored, ...changed];
        this.#sink({ size: rows.length, vectors, sign: change.sign });
        [rows, matches] = [[], []];
      }
    }
  }
}
